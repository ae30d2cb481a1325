"""What the single and the vector environment share: copies of an arena, each with one steered agent."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._arguments import function, optional, real, text, thread_count, whole, wrong_kind
from .._arrays import Bools, Floats, column, rows, selection
from .._errors import Error
from .._objects import FORMAT_VERSION, Guarded, check_version, locked
from .._sources import Definition
from ..arena import Arena, door_action

Reward = Callable[[SimpleNamespace], ArrayLike]

_DEFAULT_RAYS = 9
# Wait, go forward, turn toward a lower heading, turn toward a higher one: as speed and turn.
_DISCRETE_CONTROLS = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]])
# The columns of a native pose, and the least value of each: a cosine, a sine, x and y.
_POSE_COLUMNS = {"heading": [0, 1], "position": [2, 3]}
_POSE_LOWS = np.array([-1, -1, 0, 0])
_SEEDS = 2**63


def checked_options(options: Mapping[str, Any] | None, *known: str) -> Mapping[str, Any]:
    """Refuses a key that is neither part of a start nor among `known`."""
    if not isinstance(options, Mapping | None):
        raise wrong_kind(options, "options", "a dict")
    known = ("position", "heading", *known)
    for key in options or {}:
        if key not in known:
            raise Error(f"unknown key {key!r}. Known: {', '.join(known)}", "options")
    return options or {}


def _pose_columns(observe: str | Iterable[str]) -> list[int]:
    """The heading comes first, in whatever order they are named."""
    names = [observe] if isinstance(observe, str) else [text(name, "observe") for name in observe]
    for name in names:
        if name not in _POSE_COLUMNS:
            raise Error(f"unknown observation {name!r}. Known: {', '.join(_POSE_COLUMNS)}", "observe")
    return [place for name, places in _POSE_COLUMNS.items() if name in names for place in places]


def _prepare(arena: Definition | Arena, agent: str | int, rays: int | None) -> tuple[Arena, int, dict[str, Any]]:
    """The arena with sensors on the steered agent, that agent's number, and its definition."""
    given = arena if isinstance(arena, Arena) else Arena(arena)
    definition = given.definition()
    if not definition.get("agents"):
        raise Error("the arena has no agent to steer")
    index = given._index(given.agent(agent).id)
    steered = definition["agents"][index]
    sensors = steered.setdefault("sensors", {})
    sensors["rays"] = rays if rays is not None else sensors.get("rays") or _DEFAULT_RAYS
    return Arena(definition), index, steered


class Copies(Guarded):
    def __init__(
        self,
        arena: Definition | Arena,
        count: int,
        *,
        agent: str | int = 0,
        actions: str = "discrete",
        speed: float | None = None,
        turn: float = 30,
        rays: int | None = None,
        reward: Reward | None = None,
        observe: str | Iterable[str] = (),
        threads: int = 1,
    ) -> None:
        if actions not in ("discrete", "continuous"):
            raise Error(f"actions must be 'discrete' or 'continuous', not {actions!r}")
        count, threads, rays = whole(count, "num_envs", -(2**63)), thread_count(threads), optional(whole, rays, "rays")
        speed, turn, reward = optional(real, speed, "speed"), real(turn, "turn"), function(reward, "reward")
        if count < 1:
            raise Error(f"num_envs must be at least 1, not {count}")
        first, self.agent, steered = _prepare(arena, agent, rays)
        if speed is None:
            speed = steered.get("moves", {}).get("speed") or steered["radius"] / first.dt
        if not (math.isfinite(speed) and math.isfinite(turn)):
            raise Error("speed and turn must be finite")

        self.count, self.dt, self.reward = count, first.dt, reward
        self._first_seed = first.seed
        self.radii = [each["radius"] for each in first.definition()["agents"]]
        self._names = {
            "regions": list(first.regions()),
            "counters": list(first.counters()),
            "marks": first._native.mark_texts(),
        }
        self._pose_columns, self._threads = _pose_columns(observe), threads
        self._members: dict[int, Arena] = {}
        self._scale = np.array([speed, turn])
        self._range = first._native.sensor_range(self.agent)
        self._batch = _native.ArenaBatch(first._native, count, self.agent, threads)
        self.action_space: spaces.Space[Any] = (
            spaces.Discrete(len(_DISCRETE_CONTROLS)) if actions == "discrete" else spaces.Box(-1, 1, (2,), np.float32)
        )
        shares = np.zeros(len(first.sense(self.agent)) + len(self._names["regions"]) + 1)
        lows = np.concatenate([shares, _POSE_LOWS[self._pose_columns]], dtype=np.float32)
        self.observation_space = spaces.Box(lows, np.ones_like(lows), dtype=np.float32)

    def arena(self, index: int) -> Arena:
        """One copy itself, not a snapshot of it."""
        place = range(self.count)[whole(index, "index", -(2**63))]
        if place not in self._members:
            self._members[place] = Arena._wrap(self._batch.member(place))
            self._members[place]._lock = self._lock
        return self._members[place]

    def _settings(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_lock", "_batch", "_members")}

    @locked
    def __deepcopy__(self, memo: dict[int, Any]) -> Copies:
        twin = Copies.__new__(Copies)
        vars(twin).update(copy.deepcopy(self._settings(), memo), _batch=self._batch.copy(), _members={})
        return twin

    @locked
    def __getstate__(self) -> dict[str, Any]:
        arenas = [self._batch.member(index).store() for index in range(self.count)]
        return {"version": FORMAT_VERSION, "settings": self._settings(), "arenas": arenas}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state, "environment")
        vars(self).update(state["settings"], _members={})
        # A batch takes the regions that it reports from its first arena, and a snapshot may have replaced them since.
        first = _native.Arena.restore(state["arenas"][0])
        first.reset(self._first_seed)
        self._batch = _native.ArenaBatch(first, self.count, self.agent, self._threads)
        for index, stored in enumerate(state["arenas"]):
            self._batch.assign(index, _native.Arena.restore(stored))

    @locked
    def reset(self, generators: Mapping[int, np.random.Generator], options: Mapping[str, Any]) -> None:
        """Starts each of these copies again, with a seed from its generator. A refusal or Ctrl-C rewinds those."""
        position, heading = options.get("position"), options.get("heading")
        positions = None if position is None else rows(position, 2, "position", self.count)
        headings = None if heading is None else column(heading, np.float64, "heading", self.count)
        for index, member in self._members.items():
            if index in generators:
                member._refuse_reset_while_recorded()
        states = [(each.bit_generator, each.bit_generator.state) for each in generators.values()]
        seeds = np.full(self.count, -1)
        seeds[list(generators)] = [each.integers(_SEEDS) for each in generators.values()]
        try:
            self._batch.reset(seeds, positions, headings)
        except (Error, KeyboardInterrupt):
            for bits, state in states:
                bits.state = state
            raise

    def controls(self, actions: ArrayLike) -> Floats:
        if isinstance(self.action_space, spaces.Discrete):
            chosen = column(actions, np.int64, "actions", self.count)
            if not np.all((chosen >= 0) & (chosen < len(_DISCRETE_CONTROLS))):
                raise Error(f"a discrete action must be from 0 to {len(_DISCRETE_CONTROLS) - 1}")
            return np.asarray(_DISCRETE_CONTROLS[chosen] * self._scale)
        given = rows(actions, 2, "actions", self.count)
        if np.isnan(given).any():
            raise Error("an action has a NaN")
        return np.asarray(np.clip(given, -1, 1) * self._scale)

    @locked
    def step(self, controls: Floats, active: Bools) -> None:
        recorded = [(member, member.step_count) for member in self._members.values() if member._recorder is not None]
        try:
            self._batch.step(controls, active)
        finally:  # Ctrl-C may leave only some copies stepped
            for member, before in recorded:
                if member._recorder is not None and member.step_count != before:
                    member._recorder.add(member._native)

    @locked
    def act(self, door: str, action: str, where: ArrayLike = True) -> None:
        self._batch.act(text(door, "door"), door_action(action), selection(where, "where", self.count))

    def rewards(self, state: dict[str, Any]) -> Floats:
        """One for each copy, or one for all. A condition counts as 1 where it holds."""
        earned = np.asarray(0 if self.reward is None else self.reward(SimpleNamespace(**state)))
        return column(earned.astype(float) if earned.dtype.kind == "b" else earned, np.float64, "reward", self.count)

    @locked
    def observe(self) -> tuple[NDArray[np.float32], dict[str, Any], Bools, Bools]:
        """The observations, the state by name, and which copies were terminated and which ran out of steps."""
        state = self._batch.observe(self._names["marks"])
        for name in ("ranges", *self._names):
            state[name] = state[name].reshape(self.count, -1)
        parts = [np.minimum(state["ranges"] / self._range, 1), state["regions"], state["hit"][:, None]]
        if self._pose_columns:
            parts.append(self._batch.poses()[:, self._pose_columns])
        for name, keys in self._names.items():
            state[name] = dict(zip(keys, state[name].T, strict=True))
        ended, finished = state.pop("ended") | state["fallen"], state.pop("finished")
        return np.concatenate(parts, axis=1, dtype=np.float32), state, ended, finished & ~ended
