"""Draws speed-ups as an SVG bar chart: a row for each workload, and a panel for each peer."""

from collections.abc import Sequence
from html import escape
from math import log

# Each stands out from both white and near-black, and the two bars differ to the colour-blind.
INK, WIN, LOSS = "#767c85", "#2f81d6", "#d9640d"
PANEL, GAP, ROW, TOP, CHARACTER, FIGURE = 124, 22, 22, 80, 8, 38

Row = tuple[str, Sequence[float | None]]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(words)}</text>'


def bar_chart(title: str, peers: Sequence[str], rows: Sequence[Row]) -> str:
    """The last row is the summary, and is set apart."""
    logs = [0.0, *(log(ratio) for _, ratios in rows for ratio in ratios if ratio)]
    scale = (PANEL - FIGURE) / max(max(logs) - min(logs), log(2))
    margin = CHARACTER * max(len(name) for name, _ in rows) + GAP
    baselines = [TOP + ROW * n for n in range(len(rows) - 1)] + [TOP + ROW * len(rows) - ROW // 2]
    width, height = margin + (PANEL + GAP) * len(peers), baselines[-1] + ROW
    bold = 'font-weight="bold"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img"',
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="{INK}">',
        f"<title>{escape(title)}</title>",
        text(8, 18, title, f'font-size="15" {bold}'),
        text(8, 36, "Bars start at 1 on a log scale. Blue, to the right: faster. Orange: slower."),
    ]
    for (name, _), y in zip(rows, baselines, strict=True):
        parts.append(text(8, y, name, bold if y == baselines[-1] else ""))
    for column, peer in enumerate(peers):
        axis = margin + (PANEL + GAP) * column - min(logs) * scale
        parts.append(text(axis, TOP - ROW, peer, bold))
        for (_, ratios), y in zip(rows, baselines, strict=True):
            ratio = ratios[column]
            if ratio is None:
                parts.append(text(axis + 4, y, "skipped"))
                continue
            length = log(ratio) * scale
            colour = WIN if round(ratio, 2) >= 1 else LOSS
            parts.append(
                f'<rect x="{axis + min(length, 0):.1f}" y="{y - 12}" width="{abs(length):.1f}"'
                f' height="15" fill="{colour}"/>'
            )
            style = f'fill="{LOSS}" {bold}' if colour == LOSS else ""
            parts.append(text(axis + max(length, 0) + 4, y, f"{ratio:.2f}", style))
        parts.append(f'<path d="M{axis:.1f} {TOP - 16}V{baselines[-1] + 7}" stroke="{INK}"/>')
    return "\n".join([*parts, "</svg>\n"])
