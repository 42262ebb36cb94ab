"""Which sources may include and call which, by the orders that the docs give; and that a type has one meaning."""

import graphlib
import json
import os
import re
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from harness import ROOT

pytestmark = [pytest.mark.parametrize("build", ["plain"], indirect=True), pytest.mark.usefixtures("build")]

SOURCES = sorted(str(path.relative_to(ROOT)) for top in ("core", "viewer") for path in (ROOT / top).rglob("*.[ch]"))
SHARED_WITH_THE_VIEWER = {"core/include", "core/base", "core/grid", "core/wire"}
# These follow the nesting of a program's blocks, values and expressions, so they call each other by nature.
RECURSIVE = ("core/vectorise/translate/", "core/vectorise/graph/")


def folders_in(page, top):
    rows = re.findall(r"^\| `([a-z/]+?)/?` \|", (ROOT / "docs" / page).read_text(), re.M)
    return [f"{top}/{row}" for row in rows if (ROOT / top / row).is_dir()]


ORDER = folders_in("architecture.md", "core") + folders_in("viewer-internals.md", "viewer")


def folder_of(source):
    return max((folder for folder in ORDER if source.startswith(f"{folder}/")), key=len)


def may_use(source, other):
    own, used = folder_of(source), folder_of(other)
    if own.startswith("viewer") and used.startswith("core"):
        return used in SHARED_WITH_THE_VIEWER
    return ORDER.index(used) <= ORDER.index(own)


def symbols(objects, which):
    """Each source's, from one call of nm, which is slow to start."""
    command = ["nm", "--extern-only", "--portability", "--print-file-name", which, *objects]
    found = defaultdict(set)
    for line in subprocess.check_output(command, text=True, cwd=ROOT / "build").splitlines():
        path, symbol = line.rsplit(": ", 1)
        found[objects[path]].add(symbol.split()[0])
    return found


@cache
def calls():
    """For each source, the others whose symbols it uses."""
    objects = {command["output"]: os.path.relpath(Path(command["directory"], command["file"]).resolve(), ROOT)
               for command in json.loads((ROOT / "build/compile_commands.json").read_text())}
    objects = {path: source for path, source in objects.items() if source in SOURCES and not path.startswith("tests/")}
    defined = {name: source for source, names in symbols(objects, "--defined-only").items() for name in names}
    wanted = symbols(objects, "--undefined-only")
    # The program stands in for these two of the C library's.
    return {source: {defined[name] for name in names & defined.keys() - {"exit", "pthread_exit"}} - {source}
            for source, names in wanted.items()}


def includes(source):
    names = re.findall(r'^#include "(.+)"', (ROOT / source).read_text(), re.M)
    places = (source.split("/")[0], "core", os.path.dirname(source))
    return {f"{place}/{name}" for name in names for place in places} & set(SOURCES)


def test_each_folder_includes_only_those_before_it():
    pairs = [(source, header) for source in SOURCES for header in includes(source)]
    assert len(pairs) > len(SOURCES) and [pair for pair in pairs if not may_use(*pair)] == []


def test_each_folder_calls_only_those_before_it():
    pairs = [(source, other) for source, others in calls().items() for other in others]
    assert len(pairs) > len(SOURCES) and [pair for pair in pairs if not may_use(*pair)] == []


def test_no_files_call_each_other_in_a_cycle():
    graph = {source: others for source, others in calls().items() if not source.startswith(RECURSIVE)}
    order = list(graphlib.TopologicalSorter(graph).static_order())  # its CycleError names the files
    assert order.index("core/daemon/rpc/connection.c") < order.index("core/daemon/daemon.c")


def test_the_transport_knows_no_world():
    transport = [source for source in SOURCES if source.startswith("core/daemon/rpc/")]
    used = set().union(*(calls().get(source, set()) | includes(source) for source in transport))
    allowed = ("core/base/", "core/wire/", "core/daemon/rpc/")
    assert used and {name for name in used if not name.startswith(allowed)} == set()


def test_no_type_is_defined_twice():
    definition = re.compile(r"^(?:typedef )?(?:struct|union|enum) (hex_\w+) \{"
                            r"|^typedef (?!struct \w+ \w+;)(?:[^(\n]|HEX_ARRAY\(.*\))*\b(hex_\w+)(?:;|\()", re.M)
    homes = defaultdict(set)
    for source in SOURCES:
        for names in definition.findall((ROOT / source).read_text()):
            homes["".join(names)].add(source)
    assert homes["hex_world"] == {"core/world/world.h"} and homes["hex_bytes"] == {"core/base/memory.h"}
    assert {name: sources for name, sources in homes.items() if len(sources) > 1} == {}
