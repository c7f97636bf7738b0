"""Draws the throughput chart."""

import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure


def draw(throughputs: Mapping[str, Sequence[float]], title: str, path: Path) -> None:
    """A diamond for each system's geometric mean, and a dot for each payload."""
    means = {name: statistics.geometric_mean(values) for name, values in throughputs.items()}
    names = sorted(means, key=means.__getitem__)
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    axes = figure.subplots()
    for place, name in enumerate(names):
        colour = "#1f6feb" if name == "snugjson" else "#57606a"
        values = throughputs[name]
        axes.plot(values, [place] * len(values), "o", color=colour, markersize=4, alpha=0.3)
        axes.plot(means[name], place, "D", color=colour, markersize=10, markeredgecolor="white")
    axes.set_yticks(range(len(names)), names)
    axes.margins(y=0.1)
    axes.grid(color="#eaeef2")
    figures = axes.secondary_yaxis("right")
    figures.set_yticks(range(len(names)), [f"{means[name]:,.0f} MB/s" for name in names])
    figures.spines["right"].set_visible(False)
    for side in (axes, figures):
        side.tick_params(axis="y", length=0)
    axes.set(xscale="log", xlabel="MB/s, log scale. Diamonds are geometric means; dots are files.")
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.set_title(title, loc="left", fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)
    # With no date and fixed ids, the file changes only when the figures do.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "snugjson"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
