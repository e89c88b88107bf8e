"""Draws the last runs of `benchmarks.quality` and `benchmarks.speed` for the manual."""

import json
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.measuring import RESULTS

TARGET = Path(__file__).resolve().parents[1] / "docs" / "images" / "benchmarks.png"
_OURS, _THEIRS = "#2b60d9", "#9aa2b1"


def main() -> None:
    quality, speed = (
        json.loads((RESULTS / f"{it}.json").read_text()) for it in ("quality", "speed")
    )
    figure = Figure(figsize=(11, 4.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    names = sorted(quality, key=quality.get)
    colours = [
        _OURS if name in ("fuzzydesk", "fuzzydesk, with meaning") else _THEIRS for name in names
    ]
    left.bar_label(
        left.barh(names, [quality[it] for it in names], color=colours), fmt="%.3f", padding=3
    )
    left.set_title("Ranking: mean nDCG@10", loc="left")
    names = list(speed)[::-1]
    colours = [_OURS if speed[name] >= 1 else _THEIRS for name in names]
    right.bar_label(
        right.barh(names, [speed[it] for it in names], color=colours), fmt="%.2f", padding=3
    )
    right.axvline(1, alpha=0.35, color="black", linewidth=0.6, zorder=0)
    right.set_title("Recoll ÷ fuzzydesk: above 1, we win", loc="left")
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
        axes.margins(x=0.18)
    figure.savefig(TARGET, dpi=110)


if __name__ == "__main__":
    main()
