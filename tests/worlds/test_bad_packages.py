"""A damaged, oversized or ill-meaning package is refused, and reaches nothing outside itself."""

import json
import os
import random
from pathlib import Path

import pytest
from harness import compile_plugin, write
from packages import checksum, execute, put_files

WORLD = "[world]\nsize = 16 8 16\n[block.rock]\n"
MARKER = """#include <stdio.h>
__attribute__((constructor)) static void mark(void) { fclose(fopen("ran", "w")); }
static void idle(hex_site *site) {}
HEX_PLUGIN(.block = "rock", .execute = idle);"""


@pytest.fixture
def gift(build):
    assert build.call("pack", write("a.ini", WORLD), "-o", "gift.hexworld").returncode == 0
    return "gift.hexworld"


def refusal(build, gift):
    """Trust opens no way out either, and nothing is unpacked."""
    assert build.refusal("unpack", gift, "out") and not Path("out").exists()
    return build.refusal("run", gift, "--trust")


def change_record(path, table, column, where, change):
    record = json.loads(execute(path, f"SELECT {column} FROM {table} WHERE {where}")[0][0])
    change(record)
    text = json.dumps(record)
    execute(path, (f"UPDATE {table} SET {column} = ?, checksum = ? WHERE {where}", (text, checksum(text.encode()))))


def test_no_key_leads_out_of_a_package(build, gift):
    put_files(gift, [("a.ini", "include = sub/b.ini\n"), ("sub/b.ini", "include = ../c.ini\n"), ("c.ini", WORLD)])
    assert build.run(gift, 1)["tick"] == 1
    keys = ["include = {}", "[plugins]\npath = .:{}", "[rule.own]\nfile = {}", "[glaze]\ntexture = {}",
            "[shape.a]\nheightmap = {}", "[shape.a]\nVOX = '{}'", "[shape.a]\nstamp = {}"]
    for key in keys:
        for path in (f"{os.getcwd()}/a.ini", "../../a.ini", "~/a.ini", "none/../../../a.ini"):
            put_files(gift, [("a.ini", "include = sub/b.ini\n" + WORLD), ("sub/b.ini", key.format(path))])
            assert "outside the package" in build.refusal("run", gift, "--trust"), (key, path)
    for text, cause in [("include = materials.ini", "not in the package"), ("include = a.ini", "include itself"),
                        ("[shape.a]\nstamp = hut", "outside the package"), ("[rule.a]\nfile = ./b.txt", "no library"),
                        ("[plugins]\npath = .\n[rule.a]\nfile = b.txt", "no library")]:
        put_files(gift, [("a.ini", text + "\n" + WORLD), ("b.txt", "")])
        assert cause in refusal(build, gift)


def test_no_name_escapes_or_collides(build, gift):
    for name in ["../x", f"{os.getcwd()}/x", "a/../../x", "", "a//b", "a/", ".profile", "~/x", "a\\b", "a\x1b[2J",
                 "water.so", "gift.hexworld-journal", "x" * 300]:
        put_files(gift, [("a.ini", WORLD), (name, "")])
        assert "may not be named" in refusal(build, gift), name
    for names in [["a.ini"], ["A.INI"], ["a.ini/b"], ["b/c", "B"]]:
        put_files(gift, [("a.ini", WORLD)] + [(name, "") for name in names])
        assert "collide" in refusal(build, gift), names
    assert not Path("x").exists()


@pytest.mark.parametrize("statements, cause", [
    (["UPDATE files SET size = 1 << 40"], "256 MiB"),
    (["UPDATE files SET size = -1"], "256 MiB"),
    (["UPDATE files SET size = size - 1"], "checksum"),
    (["UPDATE files SET name = 'b.ini'"], "checksum"),
    (["UPDATE files SET data = NULL"], "checksum"),
    (["DELETE FROM files"], "config is missing"),
    (["INSERT INTO files SELECT NULL, name, size, data, checksum FROM files"] * 11, "1024 files"),
    (["DROP TABLE files", "CREATE VIEW files AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id FROM n) "
      "SELECT id, '' name, 0 size, '' data, 0 checksum FROM n WHERE id < 0"], "damaged"),
    (["DROP TABLE files", "CREATE VIRTUAL TABLE files USING fts5(id, name, size, data, checksum)"], "no such module"),
    (["DELETE FROM saves"], "holds no world")])
def test_a_damaged_or_oversized_table_is_refused(build, gift, statements, cause):
    execute(gift, *statements)
    assert cause in refusal(build, gift)


def test_any_damage_gives_the_same_world_or_a_refusal(build, gift):
    whole, wanted, draws = Path(gift).read_bytes(), build.run(gift, 1)["hash"], random.Random(1)
    used = [at for at, byte in enumerate(whole) if byte]
    for case in range(40):
        damaged = bytearray(whole[:draws.randrange(len(whole))] if case % 8 == 0 else whole)
        for at in draws.sample(used, 3):
            damaged[at:at + 1] = draws.randbytes(1)
        Path(gift).write_bytes(damaged)
        done = build.call("run", gift, "--ticks", 1, "--json")
        assert gift in done.stderr if done.returncode == 1 else json.loads(done.stdout)["hash"] == wanted, case


def test_a_journal_cannot_keep_the_receiver_waiting(build, gift):
    number = execute(gift, "SELECT max(id) + 1 FROM journal")[0][0]
    text = json.dumps({"id": number, "kind": "hash", "tick": 1 << 50})
    execute(gift, ("INSERT INTO journal VALUES (?, 'hash', ?, ?)", (number, text, checksum(text.encode()))))
    assert "ticks after its save" in refusal(build, gift)


def test_saved_settings_choose_no_library_and_no_file(build, gift):
    compile_plugin("own.so", MARKER)
    library = f"{os.getcwd()}/own.so"
    config = [["world", {"size": "16 8 16"}], ["plugins", {"path": os.getcwd()}], ["rule.own", {}],
              ["rule.two", {"file": library}], ["glaze", {"texture": library}],
              ["block.rock", {"help": f"a\n[rule.three]\nfile = {library}", f"[rule.four]\nfile = {library} ;": ""}]]
    tweaks = [["rule.own.file", library], ["plugins.path", os.getcwd()], ["glaze.texture", library]]
    change_record(gift, "saves", "about", "id = 0", lambda about: about["settings"].update(
        config=config, tweaks=tweaks, dormant={"config": config, "tweaks": tweaks},
        plugins={"own": {"digest": "../../../own"}}))
    for is_packed in (True, False):
        if not is_packed:
            execute(gift, "DROP TABLE files")
        for options in ([], ["--trust"]):
            assert build.run(gift, 1, *options)["tick"] == 1 and not Path("ran").exists()
    change_record(gift, "saves", "about", "id = 0",
                  lambda about: about["settings"]["config"][0][1].update(include=f"{os.getcwd()}/a.ini"))
    assert "outside the package" in refusal(build, gift)


def test_a_file_that_was_put_in_the_cache_is_not_taken_for_the_package(build, gift):
    wanted = build.run(gift, 1)["counts"]
    for cached in Path("cache/hexworld/packages").glob("*/a.ini"):
        cached.write_text(WORLD + "[block.planted]\n")
    assert build.run(gift, 1)["counts"] == wanted
