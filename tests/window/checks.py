"""What the tests of windows look for."""

import time

import numpy
import pytest
from harness import BUILD, PATIENCE, wait_for
from PIL import Image

MARK = "timer start mark 1h paused style=plain shape=rect color=ff00ff at=60,40 size=80x40"
MAGENTA = (255, 0, 255)


def show_everything(daemon):
    daemon.ok(
        "timer start dash 10s at=top-right size=30% label=Dash",
        "timer start credit 3m at=bottom-left shape=bar",
        'text set coin text="INSERT COIN" at=center',
        "cone set guard at=20,20 facing=-30 fov=30 range=200 show",
        "clock advance 3s",
    )
    for step in range(12):
        daemon.ok(f"pointer move main {40 + 15 * step},{150 + step * step}", "clock step 1")
    draw_the_words(daemon)


def draw_the_words(daemon):
    """Words are left out until they are laid out, and the manual clock then draws no new frame."""
    daemon.snapshot()
    daemon.ok("clock step 0")


def wait_for_status(daemon, **expected):
    wanted = {key: str(value) for key, value in expected.items()}
    try:
        return wait_for(lambda: wanted.items() <= (now := daemon.ok("status")).items() and now)
    except AssertionError:
        pytest.fail(f"{daemon.ok('status').line} lacks {wanted}")


def blend(snapshot, beneath):
    alpha = snapshot[..., 3:] / 255
    return snapshot[..., :3] * alpha + beneath * (1 - alpha)


def harden(snapshot, beneath):
    """Without a compositing manager, what is translucent has every other row."""
    least = numpy.resize([40, 176], len(snapshot))[:, None, None]
    return numpy.where(snapshot[..., 3:] >= least, snapshot[..., :3], beneath).astype(float)


def wait_for_picture(capture, expected, tolerance=2):
    """Every pixel must agree, but for rounding."""
    deadline = time.monotonic() + PATIENCE
    while True:
        seen = capture()
        if seen.shape == expected.shape and abs(seen - expected).max() <= tolerance:
            return
        if time.monotonic() > deadline:
            break
        time.sleep(0.02)
    for name, picture in (("seen", seen), ("expected", expected)):
        Image.fromarray(picture.astype(numpy.uint8)).save(BUILD / f"window-{name}.png")
    pytest.fail(f"{BUILD}/window-seen.png is not window-expected.png")


def wait_for_overlay(session, daemon, beneath):
    """The screen must be the daemon's snapshot, above `beneath`."""
    snapshot = daemon.snapshot()
    assert (snapshot[..., 3] == 255).sum() > 1000, "there is nothing to compare"
    shaped = session.kind == "x11" and not session.compositor
    expected = (harden if shaped else blend)(snapshot, beneath)
    wait_for_picture(session.capture, expected, 4 if shaped else 2)


def pointer_of(daemon):
    reply = daemon.ask("pointer get main")
    return reply.code == "ok" and (float(reply["x"]), float(reply["y"]), reply["pressed"] == "yes")
