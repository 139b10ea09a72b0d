"""The Python package: a request beside a bare socket's, and a map of a million tiles."""

import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import row, running

PACKAGE = Path(__file__).resolve().parents[2] / "client/python"
sys.path.insert(0, str(PACKAGE))
import ooze  # noqa: E402

MAP = """<map orientation="orthogonal" width="1000" height="1000" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16">{tiles}</tileset>
<layer name="rock" width="1000" height="1000"><data encoding="csv">{cells}</data></layer></map>"""
TILE = '<tile id="{}"><objectgroup><object width="16" height="16"/></objectgroup></tile>'


def microseconds(call):
    began = time.perf_counter()
    for _ in range(1000):
        call()
    return (time.perf_counter() - began) * 1000


def requests():
    with running() as daemon, ooze.connect(daemon.socket) as overlay:
        bare = socket.socket(socket.AF_UNIX)
        bare.connect(str(daemon.socket))
        replies = bare.makefile("rb")
        calls = {
            "timer start dash 2.5 at=top-right": lambda: overlay.timer_start(
                "dash", 2.5, at="top-right"
            ),
            "timer get dash": lambda: overlay.timer_get("dash"),
        }
        for line, call in calls.items():

            def bare_call(line=line):
                bare.sendall(f"{line}\n".encode())
                return replies.readline().decode()

            rounds = [(microseconds(call), microseconds(bare_call)) for _ in range(15)]
            ours, peer = map(statistics.median, zip(*rounds, strict=True))
            work = f"From Python: {line}"
            row(work, ours, "µs", "2x as much", ours <= 2 * peer, peer, "a bare socket")


def large_map():
    """Noise is the worst case: half of all edges are walls, and few of them join."""
    chance = random.Random(1)
    cells = ",".join(str(chance.getrandbits(1) * chance.randint(1, 64)) for _ in range(10**6))
    with tempfile.NamedTemporaryFile("w", suffix=".tmx") as file:
        file.write(MAP.format(tiles="".join(map(TILE.format, range(64))), cells=cells))
        file.flush()
        began = time.perf_counter()
        rows = subprocess.check_output(
            [sys.executable, "-Bm", "ooze.walls", file.name], cwd=PACKAGE
        )
        seconds = time.perf_counter() - began
    work = f"ooze-walls: 1,000x1,000 random tiles, giving {len(rows.splitlines()):,} walls"
    row(work, seconds, "s", "10 s", seconds < 10)


if __name__ == "__main__":
    requests()
    large_map()
