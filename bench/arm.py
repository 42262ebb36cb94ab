"""Checks that an aarch64 build, under qemu-user, gives the native build's worlds and contains a rule's faults.

Usage: arm.py NATIVE_BUILD ARM_BUILD
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import churn
import flood
from rig import HERE, ROOT, Scene

SHIPPED = [Scene(config, 120) for folder in ("config", "examples") for config in sorted(ROOT.glob(f"{folder}/*.ini"))]
SCENES = [*SHIPPED, churn.SMALL, flood.SMALL, Scene(HERE / "froth.ini", 20)]
ENGINES = [("engine.threads=2",), ("engine.threads=1", "engine.row_kernels=false")]
COMPARED = ("tick", "hash", "at_rest", "counts", "counters", "commits")

# What the engine must say, and the body of a rule that makes it say so.
FAULTS = {"near a null pointer": "*(volatile int *)8 = 1;",
          "a stack overflow": "volatile char room[999]; room[0] = 1; fail(site); room[1] = 1;",
          "hung in execute": "for (;;) {}"}
FAULTY_SCENE = "[world]\nsize = 2 2 2\n[plugins]\ntime_limit = 0.5\n[rule.fail]\nfile = ./fail.so\n"


def run(program: list[str], scene: Scene) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*program, "run", *scene.arguments(), f"--ticks={scene.ticks}", "--json"],
                          capture_output=True, text=True)


def compare(native: list[str], arm: list[str], scene: Scene) -> tuple[bool, str]:
    name = scene.config.relative_to(ROOT)
    worlds = []
    for program, engine in [(native, ENGINES[0]), *((arm, engine) for engine in ENGINES)]:
        done = run(program, scene.changed(*engine))
        if done.returncode:
            return False, f"{name}: {program[-1]} ended with status {done.returncode}: {done.stderr.strip()}"
        worlds.append({key: json.loads(done.stdout)[key] for key in COMPARED})
        if worlds[-1] != worlds[0]:
            return False, f"{name}, with {' '.join(engine)}: aarch64 gave {worlds[-1]}, and this machine {worlds[0]}"
    return True, f"{name}: {worlds[0]['hash']} at tick {scene.ticks}"


def use_kernels(arm: list[str]) -> tuple[bool, str]:
    timed = subprocess.run([*arm, "bench", *flood.SMALL.arguments(), "--ticks=5", "--rounds=1", "--json"],
                           stdout=subprocess.PIPE, check=True)
    rules = json.loads(timed.stdout)["rules"].values()
    share = sum(rule["vector_calls"] for rule in rules) / sum(rule["calls"] for rule in rules)
    return share > 0.99, f"{share:.1%} of the calls of a flood ran as NEON code"


def contain(arm: list[str], words: str) -> tuple[bool, str]:
    source = (f"#include <hexworld/plugin.h>\nstatic void fail(hex_site *site) {{ {FAULTS[words]} }}\n"
              'HEX_PLUGIN(.block = "air", .execute = fail);\n')
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["aarch64-linux-gnu-gcc", "-shared", "-fPIC", f"-I{ROOT}/core/include", "-xc", "-",
                        "-o", f"{folder}/fail.so"], input=source, text=True, check=True)
        config = Path(folder, "fail.ini")
        config.write_text(FAULTY_SCENE)
        done = run(arm, Scene(config, 1))
    return done.returncode == 1 and words in done.stderr, done.stderr.strip()


def main(native_build: Path, arm_build: Path) -> int:
    native = [str(native_build / "core/hexworld")]
    arm = ["env", "HEXWORLD_NO_TRIAL=1", "qemu-aarch64", "-L", str(arm_build / "sysroot"),
           str(arm_build / "core/hexworld")]
    failures = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        checks = [*(pool.submit(compare, native, arm, scene) for scene in SCENES), pool.submit(use_kernels, arm),
                  *(pool.submit(contain, arm, words) for words in FAULTS)]
        for is_sound, text in (check.result() for check in checks):
            print("ok    " if is_sound else "FAILED", text, flush=True)
            failures += not is_sound
    print(f"{len(checks) - failures} passed, {failures} failed")
    return int(failures > 0)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()))
