"""Times the engine beside its yardsticks, in alternating rounds. docs/performance.md has the method."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import agents
import churn
import flood
import frames
import growth
import island
import meshing
import pieces
import plain_rules
import publish
import reactions
import release
import reload
import yardsticks
from rig import RELEASE, ROOT, Case, Failure, Figures, Rig
from tables import TABLES

PARTS: dict[str, Callable[[Rig], list[Case]]] = {
    "churn": churn.cases, "flood": flood.cases, "rest": growth.rest, "island": island.cases,
    "luanti": yardsticks.luanti, "froth": growth.froth, "reload": reload.cases, "meshing": meshing.cases,
    "frames": frames.cases, "agents": agents.cases, "plain": plain_rules.cases, "release": release.cases,
    "pieces": pieces.cases, "reactions": reactions.cases}
DEFAULT_PARTS = ["churn", "flood", "rest", "island", "luanti", "plain"]
COMPARED_PARTS = {"churn", "flood", "luanti", "meshing", "agents"}  # with baseline.c


def better(kept: Figures | None, new: Figures) -> Figures:
    if kept is None:
        return new
    if "seconds" in new:
        return new if new["seconds"] < kept["seconds"] else kept
    return {key: max(kept[key], new[key]) for key in new}


def measure(parts: dict[str, list[Case]], rounds: int) -> Figures:
    """The best figures of each case, by part. Each round runs every case, so all meet the same moods of the machine."""
    best: Figures = {part: {} for part in parts}
    firsts: dict[tuple[str, str], tuple[str, str]] = {}
    for done in range(rounds):
        for part, case in ((part, case) for part in parts for case in parts[part] if done < case.most_rounds):
            print(f"bench: round {done + 1} of {rounds}: {part}, {case.name}", file=sys.stderr)
            figures = case.run()
            if case.world:
                name, expected = firsts.setdefault((part, case.world), (case.name, figures["hash"]))
                if figures["hash"] != expected:
                    raise Failure(f"{part}: `{case.name}` gave the hash {figures['hash']}, and `{name}` {expected}")
            best[part][case.name] = better(best[part].get(case.name), figures)
    return best


def machine() -> str:
    cpu = dict(re.findall(r"^(.*?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M))
    family = f" (family {cpu['cpu family']}, model {cpu['model']})" if "cpu family" in cpu else ""
    version = subprocess.check_output([*yardsticks.compiler(), "--version"], text=True).splitlines()[0]
    compiler = "clang" if "clang" in version else "GCC"
    number = "".join(re.findall(r"\d+\.\d+\.\d+", version)[-1:])
    cores, model = len(os.sched_getaffinity(0)), cpu.get("model name", platform.machine())
    return f"{cores} core{'s' * (cores > 1)} of {model}{family}, {compiler} {number}"


def run(rig: Rig, names: list[str], rounds: int) -> Figures:
    parts = {name: cases for name in PARTS if name in names and (cases := PARTS[name](rig))}
    compared = {"yardsticks": [yardsticks.baseline(rig)]} if COMPARED_PARTS & parts.keys() else {}
    best = measure(compared | parts, rounds)
    # Each part carries its own yardsticks, so that its ratios hold beside the parts of another run.
    setting = {"machine": machine(), "yardsticks": best.get("yardsticks", {}).get("baseline")}
    return {name: {**setting, "rounds": min(rounds, max(case.most_rounds for case in cases)), "cases": best[name]}
            for name, cases in parts.items()}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"{', '.join(PARTS)}, or all; default: {' '.join(DEFAULT_PARTS)}")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="take the best of N; default: 5")
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="FOLDER", help="time this build")
    parser.add_argument("--release", type=Path, metavar="FOLDER",
                        help=f"a built checkout of {RELEASE}, for the part `release`; default: build one from git")
    parser.add_argument("--figures", type=Path, metavar="FILE",
                        help="put the parts' figures in this JSON file, beside those of the others; "
                             "default: bench.json in the build, or with --small, bench-small.json")
    purpose = parser.add_mutually_exclusive_group()
    purpose.add_argument("--small", action="store_true", help="shrink the scenes, to try the benchmark itself")
    purpose.add_argument("--publish", action="store_true", help="put the tables and the chart in docs/performance.md")
    options = parser.parse_intermixed_args()
    if unknown := [part for part in options.parts if part not in (*PARTS, "all")]:
        parser.error(f"there is no part \"{unknown[0]}\"; choose from {', '.join(PARTS)}, or all")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.parts = list(PARTS) if "all" in options.parts else options.parts or DEFAULT_PARTS
    options.figures = options.figures or options.build / ("bench-small.json" if options.small else "bench.json")
    return options


def main() -> None:
    options = read_options()
    earlier = publish.read_figures(options.figures) if options.figures.exists() else {}
    options.figures.write_text(json.dumps(earlier, indent=1) + "\n")  # so that a bad path is found before the wait
    rig = Rig(options.build.resolve(), options.small, options.release and options.release.resolve())
    figures = run(rig, options.parts, options.rounds)
    options.figures.write_text(json.dumps(earlier | figures, indent=1) + "\n")
    for table in TABLES:
        if figures.keys() & set(table.parts):
            print(f"\n{table.markdown(figures, aligned=True)}")
    print(f"\nThe figures are in {options.figures}.")
    if options.publish:
        publish.publish(earlier | figures, ROOT / "docs")


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError, subprocess.SubprocessError) as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
