"""Runs each case of the C tests in this folder, which compare the fast code with a plain version of it."""

from pathlib import Path

import pytest
from harness import c_cases


@pytest.mark.parametrize("program, case", c_cases(Path(__file__).parent))
def test_case(build, program, case):
    build.run_c_case(program, case)
