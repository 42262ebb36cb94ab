#!/usr/bin/env python3
"""Compares the generated kernels of random rules with their `execute`: in writes, draws, sleep and faults.

Rule N is a function of the seed N alone, and so are the worlds in which it runs by itself.
Build the programs first, with `ninja -C build all tests/compare_kernels`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from random_rules import source

ROOT = Path(__file__).resolve().parents[2]
RULES_A_PLUGIN = 20
WIDE = "avx2,avx512" if "avx512vl" in Path("/proc/cpuinfo").read_text() else "avx2"


class Result(NamedTuple):
    name: str
    calls: int
    vector_calls: int
    writes: int
    faults: int
    difference: str


def build_plugin(build, path, kernels_of=None, simd=f"scalar,{WIDE}"):
    """As `hexworld build` does, but with the portable kernels too, and with less time spent on `execute`.
    `kernels_of` is another source to take the kernels from."""
    kernels, plugin, headers = path.with_suffix(".o"), path.with_suffix(".so"), f"-I{ROOT}/core/include"
    subprocess.run([build / "core/vectorise/hexworld-vectorise", f"--simd={simd}", "-o", kernels, kernels_of or path,
                    "--", headers, "-w"], check=True)
    subprocess.run([os.environ.get("CC", "cc"), "-shared", "-fPIC", "-Og", "-fwrapv", "-w", headers, path, kernels,
                    "-o", plugin], check=True)
    return plugin


def compare(build, *plugins):
    done = subprocess.run([build / "tests/compare_kernels", *plugins], stdout=subprocess.PIPE, text=True)
    rows = [line.split(" ", 5) for line in done.stdout.splitlines()]
    results = [Result(row[0], *map(int, row[1:5]), row[5]) for row in rows]
    if done.returncode != any(result.difference for result in results):
        raise subprocess.CalledProcessError(done.returncode, done.args)
    return results


def compare_seeds(build, folder, seeds):
    """A plugin that cannot be built is split, until the rule that is to blame is alone."""
    path = folder / f"rules_{seeds[0]}.c"
    path.write_text(source.plugin(seeds))
    try:
        narrow_too = seeds[0] // RULES_A_PLUGIN % 5 == 0  # those take the longest to compile
        return compare(build, build_plugin(build, path, simd=f"scalar,{WIDE}" if narrow_too else WIDE))
    except subprocess.CalledProcessError as error:
        if len(seeds) == 1:
            return [Result(f"rule_{seeds[0]}", 0, 0, 0, 0, f"{Path(error.cmd[0]).name} ended with {error.returncode}")]
        halves = [compare_seeds(build, folder, half) for half in (seeds[:len(seeds) // 2], seeds[len(seeds) // 2:])]
        if not any(result.difference for half in halves for result in half):
            raise
        return halves[0] + halves[1]


def describe(result, seeds):
    seed = int(result.name.removeprefix("rule_"))
    needed = seeds if "with rule_" in result.difference else [seed]
    again = f"--seed {needed[0]} --rules {len(needed)}"
    return (f"{result.name}: {result.difference}\n"
            f"    again: tests/vectoriser/compare_rules.py {again}; add --source to print it")


def summarise(results):
    calls = max(sum(result.calls for result in results), 1)
    return (f"{len(results)} rules: {sum(bool(result.difference) for result in results)} differ, "
            f"{sum(result.writes > 0 for result in results)} write, "
            f"{sum(result.faults > 0 for result in results)} fault, "
            f"{sum(result.vector_calls == 0 for result in results)} never ran as vectors; "
            f"{sum(result.vector_calls for result in results) / calls:.1%} of {calls:,} calls ran as vectors")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0, help="of the first rule; default: 0")
    parser.add_argument("--rules", type=int, default=100, help="how many; default: 100")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: one for each core")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the sources and plugins there")
    parser.add_argument("--source", action="store_true", help="only print the rules, as one plugin")
    parser.add_argument("--verbose", action="store_true", help="print each rule's calls, and how many ran as vectors")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.rules)
    if options.source:
        return print(source.plugin(seeds), end="")
    batches = [seeds[first:first + RULES_A_PLUGIN] for first in range(0, len(seeds), RULES_A_PLUGIN)]
    results = []
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(options.jobs) as pool:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        jobs = [pool.submit(compare_seeds, options.build.resolve(), folder, batch) for batch in batches]
        for batch, job in zip(batches, jobs):
            for result in job.result():
                if result.difference or options.verbose:
                    print(describe(result, batch) if result.difference else result, flush=True)
                results.append(result)
    print(summarise(results))
    return any(result.difference for result in results)


if __name__ == "__main__":
    sys.exit(main())
