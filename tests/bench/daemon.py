"""The whole daemon: its memory, and its frames for a long timer."""

import time

from measure import cpu_us, memory_kib, row, running

ANCHORS = ["top-left", "top", "top-right", "bottom-left", "bottom-right"]


def memory():
    """The goo crosses the whole screen first, so that whatever it leaves resident is counted."""
    for work, label, most in ("", "", 10), (", with labels and a text", "label=Cooldown", 16):
        with running() as daemon:
            if label:
                daemon.ok('text set line text="Touch to continue"')
            for index in range(10):
                daemon.ok(f"timer start t{index} 90 at={ANCHORS[index % 5]} {label}")
            for y in range(0, 1080, 30):
                for x in range(0, 1920, 60):
                    daemon.ok(f"pointer move main {x},{y}", "clock step 1")
            pss = memory_kib(daemon, "Pss") / 1024
        row(
            f"Memory (PSS), with a goo and ten timers{work}", pss, "MiB", f"{most} MiB", pss <= most
        )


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


if __name__ == "__main__":
    memory()
    long_timer()
    long_timer_awake()
