"""What was stored in format version 1 must open in every later release. Never write these fixtures again."""

import pickle
from pathlib import Path

import pytest

import tamis

STORED = Path(__file__).resolve().parents[1] / "fixtures/version-1/python"


@pytest.fixture
def objects():
    return pickle.loads((STORED / "objects.pickle").read_bytes())


def test_a_pickled_world(objects):
    world = objects["world"]
    assert (world.ids, world.margin, world.scheme.layers) == (
        {"floor": 1, "crate": 2, "ghost": 3},
        0.25,
        ("solid", "ghost"),
    )
    crate = world.get("crate")
    assert (crate.shape.type, crate.body, crate.env, crate.user_data) == ("compound", world.bodies["rig"], 2, 7)
    assert world.get("ghost").filter == tamis.Box2DFilter(2, 1, -1)
    assert world.explain("crate", "ghost").rule == "exclude"
    assert world.update().distance.tolist() == [0, -0.5]
    assert len(world.began()) == 0
    assert 0 not in world


def test_a_pickled_arena_and_soft_system(objects):
    arena = objects["arena"]
    assert (arena.step_count, arena.doors()) == (32, {"gate": "transitioning"})
    assert arena.agent("rat").position == (52.895182844329035, 74.58239867817488)
    arena.run(5)
    assert arena.doors() == {"gate": "open"}
    assert (objects["soft"].energy(), objects["soft"].rows("a")) == (0.625, slice(0, 1))


def test_a_stored_trial():
    (trial,) = tamis.trials.load(STORED / "trials")
    assert (trial.agent, trial.seed, trial.steps, trial.hits, trial.x) == ("rat", 1, 20, 10, 52.17892353147352)


def test_a_later_version_is_refused_by_name():
    with pytest.raises(tamis.Error, match="version 2"):
        tamis.Shape.sphere(1).__setstate__({"version": 2})
