import functools
import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import column
from ._native import Error
from .filters import Filter, native_filter
from .results import Explanation, Response

Filters = Filter | Sequence[Filter | None] | None


class Scheme:
    """A dialect with a project's layer names and, for `named`, its rules.

    In a bit dialect a name's position in `layers` is its bit, and None leaves a gap. A rule is
    `("ghost", "wall", "ignore")`; "*" stands for any layer, and the last rule that matches wins.
    """

    def __init__(
        self,
        dialect: str = "named",
        layers: Iterable[str | None] = (),
        rules: Iterable[tuple[str, str, str | int]] = (),
    ) -> None:
        fields = [(a, b, int(Response.of(response))) for a, b, response in rules]
        self._native = _native.Scheme(dialect, [layer or "" for layer in layers], fields)

    @classmethod
    def _of(cls, given: "Scheme | _native.Scheme | str") -> "Scheme":
        if isinstance(given, _native.Scheme):
            return cls(given.dialect, given.layers, given.rules)
        return given if isinstance(given, Scheme) else cls(given)

    @property
    def dialect(self) -> str:
        return self._native.dialect

    @property
    def layers(self) -> tuple[str | None, ...]:
        return tuple(layer or None for layer in self._native.layers)

    @property
    def rules(self) -> tuple[tuple[str, str, str], ...]:
        return tuple((a, b, str(Response(response))) for a, b, response in self._native.rules)

    def bits(self, *layers: str) -> int:
        """The value of these layers in a bit dialect."""
        return functools.reduce(operator.or_, map(self._native.bit, layers), 0)

    def explain(self, a: Filter | None, b: Filter | None) -> Explanation:
        """What `a` does on meeting `b`, and why, with no world."""
        return Explanation._of(self._native.explain(native_filter(a), native_filter(b)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Scheme, (self.dialect, self.layers, self.rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scheme) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.__reduce__())

    def __repr__(self) -> str:
        return f"Scheme({self.dialect!r}, layers={self.layers}, rules={self.rules})"

    def _traits(
        self,
        count: int,
        filter: Filters = None,
        layers: ArrayLike | None = None,
        masks: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        static: ArrayLike = False,
        sensor: ArrayLike = False,
        enabled: ArrayLike = True,
        bodies: ArrayLike | None = None,
        envs: ArrayLike | None = None,
    ) -> _native.TraitsBatch:
        """Each argument has one value a member, or one for all."""
        filters = filter if isinstance(filter, Sequence) else [filter]
        if len(filters) not in (1, count):
            raise Error(f"there are {len(filters)} filters for {count} items")
        natives = {each: native_filter(each) for each in set(filters)}
        is_static = column(static, np.bool_, "static", count)
        batch = _native.TraitsBatch(
            [natives[each] for each in filters],
            is_static,
            column(sensor, np.bool_, "sensor", count),
            column(enabled, np.bool_, "enabled", count),
            column(-1 if bodies is None else bodies, np.int64, "bodies", count),
            column(-1 if envs is None else envs, np.int64, "envs", count),
        )
        if layers is None and masks is None and groups is None:
            return batch
        if filter is not None:
            raise Error("give either filters, or layers, masks and groups")
        moving, fixed = self._native.default_filter(False), self._native.default_filter(True)
        if layers is None:
            layers = np.where(is_static, np.uint64(fixed.layers), np.uint64(moving.layers))
        if masks is None:
            masks = np.where(is_static, np.uint64(fixed.mask), np.uint64(moving.mask))
        batch.set_bits(
            self._native,
            count,
            column(layers, np.uint64, "layers", count),
            column(masks, np.uint64, "masks", count),
            column(0 if groups is None else groups, np.int64, "groups", count),
        )
        return batch
