"""Our times beside the peer's, as one picture."""

from pathlib import Path

from matplotlib.figure import Figure
from measuring import Row


def plot_counts(rows: list[Row], path: Path) -> None:
    rows = sorted((row for row in rows if row["count ratio"]), key=lambda row: row["peer s"])
    figure = Figure(figsize=(8, 1.2 + 0.28 * len(rows)), layout="constrained")
    axes = figure.subplots()
    names = [row["function"] for row in rows]
    ours, theirs = ([row[key] for row in rows] for key in ("count s", "peer s"))
    axes.hlines(names, ours, theirs, color="0.8", zorder=0)
    axes.scatter(ours, names, label="logicreduct", color="#1f6fb2")
    axes.scatter(theirs, names, label="Desbordante", color="#c8681a", marker="s")
    for name, row in zip(names, rows, strict=True):
        middle = (row["count s"] * row["peer s"]) ** 0.5
        label = f"{row['count ratio']:.0f}×"
        axes.text(middle, name, label, ha="center", va="center", size=8, backgroundcolor="white")
    axes.set(xscale="log", xlabel="seconds to count all reducts, on one thread")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=110)
