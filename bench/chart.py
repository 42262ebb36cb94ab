"""Draws the speeds as an SVG bar chart, with the yardsticks above the engine."""

from collections.abc import Iterator
from html import escape
from math import ceil

import goals
from goals import Speed, digits
from rig import Figures

WIDTH, MARGIN, LEFT, RIGHT, TOP = 880, 24, 240, 650, 72
ROW, BAR, HEADING = 28, 16, 34
INK, FAINT, RULE, PAPER = "#1f2933", "#66727f", "#e4e8ec", "#ffffff"
YARDSTICK, AVX2, AVX512, GOAL = "#a9b3bd", "#1f6cb8", "#74ade3", "#d9622b"
COLUMNS = {"AVX2": (728, AVX2), "AVX-512": (804, AVX512), "goal": (WIDTH - MARGIN, GOAL)}  # right edge and colour


def text(x: float, y: float, words: str, color: str = INK, size: int = 13, anchor: str = "end",
         bold: bool = False) -> str:
    return (f'<text x="{x:.1f}" y="{y}" fill="{color}" font-size="{size}" text-anchor="{anchor}" '
            f'font-weight="{600 if bold else 400}">{escape(words)}</text>')


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" rx="1.5" fill="{color}"/>'


def bar(speed: Speed, color: str, top: float, scale: float) -> Iterator[str]:
    baseline = top + BAR - 3
    yield text(LEFT - 12, baseline, speed.work.replace("`", ""))
    yield text(COLUMNS["AVX2"][0], baseline, f"{digits(speed.times)}×", bold=color == AVX2)
    if speed.with_avx512:
        yield box(LEFT, top, speed.with_avx512 * scale, BAR, AVX512)
        yield text(COLUMNS["AVX-512"][0], baseline, f"{digits(speed.with_avx512)}×")
    yield box(LEFT, top, max(speed.times * scale, 1), BAR, color)
    if speed.goal:
        yield box(LEFT + speed.goal * scale - 1.5, top - 3, 3, BAR + 6, GOAL)
        yield text(COLUMNS["goal"][0], baseline, f"{speed.goal:g}×")


def draw(figures: Figures) -> str:
    engine = goals.churn_speeds(figures["churn"]) + goals.flood_speeds(figures["flood"])
    groups = [("Yardsticks, one thread", goals.yardstick_speeds(figures), YARDSTICK), ("hexworld", engine, AVX2)]
    speeds = [speed for _, members, _ in groups for speed in members]
    most = max(max(speed.times, speed.goal or 0, speed.with_avx512 or 0) for speed in speeds)
    step = 5 * ceil(most / 40)
    ticks = range(0, step * ceil(most / step) + 1, step)
    scale = (RIGHT - LEFT) / ticks[-1]
    bottom = TOP + len(groups) * HEADING + len(speeds) * ROW
    height = bottom + 40
    shapes = [f'<rect width="{WIDTH}" height="{height}" rx="8" fill="{PAPER}"/>',
              text(MARGIN, 36, "Cell-ticks a second, as a multiple of a C callback for every cell", INK, 17, "start",
                   bold=True),
              text(MARGIN, 57, figures["churn"]["machine"], FAINT, 12, "start")]
    for tick in ticks:
        shapes += [f'<path d="M{LEFT + tick * scale:.1f} {TOP + HEADING - 8}V{bottom}" stroke="{RULE}"/>',
                   text(LEFT + tick * scale, bottom + 18, f"{tick}×", FAINT, 12, "middle")]
    top = TOP
    for title, members, color in groups:
        shapes.append(text(LEFT - 12, top + 21, title, FAINT, bold=True))
        if members is engine:
            shapes += [text(right, top + 21, name, ink, bold=True) for name, (right, ink) in COLUMNS.items()]
        top += HEADING
        for speed in members:
            shapes += bar(speed, color, top, scale)
            top += ROW
    opening = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
               f'viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif">')
    return "\n".join([opening, *shapes, "</svg>\n"])
