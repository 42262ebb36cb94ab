"""Runs each case of the C tests in this folder, which try one part of the engine or the viewer at a time."""

from pathlib import Path

import pytest
from harness import c_cases


@pytest.mark.parametrize("program, case", c_cases(Path(__file__).parent))
def test_case(build, program, case):
    build.run_c_case(program, case)
