"""A small rule as a source, and compilers that can be watched and held up, for the tests of building."""

import os
import shutil
from pathlib import Path

from harness import wait_for, write

SOURCE = "plugins/mark.c"


def text(state, extra="", before=""):
    """A rule that gives walls a state, and keeps them awake. `extra` is its line 5, if `before` is empty."""
    return f"""{before}#include <hexworld/plugin.h>
static void mark(hex_site *site) {{
    hex_cell cell = hex_get(site, HEX_HERE);
    cell.state = {state};
    {extra}
    hex_set(site, HEX_HERE, cell);
}}
HEX_PLUGIN(.block = "wall", .execute = mark);
"""


def age(path):
    os.utime(path, (1e9, 1e9))


def state_after_run(build, *options):
    return int(build.cells("scene.ini", 1, *options)[4, 4, 4]["state"])


def has_kernels(daemon):
    return daemon.rule("mark")["vector_calls"] > 0


class Spy:
    """Stands before a tool on the PATH. It counts the calls, and they wait while it is held."""

    def __init__(self, monkeypatch, name):
        self.calls, self.gate = Path(f"{name}.calls").absolute(), Path(f"{name}.held").absolute()
        self.calls.touch()
        tool = Path(shutil.which(name))
        for version in tool, *tool.parent.glob(f"{name}-[0-9]*"):
            Path(write(f"spies/{version.name}", f"""#!/bin/sh
                echo $$ >>'{self.calls}'
                while [ -e '{self.gate}' ]; do sleep 0.02; done
                exec '{version}' "$@"\n""")).chmod(0o755)
        monkeypatch.setenv("PATH", str(Path("spies").absolute()), prepend=":")
        monkeypatch.delenv("CC", raising=False)

    def callers(self):
        return self.calls.read_text().split()

    def hold(self, action):
        """Does something, and returns the process of the call that follows from it, which waits."""
        self.gate.touch()
        before = len(self.callers())
        action()
        return wait_for(lambda: self.callers()[before:])[0]

    def release(self):
        self.gate.unlink()


def has_ended(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[0] == "Z"
    except OSError:
        return True


def hide_clang(monkeypatch):
    Path("few").mkdir()
    for tool in "gcc", "as", "ld":
        Path("few", tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(Path("few").absolute()))
    monkeypatch.setenv("CC", "gcc")
