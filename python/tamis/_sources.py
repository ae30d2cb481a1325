"""Inputs given as a path, or as the dict that their JSON file would hold."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _native
from ._native import Error

Definition = str | os.PathLike[str] | Mapping[str, Any]
Limits = Mapping[str, int] | None


def native_limits(limits: Limits) -> _native.Limits:
    native = _native.Limits()
    for name, value in (limits or {}).items():
        native.set(name, value)
    return native


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a {type(value).__name__} cannot stand in a definition")


def json_text(value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False)
    except ValueError as error:
        raise Error(f"the definition cannot be JSON: {error}") from None


def source_of(definition: Definition, limits: Limits = None, name: str = "<dict>", folder: str = "") -> _native.Source:
    if isinstance(definition, Mapping):
        return _native.Source.from_text(json_text(definition), name, folder)
    return _native.Source.from_file(os.fspath(definition), native_limits(limits))


def input_of(definition: Definition, limits: Limits = None, space: int | None = None) -> _native.Input:
    if isinstance(definition, Mapping):
        return _native.Input.parse(source_of(definition), native_limits(limits))
    return _native.Input.load(os.fspath(definition), native_limits(limits), space)
