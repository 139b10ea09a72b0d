"""Pictures that move, and large words that change."""

import itertools
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from unittest import mock

from measure import cpu_us, memory_kib, row, running
from PIL import Image, ImageDraw, ImageFont

FRAMES, DELAY_S = 150, 0.04
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf"
TOP = Path(__file__).resolve().parents[2]
RELEASE = "ab51ea7"


def marquee(number, scrolls):
    """A title, a ship that crosses it, and lamps that chase round it."""
    frame = Image.new("P", (1920, 360))
    frame.putpalette([20, 16, 60, 255, 210, 74, 232, 85, 61, 255, 255, 255, 60, 40, 120])
    draw = ImageDraw.Draw(frame)
    for x in range(-400, 2400, 160):
        left = x + (number * 16 % 160 if scrolls else 0)
        draw.polygon([(left, 360), (left + 80, 360), (left + 260, 0), (left + 180, 0)], 4)
    draw.text((960, 180), "STAR RAIDERS", 1, ImageFont.truetype(FONT, 190), "mm")
    draw.ellipse((number * 13 - 60, 250, number * 13 + 60, 300), 2)
    for lamp, y in itertools.product(range(48), (8, 328)):
        draw.ellipse((lamp * 40 + 8, y, lamp * 40 + 32, y + 24), 3 if (lamp + number) % 4 else 2)
    return frame


def mpv_us(path, loops):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    options = ["--no-config", "--really-quiet", "--vo=null", "--ao=null", f"--loop-file={loops}"]
    subprocess.run(["mpv", *options, path], check=True, stdin=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1e6


def gif(folder, scrolls):
    """One more loop, in real time: neither side's start is counted."""
    path = folder / "marquee.gif"
    first, *rest = (marquee(number, scrolls) for number in range(FRAMES))
    first.save(path, save_all=True, append_images=rest, duration=DELAY_S * 1000, loop=0)
    with running(clock="real") as daemon:
        daemon.ctl("picture", "set", "marquee", path).check_returncode()
        time.sleep(FRAMES * DELAY_S)
        start, frames = cpu_us(daemon), int(daemon.ok("status")["frames"])
        time.sleep(FRAMES * DELAY_S)
        ours = (cpu_us(daemon) - start) / 1000
        assert int(daemon.ok("status")["frames"]) - frames >= 0.9 * FRAMES
        pss = memory_kib(daemon, "Pss") / 1024
        daemon.ok("picture set marquee hidden")
        time.sleep(0.5)
        start = cpu_us(daemon)
        time.sleep(1)
        hidden = cpu_us(daemon) - start
    peer = (mpv_us(path, 1) - mpv_us(path, 0)) / 1000
    work = f"A 1920x360 GIF of {FRAMES} frames{', whose backdrop moves too' if scrolls else ''}"
    row(f"{work}: a loop", ours, "ms", "2x less", ours <= peer / 2, peer, "mpv")
    row(f"{work}: the daemon's memory", pss, "MiB", "32 MiB", pss < 32)
    row(f"{work}: a second while hidden", hidden, "µs", "none", hidden == 0)


def change_ms(daemon, texts):
    for count, text in enumerate(texts):
        if count == 12:
            start = cpu_us(daemon)
        daemon.ok(f"text set big size=35% text={text}", "text get big", "clock advance 1s")
    return (cpu_us(daemon) - start) / 1000 / (len(texts) - 12)


def optimised_release(folder):
    """The tests' own build of the release is not optimised."""
    source = subprocess.check_output(["git", "-C", TOP, "archive", RELEASE])
    subprocess.run(["tar", "-x"], input=source, cwd=folder, check=True)
    script = f"autoreconf -i && ./configure CFLAGS=-O2 && make -j{os.cpu_count()} daemon/oozed"
    subprocess.run(script, shell=True, cwd=folder, check=True, capture_output=True)
    return folder / "daemon/oozed"


def large_words(released):
    clock = [f"{59 - tick // 60}:{59 - tick % 60:02}" for tick in range(72)]
    every_digit = ["{}{}:{}{}".format(*((at + i) % 10 for i in range(4))) for at in range(72)]
    works = {"A tick of a clock": clock, "A change of every digit": every_digit}
    for size, (work, texts) in itertools.product(("1920x1080", "3840x2160"), works.items()):
        with running(size=size) as daemon:
            ours = change_ms(daemon, texts)
        with mock.patch("harness.OOZED", released), running(size=size) as daemon:
            peer = change_ms(daemon, texts)
        row(f"{work} at size=35%, {size}", ours, "ms", "5x less", ours <= peer / 5, peer, "0.2.0")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        gif(Path(temporary), scrolls=False)
        gif(Path(temporary), scrolls=True)
        large_words(optimised_release(Path(temporary)))
