"""ooze-window at 1080p: what a moving goo costs it, what it sends, and that a still one is free."""

import math
import re
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from measure import Daemon, row

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "window"))
from checks import wait_for_status
from sessions import Sway, Xvfb

SCREEN = (1920, 1080)
SESSIONS = {
    "sway": lambda: Sway(*SCREEN),
    "X11, composited": lambda: Xvfb(*SCREEN, composited=True),
    "X11, shaped": lambda: Xvfb(*SCREEN),
}


@contextmanager
def attached(session, env=None):
    with session:
        session.start_game()
        daemon = Daemon(session.folder / "daemon", "--output", "window", clock="real").start()
        session.callback(daemon.stop)
        window = session.window(daemon, env=env)
        wait_for_status(daemon, visible="yes", width=SCREEN[0])
        yield daemon, window


def circle(daemon, seconds):
    """Round the screen, at 1,000 pixels a second. Returns the number of frames."""
    before = int(daemon.ok("status")["frames"])
    start = time.monotonic()
    while (passed := time.monotonic() - start) < seconds:
        x, y = 960 + 400 * math.cos(2.5 * passed), 540 + 400 * math.sin(2.5 * passed)
        daemon.ok(f"pointer move main {x:.1f},{y:.1f}")
        time.sleep(0.004)
    return int(daemon.ok("status")["frames"]) - before


def schedstat(process):
    """Its processor time in nanoseconds, and how often it has run."""
    tasks = [
        path.read_text().split() for path in Path(f"/proc/{process.pid}").glob("task/*/schedstat")
    ]
    return sum(int(task[0]) for task in tasks), sum(int(task[2]) for task in tasks)


def cost(name, session):
    with attached(session) as (daemon, window):
        circle(daemon, 3)
        before = schedstat(window)[0]
        frames = circle(daemon, 5)
        used = (schedstat(window)[0] - before) / frames / 1e6
        work = f"ooze-window under {name}: a frame of a moving goo at 1080p"
        row(work, used, "ms", "0.5 ms", used < 0.5)
        row(f"ooze-window under {name}: frames each second", frames / 5, "", None, None)

        daemon.ok("timer start still 1h paused")
        time.sleep(3)
        before = schedstat(window)[1] + schedstat(daemon.process)[1]
        time.sleep(5)
        wakes = schedstat(window)[1] + schedstat(daemon.process)[1] - before
        work = f"A still picture under {name}: wake-ups of both processes in 5 s"
        row(work, wakes, "", "none", wakes == 0)


def damage():
    """From the requests that libwayland logs."""
    with attached(Sway(*SCREEN), {"WAYLAND_DEBUG": "client"}) as (daemon, window):
        circle(daemon, 1)
        start = len(window.log.read_text())
        frames = circle(daemon, 3)
        boxes = re.findall(r"damage_buffer\(\d+, \d+, (\d+), (\d+)", window.log.read_text()[start:])
    share = 100 * sum(int(w) * int(h) for w, h in boxes) / frames / math.prod(SCREEN)
    work = "ooze-window under sway: the share of the screen sent for each frame of the goo"
    row(work, share, "%", "only the goo: under 5 %", 0 < share < 5)


if __name__ == "__main__":
    for name, make in SESSIONS.items():
        cost(name, make())
    damage()
