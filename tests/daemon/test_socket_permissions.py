"""The socket is its owner's alone. The other users are numbers that no account has."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import PATIENCE, plain_only, wait_for, write

STRANGER = 2_000_000_000 + os.getpid()


def run_as_stranger(*command):
    return subprocess.run(command, user=STRANGER, group=STRANGER, extra_groups=[], env={}, cwd="/", text=True,
                          capture_output=True, timeout=PATIENCE)


@pytest.fixture
def program(build):
    """A copy, in a folder that every user can write to."""
    try:
        run_as_stranger("/bin/true")
    except OSError:
        pytest.skip("only root can be another user")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o1777)
        yield Path(shutil.copy(build.hexworld, folder))


@plain_only
def test_another_user_cannot_connect_even_if_the_socket_is_opened_up(build, program):
    path = program.parent / "world.sock"
    build.start(program, "serve", write("scene.ini", "[world]\nsize = 8 8 8\n"), "--socket", path, umask=0)
    assert wait_for(lambda: path.exists() and path.stat().st_mode) & 0o777 == 0o600
    wait_for(lambda: build.call("ctl", "--socket", path, "status").returncode == 0)
    assert "Permission denied" in run_as_stranger(program, "ctl", "--socket", path, "quit").stderr
    path.chmod(0o666)
    assert "this daemon is another user's" in run_as_stranger(program, "ctl", "--socket", path, "quit").stderr
    assert build.call("ctl", "--socket", path, "status").returncode == 0


@plain_only
def test_a_client_does_not_talk_to_another_user_s_socket(program):
    path = program.parent / "world.sock"
    with socket.socket(socket.AF_UNIX) as impostor:
        impostor.bind(str(path))
        path.chmod(0o666)
        os.seteuid(STRANGER - 1)  # a socket has the credentials of whoever listens
        try:
            impostor.listen()
        finally:
            os.seteuid(0)
        assert "another user is listening" in run_as_stranger(program, "ctl", "--socket", path, "status").stderr


@plain_only
def test_the_default_folder_must_be_the_user_s_own_and_private(program):
    folder = Path(f"/tmp/hexworld-{STRANGER}")
    folder.mkdir()
    try:
        for owner, mode, expected in [(0, 0o777, "not a private folder"), (0, 0o700, "not a private folder"),
                                      (STRANGER, 0o750, "not a private folder"), (STRANGER, 0o700, "no daemon")]:
            os.chown(folder, owner, owner)
            folder.chmod(mode)
            assert expected in run_as_stranger(program, "ctl", "status").stderr
    finally:
        folder.rmdir()
