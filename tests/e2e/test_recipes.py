"""The small jobs, exactly as their guide prints them."""

import os
import re
import subprocess

import numpy
import pytest
from harness import OOZECTL, SOURCE
from pictures import bounds, drawn
from PIL import Image

PAGE = (SOURCE / "docs/guides/pngview-and-wob.md").read_text()


@pytest.fixture
def daemon(start_daemon):
    daemon = start_daemon(size="640x360")
    daemon.environment["PATH"] = f"{OOZECTL.parent}:{os.environ['PATH']}"
    return daemon


def run_job(daemon, heading):
    script = re.search(rf"### {heading}.*\n\n```sh\n((?s:.*?))```", PAGE)[1]
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    subprocess.run(command, env=daemon.environment, cwd=daemon.config.parent, check=True)
    return daemon.snapshot()


def test_the_qr_code_has_sharp_squares_in_its_corner(daemon):
    snapshot = run_job(daemon, "A QR code")
    left, top, right, bottom = drawn(snapshot)
    assert (right - left, bottom - top, left > 500, top > 230) == (108, 108, True, True)
    # Only a pixel that an edge runs through is grey.
    assert numpy.isin(snapshot[top:bottom, left:right, 0], [0, 255]).mean() > 0.7


def test_the_sinden_border_is_white_inside_black_and_hollow(daemon):
    snapshot = run_job(daemon, "A Sinden")
    row = [tuple(pixel) for pixel in snapshot[180, :320]]
    assert abs(row.count((0, 0, 0, 255)) - 0.03 * 640) <= 1
    assert abs(row.count((255, 255, 255, 255)) - 0.02 * 640) <= 1.5
    assert tuple(snapshot[0, 0]) == (0, 0, 0, 255)
    assert not snapshot[34:-34, 34:-34].any()


def test_the_bezel_fills_the_screen_around_its_window(daemon):
    bezel = Image.new("RGBA", (1280, 800), "red")
    bezel.paste((0, 0, 0, 0), (160, 0, 1120, 800))
    bezel.save(daemon.config.parent / "bezel.png")
    alpha = run_job(daemon, "A bezel")[..., 3]
    assert bounds(alpha < 128) == (80, 0, 560, 360)


def test_the_volume_bar_comes_and_goes(daemon):
    run_job(daemon, "A volume bar")
    daemon.ok("clock advance 1s")
    assert drawn(daemon.snapshot())[1] > 240
    daemon.ok("clock advance 1s")
    assert not daemon.snapshot().any()


def test_the_clock_changes_with_the_minute(daemon):
    before = run_job(daemon, "A clock")
    assert re.fullmatch(r"\d\d:\d\d", daemon.ok("text get clock")["text"])
    daemon.ok("clock advance 1m")
    assert (daemon.snapshot() != before).any()


def test_insert_coin_blinks_until_a_coin(daemon):
    def lit_after(request):
        daemon.ok(request)
        return daemon.snapshot().any()

    daemon.ok("timer start credit 0 paused hidden")
    assert run_job(daemon, "INSERT COIN").any()
    assert not lit_after("clock advance 0.5s")
    assert lit_after("clock advance 0.5s")
    assert not lit_after("timer add credit 3m")
