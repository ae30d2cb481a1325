import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._arrays import Floats, dimensions_of, rows, vector
from ._native import Error
from ._objects import PICKLE_VERSION, check_version
from ._sources import native_limits
from .pose import PoseLike, pose_row

_TYPES = ("sphere", "capsule", "box", "hull", "cylinder", "cone", "halfspace", "mesh", "compound")
_NAMES_IN_2D = {"sphere": "circle", "hull": "polygon", "mesh": "chain"}
_VECTORS = ("start", "end", "half_extents", "normal")


class Shape:
    """An immutable shape in its own frame, which any number of colliders may share.

    Convex shapes are solid; meshes and chains are surfaces. The length of the vectors given says whether it is 2D.
    """

    def __init__(self, native: Any) -> None:
        """Use the class methods, such as `Shape.sphere`."""
        if not isinstance(native, _native.Shape2 | _native.Shape3):
            raise TypeError("make a shape with Shape.sphere, Shape.box and the like")
        self._native: Any = native

    @classmethod
    def _make(
        cls,
        kind: str,
        dimensions: int,
        radius: float = 0,
        points: ArrayLike = (),
        triangles: ArrayLike = (),
        loop: bool = False,
        children: Iterable[tuple["Shape", PoseLike]] = (),
        **vectors: ArrayLike,
    ) -> "Shape":
        parts = list(children)
        poses = [pose_row(dimensions, pose) for _, pose in parts] or [pose_row(dimensions, None)]
        return cls(
            _native_class(dimensions).make(
                _TYPES.index(kind),
                radius,
                np.vstack([vector(vectors.get(name, [0] * dimensions), dimensions, name) for name in _VECTORS]),
                rows(points, dimensions, "points"),
                _arrays.triangles(triangles),
                loop,
                [native_shape(shape, dimensions) for shape, _ in parts],
                np.vstack(poses),
            )
        )

    @classmethod
    def sphere(cls, radius: float) -> "Shape":
        """A radius of 0 gives a point."""
        return cls._make("sphere", 3, radius)

    @classmethod
    def circle(cls, radius: float) -> "Shape":
        return cls._make("sphere", 2, radius)

    @classmethod
    def capsule(cls, start: ArrayLike, end: ArrayLike, radius: float) -> "Shape":
        """A radius of 0 gives a segment."""
        return cls._make("capsule", dimensions_of(start, "start"), radius, start=start, end=end)

    @classmethod
    def box(cls, half_extents: ArrayLike) -> "Shape":
        return cls._make("box", dimensions_of(half_extents, "half_extents"), half_extents=half_extents)

    @classmethod
    def hull(cls, points: ArrayLike, radius: float = 0) -> "Shape":
        """The convex hull of 3D points, which may be flat or repeated, rounded by `radius`."""
        return cls._make("hull", 3, radius, points)

    @classmethod
    def polygon(cls, points: ArrayLike, radius: float = 0) -> "Shape":
        """The convex hull of 2D points."""
        return cls._make("hull", 2, radius, points)

    @classmethod
    def cylinder(cls, start: ArrayLike, end: ArrayLike, radius: float) -> "Shape":
        return cls._make("cylinder", 3, radius, start=start, end=end)

    @classmethod
    def cone(cls, start: ArrayLike, end: ArrayLike, radius: float) -> "Shape":
        """`end` is the apex."""
        return cls._make("cone", 3, radius, start=start, end=end)

    @classmethod
    def halfspace(cls, normal: ArrayLike) -> "Shape":
        """`normal` points out of the solid."""
        return cls._make("halfspace", dimensions_of(normal, "normal"), normal=normal)

    @classmethod
    def mesh(cls, vertices: ArrayLike, triangles: ArrayLike) -> "Shape":
        return cls._make("mesh", 3, points=vertices, triangles=triangles)

    @classmethod
    def read_mesh(
        cls, path: str | os.PathLike[str], scale: ArrayLike = 1, limits: Mapping[str, int] | None = None
    ) -> "Shape":
        """A mesh from an OBJ, STL, glTF or GLB file."""
        vertices, triangles = _native.read_mesh(os.fspath(path), native_limits(limits))
        return cls.mesh(vertices * np.asarray(scale), triangles)

    @classmethod
    def chain(cls, points: ArrayLike, loop: bool = False) -> "Shape":
        return cls._make("mesh", 2, points=points, loop=loop)

    @classmethod
    def compound(cls, children: Iterable[tuple["Shape", PoseLike]]) -> "Shape":
        """Takes pairs of a shape and its pose."""
        parts = list(children)
        return cls._make("compound", parts[0][0].dimensions if parts else 3, children=parts)

    @property
    def dimensions(self) -> int:
        return 2 if isinstance(self._native, _native.Shape2) else 3

    @property
    def type(self) -> str:
        """As in scene files."""
        kind: str = _TYPES[self._native.fields()[0]]
        return _NAMES_IN_2D.get(kind, kind) if self.dimensions == 2 else kind

    @property
    def radius(self) -> float:
        return float(self._native.fields()[1])

    @property
    def points(self) -> Floats:
        """A hull's corners, a mesh's vertices or a chain's points."""
        return np.asarray(self._native.fields()[3])

    @property
    def triangles(self) -> NDArray[np.uint32]:
        """A mesh's triangles, or a hull's surface."""
        return np.asarray(self._native.fields()[4])

    def bounds(self, pose: PoseLike = None) -> tuple[Floats, Floats]:
        """The low and the high corner."""
        low, high = self._native.bounds(pose_row(self.dimensions, pose)).reshape(2, -1)
        return low, high

    def __repr__(self) -> str:
        return f"<Shape: {self.dimensions}D {self.type}>"

    def __deepcopy__(self, memo: dict[int, Any]) -> "Shape":
        return self

    def __getstate__(self) -> dict[str, Any]:
        kind, radius, vectors, points, triangles, loop, children, poses = self._native.fields()
        return {
            "version": PICKLE_VERSION,
            "dimensions": self.dimensions,
            "type": _TYPES[kind],
            "fields": (radius, vectors, points, triangles, loop),
            "children": [Shape(child) for child in children],
            "poses": poses,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state, "shape")
        children = [child._native for child in state["children"]]
        make = _native_class(state["dimensions"]).make
        self._native = make(_TYPES.index(state["type"]), *state["fields"], children, state["poses"])


def _native_class(dimensions: int) -> Any:
    return _native.Shape2 if dimensions == 2 else _native.Shape3


def native_shape(shape: Shape, dimensions: int) -> Any:
    if not isinstance(shape, Shape):
        raise TypeError(f"a shape must be a tamis.Shape, not {type(shape).__name__}")
    if shape.dimensions != dimensions:
        raise Error(f"a {shape.dimensions}D {shape.type} cannot be used in {dimensions}D")
    return shape._native
