"""The arithmetic between Google Benchmark's rows and the published ratios."""

import runpy
from pathlib import Path
from types import SimpleNamespace

report = SimpleNamespace(**runpy.run_path(str(Path(__file__).resolve().parents[2] / "bench/tools/results.py")))


def rows(name, *times, unit="ms", **counters):
    return [
        {"run_name": name, "run_type": "iteration", "real_time": time, "time_unit": unit, **counters} for time in times
    ]


def cells(table):
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()[2:]]


def test_the_ratio_is_of_medians_against_the_fastest_peer():
    mean = {**rows("rays/tamis", 1)[0], "run_type": "aggregate"}
    measured = [
        *rows("rays/tamis", 200, 900, 190, items=1e6),
        mean,
        *rows("rays/jolt", 0.8, unit="s", items=1e6),
        *rows("rays/embree", 50, items=1e5),
        *rows("rays/floor", 1, items=1e6, traffic=8),
    ]
    results = report.summarise({"benchmarks": measured})
    assert cells(report.peer_table(results)) == [["`rays`", "200 ns", "Embree 500 ns", "2.50x", "Jolt 800 ns"]]


def test_a_wrong_answer_gives_an_error_and_no_time():
    wrong = {"run_name": "crowd/tamis", "error_occurred": True, "error_message": "wrong answer"}
    results = report.summarise({"benchmarks": [*rows("crowd/tamis", 1), wrong, *rows("crowd/jolt", 20)]})
    assert results.speed_ups() == {}
    assert "wrong answer" in report.tables(results)


def test_each_size_is_compared_with_a_tenth_of_it():
    small = rows("boxes-10k/tamis", 1, objects=1e4, bytes=2e6, allocations=0)
    large = rows("boxes-100k/tamis", 12, objects=1e5, bytes=1.8e7, allocations=0.5)
    assert cells(report.scaling_table(report.summarise({"benchmarks": small + large}))) == [
        ["`boxes-10k`", "1.00 ms", "", "200", "", "0"],
        ["`boxes-100k`", "12.0 ms", "12.0x", "180", "9.00x", "0.5"],
    ]
