"""The goals for the tick's speed, and how the figures stand to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import floor, log10

from rig import Figures


@dataclass
class Row:
    work: str
    result: str
    goal: str = ""
    is_met: bool = True
    cell_ticks: float | None = None
    moves: float | None = None


@dataclass
class Speed:
    """A rate in the unit of the goals, which is `callback`."""
    work: str
    times: float
    cell_ticks: float
    moves: float | None = None
    goal: float | None = None
    with_avx512: float | None = None

    def row(self) -> Row:
        """A goal is for `simd = auto`, which is the widest."""
        wider = f"; {digits(self.with_avx512)}× with AVX-512" if self.with_avx512 else ""
        return Row(self.work, f"**{digits(self.times)}×**{wider}", f"{self.goal:g}×" if self.goal else "",
                   (self.with_avx512 or self.times) >= (self.goal or 0), self.cell_ticks, self.moves)


def digits(value: float) -> str:
    """Three digits, or all of the whole part."""
    return f"{value:,.{max(0, 2 - floor(log10(value))) if value > 0 else 0}f}"


def duration(seconds: float) -> str:
    scale, unit = next((pair for pair in ((1, "s"), (1e3, "ms"), (1e6, "µs")) if seconds * pair[0] >= 1), (1e9, "ns"))
    return f"{digits(seconds * scale)} {unit}"


def yardstick_speeds(figures: Figures) -> list[Speed]:
    speeds = []
    if luanti := figures.get("luanti"):
        rates, unit = luanti["cases"]["luanti"], luanti["yardsticks"]["callback"]
        speeds += [Speed(f"Luanti, {title}", rates[key] / unit, rates[key])
                   for key, title in (("node_api", "as an ordinary mod"), ("voxel_manip", "bulk access"))]
    for rates in [figures[part]["yardsticks"] for part in ("churn", "flood", "luanti") if part in figures][:1]:
        speeds += [Speed(f"`{key}`, {title}", rates[key] / rates["callback"], rates[key])
                   for key, title in (("callback", "for every cell"), ("inline", "one scalar loop"),
                                      ("copy", "with no rule"))]
    return speeds


def speed(part: Figures, work: str, name: str, goal: float | None) -> Speed:
    case, unit = part["cases"][name], part["yardsticks"]["callback"]
    wider = part["cases"].get(name.replace("avx2", "avx512")) if "avx2" in name else None
    return Speed(work, case["cell_ticks_per_second"] / unit, case["cell_ticks_per_second"], case["moves_per_second"],
                 goal, wider and wider["cell_ticks_per_second"] / unit)


def churn_speeds(part: Figures) -> list[Speed]:
    return [speed(part, "`churn`, one thread", "1 avx2", 12), speed(part, "`churn`, two threads", "2 avx2", 20),
            speed(part, "`churn`, one thread, no kernel", "no kernels", 2)]


def flood_speeds(part: Figures) -> list[Speed]:
    alone = speed(part, "`flood`, two threads", "2 avx2", 10)
    share = part["cases"]["2 avx2"]["seconds"] / part["cases"]["daemon"]["seconds"]
    return [alone, Speed("`flood`, with a client and saves", alone.times * share, alone.cell_ticks * share,
                         alone.moves and alone.moves * share)]


def churn_rows(part: Figures) -> Iterator[Row]:
    cases = part["cases"]
    one, two, plain = (speed.row() for speed in churn_speeds(part))
    gain = cases["1 avx2"]["seconds"] / cases["2 avx2"]["seconds"]
    yield from (one, two, Row("Two threads over one", f"**{gain:.2f}**", "1.7", gain >= 1.7), plain)
    yield speed(part, "`churn`, one thread, `simd = scalar`", "scalar", None).row()
    for threads, title in ((1, "one thread"), (2, "two threads")):
        large = cases[f"{threads} tenfold"]
        growth = cases[f"{threads} avx2"]["cell_ticks_per_second"] / large["cell_ticks_per_second"]
        yield Row(f"`churn` at ten times the cells, {title}", f"**{growth:.2f}** of the time a cell", "at most 1.3",
                  growth <= 1.3, large["cell_ticks_per_second"], large["moves_per_second"])


def flood_rows(part: Figures) -> Iterator[Row]:
    alone, fed = flood_speeds(part)
    daemon, share = part["cases"]["daemon"], fed.times / alone.times
    first = alone.row()
    first.result += f"; {digits(part['cases']['2 avx2']['ticks_per_second'])} ticks/s"
    yield first
    yield Row(fed.work, f"**{share:.2f}** of that; {digits(daemon['batches'] / daemon['seconds'])} batches/s", "0.7",
              share >= 0.7, fed.cell_ticks, fed.moves)


def rest_rows(part: Figures) -> Iterator[Row]:
    for kind, work in (("rest", "A tick of a lake at rest"), ("drip", "The same with a drip")):
        small, large = (case["seconds"] / (case["ticks"] if kind == "drip" else 1)
                        for case in (part["cases"][f"small {kind}"], part["cases"][f"large {kind}"]))
        yield Row(work, f"{duration(small)}; **{large / small:.2f}** of that at 100 times the size", "at most 1.1",
                  large / small <= 1.1)


def island_rows(part: Figures) -> Iterator[Row]:
    alone, daemon = part["cases"]["flat out"], part["cases"]["daemon"]
    memory = max(alone["peak_memory_bytes"], daemon["peak_memory_bytes"]) / 2**20
    rate = 1 / daemon["seconds"]
    yield Row("The large island: peak memory", f"**{memory:,.0f} MiB**", "under 1 GiB", memory < 1024)
    yield Row("Building it", f"**{duration(alone['build_seconds'])}**", "under 10 s", alone["build_seconds"] < 10)
    yield Row("Its rate near an observer", f"**{rate:.1f}** ticks/s; {digits(alone['ticks_per_second'])} flat out",
              f"{daemon['rate']:g}", rate >= 0.98 * daemon["rate"], None, alone["moves_per_second"])


def rows(figures: Figures) -> Iterator[Row]:
    yield from (speed.row() for speed in yardstick_speeds(figures))
    for name, rows_of in {"churn": churn_rows, "flood": flood_rows, "rest": rest_rows, "island": island_rows}.items():
        if name in figures:
            yield from rows_of(figures[name])
