"""Times reloads of water's rule under the running island.

Usage: reload.py BUILD_FOLDER [ROUNDS]
"""

import json
import random
import select
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO, Any

ISLAND = Path(__file__).resolve().parent.parent / "config/island.ini"


class Daemon:
    def __init__(self, path: str, log: IO[bytes]) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(path)
        self.answers = self.socket.makefile("rb")
        self.log = log
        self.longest_wait = 0.0

    def call(self, method: str) -> Any:
        start = time.perf_counter()
        self.socket.sendall(json.dumps({"id": 1, "method": method}).encode() + b"\n")
        result = json.loads(self.answers.readline())["result"]
        self.longest_wait = max(self.longest_wait, time.perf_counter() - start)
        return result

    def tick(self) -> int:
        time.sleep(0.0005)
        return int(self.call("observe")["tick"])

    def has_loaded(self) -> bool:
        return bool(select.select([self.log], [], [], 0)[0]) and b"[rule.water] loaded" in self.log.readline()


def time_reload(daemon: Daemon, plugin: Path, code: bytes) -> tuple[float, float, float]:
    """Seconds to the end of the first tick under the new code, in the swap, and in the longest stall on the way."""
    time.sleep(0.1 + 0.05 * random.random())  # so that the change falls anywhere between two ticks
    daemon.longest_wait = 0
    plugin.write_bytes(code)
    start = time.perf_counter()
    while not daemon.has_loaded():
        daemon.tick()
    swapped_at = daemon.tick()
    while daemon.tick() == swapped_at:
        pass
    latency, stall = time.perf_counter() - start, daemon.longest_wait
    return latency, daemon.call("status")["reload_seconds"], stall


def main(build: Path, rounds: int) -> None:
    code = (build / "plugins/water.so").read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        plugin, path = Path(folder, "water.so"), f"{folder}/bench.sock"
        plugin.write_bytes(code)
        serve = [str(build / "core/hexworld"), "serve", str(ISLAND), f"--socket={path}", f"--set=plugins.path={folder}"]
        with subprocess.Popen(serve, stderr=subprocess.PIPE, bufsize=0) as process:
            try:
                if not process.stderr or b"serving" not in process.stderr.readline():
                    sys.exit("the daemon did not start")
                daemon = Daemon(path, process.stderr)
                time.sleep(2)
                times = [time_reload(daemon, plugin, code) for _ in range(rounds)]
                period = 1000 / daemon.call("status")["rate"]
            finally:
                process.terminate()
    print(f"reloading water under the island, {rounds} times; a tick's period is {period:.1f} ms")
    titles = ["closing the file to the first new tick (goal: 100)", "the swap", "the longest stall, that tick included"]
    for title, column in zip(titles, zip(*times)):
        print(f"median {statistics.median(column) * 1000:5.1f} ms, worst {max(column) * 1000:5.1f}: {title}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) == 3 else 50)
