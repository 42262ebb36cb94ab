"""Filters a compilation database for clang-tidy, which checks a file once for each command that builds it."""

import json
import re
import sys

commands = {}
for entry in json.load(sys.stdin):
    entry["command"] = entry["command"].replace(" -mstringop-strategy=libcall", "")  # only GCC knows it
    instruction_sets = tuple(re.findall(r" -m\S+", entry["command"]))
    commands.setdefault((entry["file"], instruction_sets), entry)
json.dump(list(commands.values()), sys.stdout)
