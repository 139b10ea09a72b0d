"""The kiosk recipe's attract screen."""

import shutil

import pytest
from harness import SOURCE
from pictures import needs_fonts


@pytest.fixture
def kiosk(make_daemon):
    needs_fonts()
    daemon = make_daemon(size="320x240")
    folder = daemon.config.with_name("ooze.conf.d")
    shutil.copytree(SOURCE / "recipes/kiosk/attract", folder / "attract")
    for name in "attract.conf", "kiosk.conf":
        shutil.copy(SOURCE / "recipes/kiosk" / name, folder)
    daemon.start().ok("reload", "clock advance 1s")
    return daemon


def covers_the_screen(daemon):
    return (daemon.snapshot()[..., 3] == 255).all()


def test_the_hand_beckons_over_slides_that_change(kiosk):
    first = kiosk.snapshot()
    kiosk.ok("clock advance 400ms")
    moved = (kiosk.snapshot() != first).any(axis=2)
    assert 0 < moved.mean() < 0.05
    for _ in range(18):
        kiosk.ok("clock advance 450ms")
        assert covers_the_screen(kiosk)
    assert (kiosk.snapshot() != first).any(axis=2).mean() > 0.9


def test_the_first_touch_only_dismisses_it_and_it_is_back_once_the_visitor_has_left(kiosk):
    home = kiosk.ok("text get kiosk/home")
    tap = f"pointer tap main {float(home['x']) + 5},{float(home['y']) + 5}"
    reply = kiosk.ok(tap)
    assert (reply["kept"], reply["pressed"]) == ("yes", "attract/slides")
    kiosk.ok("clock advance 1s")
    assert not kiosk.snapshot()[:150].any()
    assert kiosk.ok(tap)["pressed"] == "kiosk/home"
    kiosk.ok("clock advance 90s", "clock advance 1s")
    assert covers_the_screen(kiosk)
