"""The longest that a layout or a sketch holds the loop, with the draw socket's share of objects."""

from pathlib import Path
from tempfile import TemporaryDirectory

from measure import row, running

# isort: split
from harness import Client, pipeline

SHARE = range(2047)
LABEL = "x" * 250

SCENES = {
    "long clocks": [f"text set t{n} clock size=4 text={n}{'%c' * 300}" for n in SHARE],
    "timers that must shrink": [
        f"{kind} at=left size=100000 label={n}{LABEL}"
        for n in SHARE
        for kind in (f"timer start t{n} 1h", f"gauge set t{n}")
    ],
    "chains of conditions": [
        f"{kind} at=1,1 size=4 when=shown timer=t{(n * 7 + 1) % len(SHARE)}"
        for n in SHARE
        for kind in (f"timer start t{n} 1h", f"text set t{n}", f"box set t{n}", f"gauge set t{n}")
    ],
    "panels inside panels": [
        "box set b0 fade=1",
        *(f"box set b{n + 1} in=b{n} layout=row" for n in SHARE),
        *(f"text set t{n} in=b{n} text={n}{'w' * 4000}" for n in SHARE),
    ],
}


def loop_ms(daemon, request):
    """The processor time that the loop's own thread takes for it."""
    pid = daemon.process.pid
    times = Path(f"/proc/{pid}/task/{pid}/schedstat")
    before = int(times.read_text().split()[0])
    daemon.ok(request)
    return (int(times.read_text().split()[0]) - before) / 1e6


def main():
    for name, requests in SCENES.items():
        with TemporaryDirectory() as folder, running("--draw-socket", f"{folder}/draw") as daemon:
            daemon.ok("box set probe hidden")
            with Client(f"{folder}/draw") as page:
                assert set(pipeline(page, requests)) == {"ok"}
            longest = max(loop_ms(daemon, r) for r in ["box get probe", "clock step"] * 4)
        row(f"A layout or a frame, on the loop: {name}", longest, "ms", "50 ms", longest < 50)


if __name__ == "__main__":
    main()
