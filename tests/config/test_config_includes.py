"""Configs made of several files, and what a running world makes of changes to them."""

import os
from pathlib import Path

import pytest
from harness import compile_plugin, wait_for, write

BASE = """\
[world]
size = 8 8 8
seed = 1
[rule.water]
enabled = no
[shape.pool]
block = water
box = 0 4 0 3 4 3
"""


def test_a_file_overrides_what_it_includes_and_adds_to_it(build):
    write("shared/base.ini", BASE)
    wider = 'Include = "base.ini"\r\n[shape.pool]\r\nbox = 0 4 0 7 4 7'
    Path("shared/wider.ini").write_bytes(wider.encode("utf-8-sig"))
    more = "[shape.hole]\nblock = air\nbox = 0 4 0 0 4 0\n"
    top = write("scenes/top.ini", f"include = ../shared/wider.ini\n[rule.water]\nenabled = yes\n{more}")
    flat = write("flat.ini", BASE.replace("= no", "= yes").replace("3 4 3", "7 4 7") + more)
    result = build.run(top, 3)
    assert result["counts"]["water"] == 63 and result["hash"] == build.run(flat, 3)["hash"] != build.run(top, 0)["hash"]
    assert build.run(top, 0, "--set", "shape.pool.box=0 4 0 1 4 0")["counts"]["water"] == 1


def test_a_later_include_wins_and_a_shared_one_is_read_once(build):
    write("base.ini", BASE)
    write("a.ini", "include = base.ini\n[world]\nsize = 9 9 9\n[shape.pool]\nsphere = 4 4 4 0\n")
    write("b.ini", "include = ./base.ini\n[world]\nsize = 10 10 10\n")
    top = write("top.ini", "[world]\ninclude = a.ini\ninclude = b.ini\n")
    assert build.run(top, 0)["counts"] == {"air": 999, "water": 1}


def test_a_path_is_relative_to_the_file_that_states_it(build):
    for path, block in [("shared/rules/a.so", "a"), ("shared/lone/b.so", "b"), ("scenes/rules/c.so", "c")]:
        compile_plugin(path, f'static const hex_block blocks[] = {{{{.name = "{block}"}}}};\n'
                       "HEX_PLUGIN(.blocks = HEX_LIST(blocks));")
    write("shared/base.ini", BASE + "[plugins]\npath = rules\n[rule.a]\n[rule.b]\nfile = lone/b.so\n")
    top = write("scenes/top.ini", "include = ../shared/base.ini\n[plugins]\npath = rules\n[rule.b]\n[rule.c]\n")
    assert {"a", "b", "c"} <= build.run(top, 0)["counts"].keys()


MISTAKES = [
    ("include = gone.ini", "top.ini:1: cannot include gone.ini: No such file"),
    ("include = sub", "top.ini:1: cannot include sub: is a folder"),
    ("include = pipe", "top.ini:1: cannot include pipe: is a pipe or a device"),
    ("include = sub\\typo.ini", "write / between folders"),
    ("include = base.ini, base.ini", "give each file an include line of its own"),
    ("include =", "top.ini:1: include needs a file"),
    ("include base.ini", "top.ini:1: write it as include = base.ini"),
    ("inlcude = base.ini", 'top.ini:1: "inlcude" comes before any section; did you mean "include"?'),
    ("[include]", "top.ini:1: include is no section; write include = FILE at the top"),
    ("include = base.ini\n[rule.water]\ninclude = a", 'top.ini:3: [rule.water] has no parameter "include"; write'),
    ("include = top.ini", "top.ini:1: cannot include top.ini: it would include itself"),
    ("include = sub/back.ini", "sub/back.ini:2: cannot include sub/../link.ini: it would include itself"),
    ("include = sub/typo.ini", 'sub/typo.ini:3: [world] has no key "sede"; did you mean "seed"?'),
    ("include = sub/twice.ini", 'sub/twice.ini:3: [world] has "seed" twice; the first is at sub/twice.ini:2'),
    ("include = base.ini\n\n[world]\nseed = x", "top.ini:4: [world] seed:"),
    ("include = deep0.ini", "deep15.ini:1: cannot include deep16.ini: includes nest at most 16 deep"),
    ("include = big0.ini\ninclude = big1.ini", "top.ini:2: cannot include big1.ini: the config's files together pass"),
]


def test_a_mistake_names_the_file_and_line_that_have_it(build):
    write("base.ini", BASE)
    write("sub/typo.ini", "include = ../base.ini\n[world]\nsede = 1")
    write("sub/twice.ini", "[world]\nseed = 1\nseed = 2")
    write("sub/back.ini", "\ninclude = ../link.ini")
    os.symlink("top.ini", "link.ini")
    os.mkfifo("pipe")
    for n in range(17):
        write(f"deep{n}.ini", f"include = deep{n + 1}.ini")
    for n in range(2):
        write(f"big{n}.ini", ";" * 3_000_000)
    for text, message in MISTAKES:
        assert message in build.refusal("run", write("top.ini", text))


def save(path, text):
    """As an editor does it."""
    os.replace(write(f"{path}~", text), path)


def test_included_files_are_watched_even_before_they_exist(serve):
    write("shared/base.ini", BASE)
    daemon = serve(write("top.ini", "include = shared/base.ini\n"), "--paused")
    save("shared/base.ini", BASE + "[rule.sand]\n")
    wait_for(lambda: daemon.rule("sand"))
    save("shared/base.ini", "include = later/more.ini\n" + BASE + "[rule.oil]\n")
    wait_for(lambda: "shared/base.ini:1: cannot include shared/later/more.ini" in daemon.log())
    assert daemon.rule("sand") and not daemon.rule("oil")
    save("shared/later/more.ini", "[rule.ice]\n")
    wait_for(lambda: daemon.status()["rules"].keys() == {"water", "oil", "ice"})


def test_a_key_that_needs_a_restart_says_so_until_it_is_changed_back(serve):
    second = "[shape.b]\nblock = air\nbox = 0 0 0 1 1 1\n"
    daemon = serve(write("top.ini", BASE + second), "--paused")

    def notes_after(text):
        save("top.ini", text)
        daemon.call("reload")
        return daemon.status()["needs_restart"]

    assert notes_after(BASE.replace("8 8 8", "9 8 8") + second) == ["top.ini:2: [world] size needs a restart"]
    assert "top.ini:2: [world] size needs a restart" in daemon.log()
    assert notes_after(BASE.replace("seed = 1\n", "")) == [
        "top.ini:1: [world] seed is gone, which needs a restart",
        "top.ini:9: [shape.b] is gone, which needs a restart"]
    assert notes_after(second + BASE) == ["top.ini:9: [shape.pool] now comes after [shape.b], which needs a restart"]
    assert notes_after(BASE + second + second.replace(".b", ".c")) == [
        "top.ini:12: [shape.c] is new, which needs a restart"]
    respelled = BASE.replace("8 8 8", "8x8x8").replace("0 4 0 3 4 3", "3,4,3, 0,4,0\ndensity = 100%")
    assert notes_after(respelled.replace("= water", "= WATER").replace("= no", "= yes") + second) == []


def test_a_shipped_config_is_included_from_any_folder_unless_one_of_that_name_is_at_hand(build, serve):
    shipped = build.run("dam", 0)["hash"]
    assert build.run(write("far/off/top.ini", "include = dam.ini\n"), 0)["hash"] == shipped
    assert build.run(write("own/dam.ini", "include = dam.ini\n"), 0)["hash"] == shipped
    assert "cannot include" in build.refusal("run", write("near.ini", "include = ./dam.ini\n"))
    daemon = serve("far/off/top.ini", "--paused")
    save("far/off/dam.ini", BASE + "[block.mine]\n")
    wait_for(lambda: "mine" in daemon.status()["counts"])


@pytest.mark.parametrize("written, meant", [("materials", "materials.ini"), ("material.ini", "materials.ini"),
                                            ("metals.ini", "materials/metals.ini"),
                                            ("materials/metal.ini", "materials/metals.ini")])
def test_an_include_that_is_not_found_names_a_shipped_config_that_is_near(build, written, meant):
    assert f"a shipped config is {meant}" in build.refusal("run", write("top.ini", f"include = {written}\n"))
