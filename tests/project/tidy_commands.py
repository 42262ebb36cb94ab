"""Filters a compilation database for clang-tidy, which checks a file once for each command that builds it."""

import json
import re
import sys
from pathlib import Path

CORE = Path(__file__).resolve().parents[2] / "core"


def text_with_own_headers(path):
    text = path.read_text()
    return text + "".join(text_with_own_headers(CORE / name) for name in re.findall(r'#include "(.*/vector/.*)"', text))


def has_own_code_for(entry, flags):
    """The intrinsics' header is slow to check. So a wide variant is left out, unless the file has a part for
    one; or for AVX2, unless a header of its folder has."""
    if not flags:
        return True
    path = Path(entry["directory"]) / entry["file"]
    if " -mavx512f" in flags:
        return "__AVX" in path.read_text()
    return "__AVX" in text_with_own_headers(path)


commands = {}
for entry in json.load(sys.stdin):
    entry["command"] = entry["command"].replace(" -mstringop-strategy=libcall", "")  # only GCC knows it
    instruction_sets = tuple(re.findall(r" -m\S+", entry["command"]))
    if has_own_code_for(entry, instruction_sets):
        commands.setdefault((entry["file"], instruction_sets), entry)
json.dump(list(commands.values()), sys.stdout)
