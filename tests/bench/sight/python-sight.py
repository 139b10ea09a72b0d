"""Sight from Python: regions beside the same from C, and the stealth guide's game that scrolls."""

import ctypes
import random
import statistics
import struct
import subprocess
import sys
import time
from pathlib import Path

TOP = Path(__file__).resolve().parents[3]
sys.path[:0] = [str(TOP / "tests/bench"), str(TOP / "client/python")]
from measure import cpu_us, row, running  # noqa: E402

from harness import BUILD, wait_for  # noqa: E402  # isort: skip
import ooze.walls  # noqa: E402  # isort: skip
from ooze.sight import Cone, Sight  # noqa: E402  # isort: skip

GUIDE = TOP / "docs/guides/stealth"
FRAMES, SECONDS = 200, 4


def regions(fov, reach):
    """C's time is that of one call for all the frames' cones, which are packed beforehand."""
    chance = random.Random(1)
    sight = Sight(BUILD / "client/.libs/libooze.so.0")
    points = [point for wall in ooze.walls.read(GUIDE / "museum.tmx") for point in wall]
    sight.wall_set("map", points, segments=True)
    cones = [
        Cone((chance.uniform(0, 1920), chance.uniform(0, 1080)), 37 * n, fov, reach)
        for n in range(20 * FRAMES)
    ]
    frames = [cones[n : n + 20] for n in range(0, len(cones), 20)]
    packed = b"".join(struct.pack("5d", *cone.eye, *cone[1:]) for cone in cones)
    answers = ctypes.c_void_p(), (ctypes.c_size_t * len(cones))(), None
    rounds = []
    for _ in range(9):
        start = time.thread_time()
        for frame in frames:
            sight.regions(frame)
        middle = time.thread_time()
        sight._library.ooze_sight_regions(sight._handle, packed, len(cones), *answers)
        rounds.append((middle - start, time.thread_time() - middle))
    ours, peer = (statistics.median(side) * 1e6 / FRAMES for side in zip(*rounds, strict=True))
    work = f"Twenty {fov}° regions through ooze.sight, {len(points) // 2} walls"
    row(work, ours, "µs", "within 1.5x", ours <= 1.5 * peer, peer, "C")


def game():
    """The thief runs to and fro where the camera follows him, and no guard ends the game."""
    with running(clock="real") as daemon:
        environment = daemon.environment | {"PYTHONPATH": str(TOP / "client/python")}
        with subprocess.Popen([sys.executable, "-B", GUIDE / "museum.py"], env=environment) as play:
            try:
                wait_for(lambda: daemon.ask("pointer get thief").code == "ok")
                daemon.ok("pointer move main 700,135")
                wait_for(lambda: float(daemon.ok("pointer get thief")["x"]) > 690)
                clock = ~play.pid << 3 | 2
                before = time.clock_gettime(clock) * 1e6, cpu_us(daemon)
                frames = int(daemon.ok("status")["frames"])
                for second in range(SECONDS):
                    daemon.ok(f"pointer move main {700 if second % 2 else 490},135")
                    time.sleep(1)
                after = time.clock_gettime(clock) * 1e6, cpu_us(daemon)
                frames = int(daemon.ok("status")["frames"]) - frames
            finally:
                play.terminate()
    for who, start, end in zip(("the game", "the daemon"), before, after, strict=True):
        work = f"A frame of the museum, with 20 guards and 50 doors, at 1080p: {who}"
        row(work, (end - start) / frames, "µs", None, None)


regions(360, 1e7)
regions(60, 260)
game()
