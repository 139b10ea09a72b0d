"""A second screen: how soon the recipe shows a selection, and what a still picture costs."""

import fcntl
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from measure import cpu_us, memory_kib, row, running

# isort: split
from harness import OOZECTL, SOURCE, wait_for
from PIL import Image

GAMES, SELECTIONS = 30_000, 40
WIDTH, HEIGHT = 1920, 360
CONFIG = f"[screen marquee]\noutput=headless\nsize={WIDTH}x{HEIGHT}\n"
GAME = (
    "<game><path>./game{0}.zip</path><name>Game {0}</name><desc>{1}</desc><rating>0.8</rating>"
    "<image>./images/{0}.png</image><marquee>./images/{0}-art.png</marquee><genre>Maze</genre>"
    "<developer>A maker</developer><players>2</players></game>\n"
)


def draw_art(path, number):
    """Detailed enough to be as slow to decode as scraped art is."""
    size = 1200, 225
    shape = Image.effect_mandelbrot(size, (-2 + number / 50, -0.3, 1, 0.3), 60)
    bands = shape, Image.effect_noise(size, 6), Image.linear_gradient("L").resize(size)
    Image.merge("RGB", bands).save(path, compress_level=3)


def frames(daemon):
    return int(daemon.ok("screen list marquee").rows[0]["frames"])


def selection(home):
    roms = home / "RetroPie/roms/arcade"
    (roms / "images").mkdir(parents=True)
    games = "".join(GAME.format(number, "Some words. " * 40) for number in range(GAMES))
    (roms / "gamelist.xml").write_text(f"<gameList>\n{games}</gameList>\n")
    chosen = range(GAMES - 1, 0, -GAMES // SELECTIONS)
    for index, number in enumerate(chosen):
        draw_art(roms / f"images/{number}-art.png", index)
        (roms / f"game{number}.zip").touch()

    with running(clock="real", config=CONFIG) as daemon:
        path = f"{OOZECTL.parent}:/usr/bin:/bin"
        environment = daemon.environment | {"HOME": str(home), "TMPDIR": str(home), "PATH": path}

        def call(*words):
            subprocess.run(
                [SOURCE / "recipes/marquee/marquee", *words], env=environment, check=True
            )

        returned, shown = [], []
        for number in chosen:
            before, start = frames(daemon), time.monotonic()
            call("game-select", "arcade", roms / f"game{number}.zip", "A game", "input")
            returned.append((time.monotonic() - start) * 1000)
            wait_for(lambda before=before: frames(daemon) > before)
            shown.append((time.monotonic() - start) * 1000)
            time.sleep(0.3)
        assert daemon.ok("picture get marquee/art")["shown"] == "yes"
        call("stop")
        with (home / f"ooze-marquee.{os.getuid()}/lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)

    median = statistics.median(shown[1:])
    work = f"A marquee among {GAMES:,} games: "
    row(work + "from a selection to its frame", median, "ms", "100 ms", median <= 100)
    row(work + "the first, which reads the list", shown[0], "ms", None, None)
    row(work + "until the hook returns", statistics.median(returned), "ms", None, None)


def still(home):
    """Its pixels are there three times: the image, its scaled copy, and the frame."""
    draw_art(home / "art.png", 0)
    used = []
    for config in "", CONFIG:
        with running(clock="real", config=config) as daemon:
            if config:
                words = "picture", "set", "art", home / "art.png", "--size=full", "--screen=marquee"
                daemon.ctl(*words).check_returncode()
            time.sleep(2)
            used.append(memory_kib(daemon, "Anonymous") / 1024)
            if config:
                before, cpu = frames(daemon), cpu_us(daemon)
                time.sleep(3)
                cpu, drawn = (cpu_us(daemon) - cpu) / 3, frames(daemon) - before
    pixels = (2 * WIDTH * HEIGHT + 1200 * 225) * 4 / 2**20
    work = f"A still {WIDTH}x{HEIGHT} marquee: "
    row(work + "frames in 3 s", drawn, "", "0", drawn == 0)
    row(work + "processor time each second", cpu, "µs", None, None)
    added = used[1] - used[0]
    row(work + "memory", added, "MiB", "1 MiB more", added <= pixels + 1, pixels, "its pixels")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        selection(Path(folder))
        still(Path(folder))
