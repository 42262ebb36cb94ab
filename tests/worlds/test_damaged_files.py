"""A damaged file gives its newest sound state, and a damaged world is not saved."""

import random
import re
from pathlib import Path

import pytest
from harness import plain_only, wait_for, write
from lively_scene import KEPT, SCENE, essence, kill, named, query, refusal, replay

NEWEST_CHUNKS = "SELECT chunk FROM places WHERE save = 0 EXCEPT SELECT chunk FROM places WHERE save != 0"


def played(serve):
    """The states of its checkpoint and of its end."""
    daemon = serve(write("scene.ini", SCENE), "--paused", *KEPT)
    daemon.call("step", ticks=4)
    daemon.call("checkpoint", name="good")
    good = essence(daemon.status())
    daemon.call("step", ticks=4)
    daemon.call("paint", block="rock", sphere="9 15 9 2")
    daemon.call("step", ticks=4)
    end = essence(daemon.status())
    daemon.call("quit")
    return good, end


@pytest.mark.parametrize("sql", [
    "DELETE FROM places WHERE save = 0 AND place = 4", "DELETE FROM saves WHERE id = 0", "DROP TABLE journal",
    "UPDATE places SET chunk = 1 WHERE save = 0", f"UPDATE chunks SET data = x'00' WHERE id IN ({NEWEST_CHUNKS})",
    "UPDATE saves SET entry = 1 WHERE id = 0", "UPDATE saves SET about = replace(about, 'sand', 'rock') WHERE id = 0",
], ids=lambda sql: sql[:30])
def test_a_damaged_save_is_made_again_from_an_older_one_and_the_original_is_kept(build, serve, sql):
    good, end = played(serve)
    query(sql)
    original = Path("w.hexworld").read_bytes()
    assert "wrote tick 12" in build.call("export", "w.hexworld", "-o", "w.vox").stdout
    assert Path("w.hexworld").read_bytes() == original
    daemon = serve("scene.ini", "--paused", *KEPT)
    assert re.search("w.hexworld: is damaged: .*sound state, at tick 12; .* is now w.hexworld.damaged", daemon.log())
    assert essence(daemon.status()) == end == essence(replay(build))
    assert "its journal begins at tick 12" in build.refusal("replay", "w.hexworld", "--tick", 2)
    assert daemon.call("rewind", name="good") and essence(daemon.status()) == good
    assert sorted(Path().glob("w.hex*")) == [Path("w.hexworld"), Path("w.hexworld.damaged")]
    assert Path("w.hexworld.damaged").read_bytes() == original


def test_the_journal_is_followed_only_as_far_as_it_is_sound(build, serve):
    good, _ = played(serve)
    query("DELETE FROM saves WHERE id = 0")
    query("UPDATE journal SET data = replace(data, '9 15 9', '9 15 8')")
    assert essence(build.run("scene.ini", 0, *KEPT)) == good


def test_a_copy_that_was_cut_short_gives_what_it_holds(build, serve):
    good, end = played(serve)
    query("CREATE TABLE last_pages AS SELECT zeroblob(9000)")
    Path("w.hexworld").write_bytes(Path("w.hexworld").read_bytes()[:-5000])
    daemon = serve("scene.ini", "--paused", *KEPT)
    assert "is damaged" in daemon.log() and essence(daemon.status()) == end
    assert daemon.call("rewind", name="good") and essence(daemon.status()) == good


def test_a_damaged_checkpoint_is_named_and_left_out(serve):
    _, end = played(serve)
    query("UPDATE saves SET about = '{' WHERE checkpoint = 'good'")
    daemon = serve("scene.ini", "--paused", *KEPT)
    assert 'checkpoint "good" is damaged' in daemon.log() and essence(daemon.status()) == end and not named(daemon)


def test_a_file_with_no_sound_save_is_refused_and_left_untouched(build, serve):
    played(serve)
    query("UPDATE chunks SET data = x'00'")
    original = Path("w.hexworld").read_bytes()
    assert "w.hexworld: is damaged: chunk 0 fails its checksum" in build.refusal("run", "scene.ini", *KEPT)
    assert Path("w.hexworld").read_bytes() == original and list(Path().glob("w.hex*")) == [Path("w.hexworld")]


def test_a_save_does_not_lean_on_a_damaged_copy_of_its_chunks(build, serve):
    good, _ = played(serve)
    daemon = serve("scene.ini", "--paused", *KEPT)
    daemon.call("reset")
    query("UPDATE chunks SET data = x'00' WHERE id IN (SELECT chunk FROM places JOIN saves ON saves.id = save "
          "WHERE checkpoint = 'good' EXCEPT SELECT chunk FROM places WHERE save = 0)")
    assert "is damaged" in refusal(daemon, "rewind", name="good")
    daemon.call("step", ticks=4)
    daemon.call("quit")
    assert essence(build.run("scene.ini", 0, *KEPT)) == good and not Path("w.hexworld.damaged").exists()


def test_a_flipped_bit_gives_a_state_that_the_world_had_or_a_refusal_and_the_original_stays(build, serve):
    good, end = played(serve)
    whole, chance, mended = Path("w.hexworld").read_bytes(), random.Random(1), 0
    is_plain = build.folder.name == "build"
    for place in chance.sample([at for at, byte in enumerate(whole) if byte], 40 if is_plain else 9):
        data = whole[:place] + bytes([whole[place] ^ 1 << chance.randrange(8)]) + whole[place + 1:]
        Path("bad").write_bytes(data)
        Path("bad.damaged").unlink(missing_ok=True)
        done = build.call("run", "scene.ini", "--ticks", 0, "--world", "bad")
        if done.returncode:
            assert done.returncode == 1 and "bad: " in done.stderr and Path("bad").read_bytes() == data
        elif "is damaged" in done.stderr:
            assert end["hash"] in done.stdout or good["hash"] in done.stdout
            assert Path("bad.damaged").read_bytes() == data
            mended += 1
        else:
            assert end["hash"] in done.stdout
    assert mended > (10 if is_plain else 0)


def write_astray(process, pattern, byte):
    """Changes one byte in each place of a process's memory that has the pattern."""
    with open(f"/proc/{process.pid}/mem", "r+b", buffering=0) as memory:
        maps = Path(f"/proc/{process.pid}/maps").read_text()
        for start, end in re.findall(r"^(\w+)-(\w+) rw-p 0+ 00:00", maps, re.M):
            memory.seek(int(start, 16))
            for found in re.finditer(pattern, memory.read(int(end, 16) - int(start, 16))):
                memory.seek(int(start, 16) + found.start())
                memory.write(byte)


@plain_only
@pytest.mark.parametrize("method", ["undo", "reset"])
def test_a_world_that_a_stray_write_has_spoilt_is_not_saved_and_only_that_cell_is_lost(build, serve, method):
    config = write("scene.ini", "[world]\nsize = 32 16 16\n[block.rock]\n")
    daemon = serve(config, "--paused", *KEPT)
    daemon.call("paint", block="rock", heat=61, box="0 0 0 31 7 15")
    daemon.call("save")
    saved = daemon.status()["hash"]
    daemon.call("paint", block="rock", sphere="9 15 9 0")
    write_astray(daemon.process, bytes([61]) * 4096, b"\xc8")
    assert "could not be opened again (the chunk at (0, 0, 0): a cell has more than 63" in refusal(daemon, "save")
    assert replay(build)["counts"]["rock"] == 4097
    daemon.call(method)
    wait_for(lambda: "being saved again" in daemon.log())
    kill(daemon)
    daemon = serve(config, "--paused", *KEPT)
    assert (daemon.status()["hash"] == saved) == (method == "undo") and not Path("w.hexworld.damaged").exists()
    assert daemon.call("rewind", name=f"before-{method}-1") and daemon.count("rock") == 4096
    assert [daemon.call("cell", at=at)["block"] for at in ([0, 0, 0], [9, 15, 9])] == ["air", "rock"]
