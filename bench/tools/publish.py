"""Puts one run's tables and chart into docs/performance.md."""

import argparse
import json
import re
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from results import Results, Run, figure, summarise, table, tables

ROOT = Path(__file__).resolve().parents[2]
BEGIN, END = "<!-- results: written by bench/tools/publish.py -->", "<!-- end of results -->"
WIN, LOSS = "#0072b2", "#d55e00"


def draw_chart(results: Results, path: Path) -> None:
    """Bars that start at 1x on a logarithmic axis, so that a loss points left."""
    speed_ups = results.speed_ups()
    ratios = [ratio for _, ratio in speed_ups.values()]
    chart = Figure(figsize=(8, 0.9 + 0.27 * len(ratios)), layout="constrained")
    axes = chart.subplots()
    colors = [WIN if ratio >= 1 else LOSS for ratio in ratios]
    axes.barh(list(speed_ups), [ratio - 1 for ratio in ratios], left=1, height=0.68, color=colors)
    for row, (peer, ratio) in enumerate(speed_ups.values()):
        axes.text(max(ratio, 1) * 1.05, row, f"{figure(ratio)}x {peer}", va="center", fontsize=9)
    low, high = min(0.8, 0.8 * min(ratios)), 4 * max(*ratios, 1)
    ticks = [tick for tick in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000) if low <= tick <= high]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick:g}x" for tick in ticks])
    axes.minorticks_off()
    axes.set(xlim=(low, high), ylim=(len(ratios) - 0.4, -0.6), axisbelow=True)
    axes.set_xlabel("Tamis's speed over the fastest tuned peer's, one thread")
    axes.axvline(1, color="black", linewidth=1)
    axes.grid(axis="x", color="#dddddd")
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(length=0)
    # The same run gives the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "tamis"}):
        chart.savefig(path, metadata={"Date": None, "Creator": None})


def section(run: Run, results: Results, chart: str) -> str:
    context = run["context"]
    facts = [[key, context[key]] for key in ("hardware", "compiler", "peers")]
    setting = table(["command", f"`{context['command']}`"], facts)
    picture = f"![Speed-up over the fastest peer in each workload]({chart})"
    return "\n\n".join([BEGIN, setting, picture, tables(results), END])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?", type=Path, default=ROOT / "build/bench/run.json", help="from bench/run")
    parser.add_argument("--page", type=Path, default=ROOT / "docs/performance.md")
    arguments = parser.parse_args()
    if not arguments.run.exists():
        sys.exit(f"{arguments.run} does not exist: bench/run writes it")
    run = json.loads(arguments.run.read_text())
    results = summarise(run)
    if not results.speed_ups():
        sys.exit(f"{arguments.run} has no workload with both Tamis and a peer")
    parts = re.split(f"{BEGIN}.*{END}", arguments.page.read_text(encoding="utf-8"), flags=re.DOTALL)
    if len(parts) != 2:
        sys.exit(f"{arguments.page} lacks the lines {BEGIN} and {END}")
    chart = arguments.page.with_suffix(".svg")
    draw_chart(results, chart)
    arguments.page.write_text(section(run, results, chart.name).join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
