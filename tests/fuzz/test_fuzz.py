"""Runs each fuzz target on its seeds and on mutants of them. `./dev fuzz` does the long runs, guided by coverage."""

import pytest
from harness import ROOT

SEEDS = ROOT / "tests/fuzz/seeds"
MUTANTS = {"chunk": 2000, "config": 2000, "elevation": 5000, "package": 5000, "protocol": 120,
           "stamp": 2000, "vox": 5000}


@pytest.mark.parametrize("build", ["plain", "asan"], indirect=True)
@pytest.mark.parametrize("target", sorted(path.stem for path in SEEDS.glob("*.dict")))
def test_a_target_stands_up_to_mutants(build, target, monkeypatch):
    """After a failure the input is in the test's folder, as last-input."""
    monkeypatch.setenv("FUZZ_PLUGINS", str(build.folder / "plugins"))
    monkeypatch.setenv("TMPDIR", ".")
    seeds = sorted((SEEDS / target).iterdir())
    done = build.call(MUTANTS[target], SEEDS / f"{target}.dict", *seeds, program=build.folder / "tests/fuzz" / target)
    assert (done.returncode, done.stdout) == (0, f"{len(seeds)} seeds, {MUTANTS[target]} mutants\n"), done.stderr[-999:]
