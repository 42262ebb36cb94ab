"""A release's whole way: a git URL, a tarball, a build, an install, and then its use with all of those gone."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, pkg_config, plain_only, wait_for, write
from viewing import is_blue, screen


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def unpack_release(work):
    """Of the files as they are now, whether or not they are committed."""
    shutil.copytree(ROOT, work / "origin", symlinks=True,
                    ignore=lambda folder, names: [name for name in names if Path(folder) == ROOT and
                                                  (name == ".git" or name.startswith("build"))])
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Release"]):
        run(*git, *command, cwd=work / "origin")
    run("git", "clone", (work / "origin").as_uri(), work / "clone")
    run("meson", "setup", "build", "-Dviewer=disabled", "-Dtests=disabled", cwd=work / "clone")
    run("meson", "dist", "-C", "build", "--no-tests", "--formats=gztar", cwd=work / "clone")
    run("tar", "-xf", *work.glob("clone/build/meson-dist/*.tar.gz"), cwd=work)
    return next(work.glob("hexworld-*"))


def install_twice(work):
    """Returns each prefix, with its folder of libraries. The second is staged with DESTDIR, and then moved."""
    source, out = unpack_release(work), work / "elsewhere/out"
    direct, moved = Path("my préfix").absolute(), Path("moved here").absolute()
    run("meson", "setup", out, source, "--buildtype=plain", "-Dviewer=enabled", "-Dtests=disabled",
        f"--prefix={direct}", "--libdir=lib")
    run("meson", "install", "-C", out)
    run(out / "core/hexworld", "run", "island", "--ticks", "0")  # a build tree need not lie in its sources
    run("meson", "configure", out, "--prefix=/opt/hexworld-test", "--libdir=lib/some-linux-gnu")
    run("meson", "install", "-C", out, "--destdir", work / "stage")
    (work / "stage/opt/hexworld-test").rename(moved)
    shutil.rmtree(work)
    return {direct: direct / "lib", moved: moved / "lib/some-linux-gnu"}


def play_the_island(build, hexworld, display):
    def shows_the_sea():
        assert play.poll() is None
        colors = screen(display).resize((48, 36)).getdata()
        return sum(map(is_blue, colors)) > 50 and len(set(colors)) > 200

    play = build.start(hexworld, "play")
    wait_for(shows_the_sea)
    assert json.loads(run(hexworld, "ctl", "status"))["counts"]["water"] > 1000
    run(hexworld, "ctl", "quit")
    assert play.wait(60) == 0


def write_a_rule(hexworld, flags, name):
    config = write(f"{name}.ini", "[world]\nsize = 16 16 16\n" + run(hexworld, "new", name))

    def runs_as_vectors():
        report = json.loads(run(hexworld, "run", config, "--json"))
        assert report["counts"][name] > 10 and report["commits"] > 100
        return json.loads(run(hexworld, "bench", config, "--json"))["rules"][name]["vector_calls"] > 0

    assert runs_as_vectors()
    for compiler, last, is_fast in ([hexworld, "build"], [], True), (["cc", "-shared", "-fPIC"], flags, False):
        run(*compiler, f"{name}.c", "-o", f"{name}.so", *last)
        assert runs_as_vectors() == is_fast
        run(hexworld, "check", f"{name}.so", "--worlds", "2")
        Path(f"{name}.so").unlink()


@plain_only
@pytest.mark.slow
def test_an_installed_release_works_alone(build, display, tmp_path, monkeypatch):
    monkeypatch.setenv("CCACHE_DISABLE", "1")  # a cache that starts empty only slows the compiler
    for number, (prefix, libraries) in enumerate(install_twice(tmp_path / "at work").items()):
        hexworld, flags = Path(f"link{number}").absolute(), pkg_config(libraries / "pkgconfig")
        hexworld.symlink_to(prefix / "bin/hexworld")
        play_the_island(build, hexworld, display)
        write_a_rule(hexworld, flags, f"moss{number}")

        plugins = json.loads(run(hexworld, "rules", "--json"))["plugins"]
        assert all(libraries in Path(plugin["file"]).parents and not plugin["error"] for plugin in plugins)
        sources = {path.stem for path in prefix.glob("share/hexworld/*/*.c")}
        assert {plugin["name"] for plugin in plugins} == sources >= {"water", "tnt"}
        for source in prefix.glob("share/hexworld/*/*.c"):
            source.touch()  # as an installer may
        for scene in [*ROOT.glob("config/*.ini"), *ROOT.glob("examples/*.ini")]:
            smaller = ["--set", "world.size=64 64 64"] if scene.stem.startswith("large") else []
            run(hexworld, "run", scene.stem, "--ticks", "0", *smaller, env=os.environ | {"CC": "no-compiler"})

        mine = write("far/mine.ini", "include = materials.ini\n[shape.all]\nblock = salt\nbox = 0 0 0 1 0 0\n")
        assert json.loads(run(hexworld, "run", mine, "--ticks", "1", "--json"))["counts"]["salt"] == 2

        run("cc", "-pthread", ROOT / "tests/library/embedder.c", "-o", "embedder", *flags)
        assert run("./embedder", "wireworld", "world.seed=1", "step", "2") == "done\n"
        for name in ("hexworld", "hexworld-view"):
            assert "SYNOPSIS" in (prefix / f"share/man/man1/{name}.1").read_text()
            assert "complete -F" in (prefix / f"share/bash-completion/completions/{name}").read_text()
        assert (prefix / "share/doc/hexworld/plugins.md").exists()
