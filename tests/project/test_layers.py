"""Which of the daemon's files may call which, judged by the symbols of the built objects."""

import graphlib
import json
import os
import subprocess
from pathlib import Path

import pytest
from harness import ROOT

pytestmark = pytest.mark.parametrize("build", ["plain"], indirect=True)


def symbols(objects, which):
    """Each source's, from one call of nm, which is slow to start."""
    command = ["nm", "--extern-only", "--portability", "--print-file-name", which, *objects.values()]
    found = {str(path): set() for path in objects.values()}
    for line in subprocess.check_output(command, text=True).splitlines():
        path, symbol = line.rsplit(": ", 1)
        found[path].add(symbol.split()[0])
    return {source: found[str(path)] for source, path in objects.items()}


@pytest.fixture
def uses(build):
    """For each of the daemon's sources, the other sources of core/ whose symbols it uses, by their paths in core/."""
    objects = {}
    for command in json.loads((build.folder / "compile_commands.json").read_text()):
        if command["output"].startswith("core/libhex") and ".a.p/" in command["output"]:
            source = Path(command["directory"], command["file"]).resolve()
            objects[os.path.relpath(source, ROOT / "core")] = build.folder / command["output"]
    owners = {name: source for source, names in symbols(objects, "--defined-only").items() for name in names}
    return {source: {owners[name] for name in names & owners.keys()}
            for source, names in symbols(objects, "--undefined-only").items() if source.startswith("daemon/")}


def test_the_daemons_files_call_each_other_in_no_cycle(uses):
    order = list(graphlib.TopologicalSorter(uses).static_order())  # its CycleError names the files
    assert order.index("daemon/rpc/connection.c") < order.index("daemon/daemon.c")


def test_the_transport_knows_no_world(uses):
    used = set().union(*(others for source, others in uses.items() if source.startswith("daemon/rpc/")))
    assert used and {source for source in used if not source.startswith(("base/", "wire/", "daemon/rpc/"))} == set()
    headers = subprocess.check_output(["cc", "-MM", "-MG", "-D_GNU_SOURCE", "-I.", "-Iinclude",
                                       *(source for source in uses if source.startswith("daemon/rpc/"))],
                                      cwd=ROOT / "core", text=True).split()
    allowed = ("base/", "wire/", "daemon/rpc/")
    assert {name for name in headers if name.endswith(".h") and not name.startswith(allowed)} == set()
