"""Filters a compilation database for clang-tidy, which checks a file once for each command that builds it."""

import json
import re
import sys
from pathlib import Path

CORE = Path(__file__).resolve().parents[2] / "core"


def has_own_code_for(entry, flags):
    """The intrinsics' header is slow to check. So a wide variant is left out, unless the file or a header of its
    folder has a part for it."""
    if not flags:
        return True
    text = (Path(entry["directory"]) / entry["file"]).read_text()
    text += "".join((CORE / name).read_text() for name in re.findall(r'#include "(\S+/vector/\S+)"', text))
    return ("__AVX512" if " -mavx512f" in flags else "__AVX2") in text


commands = {}
for entry in json.load(sys.stdin):
    entry["command"] = entry["command"].replace(" -mstringop-strategy=libcall", "")  # only GCC knows it
    instruction_sets = tuple(re.findall(r" -m\S+", entry["command"]))
    if has_own_code_for(entry, instruction_sets):
        commands.setdefault((entry["file"], instruction_sets), entry)
json.dump(list(commands.values()), sys.stdout)
