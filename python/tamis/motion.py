"""Move-and-slide and the camera boom, over any world."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, rows, vector
from ._table import Table
from .queries import Meets
from .world import World


def _mover_class(world: World) -> Any:
    return _native.Mover2 if world.dimensions == 2 else _native.Mover3


@dataclass(frozen=True)
class Mover:
    """A capsule that stands along `up`: by default +y in 3D, and a circle seen from above in 2D.

    `height` is from end to end. It climbs ledges up to `step_height` and slopes up to `max_slope` degrees, and follows
    the ground down drops of up to `max_drop`.
    """

    radius: float = 0.5
    height: float = 0
    up: ArrayLike | None = None
    step_height: float = 0
    max_slope: float = 45
    max_drop: float = 0

    def move(self, world: World, positions: ArrayLike, displacements: ArrayLike, *, meets: Meets = None) -> Table:
        """Moves a centre from each position, keeping the part of its displacement that runs along obstacles.

        The columns are `position`, `blocker` and `ground` (colliders, or -1), their normals, and `converged`.
        """
        dimensions = world.dimensions
        default_up = (0, 1, 0) if dimensions == 3 else (0, 0)
        up = vector(default_up if self.up is None else self.up, dimensions, "up")
        mover = _mover_class(world)(self.radius, self.height, up, self.step_height, self.max_slope, self.max_drop)
        starts = rows(positions, dimensions, "positions")
        steps = rows(displacements, dimensions, "displacements", len(starts))
        with world._lock:
            return Table(mover.move(world._native, starts, steps, world._query(meets)))


def place_camera(
    world: World, target: ArrayLike, wanted: ArrayLike, radius: float = 0, margin: float = 0, *, meets: Meets = None
) -> tuple[Floats, int | None]:
    """Where a camera can stand on the line from `target` to `wanted`, and the collider that stopped it."""
    line = world._vector(target, "target"), world._vector(wanted, "wanted")
    with world._lock:
        place, blocker = _mover_class(world).place_camera(world._native, *line, radius, margin, world._query(meets))
    return place[0], blocker if blocker >= 0 else None
