"""pip installs a package that needs nothing of the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

EPISODES = """
import gymnasium, hexworld
for name in "Scent", "Fire", "Flood":
    env = gymnasium.make(f"hexworld/{name}-v0")
    env.reset(seed=0)
    print(env.step(0)[1], env.unwrapped.world.hash)
print(hexworld.World("tnt", {"world.seed": 1}).hash)
"""

PLUGIN = """
#include <hexworld/plugin.h>
static void dry(hex_site *site) { hex_become(site, HEX_HERE, HEX_AIR); }
HEX_PLUGIN(.block = "water", .execute = dry);
"""


def python(*arguments, status=0, cwd=None, **settings):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {name: str(value) for name, value in settings.items()}
    done = subprocess.run([sys.executable, *arguments], env=environment, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def install(source, target, *options, **settings):
    return python("-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir",
                  "--target", target, *options, source, **settings)


def runs_as_vectors(site):
    figures = python("-m", "hexworld", "bench", "pool", "--json", PYTHONPATH=site, XDG_CACHE_HOME=Path.cwd())
    return json.loads(figures)["rules"]["dry"]["vector_calls"] > 0


@pytest.fixture
def sdist(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = "import hexworld_backend; print(hexworld_backend.build_sdist('.'))"
    return tmp_path / python("-c", script, PYTHONPATH=ROOT / "python/backend").strip()


def test_an_installed_package_works_with_its_source_gone(sdist, tmp_path):
    """One compilation covers all three sources: the sdist's files go into git, and pip builds in its own checkout."""
    shutil.unpack_archive(sdist, "unpacked")
    [folder] = Path("unpacked").resolve().iterdir()
    for words in ["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@localhost", "commit", "-m", "t"]:
        subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)
    install(f"git+file://{folder}", "first")
    shutil.rmtree("unpacked")
    site = Path("first").rename(tmp_path / "moved site")

    # A warning, such as that plugins are loaded untried, would be part of the output.
    assert python("-c", EPISODES, PYTHONPATH=site) == python("-c", EPISODES, PYTHONPATH=ROOT / "python")
    assert (site / "hexworld/py.typed").exists()

    Path("dry.c").write_text(PLUGIN)
    python("-m", "hexworld", "build", "dry.c", PYTHONPATH=site)
    Path("pool.ini").write_text("[world]\nsize = 4 4 4\n[rule.dry]\nfile = ./dry.so\n[rule.water]\n"
                                "[shape.pool]\nblock = water\nbox = 0 0 0 3 0 3\n")
    script = "import hexworld; w = hexworld.World('pool'); n = w.count('water'); w.step(); print(n, w.count('water'))"
    assert python("-c", script, PYTHONPATH=site) == "16 0\n"
    assert runs_as_vectors(site)
    Path("dry.so").unlink()
    assert python("-c", script, PYTHONPATH=site, XDG_CACHE_HOME=tmp_path) == "16 0\n"
    assert runs_as_vectors(site)


def test_a_package_installs_without_llvm_and_says_that_rules_will_be_slower(sdist, tmp_path):
    Path("tools").mkdir()
    for folder in filter(Path.is_dir, map(Path, os.get_exec_path())):
        for tool in folder.iterdir():
            if not tool.name.startswith(("clang", "llvm")) and not Path("tools", tool.name).is_symlink():
                Path("tools", tool.name).symlink_to(tool)
    assert "slower; install clang and llvm-dev" in install(sdist, "site", "--verbose", PATH=tmp_path / "tools")
    script = "import hexworld; w = hexworld.World('tnt'); w.step(); print(w.tick)"
    assert python("-c", script, PYTHONPATH="site") == "1\n"


def test_missing_libraries_are_named_as_packages(sdist, tmp_path):
    output = install(sdist, "site", status=1, PKG_CONFIG_LIBDIR=tmp_path, PKG_CONFIG_PATH="")
    assert "needs these packages (Debian's names): libinih-dev libuv1-dev" in output


def test_an_editable_install_uses_the_checkout(tmp_path):
    install(f"--editable={ROOT}", tmp_path)
    script = "import site; site.addsitedir('.'); import hexworld; print(hexworld.__file__, hexworld.World('tnt').tick)"
    assert python("-c", script, cwd=tmp_path) == f"{ROOT}/python/hexworld/__init__.py 0\n"
