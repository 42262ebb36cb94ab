"""A world is packed into one file, which opens anywhere, and runs its own code only if it is trusted."""

import json
import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, Client, Daemon, compile_plugin, plain_only, wait_for, write
from packages import execute, names_in, write_pond
from PIL import Image

RELEASED = ROOT / "tests/compat/released"
PLAIN = "[world]\nsize = 16 8 16\n[rule.sand]\n[shape.heap]\nblock = sand\nbox = 4 3 4 8 6 8\n"


def pack(build, config, *options):
    done = build.call("pack", config, *options, "-o", "gift.hexworld")
    assert done.returncode == 0, done.stderr
    return "gift.hexworld"


@pytest.fixture
def move_home(monkeypatch):
    """Deletes the giver's scene, and gives the receiver a home of their own."""
    def move(*folders):
        for folder in folders:
            shutil.rmtree(folder)
        Path("ran").unlink(missing_ok=True)
        monkeypatch.setenv("HOME", str(Path("home").resolve()))
        monkeypatch.delenv("XDG_CACHE_HOME")
        monkeypatch.delenv("XDG_DATA_HOME")
    return move


def test_own_rules_run_only_with_trust_and_nothing_is_lost_without(build, move_home):
    config = write_pond("mine")
    daemon = Daemon(build, config, "--paused", "--world", "kept.hexworld")
    daemon.call("set", **{"rule.moss.vigour": 0.3})
    daemon.call("step", ticks=5)
    packed = daemon.status()
    assert daemon.ctl("pack", "file=gift.hexworld")["files"] == ["pond.ini", "common/odds.h", "rules/moss.c"]
    daemon.call("step", ticks=10)
    later = daemon.status()
    daemon.call("quit")
    move_home("mine")
    before = Path("gift.hexworld").read_bytes()
    assert os.getcwd().encode() not in before

    done = build.call("run", "gift.hexworld", "--ticks", 0, "--json", "--world", "own.hexworld")
    assert json.loads(done.stdout)["hash"] == packed["hash"] and "rules/moss.c" in done.stderr
    assert build.run("gift.hexworld", 10)["counts"]["moss"] == packed["counts"]["moss"] != later["counts"]["moss"]
    assert build.call("pack", "own.hexworld", "-o", "passed-on.hexworld").returncode == 0
    assert build.call("unpack", "gift.hexworld").stdout.endswith("read this first: rules/moss.c\n")
    assert not Path("ran").exists() and not list(Path("home/.cache/hexworld").glob("builds/*"))

    for opened in (["gift.hexworld", "--trust"], ["passed-on.hexworld", "--trust"],
                   ["own.hexworld", "--trust", "--world", "own.hexworld"],
                   ["gift/pond.ini", "--world", "gift/gift.hexworld"]):
        assert build.run(opened[0], 10, *opened[1:])["hash"] == later["hash"], opened
    assert build.call("replay", "own.hexworld").returncode == 0
    assert Path("ran").exists() and Path("gift.hexworld").read_bytes() == before
    assert Path("gift/pond.ini").read_text().startswith("; A pond, with moss.\n")


@plain_only
def test_a_terminal_is_asked_about_the_code_by_name(build, move_home):
    pack(build, write_pond("mine"))
    move_home("mine")
    for answer in (b"\n", b"yes\n"):
        assert not Path("ran").exists()
        keys, terminal = pty.openpty()
        os.write(keys, answer)
        subprocess.run([build.hexworld, "run", "gift.hexworld", "--ticks=0"], stdin=terminal, stderr=terminal,
                       stdout=subprocess.DEVNULL, check=True)
        os.close(terminal)
        shown = b""
        while b"[y/N]" not in shown:
            shown += os.read(keys, 4096)
        os.close(keys)
        assert b"comes with code: rules/moss.c" in shown
    assert Path("ran").exists()


def test_files_come_along_from_wherever_they_are(build, move_home):
    write("data/hexworld/stamps/hut.csv", "x,y,z,block\n0,0,0,rock\n1,0,0,rock\n")
    write("mine/lib/base.ini", "[block.rock]\n[shape.land]\nblock = rock\nheightmap = gone.png\nbox = 0 0 0 15 3 15\n"
          "[shape.hut]\nstamp = hut\nat = 1 7 1\n")
    os.mkdir("far")
    Image.linear_gradient("L").save("far/hill.png")
    Image.radial_gradient("L").save("mine/hill.png")
    os.symlink("../../far/hill.png", "mine/lib/linked.png")
    config = write("mine/scenes/land.ini", "include = ../lib/base.ini\r\ninclude = materials/salt.ini\r\n" + PLAIN +
                   f"[shape.land]\nheightmap = {Path('mine/hill.png').resolve()}  ; the hill\n"
                   "[glaze]\ntexture = ../lib/linked.png\n")
    options = ["--set", "shape.heap.sphere=8 5 8 2", "--set", "world.seed=9",
               "--set", "shape.more.heightmap=far/hill.png", "--set", "shape.more.block=sand",
               "--set", "shape.more.box=0 4 0 3 5 3"]
    wanted = build.run(config, 20, *options)["hash"]
    pack(build, config, *options)
    move_home("mine", "far", "data")
    assert {"files/hill.png", "files/hut.csv", "files/base.ini", "materials/salt.ini"} < set(names_in("gift.hexworld"))
    done = build.call("run", "gift.hexworld", "--ticks", 20, "--json")
    assert (json.loads(done.stdout)["hash"], done.stderr) == (wanted, "")
    assert build.call("unpack", "gift.hexworld", "-o", "edit").returncode == 0
    assert build.run("edit/land-set.ini", 20)["hash"] == wanted
    assert "heightmap = files/hill.png " in Path("edit/land.ini").read_text()
    assert "is not empty" in build.refusal("unpack", "gift.hexworld", "edit")


@plain_only
@pytest.mark.parametrize("options", [[], ["--set", "world.seed=4"]])
def test_a_world_that_an_elevation_file_opens_as_gets_a_config(build, move_home, options):
    land = write("mine/my hill.asc", "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n1 50 3\n4 90 6\n")
    daemon = Daemon(build, land, "--paused", *options)
    wanted = daemon.status()["hash"]
    daemon.call("pack", file="gift.hexworld")
    assert "is no config" in build.refusal("ctl", "--socket", daemon.path, "write_config")
    daemon.call("quit")
    move_home("mine")
    assert build.call("unpack", "gift.hexworld").returncode == 0
    assert build.run(f"gift/{names_in('gift.hexworld')[0]}", 0)["hash"] == wanted


@plain_only
@pytest.mark.parametrize("scene", ["foundry", "acid"])
def test_a_shipped_scene_needs_no_trust(build, scene):
    done = build.call("run", pack(build, scene), "--ticks", 3, "--json")
    assert (json.loads(done.stdout)["hash"], done.stderr) == (build.run(scene, 3)["hash"], "")
    assert all(name.endswith(".ini") for name in names_in("gift.hexworld"))


@pytest.mark.parametrize("name", ["format1", "format2", "killed1"])
def test_a_released_world_opens_with_the_config_in_it(build, name):
    for file in RELEASED.glob(f"{name}.hexworld*"):
        shutil.copy(file, ".")
    known = json.loads((RELEASED / f"{name}.json").read_text())
    known = known.get("latest", known)
    opened = build.run(f"{name}.hexworld", 0)
    assert opened["tick"] == known["tick"] and (name == "killed1" or opened["hash"] == known["hash"])
    assert build.call("unpack", f"{name}.hexworld").returncode == 0
    assert Path(f"{name}.hexworld").read_bytes() == (RELEASED / f"{name}.hexworld").read_bytes()
    if name != "killed1":
        assert (build.run(f"{name}/{name}.ini", 5, "--world", f"{name}/{name}.hexworld")["hash"]
                == build.run(f"{name}.hexworld", 5)["hash"])


def test_a_kept_world_brings_its_checkpoints_and_runs_cached_code_only_with_trust(build):
    Image.linear_gradient("L").save("hill.png")
    daemon = Daemon(build, write_pond("mine"), "--paused", "--world", "kept.hexworld", "--set", "shape.hill.block=rock",
                    "--set", "shape.hill.heightmap=hill.png", "--set", "shape.hill.box=12 1 12 15 3 15")
    start = daemon.status()
    daemon.call("checkpoint", name="start")
    daemon.call("step", ticks=5)
    daemon.call("paint", block="rock", box="0 7 0 1 7 1")
    daemon.process.kill()
    daemon.process.wait()
    os.remove("ran")
    visitor = Daemon(build, "kept.hexworld", "--paused")
    assert visitor.status()["tick"] == 5 and "lacks hill.png" in visitor.log()
    assert "neither shipped nor in the file" in visitor.rule("moss")["error"]
    visitor.call("rewind", name="start")
    assert visitor.status()["hash"] == start["hash"] and not Path("ran").exists()
    visitor.call("quit")
    assert (build.run("kept.hexworld", 10, "--trust")["hash"]
            == build.run("mine/pond.ini", 10, "--world", "kept.hexworld")["hash"])


def test_what_cannot_be_packed_is_refused_and_no_other_file_is_lost(build):
    config = write("plain.ini", PLAIN)
    build.run(config, 1, "--world", "kept.hexworld")
    assert "-o NAME.hexworld" in build.refusal("pack", config, status=2)
    assert "is left alone" in build.refusal("pack", config, "-o", config)
    assert "being packed" in build.refusal("pack", config, "--world", "kept.hexworld", "-o", "kept.hexworld")
    before = Path("kept.hexworld").read_bytes()
    assert "would be lost" in build.refusal("pack", config, "-o", "kept.hexworld")
    assert Path("kept.hexworld").read_bytes() == before
    assert "none.hexworld" in build.refusal("pack", config, "--world", "none.hexworld", "-o", "gift.hexworld")
    assert "there is no folder" in build.refusal("pack", config, "-o", "none/gift.hexworld")
    compile_plugin("bare.so", 'static void idle(hex_site *site) {}\nHEX_PLUGIN(.block = "sand", .execute = idle);')
    assert "no source" in build.refusal("pack", config, "--set", "rule.bare.file=./bare.so", "-o", "gift.hexworld")
    assert [path.name for path in Path().glob("*.hexworld*")] == ["kept.hexworld"]
    daemon = Daemon(build, config, "--paused")
    assert [Path(daemon.call("pack")["file"]).name for _ in range(2)] == ["plain.hexworld", "plain-2.hexworld"]
    assert "must end in" in build.refusal("ctl", "--socket", daemon.path, "pack", "file=notes", status=2)
    assert execute("plain.hexworld", "PRAGMA integrity_check") == [("ok",)]
    assert build.call("replay", "plain.hexworld").returncode == 0


@plain_only
def test_a_package_is_replaced_only_until_it_is_played_in_place(build):
    config = write("plain.ini", PLAIN)
    pack(build, config)
    build.run(pack(build, config), 3, "--world", "gift.hexworld")
    assert "would be lost" in build.refusal("pack", config, "-o", "gift.hexworld")
    done = build.call("run", "gift.hexworld", "--ticks", 0, "--json")
    assert (json.loads(done.stdout)["tick"], done.stderr) == (3, "")
    build.run(write("wet.ini", PLAIN + "[rule.water]\n"), 1, "--world", "gift.hexworld")
    assert "wet.ini, but opens with the plain.ini" in build.call("run", "gift.hexworld", "--ticks", 0).stderr


@plain_only
def test_a_package_has_no_path_that_was_set_in_a_shape(build):
    Image.linear_gradient("L").save("hill.png")
    daemon = Daemon(build, write("plain.ini", PLAIN), "--paused")
    daemon.ctl("set", "shape.hill.heightmap=hill.png", "shape.hill.block=sand")
    daemon.call("pack", file="gift.hexworld")
    assert b"hill.png" not in Path("gift.hexworld").read_bytes()


@plain_only
def test_the_cache_drops_the_packages_that_are_long_unused(build):
    pack(build, write("plain.ini", PLAIN))
    [used] = Path("cache/hexworld/packages").iterdir()
    os.utime(used, (0, 0))
    for number in range(1, 21):
        write(f"{used.parent}/{number}/rules/a.c", "")
        os.utime(f"{used.parent}/{number}", (number, number))
    build.run("gift.hexworld", 0)
    pack(build, write("other.ini", PLAIN))
    left = {path.name for path in used.parent.iterdir()}
    assert len(left) == 16 and left > {used.name, *map(str, range(7, 21))}


@plain_only
def test_no_shipped_rule_stands_in_for_an_own_one_of_its_name(build):
    compile_plugin("sand.so", 'static const hex_block blocks[] = {{.name = "sand"}};\n'
                   'static void dig(hex_site *site) { hex_set(site, HEX_HERE, hex_get(site, HEX_UP)); }\n'
                   'HEX_PLUGIN(.block = "sand", .blocks = HEX_LIST(blocks), .execute = dig);')
    kept = build.run(write("plain.ini", PLAIN + "[plugins]\npath = .\n"), 0, "--world", "kept.hexworld")
    done = build.call("run", "kept.hexworld", "--ticks", 20, "--json")
    assert json.loads(done.stdout)["hash"] == kept["hash"] and "[rule.sand] is off" in done.stderr
    assert build.run("kept.hexworld", 20, "--trust")["counts"]["sand"] == 0


@plain_only
def test_an_untrusted_block_is_inert_whatever_its_section_says(build):
    write("goo.c", '#include <hexworld/plugin.h>\nstatic void idle(hex_site *site) { (void)site; }\n'
          'static const hex_block blocks[] = {{.name = "Slime", .phase = HEX_LIQUID}};\n'
          'HEX_PLUGIN(.block = "slime", .blocks = HEX_LIST(blocks), .execute = idle);')
    config = write("goo.ini", "[world]\nsize = 8 8 8\n[plugins]\npath = .\n[engine]\nrow_kernels = false\n[rule.goo]\n"
                   "[block.slime]\nrules = water\n[sea]\nblock = slime\nlevel = 1\n"
                   "[shape.drop]\nblock = slime\nbox = 3 5 3 4 6 4\n")
    start, later = build.run(config, 0, "--world", "kept.hexworld")["hash"], build.run(config, 20)["hash"]
    assert start != later
    for file in (pack(build, config), "kept.hexworld"):
        assert [build.run(file, 20, *trust)["hash"] for trust in ([], ["--trust"])] == [start, later], file
    assert "otherwise" not in build.call("run", config, "--world", "gift.hexworld", "--ticks", 0).stderr


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_tweaks_are_written_back_between_the_comments(build, end):
    write("base.ini", "[rule.sand]\nangle = 40 ; shared\n")
    lines = ["; Mine.", "include = base.ini", "[world]", "size = 8 8 8", "[rule.water]  ; wet",
             "  Friction = '0.25'   ; rough", "", "; Next.", "[block.rock]", "color = #102030 // dark"]
    Path("own.ini").write_bytes(end.join(lines).encode())
    daemon = Daemon(build, "own.ini", "--paused")
    daemon.ctl("set", "rule.water.friction=0.5", "rule.water.enabled=false", "rule.sand.angle=30", "daemon.rate=5",
               "block.rock.color=#102030", "block.rock.help=hard; grey")
    assert daemon.ctl("write_config")["config_error"] is None
    lines[5:6] = ["  Friction = 0.5      ; rough", "enabled = false"]
    lines += ['help = "hard; grey"', "", "[rule.sand]", "angle = 30", ""]
    assert Path("own.ini").read_bytes().decode() == end.join(lines)
    assert list(daemon.call("state")["tweaks"]) == ["daemon.rate"] and not daemon.rule("water")["enabled"]
    daemon.call("pack")
    daemon.call("quit")
    Daemon(build, "own.hexworld")
    assert "hexworld unpack" in build.refusal("ctl", "--socket", "world.sock", "write_config")


@plain_only
def test_play_with_only_a_world_takes_its_scene(build, idle_viewer):
    kept = build.run(write("plain.ini", PLAIN), 2, "--world", "kept.hexworld")
    assert "hexworld unpack" in build.refusal("bench", "kept.hexworld")
    with open("play.log", "w") as log:
        play = build.start("prefix/core/hexworld", "play", "--world", "kept.hexworld", "--socket", "world.sock",
                           "--paused", stderr=log)
    wait_for(lambda: "keeping the world in kept.hexworld" in Path("play.log").read_text())
    client = Client("world.sock")
    status = client.call("status")
    assert (status["hash"], list(status["rules"])) == (kept["hash"], ["sand"])
    client.call("quit")
    assert play.wait(60) == 0 and "warning" not in Path("play.log").read_text()


@plain_only
def test_play_keeps_a_package_apart_and_goes_to_other_scenes(build, idle_viewer):
    before = Path(pack(build, write_pond("mine"))).read_bytes()
    os.remove("ran")
    with open("play.log", "w") as log:
        play = build.start("prefix/core/hexworld", "play", "gift.hexworld", "--socket", "world.sock", "--paused",
                           stderr=log)

    def daemon(number):
        wait_for(lambda: Path("play.log").read_text().count("keeping the world") == number)
        return Client("world.sock")

    def choice(client, kind, name):
        return next(each["file"] for each in client.call("scenes")[kind] if each["name"] == name)

    first = daemon(1)
    first.call("paint", block="rock", box="0 7 0 3 7 3")
    painted = first.call("status")["hash"]
    assert first.call("state")["untrusted"]["sources"] == "rules/moss.c"
    assert "not among" in build.refusal("ctl", "--socket", "world.sock", "open", "file=mine/pond.ini", status=2)
    first.call("open", file=choice(first, "scenes", "cake"))
    second = daemon(2)
    assert "cake-" in second.call("status")["world"]["file"]
    write("data/hexworld/worlds/torn.hexworld", "not a world")
    second.call("open", file=choice(second, "worlds", "torn"))
    third = daemon(3)
    third.call("open", file=choice(third, "worlds", "gift"))
    fourth = daemon(4)
    assert fourth.call("status")["hash"] == painted and not Path("ran").exists()
    fourth.call("trust")
    fifth = daemon(5)
    status = fifth.call("status")
    assert (status["hash"], status["rules"]["moss"]["error"], status["paused"]) == (painted, None, True)
    fifth.call("quit")
    assert play.wait(60) == 0 and Path("gift.hexworld").read_bytes() == before
