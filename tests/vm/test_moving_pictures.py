"""A slideshow and a GIF on the overlay plane, under the shipped units."""

import io
import time
from pathlib import Path

from flipper import Flipper
from PIL import Image
from screens import box_of

GREEN, ORANGE, WHITE = (0, 255, 0), (255, 128, 0), (255, 255, 255)
SLIDE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3">
<path d="M0 0H4V3H0" fill="{}"/></svg>"""
CONFIG = """
[picture show]
slides = /run/green.svg /run/orange.svg
size = full
fit = cover
each = 3s
fade = 300ms
"""


def ball():
    frames = [Image.new("P", (240, 40)) for _ in range(6)]
    for number, frame in enumerate(frames):
        frame.putpalette([0, 0, 0, *WHITE])
        frame.paste(1, (40 * number, 0, 40 * number + 40, 40))
    file = io.BytesIO()
    options = {"duration": 100, "loop": 0, "transparency": 0, "disposal": 2}
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], **options)
    return file.getvalue()


def test_a_slideshow_and_a_moving_gif_cost_the_game_no_frame(vm, ooze):
    """The slides are SVGs of the configuration, and so are drawn in the unit's sandbox."""
    vm.put("/run/libgif.so.7", Path("/usr/lib/x86_64-linux-gnu/libgif.so.7").read_bytes())
    vm.put("/run/ball.gif", ball())
    vm.put("/run/green.svg", SLIDE.format("#00ff00").encode())
    vm.put("/run/orange.svg", SLIDE.format("#ff8000").encode())
    game = Flipper(vm, mode="800x600")
    ooze.start(CONFIG)
    vm.run("LD_LIBRARY_PATH=/run oozectl picture set ball /run/ball.gif --z 1")

    slides, places = set(), set()

    def has_shown_all(picture):
        slides.update(
            color for color in (GREEN, ORANGE) if box_of(picture, color) == (0, 0, 800, 600)
        )
        places.add(box_of(picture, WHITE))
        return len(slides) == 2 and len(places - {None}) >= 3

    vm.wait_for_picture(has_shown_all, "both slides, and the ball in three places")

    # A capture can fall in the middle of a frame, and have the ball in two places.
    edges = range(280, 521, 40)
    for left, top, right, bottom in places - {None}:
        assert left in edges and right in edges and (top, bottom) == (280, 320)
    assert ooze.json("image list file/*")[0]["width"] == 800

    # The emulator loses a frame now and then, so this waits for one stretch with no loss.
    stretches = []
    drawn = ooze.json("status")["frames"]

    def loses_no_frame():
        assert game.counts().busy == 0
        time.sleep(1)
        stretches.append(counts := game.counts())
        assert counts.busy == 0
        return counts.frames >= 30 and counts.missed == 0

    vm.wait_for(loses_no_frame, ("the game to keep every frame", stretches), 120)
    assert ooze.json("status")["frames"] >= drawn + 3 * len(stretches)
