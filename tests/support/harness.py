"""Drives the real programs, as a user or a script would."""

import csv
import json
import os
import re
import shlex
import socket
import struct
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 40

# For a test that is slow under the sanitizers, or that they get in the way of.
plain_only = pytest.mark.parametrize("build", ["plain"], indirect=True)


def wait_for(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting at line {condition.__code__.co_firstlineno}"
        time.sleep(0.02)
    return value


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return str(path)


def compile_plugin(path, source, *flags):
    """Builds a plugin as the docs say to. `source` follows the header's #include."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    command = [os.environ.get("CC", "cc"), "-shared", "-fPIC", "-O2", f"-I{ROOT}/core/include", "-x", "c", *flags]
    subprocess.run([*command, "-", "-o", path], input=f"#include <hexworld/plugin.h>\n{source}", text=True, check=True)
    return Path(path)


def pkg_config(folder):
    """The flags of the hexworld.pc in a folder."""
    environment = os.environ | {"PKG_CONFIG_PATH": str(folder)}
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "hexworld"], env=environment)
    return [os.fsdecode(flag.encode("latin-1")) for flag in shlex.split(flags.decode("latin-1"))]  # it escapes bytes


def c_cases(folder):
    """The program and the name of each case in a folder's C tests."""
    return [(source.stem, name) for source in sorted(folder.glob("test_*.c"))
            for name in re.findall(r"^TEST\((\w+)\)", source.read_text(), re.MULTILINE)]


def cpu_ticks(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return int(fields[11]) + int(fields[12])


class Build:
    def __init__(self, folder):
        self.folder = folder
        self.hexworld = folder / "core/hexworld"
        self.viewer = folder / "viewer/hexworld-view"
        self.started = []

    def plugin(self, name):
        return self.folder / f"plugins/{name}.so"

    def instruction_sets(self):
        """Those that it can use on this machine, the narrowest first."""
        names = ["scalar", "avx2", "avx512"]
        figures = self.call("bench", ROOT / "config/cake.ini", "--ticks=1", "--rounds=1", "--json").stdout
        return names[:names.index(json.loads(figures)["simd"]) + 1]

    def pkg_config(self):
        return pkg_config(self.folder / "meson-uninstalled")

    def call(self, *arguments, program=None):
        command = [program or self.hexworld, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=5 * PATIENCE)

    def run_c_case(self, program, case):
        done = self.call(case, program=self.folder / "tests" / program)
        assert done.returncode == 0 and f"OK ] {case}" in done.stdout, done.stdout + done.stderr

    def start(self, program, *arguments, **options):
        self.started.append(subprocess.Popen([program, *map(str, arguments)], **options))
        return self.started[-1]

    def end_all(self):
        for process in self.started:
            process.kill()
            process.wait()

    def run(self, config, ticks, *options):
        done = self.call("run", config, "--ticks", ticks, "--json", *options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def cells(self, config, ticks, *options):
        """The world's cells by position."""
        self.run(config, ticks, "--cells", "cells.csv", *options)
        with open("cells.csv", newline="") as table:
            return {(int(row["x"]), int(row["y"]), int(row["z"])): row for row in csv.DictReader(table)}

    def where(self, block, config, ticks, *options):
        return {at for at, cell in self.cells(config, ticks, *options).items() if cell["block"] == block}

    def refusal(self, *arguments, status=1, program=None):
        """The one line with which a call fails."""
        done = self.call(*arguments, program=program)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1), done.stderr
        return done.stderr


class Client:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(path)
        self.stream = self.socket.makefile("rb")

    def send(self, method, id=None, **params):
        request = {"jsonrpc": "2.0", "method": method, "params": params} | ({} if id is None else {"id": id})
        self.socket.sendall(json.dumps(request).encode() + b"\n")

    def receive(self):
        return json.loads(self.stream.readline())

    def call(self, method, **params):
        self.send(method, 1, **params)
        answer = self.receive()
        assert "result" in answer, answer
        return answer["result"]

    def batch(self):
        """The next batch, read as docs/protocol.md says: its tick, and each chunk's blocks, or None for a border.
        Those that have left its region are None too, and in `dropped`."""
        while (message := self.receive()).get("method") != "chunks":
            pass
        packed = self.stream.read(message["params"]["bytes"])
        data = subprocess.run(["zstd", "-d"], input=packed, stdout=subprocess.PIPE, check=True).stdout
        chunks, at, self.dropped = {}, 0, set()
        while at < len(data):
            index, reasons, stored, fill = struct.unpack_from("<IBB8s", data, at)
            at += 14
            blocks = data[at:at + 8192] if stored & 1 else fill[:1] * 8192
            chunks[index] = blocks if reasons & 1 else None
            self.dropped |= {index} if reasons & 4 else set()
            at += 8192 * bin(stored).count("1")
        assert len(chunks) == message["params"]["count"]
        return message["params"]["tick"], chunks

    def close(self):
        self.stream.close()
        self.socket.close()


class Daemon:
    def __init__(self, build, config, *options):
        self.build = build
        self.path = "world.sock"
        self.is_quitting = False
        self.log_file = Path(f"daemon-{len(build.started)}.log")
        with self.log_file.open("w") as log:
            self.process = build.start(build.hexworld, "serve", config, "--socket", self.path, *options, stderr=log)
        wait_for(lambda: "serving" in self.log() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log()
        self.client = Client(self.path)

    def log(self):
        return self.log_file.read_text()

    def call(self, method, **params):
        self.is_quitting |= method == "quit"
        return self.client.call(method, **params)

    def status(self):
        return self.call("status")

    def rule(self, name):
        return self.status()["rules"].get(name, {})

    def count(self, block):
        return self.status()["counts"].get(block, 0)

    def ctl(self, *words):
        self.is_quitting |= "quit" in words
        done = self.build.call("ctl", "--socket", self.path, *words)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)
