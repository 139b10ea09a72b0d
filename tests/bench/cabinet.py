"""What a small computer pays: instructions for a frame, and processor time for the recipes."""

import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from measure import row, running

from harness import BUILD, OOZECTL, SOURCE, wait_for  # isort: skip (measure has set the path)

FRAMES = 240
SCENES = {"goo": "a goo frame", "busy": "the busy frame", "credit": "a frame of pay to play"}
MOST_PER_CENT = 0.5


def instructions():
    for scene, name in SCENES.items():
        with tempfile.NamedTemporaryFile("r") as counts:
            valgrind = ["valgrind", "-q", "--tool=callgrind", "--toggle-collect=counted_draw*"]
            valgrind.append(f"--callgrind-out-file={counts.name}")
            render = [BUILD / "tests/bench/render", scene, str(FRAMES)]
            subprocess.run([*valgrind, *render], check=True)
            total = int(re.search(r"^summary: (\d+)", counts.read(), re.MULTILINE)[1])
        assert total > 0
        row(f"Instructions for {name}", total / FRAMES, "", None, None)


def processes_of(daemon):
    """The daemon, and all that were started with its socket in their environment."""
    mark = f"OOZE_SOCKET={daemon.socket}".encode()
    found = [daemon.process.pid]
    for path in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if mark in path.read_bytes().split(b"\0"):
                found.append(int(path.parent.name))
    return found


def processor_ns(pids):
    threads = (path for pid in pids for path in Path(f"/proc/{pid}/task").glob("*/schedstat"))
    return sum(int(path.read_text().split()[0]) for path in threads)


def measure(work, daemon, seconds):
    pids = processes_of(daemon)
    before = processor_ns(pids)
    time.sleep(seconds)
    per_cent = (processor_ns(pids) - before) / seconds / 1e7
    row(work, per_cent, "% of a core", f"under {MOST_PER_CENT}%", per_cent < MOST_PER_CENT)


@contextmanager
def script(daemon, folder, *command):
    path = f"{OOZECTL.parent}:{os.environ['PATH']}"
    environment = daemon.environment | {"PATH": path, "TMPDIR": folder}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def kiosk(folder):
    command = [SOURCE / "recipes/kiosk/kiosk", "on-idle", "true"]
    with running(clock="real") as daemon, script(daemon, folder, *command):
        wait_for(lambda: daemon.ask("text get idle/label").code == "ok", "the kiosk's words")
        daemon.ok("activity")
        time.sleep(1)
        measure("The kiosk recipe, while its timer is hidden", daemon, 5)
        daemon.ok(f"timer add idle {20 - float(daemon.ok('timer get idle')['remaining']):.3f}")
        time.sleep(1)
        measure("The kiosk recipe, while it counts down", daemon, 18)


def pay_to_play(folder):
    recipe = SOURCE / "recipes/pay-to-play/pay-to-play"
    launcher = ["bash", "-c", f"'{recipe}' launch $$; sleep 60; true"]
    with running(clock="real", config=recipe.with_suffix(".conf").read_text()) as daemon:
        daemon.ok("timer add credit 3m")
        with script(daemon, folder, *launcher):
            wait_for(lambda: daemon.ok("timer get credit")["state"] == "running", "the meter")
            time.sleep(1)
            measure("The pay-to-play recipe, during a game", daemon, 20)
        wait_for(lambda: len(processes_of(daemon)) == 1, "the meter to end")


if __name__ == "__main__":
    instructions()
    with tempfile.TemporaryDirectory(prefix="ooze-") as scratch:
        kiosk(scratch)
        pay_to_play(scratch)
