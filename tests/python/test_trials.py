import csv
import json
import os
import threading
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster

import tamis
from tamis.trials.fingerprint import fingerprint

MAZE = Path(__file__).resolve().parents[2] / "examples/arenas/t_maze.json"
SPEED = "/agents/0/moves/speed"
VARIATIONS = [{SPEED: 10}, {SPEED: 30, "/arena/doors/gate/state": "open"}]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def logging_controller(log, stop_at=None):
    """What it has run goes to a file, which its fingerprint cannot see."""

    def controller(arena, seed):
        if os.path.exists(f"{log}.stop") and seed == stop_at:
            raise KeyboardInterrupt
        with open(log, "a") as file:
            file.write(f"{seed}\n")
        return lambda arena: None

    return controller


def test_each_row_is_the_run_that_it_says():
    table = tamis.trials.run(MAZE, [3, 4], VARIATIONS)
    assert (table.variation.tolist(), table.seed.tolist()) == ([0, 0, 1, 1], [3, 4, 3, 4])
    definition = json.loads(MAZE.read_text())
    definition["agents"][0]["moves"]["speed"] = 10
    arena = tamis.Arena({**definition, "seed": 4})
    arena.run()
    assert (table[1].x, table[1].y, table[1].steps) == (*arena.agent().position, arena.step_count)
    assert sorted(tamis.trials.load().distance) == sorted(table.distance)


def test_a_stopped_sweep_resumes(capsys):
    controller = logging_controller("log", stop_at=3)
    Path("log.stop").touch()
    with pytest.raises(KeyboardInterrupt):
        tamis.trials.run(MAZE, 4, controller=controller, threads=1)
    Path("log.stop").unlink()
    table = tamis.trials.run(MAZE, 4, controller=controller, threads=1)
    assert Path("log").read_text().split() == ["0", "1", "2", "3"]
    assert "4/4 (3 from disk)" in capsys.readouterr().err
    assert table == tamis.trials.run(MAZE, 4, controller=controller, store=None)


def test_a_changed_track_or_a_damaged_result_runs_again():
    follower = {"id": "rat", "position": [5, 5], "radius": 1, "moves": {"type": "track", "file": "track.csv"}}
    Path("arena.json").write_text(
        f'// a comment\n{{"arena": {{"size": [50, 50]}}, "agents": [{json.dumps(follower)}],}}'
    )
    for end in (20, 30):
        Path("track.csv").write_text(f"time,x,y\n0,5,5\n10,{end},5\n")
        assert tamis.trials.run("arena.json", 1).x == pytest.approx([end])
    for stored in Path(tamis.trials.DEFAULT_STORE).iterdir():
        stored.write_text("{")
    assert tamis.trials.run("arena.json", 1).x == pytest.approx([30])


def test_a_fingerprint_follows_code_globals_closures_and_instances():
    def defined(source):
        names = {"np": np, "__name__": "__main__"}
        exec(source, names)
        return fingerprint(names["controller"])

    template = """
import dataclasses
GAIN = np.array([{0}])
def helper(): return GAIN * {1}
@dataclasses.dataclass
class Policy:
    bias: float
    def __call__(self, arena): return helper() + self.bias + {2}
def make(policy, offset): return lambda arena, seed, scale={3}: (policy, offset)
controller = make(Policy({4}), {5})
"""
    plain = defined(template.format(*[1] * 6))
    assert defined("\n\n# moved down\n" + template.format(*[1] * 6)) == plain
    assert plain not in [defined(template.format(*(1 + np.eye(6, dtype=int)[i]))) for i in range(6)]
    lock = threading.Lock()
    with pytest.raises(tamis.Error, match="controller_key"):
        fingerprint(lambda: lock)


@pytest.mark.parametrize(
    ("variation", "words"),
    [({"/agents/7/radius": 1}, "1 items"), ({"/agents/0/radios": 1}, "variation 0.*radius"), ({"steps": 5}, "pointer")],
)
def test_a_bad_variation_is_named(variation, words):
    with pytest.raises(tamis.Error, match=words):
        tamis.trials.run(MAZE, 1, [variation])


def test_ids_stay_text_in_a_csv():
    tamis.trials.run(MAZE, 1, [{"/agents/0/id": '=1,"x"', "/camera": None}]).to_csv("table.csv")
    with open("table.csv", newline="") as file:
        (row,) = csv.DictReader(file)
    assert row["agent"] == '\'=1,"x"'


def test_a_cluster_gives_the_same_table_though_a_worker_ends_midway(tmp_path):
    marker, home = str(tmp_path / "ended"), os.getpid()

    def controller(arena, seed):
        if seed == 5 and os.getpid() != home and not os.path.exists(marker):
            Path(marker).touch()
            os._exit(1)
        noise = np.random.default_rng(seed)
        return lambda arena: arena.steer(0, noise.normal((0, -5), 10))

    short = [{**variation, "/steps": 200} for variation in VARIATIONS]
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        table = tamis.trials.run(MAZE, 10, short, controller, client)
    assert os.path.exists(marker)
    assert len(set(table.x)) > 10
    assert table == tamis.trials.run(MAZE, 10, short, controller, store=None)
