"""What the engine is compared with: the loops of baseline.c, and the same rule in Luanti."""

import os
import shlex
import shutil
import subprocess
import sys

from rig import HERE, Case, Rig, output_of


def compiler() -> list[str]:
    return shlex.split(os.environ.get("CC", "cc"))


def baseline(rig: Rig) -> Case:
    program = rig.build / "baseline"
    subprocess.run([*compiler(), "-O3", "-march=native", HERE / "baseline.c", "-o", program], check=True)
    return Case("baseline", lambda: output_of(program, *(["4", "64", "32", "64"] if rig.small else ["32"])))


def luanti(rig: Rig) -> list[Case]:
    if not shutil.which("minetestserver", path=os.environ.get("PATH", "") + ":/usr/games"):
        print("bench: Luanti is left out; Debian's package for it is minetest-server", file=sys.stderr)
        return []
    return [Case("luanti", lambda: output_of(HERE / "luanti.sh"), most_rounds=3)]
