"""What the parts of the benchmark share: a scene, a case, and ways to run the programs."""

import json
import os
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
RELEASE = "157a088"  # the last whose kernels were written by hand
Figures = dict[str, Any]


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Scene:
    config: Path
    ticks: int
    settings: tuple[str, ...] = ()

    def changed(self, *settings: str) -> "Scene":
        return Scene(self.config, self.ticks, self.settings + settings)

    def on(self, threads: int, simd: str = "avx2") -> "Scene":
        return self.changed(f"engine.threads={threads}", f"engine.simd={simd}")

    def arguments(self) -> list[str]:
        return [str(self.config), *(f"--set={setting}" for setting in self.settings)]


@dataclass
class Case:
    """The round with the fewest `seconds` counts. Figures with no `seconds` are rates, and the best of each counts."""
    name: str
    run: Callable[[], Figures]
    world: str = ""  # all rounds of all cases that have the same must give one `hash`
    most_rounds: int = 1000


def output_of(*command: str | Path) -> Figures:
    figures: Figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return figures


def has_avx512() -> bool:
    return {"avx512bw", "avx512vl"} <= set(Path("/proc/cpuinfo").read_text().split())


def instruction_sets() -> list[str]:
    """`auto`, and AVX2 too where that is narrower."""
    return ["auto", "avx2"] if has_avx512() else ["auto"]


class Daemon:
    def __init__(self, path: Path, pid: int, log: IO[bytes]) -> None:
        self.path, self.pid, self.log = path, pid, log
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.answers = self.socket.makefile("rb")

    def call(self, method: str, **params: Any) -> Any:
        self.socket.sendall(json.dumps({"id": 1, "method": method, "params": params}).encode() + b"\n")
        answer = json.loads(self.answers.readline() or '{"error": {"message": "the daemon ended"}}')
        if "error" in answer:
            raise Failure(f"{method}: {answer['error']['message']}")
        return answer["result"]

    def peak_memory(self) -> int:
        return 1024 * int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0])


@dataclass
class Rig:
    build: Path
    small: bool  # every scene is shrunken, to try the benchmark itself
    release: Path | None = None  # a built checkout of RELEASE
    source: Path = ROOT  # the checkout that the build is of

    @property
    def program(self) -> Path:
        return self.build / "core/hexworld"

    def bench(self, scene: Scene, *options: str) -> Figures:
        """One round, in a process of its own, so that it finds no memory that an earlier one has touched."""
        return output_of(self.program, "bench", *scene.arguments(), f"--ticks={scene.ticks}", "--rounds=1", "--json",
                         *options)

    def case(self, name: str, scene: Scene, *options: str, world: str = "", most_rounds: int = 1000) -> Case:
        return Case(name, lambda: self.bench(scene, *options), world or name, most_rounds)

    @contextmanager
    def serve(self, scene: Scene, kept: bool = False) -> Iterator[Daemon]:
        """A daemon that is paused at tick 0. A kept world lies in the build folder, since /tmp may be no disk."""
        with tempfile.TemporaryDirectory() as near, tempfile.TemporaryDirectory(dir=self.build) as disk:
            path = Path(near, "bench.sock")
            command = [str(self.program), "serve", *scene.arguments(), f"--socket={path}", "--paused"]
            with subprocess.Popen(command + [f"--world={disk}/world"] * kept, stderr=subprocess.PIPE, bufsize=0,
                                  env=os.environ | {"XDG_CACHE_HOME": disk}) as process:
                try:
                    assert process.stderr
                    said = b""
                    while b"serving" not in (line := process.stderr.readline()):
                        if not line:
                            raise Failure(f"the daemon did not start: {said.decode(errors='replace').strip()}")
                        said += line
                    yield Daemon(path, process.pid, process.stderr)
                finally:
                    process.terminate()
