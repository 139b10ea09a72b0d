"""Words, pictures and gauges on the overlay plane, under the shipped units."""

import io
import time

import flipper
import numpy
from flipper import Flipper
from PIL import Image
from screens import MAGENTA, box_of, tell, where

WORDS = "Insert a coin to play, and press start when you are ready"
GREEN, ORANGE = (0, 255, 0), (255, 128, 0)


def bezel():
    """A check of single pixels, which no scaling would leave whole, round a 4:3 hole."""
    y, x = numpy.indices((1080, 1920))
    pixels = numpy.stack([(x + y) % 2 * 200, x % 256, y % 128, x * 0 + 255], 2).astype(numpy.uint8)
    pixels[20:1060, 240:1680] = 0
    return pixels


def count_lines(picture):
    rows = where(picture, MAGENTA).any(axis=1)
    return (rows[1:] & ~rows[:-1]).sum()


def test_a_bezel_wrapped_text_and_a_gauge_cost_the_game_no_frame(vm, ooze):
    pixels, file = bezel(), io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    vm.put("/run/bezel.png", file.getvalue())
    game = Flipper(vm, mode="1920x1080")
    ooze.start()
    ooze.ctl("picture set bezel /run/bezel.png")
    tell(
        ooze,
        f'text set words text="{WORDS}" font="DejaVu Sans Bold" width=40% color=ff00ff',
        "gauge set volume value=130 at=960,900 size=600x40 color=00ff00 overflow-color=ff8000"
        " style=plain",
    )

    def has_all_three(picture):
        frame = pixels[..., 3] == 255
        assert (picture[frame] == pixels[frame][:, :3]).all()
        assert box_of(picture, ORANGE) == (660, 880, 840, 920)
        assert box_of(picture, GREEN) == (840, 880, 1260, 920)
        assert count_lines(picture) >= 3
        left, top, right, bottom = box_of(picture)
        assert bottom - top > 200
        assert left >= 576 and right <= 1344
        assert (picture[20 : top - 20, 240:1680] == flipper.COLOR).all()

    vm.wait_until_picture_passes(has_all_three)

    # The daemon goes on looking at the display while it shows anything, but it draws no more.
    drawn = ooze.json("status")["frames"]
    vm.run("sleep 1")
    assert ooze.json("status")["frames"] == drawn

    # Starting a program costs the emulator frames, so the words and the gauge change by themselves.
    tell(
        ooze,
        "timer start tick 1h hidden",
        f'text set words text="{WORDS} {{time}}" timer=tick',
        "gauge set volume blink=400ms",
    )

    # The emulator still costs some now and then, so this waits for one stretch with no loss.
    stretches = []

    def loses_no_frame_to_changes():
        assert game.counts().busy == 0
        time.sleep(1)
        stretches.append(counts := game.counts())
        assert counts.busy == 0
        return counts.frames >= 30 and counts.missed == 0

    vm.wait_for(loses_no_frame_to_changes, ("the game to keep every frame", stretches), 120)
    assert ooze.json("status")["frames"] >= drawn + 2 * len(stretches)
