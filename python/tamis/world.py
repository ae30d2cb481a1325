import dataclasses
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Ints, column, rows
from ._native import Error
from ._objects import PICKLE_VERSION, check_version, locked
from .filters import Filter, filter_of, native_filter
from .pose import Pose, PoseLike, pose_row, pose_rows, split_rows
from .queries import Body, Collider, Colliders, WorldQueries
from .results import Contacts, Events
from .scheme import Filters, Scheme
from .shapes import Shape, native_shape


@dataclasses.dataclass(frozen=True, eq=False)
class ColliderInfo:
    """A collider as it was last edited. Its pose is in its body's frame, where it has one."""

    shape: Shape
    position: ArrayLike
    rotation: ArrayLike
    filter: Filter | None
    static: bool
    sensor: bool
    enabled: bool
    body: Body | None
    env: int | None
    user_data: int


class World(WorldQueries):
    """Colliders with filters, their contacts, and queries on them.

    A collider is an integer handle, which counts from 0 until something is removed and goes stale with its collider.
    An id will do wherever a handle is taken. Edits show in contacts and queries at `update()`.
    `threads=0` uses every core; no result depends on it.
    """

    def __init__(
        self,
        dialect: str | Scheme = "named",
        *,
        dimensions: int = 3,
        margin: float = 0,
        threads: int = 1,
        max_pairs: int = 20_000_000,
    ) -> None:
        native = _world_class(dimensions)(Scheme._of(dialect)._native, margin, max_pairs, threads)
        self._adopt(native, {}, {}, threads)

    def _adopt(self, native: Any, ids: Mapping[str, int], bodies: Mapping[str, int], threads: int) -> "World":
        self._native = native
        self._ids = dict(ids)
        self._names = {handle: id for id, handle in ids.items()}
        self._threads = threads
        self.dimensions = 2 if isinstance(native, _native.World2) else 3
        self.scheme = Scheme._of(native.scheme())
        self.bodies = {name: Body(handle) for name, handle in bodies.items()}
        """The bodies that were given a name."""
        return self

    # Colliders

    @locked
    def add(
        self,
        shape: Shape,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        *,
        filter: Filter | None = None,
        static: bool = False,
        sensor: bool = False,
        enabled: bool = True,
        body: Body | None = None,
        env: int | None = None,
        user_data: int = 0,
        id: str | None = None,
    ) -> int:
        """Adds one collider. `rotation` is a quaternion in 3D and degrees in 2D."""
        if id in self._ids and self._native.contains(self._ids[id]):
            raise Error(f"the id {id!r} is taken")
        place = self._vector([0] * self.dimensions if position is None else position, "position")
        flags = {"static": static, "sensor": sensor, "enabled": enabled}
        added = self.add_many(shape, place, rotation, filter=filter, body=body, envs=env, user_data=user_data, **flags)
        handle = int(added[0])
        if id is not None:
            self._ids[id], self._names[handle] = handle, id
        return handle

    @locked
    def add_many(
        self,
        shapes: Shape | Sequence[Shape] | None,
        positions: ArrayLike,
        rotations: ArrayLike | None = None,
        *,
        radii: ArrayLike | None = None,
        body: Body | None = None,
        user_data: ArrayLike = 0,
        **traits: Any,
    ) -> Ints:
        """Adds a collider at each position, and returns their handles.

        With `shapes=None` they are spheres or circles of `radii`. It also takes `filter` (or the arrays `layers`,
        `masks` and `groups`), `static`, `sensor`, `enabled` and `envs`. Each has a value a collider or one for all.
        """
        poses = pose_rows(self.dimensions, positions, rotations)
        if (shapes is None) == (radii is None):
            raise Error("give either shapes or radii")
        listed = [] if shapes is None else shapes if isinstance(shapes, Sequence) else [shapes]
        handles: Ints = self._native.add(
            [native_shape(shape, self.dimensions) for shape in listed],
            np.empty(0) if radii is None else column(radii, np.float64, "radii", len(poses)),
            poses,
            self.scheme._traits(len(poses), bodies=body.handle if body else None, **traits),
            column(user_data, np.uint64, "user_data", len(poses)),
        )
        return handles

    @locked
    def remove(self, what: Colliders | Body) -> None:
        """Removes colliders, or a body with its colliders."""
        if isinstance(what, Body):
            self._native.remove_body(what.handle)
            self.bodies = {name: body for name, body in self.bodies.items() if body != what}
        else:
            self._native.remove(self._handles(what))

    @locked
    def move(self, what: Colliders | Body, positions: ArrayLike, rotations: ArrayLike | None = None) -> None:
        """Places colliders, or a body. Without `rotations` colliders keep theirs, and a body is not turned."""
        if isinstance(what, Body):
            self._native.set_body_pose(what.handle, pose_row(self.dimensions, Pose(positions, rotations)))
        elif rotations is None:
            self._native.set_positions(self._handles(what), rows(positions, self.dimensions, "positions"))
        else:
            self._native.set_poses(self._handles(what), pose_rows(self.dimensions, positions, rotations))

    @locked
    def set_filter(
        self,
        colliders: Colliders,
        filter: Filters = None,
        *,
        layers: ArrayLike | None = None,
        masks: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> None:
        """Replaces their filters whole: what is left out is the dialect's default."""
        handles = self._handles(colliders)
        self._native.set_filters(handles, self.scheme._traits(len(handles), filter, layers, masks, groups))

    @locked
    def set_enabled(self, colliders: Colliders, enabled: bool) -> None:
        self._native.set_enabled(self._handles(colliders), bool(enabled))

    @locked
    def get(self, collider: Collider) -> ColliderInfo:
        shape, pose, filter, static, sensor, enabled, body, *rest = self._native.get(self._handle(collider))
        positions, rotations = split_rows(pose)
        placed = Shape(shape), positions[0], rotations[0]
        return ColliderInfo(
            *placed, filter_of(filter), static, sensor, enabled, Body(body) if body >= 0 else None, *rest
        )

    @locked
    def edit(self, collider: Collider, **changes: Any) -> None:
        """Changes any of the fields of `ColliderInfo`."""
        new = dataclasses.replace(self.get(collider), **changes)
        pose = pose_row(self.dimensions, Pose(new.position, new.rotation))
        if "rotation" not in changes:  # degrees would not give the very same rotation back
            pose[:, self.dimensions :] = self._native.get(self._handle(collider))[1][:, self.dimensions :]
        flags = {"static": new.static, "sensor": new.sensor, "enabled": new.enabled}
        traits = self.scheme._traits(1, new.filter, bodies=new.body.handle if new.body else None, envs=new.env, **flags)
        self._native.set(self._handle(collider), native_shape(new.shape, self.dimensions), pose, traits, new.user_data)

    @locked
    def colliders(self) -> Ints:
        handles: Ints = self._native.colliders()
        return handles

    @locked
    def poses(self, colliders: Colliders | None = None) -> tuple[Floats, Floats]:
        """The positions and rotations in the world's frame, by default of all colliders."""
        return split_rows(self._native.poses(self.colliders() if colliders is None else self._handles(colliders)))

    @locked
    def __len__(self) -> int:
        return int(self._native.size())

    @locked
    def __contains__(self, collider: Collider) -> bool:
        handle = self._ids.get(collider, -1) if isinstance(collider, str) else self._handle(collider)
        return bool(self._native.contains(handle))

    # Bodies and listed pairs

    @locked
    def add_body(self, pose: PoseLike = None, name: str | None = None) -> Body:
        if name in self.bodies:
            raise Error(f"the name {name!r} is taken")
        body = Body(self._native.add_body(pose_row(self.dimensions, pose)))
        if name is not None:
            self.bodies[name] = body
        return body

    @locked
    def include(self, a: Collider, b: Collider, listed: bool = True) -> None:
        """The two block each other whatever their filters say. `listed=False` takes it back."""
        self._native.include(self._handle(a), self._handle(b), listed)

    @locked
    def exclude(self, a: Collider | Body, b: Collider | Body, listed: bool = True) -> None:
        sides = [(True, side.handle) if isinstance(side, Body) else (False, self._handle(side)) for side in (a, b)]
        self._native.exclude(*sides[0], *sides[1], listed)

    # Stepping

    @property
    @locked
    def margin(self) -> float:
        """Pairs up to this far apart count as contacts."""
        return float(self._native.margin())

    @locked
    def set_margin(self, margin: float) -> None:
        self._native.set_margin(margin)

    @locked
    def update(self, keep: Callable[[Contacts], ArrayLike] | None = None) -> Contacts:
        """Shows the edits, finds the contacts and returns them.

        `keep` runs last and can only reject: it takes all contacts and returns a boolean for each.
        """
        if keep is None:
            self._native.update()
        else:
            self._native.update_where(lambda table: column(keep(Contacts(table)), np.bool_, "keep", len(table["a"])))
        contacts = self.contacts()
        if len(self._names) > 2 * len(self) + 1024:
            self._forget_removed_ids()
        return contacts

    def _forget_removed_ids(self) -> None:
        ended = self.ended()
        self._ids = dict(self.ids)
        kept = {*self._ids.values(), *ended.a.tolist(), *ended.b.tolist()}
        self._names = {handle: id for handle, id in self._names.items() if handle in kept}

    @locked
    def update_queries(self) -> None:
        """Shows the edits to queries alone, for steps that need no contacts."""
        self._native.update_queries()

    @locked
    def contacts(self) -> Contacts:
        """Those of the last update."""
        return Contacts(self._native.contacts())

    @locked
    def began(self) -> Events:
        return Events(self._native.began())

    @locked
    def ended(self) -> Events:
        return Events(self._native.ended())

    # Storing

    def _body_handles(self) -> dict[str, int]:
        return {name: body.handle for name, body in self.bodies.items()}

    @locked
    def _input(self) -> _native.Input:
        body_names = {handle: name for name, handle in self._body_handles().items()}
        return _native.Input.of_world(self._native, self._names, body_names)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a scene file."""
        self._input().write_scene(os.fspath(path))

    @locked
    def copy(self) -> "World":
        """An independent world that shares the shapes and takes the same handles."""
        return World.__new__(World)._adopt(self._native.copy(), self._ids, self._body_handles(), self._threads)

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> "World":
        return self.copy()

    @locked
    def __getstate__(self) -> dict[str, Any]:
        stored = self._native.store()
        stored["shapes"] = [Shape(shape) for shape in stored["shapes"]]
        stored["filters"] = [filter_of(each) if each.dialect else None for each in stored["filters"]]
        names = {"ids": dict(self._ids), "body_names": self._body_handles()}
        settings = {"dimensions": self.dimensions, "scheme": self.scheme, "threads": self._threads}
        return {"version": PICKLE_VERSION, **settings, **names, **stored}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state, "world")
        shapes = [shape._native for shape in state["shapes"]]
        stored = {**state, "shapes": shapes, "filters": [native_filter(each) for each in state["filters"]]}
        native = _world_class(state["dimensions"]).restore(state["scheme"]._native, stored, state["threads"])
        self._adopt(native, state["ids"], state["body_names"], state["threads"])

    def __repr__(self) -> str:
        return f"<World: {self.dimensions}D, {self.scheme.dialect}, {len(self)} colliders>"


def _world_class(dimensions: int) -> Any:
    if dimensions not in (2, 3):
        raise Error(f"dimensions must be 2 or 3, not {dimensions}")
    return _native.World2 if dimensions == 2 else _native.World3
