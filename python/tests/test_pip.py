"""pip's isolated build installs a package that needs nothing of the checkout. The sdist is of the last commit."""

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
    return python("-m", "pip", "install", "--no-deps", "--no-cache-dir", "--target", target, *options, source,
                  **settings)


def runs_as_vectors(site):
    figures = python("-m", "hexworld", "bench", "pool", "--json", PYTHONPATH=site, XDG_CACHE_HOME=Path.cwd())
    return json.loads(figures)["rules"]["dry"]["vector_calls"] > 0


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_package_from_an_sdist_works_with_its_source_gone(tmp_path):
    python("-m", "pip", "install", "--target", "tools", "build")
    python("-m", "build", "--sdist", "--outdir", "dist", ROOT, PYTHONPATH="tools")
    [sdist] = Path("dist").iterdir()
    install(sdist, "first")
    shutil.rmtree("dist")
    site = Path("first").rename(tmp_path / "moved site")

    # A warning, such as that plugins are loaded untried, would be part of the output.
    assert python("-c", EPISODES, PYTHONPATH=site) == python("-c", EPISODES, PYTHONPATH=ROOT / "python")
    assert (site / "hexworld/py.typed").exists()
    assert "Tag: py3-none-linux_" in next(site.glob("hexworld-*.dist-info/WHEEL")).read_text()
    for scene in [*ROOT.glob("config/*.ini"), *ROOT.glob("examples/*.ini")]:
        python("-m", "hexworld", "run", scene.stem, "--ticks", "0", PYTHONPATH=site, CC="no-compiler")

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


def test_a_package_installs_without_llvm_and_says_that_rules_will_be_slower(tmp_path):
    Path("tools").mkdir()
    for folder in filter(Path.is_dir, map(Path, os.get_exec_path())):
        for tool in folder.iterdir():
            if not tool.name.startswith(("clang", "llvm")) and not Path("tools", tool.name).is_symlink():
                Path("tools", tool.name).symlink_to(tool)
    output = install(ROOT, "site", "--verbose", PATH=tmp_path / "tools", CFLAGS="-O0")
    assert "rules will be slower" in output and "clang llvm-dev" in output
    script = "import hexworld; w = hexworld.World('tnt'); w.step(); print(w.tick)"
    assert python("-c", script, PYTHONPATH="site") == "1\n"


def test_missing_libraries_are_named_as_packages(tmp_path):
    output = install(ROOT, "site", status=1, PKG_CONFIG_LIBDIR=tmp_path, PKG_CONFIG_PATH="")
    assert "these packages (Debian's names): libinih-dev libutf8proc-dev libuv1-dev" in output


def test_an_editable_install_uses_the_checkout(tmp_path):
    install(f"--editable={ROOT}", tmp_path, "--config-settings", "compile-args=-n")
    script = "import site; site.addsitedir('.'); import hexworld; print(hexworld.__file__, hexworld.World('tnt').tick)"
    assert python("-c", script, cwd=tmp_path) == f"{ROOT}/python/hexworld/__init__.py 0\n"
