"""The whole daemon: its memory, its frames for a long timer, and how its costs grow."""

import json
import statistics
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import Daemon

ANCHORS = ["top-left", "top", "top-right", "bottom-left", "bottom-right"]


def row(work, ours, unit, target, met, peer=None, peer_name=None):
    print(json.dumps(locals()), flush=True)


@contextmanager
def running(**options):
    with tempfile.TemporaryDirectory(prefix="ooze-") as folder:
        daemon = Daemon(Path(folder), **{"size": "1920x1080", **options}).start()
        try:
            yield daemon
        finally:
            daemon.stop()


def memory_kib(daemon, key):
    lines = Path(f"/proc/{daemon.process.pid}/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(key + ":"))


def cpu_us(daemon):
    return int(Path(f"/proc/{daemon.process.pid}/schedstat").read_text().split()[0]) / 1000


def memory():
    """The goo crosses the whole screen first, so that whatever it leaves resident is counted."""
    for work, label in (("", ""), (", with labels", "label=Cooldown")):
        with running() as daemon:
            for index in range(10):
                daemon.ok(f"timer start t{index} 90 at={ANCHORS[index % 5]} {label}")
            for y in range(0, 1080, 30):
                for x in range(0, 1920, 60):
                    daemon.ok(f"pointer move main {x},{y}", "clock step 1")
            pss = memory_kib(daemon, "Pss") / 1024
        row(f"Memory (PSS), with a goo and ten timers{work}", pss, "MiB", "10 MiB", pss <= 10)


def long_timer():
    """A minute of an hour's timer: the frames drawn, against the ticks whose picture differs."""
    with running(size="320x240") as daemon:
        daemon.ok("timer start hour 1h", "clock advance 7m")
        picture, changes = daemon.snapshot(), 0
        frames = int(daemon.ok("status")["frames"])
        for _ in range(3600):
            daemon.ok("clock step 1")
            previous, picture = picture, daemon.snapshot()
            changes += bool((previous != picture).any())
        frames = int(daemon.ok("status")["frames"]) - frames
    work = "A one-hour timer: frames in a minute"
    row(work, frames, "", "no more", frames <= changes, changes, "ticks that change a pixel")


def long_timer_awake():
    with running(clock="real") as daemon:
        daemon.ok("timer start hour 1h")
        time.sleep(0.5)
        before = cpu_us(daemon)
        time.sleep(10)
        used = (cpu_us(daemon) - before) / 10
    row("A one-hour timer at 1080p: processor time each second", used, "µs", None, None)


def converse(client, lines):
    sender = threading.Thread(target=client.send, args=("\n".join(lines),))
    sender.start()
    assert all(client.reply().code == "ok" for _ in lines)
    sender.join()


def timers_work(daemon, count):
    """Starts, adds to, reads and expires that many timers."""
    converse(daemon.client, [f"timer start t{n} {n + 1} hidden" for n in range(count)])
    converse(daemon.client, [f"timer add t{n} 1" for n in range(count)])
    converse(daemon.client, [f"timer get t{n}" for n in range(count)])
    daemon.ok("clock advance 1d")


def clients_work(daemon, count):
    clients = [daemon.connect() for _ in range(count)]
    for _ in range(100):
        for index, client in enumerate(clients):
            client.send(f"timer start c{index} 1h hidden")
        assert all(client.reply().code == "ok" for client in clients)


def cost(work, count):
    samples = []
    for _ in range(7):
        with running() as daemon:
            daemon.ok("clock step 1")
            time_before, memory_before = cpu_us(daemon), memory_kib(daemon, "Anonymous")
            work(daemon, count)
            used = memory_kib(daemon, "Anonymous") - memory_before
            samples.append((cpu_us(daemon) - time_before, used))
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def scaling():
    for noun, work, usual in (("timers", timers_work, 400), ("clients", clients_work, 25)):
        small, large = cost(work, usual), cost(work, usual * 10)
        for what, unit, few, many in zip(
            ("Time", "Memory"), ("µs", "KiB"), small, large, strict=True
        ):
            title = f"{what} for {usual * 10:,} {noun}"
            row(title, many, unit, "at most 10x", many <= few * 10, few, f"{usual} {noun}")


if __name__ == "__main__":
    memory()
    long_timer()
    long_timer_awake()
    scaling()
