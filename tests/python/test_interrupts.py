"""Ctrl-C stops a long call, and leaves its object usable. Each call here would otherwise take far longer."""

import contextlib
import signal

import numpy as np
import pytest

import tamis
import tamis.gym

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer's signal")

AGENTS = [{"id": f"a{i}", "position": [i * 10 + 5, 5], "moves": {"type": "forage", "speed": 20}} for i in range(30)]
CROWD = {"arena": {"size": [400, 400], "use_outer_walls": True}, "steps": 9_000_000, "agents": AGENTS}


@contextlib.contextmanager
def interrupted():
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def test_an_arena_stops_between_two_steps():
    arena, twin = tamis.Arena(CROWD), tamis.Arena(CROWD)
    with interrupted():
        arena.run()
    assert not arena.finished
    twin.run(arena.step_count)
    assert np.array_equal(arena.run(3), twin.run(3))


def test_a_soft_system_is_as_before():
    system = tamis.soft.System()
    system.add_balls(np.random.default_rng(0).random((2000, 3)) * 12, 0.5, 10)
    twin = system.copy()
    with interrupted():
        system.diffuse(10**7, 1e-3, seed=5)
    for each in (system, twin):
        each.diffuse(2, 1e-3)
    assert np.array_equal(system.positions(), twin.positions())


def test_a_world_is_as_before():
    random = np.random.default_rng(1)
    soup = tamis.Shape.mesh(random.normal(size=(90, 3)), np.arange(90).reshape(-1, 3))
    world = tamis.World()
    world.add_many(tamis.Shape.sphere(1), [[50, 0, 0], [51, 0, 0]])
    before = world.update()
    heap = world.add_many(soup, random.normal(0, 0.1, (1000, 3)))
    with interrupted():
        world.update()
    with interrupted():
        world.cast_rays([0, 0, 9], random.normal([0, 0, -1], 0.05, (500_000, 3)))
    assert world.contacts() == before
    world.remove(heap)
    assert (world.update(), len(world.began()), len(world.ended())) == (before, 0, 0)


def test_a_batch_that_adds_is_taken_back():
    points = np.random.default_rng(3).random((1_500_000, 3)) * 1000
    world, finder, system = tamis.World(), tamis.PairFinder(), tamis.soft.System()
    with interrupted():
        world.add_many(None, points, radii=0.5)
    with interrupted():
        finder.add(points, points)
    with interrupted():
        system.add_balls(points, 0.5, 10)
    assert (len(world), len(system.positions())) == (0, 0)
    assert finder.add(np.zeros((2, 3)), np.ones((2, 3))).tolist() == [0, 1]
    assert finder.find().tolist() == [[0, 1]]


def test_a_large_membrane_is_not_added():
    side = 600
    x, y = np.divmod(np.arange(side * side), side)
    first = np.flatnonzero((x < side - 1) & (y < side - 1))
    triangles = np.concatenate([first[:, None] + [0, side, 1], first[:, None] + [1, side, side + 1]])
    vertices = np.column_stack([x, y, 0 * x])
    system = tamis.soft.System()
    with interrupted():
        system.add_membrane(vertices, triangles, 0.1, 10)
    assert len(system.positions()) == 0
    system.add_membrane(vertices[[0, 1, side]], [[0, 1, 2]], 0.1, 10)
    assert len(system.positions()) == 3


def test_a_vector_env_goes_on_with_the_copies_that_stepped():
    env = tamis.gym.ArenaVectorEnv(CROWD, num_envs=60_000)
    actions = np.ones(env.num_envs, int)
    with env.arena(0).record(view=False) as first, env.arena(-1).record(view=False) as last:
        with interrupted():
            env.step(actions)
        assert env.step(actions)[-1]["step"][[0, -1]].tolist() == [2, 1]
    assert (first.summary["steps"], last.summary["steps"]) == (2, 1)
