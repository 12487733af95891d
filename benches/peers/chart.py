"""The ratios as an SVG bar chart, on a logarithmic scale."""

import math
from html import escape

from targets import Outcome

WIDTH, LEFT, RIGHT, TOP, ROW = 820, 270, 680, 44, 24


def chart(title: str, outcomes: list[Outcome]) -> str:
    ratios = [1, *(ratio for outcome in outcomes for ratio in (outcome.ratio, outcome.target.ratio))]
    least, most = min(ratios) / 1.2, max(ratios)
    bottom = TOP + ROW * len(outcomes)

    def x(ratio: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * math.log(ratio / least, most / least))

    def text(left: int, top: int, words: str, anchor: str = "start") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}">{escape(words)}</text>'

    parts = [f'<rect width="{WIDTH}" height="{bottom + 30}" fill="white"/>', text(12, 24, title)]
    for tick in (tick for tick in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000) if tick <= most):
        parts.append(f'<path d="M{x(tick)} {TOP}V{bottom}" stroke="#ddd"/>')
        parts.append(text(x(tick), bottom + 18, f"{tick}×", "middle"))
    for place, outcome in enumerate(outcomes):
        top, end, mark = TOP + ROW * place, x(outcome.ratio), x(outcome.target.ratio)
        colour = "#3274a1" if outcome.ratio >= outcome.target.ratio else "#e1812c"
        parts.append(text(LEFT - 8, top + 16, outcome.target.title, "end"))
        parts.append(f'<path d="M{x(1)} {top + 12}H{end}" stroke="{colour}" stroke-width="14"/>')
        parts.append(f'<path d="M{mark} {top + 2}v20" stroke="black" stroke-width="2"/>')
        parts.append(text(max(end, mark) + 6, top + 16, f"{outcome.ratio:.1f}× {outcome.fastest}"))
    size = f'width="{WIDTH}" height="{bottom + 30}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"])
