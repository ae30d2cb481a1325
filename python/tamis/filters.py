"""Each engine's filter, with its own field names and defaults. A set of bits is a number, and -1 means all."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from . import _native
from ._native import Error

_ALL_32 = 2**32 - 1
_ALL_64 = 2**64 - 1


class Filter:
    """A filter of any dialect. A world refuses one of another dialect than its own."""

    dialect: ClassVar[str]

    def _to_native(self) -> _native.Filter:
        words = []
        for name, value in vars(self).items():
            if not -(2**63) <= operator.index(value) < 2**64:
                raise Error(f"{name} {value:#x} needs more than 64 bits")
            words.append(operator.index(value) % 2**64)
        layers, mask, group = [*words, 0][:3]
        return _native.Filter.from_bits(self.dialect, layers, mask, group - 2**64 if group >= 2**63 else group)


@dataclass(frozen=True)
class NamedFilter(Filter):
    """The default dialect: any number of layers, whose responses a `Scheme`'s rules give."""

    dialect = "named"
    layers: str | Sequence[str] = ("default",)
    group: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "layers", (self.layers,) if isinstance(self.layers, str) else tuple(self.layers))

    def _to_native(self) -> _native.Filter:
        return _native.Filter.from_names(list(self.layers), self.group)


@dataclass(frozen=True)
class Box2D2Filter(Filter):
    """Box2D 2.4: 16 bits. A shared positive group always collides, and a shared negative one never."""

    dialect = "box2d2"
    category_bits: int = 1
    mask_bits: int = 0xFFFF
    group_index: int = 0


@dataclass(frozen=True)
class Box2DFilter(Filter):
    """Box2D 3.1 and later: 64 bits, and groups as in 2.4."""

    dialect = "box2d"
    category_bits: int = 1
    mask_bits: int = _ALL_64
    group_index: int = 0


@dataclass(frozen=True)
class Box3DFilter(Filter):
    """Box3D. Unlike Box2D's, its default category has every bit."""

    dialect = "box3d"
    category_bits: int = _ALL_64
    mask_bits: int = _ALL_64
    group_index: int = 0


@dataclass(frozen=True)
class DragengineFilter(Filter):
    """Drag[en]gine. The default category is empty, so a default filter collides with nothing."""

    dialect = "dragengine"
    category: int = 0
    filter: int = _ALL_64


@dataclass(frozen=True)
class BulletFilter(Filter):
    """Bullet, whose group is the category."""

    dialect = "bullet"
    collision_filter_group: int = 1
    collision_filter_mask: int = _ALL_32


@dataclass(frozen=True)
class RapierFilter(Filter):
    """Rapier's interaction groups, in their default mode."""

    dialect = "rapier"
    memberships: int = _ALL_32
    filter: int = _ALL_32


@dataclass(frozen=True)
class ChipmunkFilter(Filter):
    """Chipmunk2D. Shapes that share a non-zero group ignore each other."""

    dialect = "chipmunk"
    categories: int = _ALL_32
    mask: int = _ALL_32
    group: int = 0


@dataclass(frozen=True)
class MedyanFilter(Filter):
    """MEDYAN. The mask is a block list, and either side opting out frees both."""

    dialect = "medyan"
    collision_layers: int = 1
    no_collide_mask: int = 0


@dataclass(frozen=True)
class Godot3Filter(Filter):
    """Godot 3: one side seeing the other is enough."""

    dialect = "godot3"
    collision_layer: int = 1
    collision_mask: int = 1


@dataclass(frozen=True)
class Godot4Filter(Filter):
    """Godot 4: each side is blocked only by what its own mask sees."""

    dialect = "godot4"
    collision_layer: int = 1
    collision_mask: int = 1


@dataclass(frozen=True)
class MujocoFilter(Filter):
    """MuJoCo: one side seeing the other is enough."""

    dialect = "mujoco"
    contype: int = 1
    conaffinity: int = 1


@dataclass(frozen=True)
class OdeFilter(Filter):
    """Open Dynamics Engine: one side seeing the other is enough."""

    dialect = "ode"
    category_bits: int = _ALL_32
    collide_bits: int = _ALL_32


_BY_DIALECT: dict[str, type[Filter]] = {kind.dialect: kind for kind in Filter.__subclasses__()}


def native_filter(given: Filter | None) -> _native.Filter:
    """None stands for the dialect's default."""
    if given is None:
        return _native.Filter()
    if not isinstance(given, Filter):
        raise TypeError(f"a filter must be a tamis.Filter, such as Box2DFilter(...), not {type(given).__name__}")
    return given._to_native()


def filter_of(native: _native.Filter) -> Filter:
    if native.dialect == "named":
        return NamedFilter(native.names, native.group)
    return _BY_DIALECT[native.dialect](*[native.layers, native.mask, native.group][: 3 if native.group else 2])
