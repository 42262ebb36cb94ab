"""Lays the benchmark's figures out as Markdown tables."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import goals
from goals import digits, duration
from rig import RELEASE, Figures

Rows = Iterator[list[str]]


@dataclass
class Table:
    name: str
    parts: tuple[str, ...]
    rows: Callable[[Figures], Rows]  # the first is the heading; it shows those of its parts that the figures have

    def markdown(self, figures: Figures, aligned: bool = False) -> str:
        """With `aligned`, it is for a terminal."""
        rows = [[cell.replace("**", "").replace("`", "") if aligned else cell for cell in row]
                for row in self.rows(figures)]
        widths = [max(map(len, column)) if aligned else 0 for column in zip(*rows)]
        lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
        lines.insert(1, "|" + "|".join("-" * max(width + 2, 3) for width in widths) + "|")
        shown = [figures[part] for part in self.parts if part in figures]
        machines = " and on ".join(dict.fromkeys(part["machine"] for part in shown))
        rounds = max(part["rounds"] for part in shown)
        return "\n".join([*lines, "", f"On {machines}; {f'best of {rounds} rounds' if rounds > 1 else 'one round'}."])


def millions(rate: float | None) -> str:
    return "" if rate is None else digits(rate / 1e6)


def verdict(goal: str, is_met: bool) -> str:
    return goal if is_met or not goal else f"{goal}: **missed**"


def vector_share(costs: list[Figures]) -> str:
    """Rounded down, so that 100% is all calls."""
    return f"{100 * sum(cost['vector_calls'] for cost in costs) // sum(cost['calls'] for cost in costs)}%"


def goal_rows(figures: Figures) -> Rows:
    yield ["Work", "Result", "Goal", "M cell-ticks/s", "M moves/s"]
    for row in goals.rows(figures):
        yield [row.work, row.result, verdict(row.goal, row.is_met), millions(row.cell_ticks), millions(row.moves)]


def phase_rows(figures: Figures) -> Rows:
    runs = {part: figures[part]["cases"]["1 avx2"] for part in ("churn", "flood") if part in figures}
    yield ["A tick on one thread", *(title for part in runs for title in (f"`{part}`", "Share", "Serial"))]

    def cells(run: Figures, phases: list[Figures]) -> list[str]:
        seconds, serial = (sum(phase[key] for phase in phases) for key in ("seconds", "serial_seconds"))
        return [f"{seconds / run['ticks'] * 1000:.2f} ms", f"{seconds / run['seconds']:.0%}",
                f"{serial / run['seconds']:.1%}"]

    for name in next(iter(runs.values()))["phases"]:
        yield [f"`{name}`", *(cell for run in runs.values() for cell in cells(run, [run["phases"][name]]))]
    yield ["All", *(cell for run in runs.values() for cell in cells(run, list(run["phases"].values())))]
    yield ["The most that 16 cores can gain",
           *(cell for run in runs.values() for cell in ("", "", f"{run['speedup_on_16_cores']:.1f}×"))]


def rule_rows(figures: Figures) -> Rows:
    run = figures["flood"]["cases"]["1 avx2"]
    yield ["Rule in `flood`, one thread", "A tick", "Calls a tick", "A call", "As vectors"]
    for name, cost in sorted(run["rules"].items(), key=lambda pair: -float(pair[1]["seconds"])):
        if cost["calls"]:
            yield [f"`{name}`", duration(cost["seconds"] / run["ticks"]), digits(cost["calls"] / run["ticks"]),
                   duration(cost["seconds"] / cost["calls"]), vector_share([cost])]


def plain_rows(figures: Figures) -> Rows:
    cases = figures["plain"]["cases"]
    yield ["A world full of", "A tick", "With no kernels", "Result", "Goal", "As vectors", "Cells that move"]
    for name, title in (("wireworld", "Wireworld"), ("life", "Life over 20 neighbours"),
                        ("cyclic", "An automaton in `state`"), ("gnats", "A mover with a local array")):
        gains = {simd: cases[f"{name} {simd} false"]["seconds"] / cases[f"{name} {simd} true"]["seconds"]
                 for simd in ("auto", "avx2") if f"{name} {simd} true" in cases}
        fast, slow = cases[f"{name} auto true"], cases[f"{name} auto false"]
        narrower = f"; {digits(gains['avx2'])}× with AVX2" if "avx2" in gains else ""
        yield [title, *(duration(run["seconds"] / run["ticks"]) for run in (fast, slow)),
               f"**{digits(gains['auto'])}×**{narrower}", verdict("3×", gains["auto"] >= 3),
               vector_share(list(fast["rules"].values())), f"{cases[f'{name} last']['busy_share']:.0%}"]


def release_rows(figures: Figures) -> Rows:
    cases = figures["release"]["cases"]
    yield ["A tick or step of", "Now", f"In {RELEASE}", "Share of that time", "Goal"]
    for name in (key.removesuffix(" auto new") for key in cases if key.endswith(" auto new")):
        new, old = cases[f"{name} auto new"], cases[f"{name} auto old"]
        title = re.sub(r"^[^,]+", r"`\g<0>`", name)
        if not new["ticks"]:
            yield [title, "at rest", "at rest", "", ""]
            continue
        shares = {simd: round(cases[f"{name} {simd} new"]["seconds"] / cases[f"{name} {simd} old"]["seconds"], 2)
                  for simd in ("auto", "avx2") if f"{name} {simd} new" in cases}
        narrower = f"; {shares['avx2']:.2f} with AVX2" if "avx2" in shares else ""
        yield [title, *(duration(run["seconds"] / run["ticks"]) for run in (new, old)),
               f"**{shares['auto']:.2f}**{narrower}",
               verdict("at most 1", shares["auto"] <= 1) if new["hash"] == old["hash"] else "other physics"]


def froth_rows(figures: Figures) -> Rows:
    yield ["Froth", "A cell-tick"]
    for case in figures["froth"]["cases"].values():
        yield ["×".join(map(str, case["size"])), duration(1 / case["cell_ticks_per_second"])]


def reload_rows(figures: Figures) -> Rows:
    case = figures["reload"]["cases"]["water"]
    yield ["A reload", "Median", "Worst", "Goal"]
    for key, title, goal in (
            ("latency", "From closing the file to the end of the first tick with the new code", 0.1),
            ("swap", "The swap, for which the world is held", 1 / 30),
            ("stall", "The longest that a call waited, with that first tick, in which all water wakes", 0)):
        yield [title, duration(case[key]["median"]), duration(case[key]["worst"]),
               verdict(f"{goal * 1000:.0f} ms" if goal else "", case[key]["worst"] <= goal)]


def meshing_rows(figures: Figures) -> Rows:
    part = figures["meshing"]
    yield ["Meshing", "Chunks", "M cells/s", "× `callback`", "Goal"]
    for name, case in part["cases"].items():
        for title, chunks, rate in (("all chunks", "chunks", "all"), ("chunks with faces", "faced", "with_faces")):
            times = case[rate] / part["yardsticks"]["callback"]
            yield [f"`{name}`, {title}", f"{case[chunks]:,}", millions(case[rate]), f"{times:.1f}",
                   verdict("4" if rate == "all" else "", times >= 4)]


def frame_rows(figures: Figures) -> Rows:
    cases = dict(figures["frames"]["cases"])
    wet, wiped = cases.pop("wet"), cases.pop("wiped")
    yield ["Scene", "Frames/s", "Goal", "The slowest passes, timed apart, in ms"]
    for name, case in cases.items():
        slowest = sorted(case["passes"].items(), key=lambda pair: -float(pair[1]))[:4]
        yield [f"`{name}`", f"{1 / case['seconds']:.0f}", verdict("30" * (name == "island"), case["seconds"] <= 1 / 30),
               ", ".join(f"{key} {seconds * 1000:.0f}" for key, seconds in slowest)]
    cost, advancing = wet["seconds"] - wiped["seconds"], wet["passes"]["glaze"]
    yield [f"The glaze takes {cost / wet['seconds']:.0%} of `cake`'s CPU time", "",
           verdict("under 25%", cost < wet["seconds"] / 4),
           f"advancing {advancing * 1000:.1f}, shading {(cost - advancing) * 1000:.1f}"]


def agent_rows(figures: Figures) -> Rows:
    cases = figures["agents"]["cases"]
    ticks = figures["agents"]["yardsticks"]["callback"] / cases["touch"]["cells"]
    each = {name: case["seconds"] / case["count"] for name, case in cases.items() if "seconds" in case}
    yield ["In one world", "Time", "A second", "Result", "Goal", "Cells wetted or dried"]
    yield ["A tick of `callback`", duration(1 / ticks), f"{ticks:,.0f}", "**1.00×**", "", ""]
    for name, title, goal, scene in (("touch", "A step with touch alone", 4, "touch"),
                                     ("drizzle", "The same in a drizzle", 0, "drizzle"),
                                     ("eye", "A step with touch and a 64×64 eye", 0.5, "touch")):
        times = 1 / each[name] / ticks
        yield [title, duration(each[name]), f"{1 / each[name]:,.0f}", f"**{digits(times)}×**",
               verdict(f"{goal}×" if goal else "", times >= goal), f"{cases[f'{scene} water']['changed_cells']:.0f}"]
    steps = each["reset"] / each["touch"]
    yield ["A reset, with the step after it", duration(each["reset"]), f"{1 / each['reset']:,.0f}",
           f"**{digits(steps)}** steps", verdict("at most 20", steps <= 20), ""]


def piece_rows(figures: Figures) -> Rows:
    cases = figures["pieces"]["cases"]
    tick = {name: case["seconds"] / case["ticks"] for name, case in cases.items()}
    phases = sorted(cases["afloat"]["phases"].items(), key=lambda pair: -float(pair[1]["seconds"]))[:3]
    small, large = (tick[name] / (6 * cases[name]["side"] ** 2) for name in ("small cube", "large cube"))
    yield ["Rigid pieces", "A tick", "Result", "Goal"]
    yield ["1,000 on waves, two threads", duration(tick["afloat"]),
           f"**{digits(1 / tick['afloat'])}** ticks/s; " +
           ", ".join(f"`{name}` {phase['seconds'] / cases['afloat']['seconds']:.0%}" for name, phase in phases),
           verdict("30", tick["afloat"] <= 1 / 30)]
    yield ["1,000 at rest, beside a drip", duration(tick["resting"]),
           f"**{tick['resting'] / tick['none']:.2f}** of the time with none",
           verdict("at most 1.1", tick["resting"] <= 1.1 * tick["none"])]
    yield [f"A falling cube, {cases['small cube']['side']} cells on a side", duration(tick["small cube"]),
           f"{duration(small)} for each cell of its surface", ""]
    yield [f"The same, {cases['large cube']['side']} on a side", duration(tick["large cube"]),
           f"**{large / small:.2f}** of that; by its volume it would be 4", ""]


def reaction_rows(figures: Figures) -> Rows:
    cases = figures["reactions"]["cases"]
    yield ["Reactions", "A tick with 3", "Of that, finding them", "With 200", "Result", "Goal"]
    for name, title in (("lake", "Salt and sand rain on a lake"), ("air", "The same through the air, past rust"),
                        ("bed", "A packed bed that reacts throughout")):
        few, many = cases[f"{name} 3"], cases[f"{name} 200"]
        growth = many["seconds"] / few["seconds"]
        yield [title, duration(few["seconds"] / few["ticks"]),
               f"{few['rules']['[reactions]']['seconds'] / few['seconds']:.0%}",
               duration(many["seconds"] / many["ticks"]), f"**{growth:.2f}**", verdict("at most 1.1", growth <= 1.1)]


TABLES = [Table("goals", ("churn", "flood", "rest", "island", "luanti"), goal_rows),
          Table("phases", ("churn", "flood"), phase_rows), Table("rules", ("flood",), rule_rows),
          Table("plain", ("plain",), plain_rows), Table("release", ("release",), release_rows),
          Table("froth", ("froth",), froth_rows), Table("reload", ("reload",), reload_rows),
          Table("meshing", ("meshing",), meshing_rows), Table("frames", ("frames",), frame_rows),
          Table("agents", ("agents",), agent_rows), Table("pieces", ("pieces",), piece_rows),
          Table("reactions", ("reactions",), reaction_rows)]
