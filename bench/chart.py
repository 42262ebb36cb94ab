"""Draws the speeds as an SVG bar chart, with the yardsticks above the engine."""

from collections.abc import Iterator
from html import escape
from math import ceil

import goals
from goals import Speed, digits
from rig import Figures

WIDTH, LEFT, RIGHT, TOP = 860, 280, 70, 98
ROW, BAR, HEADING = 27, 17, 30
INK, FAINT, RULE, PAPER = "#1f2933", "#66727f", "#e4e8ec", "#ffffff"
YARDSTICK, AVX2, AVX512, GOAL = "#a9b3bd", "#2170bd", "#a6cdf2", "#d9622b"


def text(x: float, y: float, words: str, color: str = INK, size: int = 13, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{color}" font-size="{size}"{more}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" rx="2" fill="{color}"/>'


def goal_mark(x: float, y: float) -> str:
    """A small triangle whose tip is at the point."""
    return f'<path d="M{x:.1f} {y:.1f}l-4.5 -7h9z" fill="{GOAL}" stroke="{PAPER}"/>'


def bar(speed: Speed, color: str, top: float, scale: float) -> Iterator[str]:
    baseline = top + BAR - 4
    yield text(LEFT - 12, baseline, speed.work.replace("`", ""), more=' text-anchor="end"')
    if speed.with_avx512:
        yield box(LEFT, top, speed.with_avx512 * scale, BAR, AVX512)
    yield box(LEFT, top, max(speed.times * scale, 1), BAR, color)
    if speed.goal:
        yield goal_mark(LEFT + speed.goal * scale, top + 3)
    end = LEFT + max(speed.times, speed.with_avx512 or 0) * scale + 7
    label = f"{digits(speed.times)}×"
    yield text(end, baseline, label, more=' font-weight="600"')
    if speed.with_avx512:
        yield text(end + 9 * len(label) + 4, baseline, f"({digits(speed.with_avx512)}×)", FAINT)


def legend(has_avx512: bool) -> Iterator[str]:
    x = 24
    for words, color in [("AVX2", AVX2), *[("AVX-512", AVX512)] * has_avx512, ("goal", GOAL)]:
        yield goal_mark(x + 6, 80) if color == GOAL else box(x, 70, 12, 12, color)
        yield text(x + 18, 80.5, words, FAINT, 12)
        x += 36 + 8 * len(words)


def draw(figures: Figures) -> str:
    engine = goals.churn_speeds(figures["churn"]) + goals.flood_speeds(figures["flood"])
    groups = [("Yardsticks, one thread", goals.yardstick_speeds(figures), YARDSTICK), ("hexworld", engine, AVX2)]
    speeds = [speed for _, members, _ in groups for speed in members]
    # A bar with two figures after it needs more room than the margin has.
    most = max(max(speed.times, speed.goal or 0, 1.12 * (speed.with_avx512 or 0)) for speed in speeds)
    step = 5 * ceil(most / 50)
    ticks = range(0, step * ceil(most / step) + 1, step)
    scale = (WIDTH - LEFT - RIGHT) / ticks[-1]
    bottom = TOP + len(groups) * HEADING + len(speeds) * ROW
    height = bottom + 40
    shapes = [f'<rect width="{WIDTH}" height="{height}" rx="8" fill="{PAPER}"/>',
              text(24, 34, "Cell-ticks a second, as a multiple of a C callback for every cell", size=17,
                   more=' font-weight="600"'),
              text(24, 55, figures["churn"]["machine"], FAINT, 12),
              *legend(any(speed.with_avx512 for speed in engine))]
    for tick in ticks:
        shapes += [f'<path d="M{LEFT + tick * scale:.1f} {TOP + 12}V{bottom}" stroke="{RULE}"/>',
                   text(LEFT + tick * scale, bottom + 18, f"{tick}×", FAINT, 12, ' text-anchor="middle"')]
    top = TOP
    for title, members, color in groups:
        shapes.append(text(LEFT - 12, top + 19, title, FAINT, 13, ' text-anchor="end" font-weight="600"'))
        top += HEADING
        for speed in members:
            shapes += bar(speed, color, top, scale)
            top += ROW
    opening = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
               f'viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif">')
    return "\n".join([opening, *shapes, "</svg>\n"])
