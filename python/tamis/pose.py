from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, column, rows, vector


@dataclass(frozen=True, eq=False)
class Pose:
    """A position and a rotation: a quaternion `[x, y, z, w]` in 3D, and degrees counter-clockwise in 2D.

    Wherever a pose is taken, a position alone will do, and None is the origin.
    """

    position: ArrayLike
    rotation: ArrayLike | None = None

    _is_pose = True  # how the native module knows one


class WorldPose(Pose):
    """A pose that is known to be in the world's frame. A world takes it as such, for a collider on a body too."""


PoseLike = Pose | ArrayLike | None

_NO_TURN: dict[int, Floats] = {2: np.array([[1.0, 0]]), 3: np.array([[0.0, 0, 0, 1]])}
_BLOCK = 8192  # rows that are copied at once; they stay in the cache, and Ctrl-C is heard between two blocks


def pose_rows(dimensions: int, positions: ArrayLike, rotations: ArrayLike | None = None) -> Floats:
    """One row a pose, laid out as in C++: the position, then a quaternion or a cosine and a sine."""
    places = rows(positions, dimensions, "positions")
    if rotations is None:
        turns = _NO_TURN[dimensions]
    elif dimensions == 3:
        turns = rows(rotations, 4, "rotations", len(places))
    else:
        turns = _native.turns_of(column(rotations, np.float64, "rotations", len(places)))
    poses = np.empty((len(places), 7 if dimensions == 3 else 4))
    for start in range(0, len(places), _BLOCK):
        block = slice(start, start + _BLOCK)
        poses[block, :dimensions] = places[block]
        poses[block, dimensions:] = turns if len(turns) == 1 else turns[block]
    return poses


def pose_row(dimensions: int, pose: PoseLike) -> Floats:
    position, rotation = (pose.position, pose.rotation) if isinstance(pose, Pose) else (pose, None)
    place = np.zeros(dimensions) if position is None else position
    return pose_rows(dimensions, vector(place, dimensions, "position"), rotation)


def pose_batch(dimensions: int, poses: PoseLike) -> Floats:
    """Rows for a `Pose` whose position, rotation or both are arrays of many."""
    positions, rotations = (poses.position, poses.rotation) if isinstance(poses, Pose) else (poses, None)
    places = rows(np.zeros(dimensions) if positions is None else positions, dimensions, "positions")
    if len(places) == 1 and rotations is not None:
        turns = rows(rotations, 4, "rotations") if dimensions == 3 else column(rotations, np.float64, "rotations")
        places = np.repeat(places, len(turns), axis=0)
    return pose_rows(dimensions, places, rotations)


def split_rows(poses: Floats) -> tuple[Floats, Floats]:
    """The positions and the rotations."""
    if poses.shape[1] == 7:
        return poses[:, :3].copy(), poses[:, 3:].copy()
    return poses[:, :2].copy(), _native.degrees_of(np.ascontiguousarray(poses[:, 2:]))
