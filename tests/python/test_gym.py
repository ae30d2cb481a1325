from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import tamis

MAZE = Path(__file__).resolve().parents[2] / "examples/arenas/t_maze.json"
FORWARD, LEFT = 1, 2


def reward(state):
    return 1.0 * state.regions["left"] - 0.1 * state.hit


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("actions", ["discrete", "continuous"])
def test_gymnasiums_checker_passes(actions):
    check_env(gymnasium.make("tamis/Arena-v0", arena=MAZE, actions=actions, render_mode="rgb_array").unwrapped)


def test_an_episode_through_a_door_to_the_left_arm():
    env = gymnasium.make("tamis/Arena-v0", arena=MAZE, reward=reward, rays=3, render_mode="rgb_array")
    _, info = env.reset(seed=0)
    assert info["ranges"] == pytest.approx([8, 11, 8])
    for _ in range(6):
        observation, earned, *_ = env.step(FORWARD)
    assert (observation[-1], earned) == (1, -0.1)

    shut = env.render()
    env.unwrapped.arena.act("gate", "open")
    for action in [FORWARD] * 38 + [LEFT] * 3 + [FORWARD] * 30:
        observation, earned, terminated, truncated, info = env.step(action)
        if terminated:
            break
    assert (earned, terminated, truncated) == (1, True, False)
    assert observation[3:6].tolist() == [0, 1, 0]
    assert not np.array_equal(shut, env.render())
    with pytest.raises(tamis.Error, match="from 0 to 3"):
        env.step(7)


def test_the_vector_env_equals_single_ones_through_resets():
    options = {"arena": {**tamis.Arena(MAZE).definition(), "steps": 50}, "reward": reward, "actions": "continuous"}
    native = gymnasium.make_vec("tamis/Arena-v0", 5, threads=2, **options)
    looped = gymnasium.make_vec("tamis/Arena-v0", 5, vectorization_mode="sync", **options)
    assert isinstance(native, tamis.gym.ArenaVectorEnv)
    assert np.array_equal(native.reset(seed=1)[0], looped.reset(seed=1)[0])
    random, truncations = np.random.default_rng(0), 0
    for _ in range(120):
        actions = random.uniform((0, -0.5), (1, 0.5), (5, 2)).astype(np.float32)
        got, expected = native.step(actions), looped.step(actions)
        for mine, theirs in zip(got[:4], expected[:4], strict=True):
            assert np.array_equal(mine, theirs)
        assert np.array_equal(got[4]["position"], expected[4]["position"])
        truncations += got[3].sum()
    assert truncations == 10


def test_doors_of_some_among_thousands_of_copies():
    envs = gymnasium.make_vec("tamis/Arena-v0", 3000, arena=MAZE)
    envs.reset(seed=0)
    chosen = np.arange(3000) % 3 == 0
    envs.act("gate", "open", where=chosen)
    for _ in range(20):
        *_, info = envs.step(np.full(3000, FORWARD))
    assert np.array_equal(info["regions"]["stem"], chosen)
    assert envs.arena(1).doors() == {"gate": "closed"}
