"""Boxes and filters in, allowed overlapping pairs out."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Ints, column, dimensions_of, rows
from ._native import Error
from ._objects import Guarded, locked
from .scheme import Filters, Scheme


def _corners(lo: ArrayLike, hi: ArrayLike, dimensions: int) -> tuple[Floats, Floats]:
    low, high = rows(lo, dimensions, "lo"), rows(hi, dimensions, "hi")
    if len(low) != len(high):
        raise Error(f"lo has {len(low)} rows but hi has {len(high)}")
    return low, high


def _finder_class(dimensions: int) -> Any:
    if dimensions not in (2, 3):
        raise Error(f"dimensions must be 2 or 3, not {dimensions}")
    return _native.PairFinder2 if dimensions == 2 else _native.PairFinder3


def find_pairs(
    lo: ArrayLike,
    hi: ArrayLike,
    layers: ArrayLike | None = None,
    masks: ArrayLike | None = None,
    dialect: str | Scheme = "box2d",
    *,
    groups: ArrayLike | None = None,
    filter: Filters = None,
    threads: int = 1,
) -> Ints:
    """The boxes that overlap or touch and may meet, as an (m, 2) array of indices in ascending order.

    `lo` and `hi` are (n, 3) or (n, 2) arrays of corners. `layers`, `masks` and `groups` have a number for each box or
    one for all, and are the dialect's default where left out. For boxes that move, keep a `PairFinder`.
    """
    dimensions = dimensions_of(lo, "lo")
    low, high = _corners(lo, hi, dimensions)
    scheme = Scheme._of(dialect)
    traits = scheme._traits(len(low), filter, layers, masks, groups)
    pairs: Ints = _finder_class(dimensions).find_once(low, high, traits, scheme._native, threads)
    return pairs


class PairFinder(Guarded):
    """Keeps boxes from step to step, which is several times faster than `find_pairs` each time.

    Ids count up from 0, and that of a removed box is used again. `add` and `set_traits` take the keywords `filter`,
    `layers`, `masks`, `groups`, `static`, `enabled`, `bodies` and `envs`, each with a value a box or one for all.
    """

    def __init__(
        self, dialect: str | Scheme = "box2d", *, dimensions: int = 3, threads: int = 1, max_pairs: int = 100_000_000
    ) -> None:
        self.scheme = Scheme._of(dialect)
        self.dimensions = dimensions
        self._native = _finder_class(dimensions)(self.scheme._native, threads, max_pairs)

    @locked
    def add(self, lo: ArrayLike, hi: ArrayLike, **traits: Any) -> Ints:
        low, high = _corners(lo, hi, self.dimensions)
        ids: Ints = self._native.add(low, high, self.scheme._traits(len(low), **traits))
        return ids

    @locked
    def remove(self, ids: ArrayLike) -> None:
        self._native.remove(column(ids, np.int64, "ids"))

    @locked
    def set_boxes(self, lo: ArrayLike, hi: ArrayLike, ids: ArrayLike | None = None) -> None:
        """Moves the boxes `ids`, by default those from 0 on."""
        low, high = _corners(lo, hi, self.dimensions)
        if ids is None:
            self._native.set_all_boxes(low, high)
        else:
            self._native.set_boxes(column(ids, np.int64, "ids"), low, high)

    @locked
    def set_traits(self, ids: ArrayLike, **traits: Any) -> None:
        """What is left out goes back to its default."""
        chosen = column(ids, np.int64, "ids")
        self._native.set_traits(chosen, self.scheme._traits(len(chosen), **traits))

    @locked
    def include(self, a: int, b: int, listed: bool = True) -> None:
        self._native.include(a, b, listed)

    @locked
    def exclude(self, a: int, b: int, listed: bool = True) -> None:
        self._native.exclude(a, b, listed)

    @locked
    def find(self) -> Ints:
        """As `find_pairs` does."""
        pairs: Ints = self._native.find()
        return pairs
