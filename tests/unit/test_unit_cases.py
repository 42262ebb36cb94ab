"""Runs each case of the C tests in tests/c."""

import re

import pytest
from harness import ROOT

CASES = [
    (source.stem, name)
    for source in sorted(ROOT.glob("tests/c/test_*.c"))
    for name in re.findall(r"^TEST\((\w+)\)", source.read_text(), re.MULTILINE)
]


@pytest.mark.parametrize("program, case", CASES)
def test_case(build, program, case):
    done = build.call(case, program=build.folder / "tests" / program)
    assert done.returncode == 0 and f"OK ] {case}" in done.stdout, done.stdout + done.stderr
