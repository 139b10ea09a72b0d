"""The kiosk's script, and the small jobs exactly as their guide prints them."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager

import numpy
import pytest
from harness import OOZECTL, PATIENCE, SOURCE, wait_for
from pictures import bounds, drawn
from PIL import Image

KIOSK = SOURCE / "recipes/kiosk/kiosk"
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


@contextmanager
def kiosk(daemon, **variables):
    """Yields once the script waits for a visitor; its messages are then in `log`."""
    log = daemon.config.parent / "kiosk.log"
    options = {"env": daemon.environment | variables, "start_new_session": True}
    with (
        log.open("w") as file,
        subprocess.Popen([KIOSK, "on-idle", "true"], stderr=file, **options) as script,
    ):
        try:
            wait_for(lambda: daemon.ask("text get idle/label").code == "ok", "the kiosk's words")
            yield log
        finally:
            os.killpg(script.pid, signal.SIGKILL)


def test_the_kiosk_dims_the_page_and_explains_its_countdown(daemon):
    with kiosk(daemon):
        daemon.ok("activity", "clock advance 69s")
        assert not daemon.snapshot().any()
        daemon.ok("clock advance 2s")
        snapshot = daemon.snapshot()
        assert snapshot[..., 3].min() > 128
        white = (snapshot > 200).all(axis=2)
        assert white[:110].any() and white[160:200].any() and white[250:].any()
        daemon.ok("activity", "clock advance 1s")
        assert not daemon.snapshot().any()


def test_a_long_kiosk_label_is_shown_whole(daemon):
    label = "Bitte berühren " * 20
    with kiosk(daemon, KIOSK_LABEL=label) as log:
        assert daemon.ok("text get idle/label")["text"] == label
        assert daemon.ok("timer get idle")["state"] == "armed"
    assert "KIOSK_LABEL" not in log.read_text()


def test_a_kiosk_label_that_cannot_be_shown_is_explained_and_costs_no_reset(daemon):
    with kiosk(daemon, KIOSK_LABEL="x" * 5000) as log:
        wait_for(lambda: "KIOSK_LABEL cannot be shown" in log.read_text(), "the reason")
        assert "longer than 4096 bytes" in log.read_text()
        assert daemon.ok("text get idle/label")["text"].startswith("Touch the screen")
        assert daemon.ok("timer get idle")["state"] == "armed"


def test_the_kiosk_refuses_a_time_that_it_cannot_read(daemon):
    options = {"env": daemon.environment | {"KIOSK_IDLE": "soon"}, "timeout": PATIENCE}
    done = subprocess.run([KIOSK, "on-idle", "true"], capture_output=True, check=False, **options)
    assert (done.returncode, b"'soon' is not a duration" in done.stderr) == (2, True)
    assert b"check KIOSK_IDLE" in done.stderr
