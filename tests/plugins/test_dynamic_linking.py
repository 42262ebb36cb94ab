"""The ways in which `dlopen` and `dlclose` betray a host that reloads."""

import mmap
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT, Client, compile_plugin, plain_only, wait_for, write
from reloadable_rule import SCENE, marker, state


@pytest.fixture
def daemon(serve):
    marker("plugins/mark.so", 1)
    return serve(write("scene.ini", SCENE))


def copies(daemon):
    """How many versions of plugins are mapped."""
    lines = Path(f"/proc/{daemon.process.pid}/maps").read_text().splitlines()
    return len({line.split()[4] for line in lines if "hexworld-plugin" in line})


def test_the_running_code_does_not_depend_on_its_file_or_on_any_folder(serve, monkeypatch):
    """So neither `cp` over it nor a folder that is mounted noexec can matter."""
    marker("plugins/mark.so", 1, "hex_tick(site);")
    monkeypatch.setenv("TMPDIR", "/nowhere")
    daemon = serve(write("scene.ini", SCENE))
    assert copies(daemon) == 1 and "mark.so" not in Path(f"/proc/{daemon.process.pid}/maps").read_text()
    os.truncate("plugins/mark.so", 0)
    tick = daemon.status()["tick"]
    assert daemon.call("step", ticks=10)["tick"] >= tick + 10 and daemon.rule("mark")["enabled"]


def test_new_bytes_with_the_same_inode_size_and_time_are_new_code(daemon):
    before = os.stat("plugins/mark.so")
    for version in (2, 3):
        with open("plugins/mark.so", "r+b") as file:
            file.write(marker("new.so", version).read_bytes())
        os.utime("plugins/mark.so", ns=(before.st_atime_ns, before.st_mtime_ns))
        assert os.stat("plugins/mark.so").st_size == before.st_size
        wait_for(lambda: state(daemon) == version)


def test_a_file_that_is_written_through_a_mapping_is_seen_when_it_is_closed(daemon):
    """As gold writes it. Stores into a mapping raise no event."""
    code = marker("new.so", 2).read_bytes()
    os.unlink("plugins/mark.so")
    with open("plugins/mark.so", "w+b") as file:
        file.truncate(len(code))
        with mmap.mmap(file.fileno(), len(code)) as mapping:
            wait_for(lambda: "is not a shared library" in daemon.log())
            mapping[:] = code
    wait_for(lambda: state(daemon) == 2)


def test_a_linked_folder_is_followed_when_its_target_is_removed_and_made_again(serve):
    marker("out/lib/mark.so", 1)
    os.symlink("out/lib", "plugins")
    daemon = serve(write("scene.ini", SCENE))
    shutil.rmtree("out")
    wait_for(lambda: daemon.rule("mark")["error"])
    daemon.call("reload")
    marker("out/lib/mark.so", 2)
    wait_for(lambda: state(daemon) == 2)


def test_a_plugin_s_function_is_its_own_even_if_the_c_library_has_the_name(daemon):
    for version, name in enumerate(("step", "advance", "random", "y1"), start=2):
        compile_plugin("plugins/mark.so", f"""
            int timezone = {version};
            void {name}(hex_site *s) {{ hex_cell c = hex_get(s, 0); c.state = timezone; hex_set(s, 0, c); }}
            HEX_PLUGIN(.block = "wall", .execute = {name});""", "-w")
        wait_for(lambda: state(daemon) == version)
        assert daemon.rule("mark")["error"] is None


def test_the_new_code_runs_even_if_the_old_cannot_be_unloaded(daemon):
    for version in (20, 21, 22, 23):
        marker("plugins/mark.so", version, flags=["-Wl,-z,nodelete"])
        wait_for(lambda: state(daemon) == version)
    assert copies(daemon) == 4


@pytest.mark.parametrize("storage", ["static", "thread_local"])
def test_cpp_statics_belong_to_their_version(daemon, storage):
    """The first is a unique symbol. The second has a destructor that runs only when its thread ends."""
    for version in (2, 3, 4, 5):
        source = write("mark.cpp", f"""#include <hexworld/plugin.h>
            struct box {{ volatile int number = {version}; ~box() {{ number = 0; }} }};
            inline int number() {{ {storage} box one; return one.number; }}
            static void f(hex_site *s) {{ hex_cell c = hex_get(s, 0); c.state = number(); hex_set(s, 0, c); }}
            HEX_PLUGIN(.block = "wall", .execute = f);""")
        command = ["c++", "-std=c++20", "-shared", "-fPIC", f"-I{ROOT}/core/include", source, "-o", "plugins/mark.so"]
        subprocess.run(command, check=True)
        wait_for(lambda: state(daemon) == version)
    assert storage == "thread_local" or copies(daemon) == 2


def test_a_destructor_that_crashes_is_found_before_the_plugin_is_taken(daemon):
    marker("plugins/mark.so", 2, before="__attribute__((destructor)) static void f(void) { abort(); }")
    assert "crashed" in daemon.call("reload")["rules"]["mark"]["error"]


GDB_SCRIPT = """\
set debuginfod enabled off
set breakpoint pending on
break mark.c:4
commands
  print version
  list 4,4
  continue
end
run
"""


@plain_only
def test_gdb_keeps_a_breakpoint_and_its_source_line_across_reloads(build):
    def build_version(version):
        source = write("mark.c", f"""#include <hexworld/plugin.h>
            static void mark(hex_site *site) {{
                volatile int version = {version};
                hex_get(site, HEX_HERE + 0 * version); /* the place */
            }}
            HEX_PLUGIN(.block = "wall", .execute = mark);""")
        subprocess.run(["cc", "-g", "-shared", "-fPIC", f"-I{ROOT}/core/include", source, "-o", "new.so"], check=True)
        shutil.move("new.so", "plugins/mark.so")

    Path("plugins").mkdir()
    build_version(101)
    serve = [build.hexworld, "serve", write("scene.ini", SCENE), "--socket", "world.sock"]
    with open("gdb.log", "w") as log:
        gdb = build.start("gdb", "-nx", "-batch", "-x", write("script", GDB_SCRIPT), "--args", *serve,
                          stdout=log, stderr=log)
    for version in (101, 102, 103, 104):
        wait_for(lambda: re.search(rf"= {version}\n4\s.*the place", Path("gdb.log").read_text()))
        build_version(version + 1)
    Client("world.sock").call("quit")
    gdb.wait(PATIENCE)
    assert "exited normally" in Path("gdb.log").read_text()
