"""Sweeps of an arena over seeds and variations, on this machine's threads or on a Dask cluster."""

from .sweep import DEFAULT_STORE, Controller, load, run

__all__ = ["DEFAULT_STORE", "Controller", "load", "run"]
