"""When things are on the screen, and where: fades, blinks, conditions and `get`."""

import re
from pathlib import Path

import pytest
from harness import wait_for
from pictures import drawn

WHITE = "size=40 at=50,50 color=white style=plain"
THINGS = {
    "box": f"box set a {WHITE}",
    "picture": "picture set a image=white size=40 at=50,50",
    "gauge": f"gauge set a value=100 {WHITE}",
    "timer": f"timer start a 1h fill=drain paused {WHITE}",
}
every_thing = pytest.mark.parametrize("kind", THINGS)


@pytest.fixture
def daemon(start_daemon):
    daemon = start_daemon(size="160x120")
    daemon.ok(b"image set white 1x1\n\xff\xff\xff\xff")
    return daemon


def opacity_after(daemon, *requests):
    daemon.ok(*requests)
    return round(daemon.snapshot()[45, 42, 3] / 255, 2)


@every_thing
def test_it_fades_in_and_out_and_turns_round_half_way(daemon, kind):
    assert opacity_after(daemon, f"{THINGS[kind]} fade=1s opacity=0.8") == 0
    assert opacity_after(daemon, "clock advance 250ms") == 0.2
    assert opacity_after(daemon, "clock advance 1h") == 0.8
    assert opacity_after(daemon, f"{kind} set a hidden", "clock advance 500ms") == 0.4
    assert opacity_after(daemon, f"{kind} set a hidden=no", "clock advance 250ms") == 0.6
    assert opacity_after(daemon, "clear a*", "clock advance 1s") == 0


@every_thing
def test_what_is_removed_fades_out_and_a_new_one_takes_over(daemon, kind):
    remove = "timer cancel a" if kind == "timer" else f"{kind} remove a"
    daemon.ok(f"{THINGS[kind]} fade=1s", "clock advance 1s")
    assert opacity_after(daemon, remove, "clock advance 600ms") == 0.4
    assert daemon.ask(f"{kind} get a").code == "not-found"
    assert opacity_after(daemon, f"{THINGS[kind]} fade=1s", "clock advance 200ms") == 0.6


def test_for_and_when_start_their_fades_on_time_across_a_jump_of_the_clock(daemon):
    assert opacity_after(daemon, f"{THINGS['box']} fade=1s for=5s", "clock advance 5.2s") == 0.8
    daemon.ok("clock advance 1s", "timer start t 10s hidden warn=4s")
    daemon.ok(f"{THINGS['box']} fade=1s timer=t when=warning")
    assert opacity_after(daemon, "clock advance 6.4s") == 0.4
    assert opacity_after(daemon, "clock advance 3.8s") == 0.8


@every_thing
def test_it_is_on_for_the_first_half_of_each_blink(daemon, kind):
    daemon.ok("clock advance 0.7s", f"{THINGS[kind]} blink=1s")
    steps = ["0", "499ms", "1ms", "499ms", "1ms"]
    assert [opacity_after(daemon, f"clock advance {step}") for step in steps] == [1, 1, 0, 0, 1]


def test_a_timer_obeys_when_about_another_or_itself(daemon):
    assert opacity_after(daemon, f"{THINGS['timer']} timer=t when=running") == 0
    assert daemon.ok("timer get a")["shown"] == "no"
    assert opacity_after(daemon, "timer start t 5 hidden") == 1
    assert opacity_after(daemon, 'timer set a timer=""') == 0
    assert opacity_after(daemon, "timer resume a") == 1


def test_a_persistent_timer_keeps_the_new_options(daemon):
    options = "persist opacity=0.4 align=top-left at=40,40 when=paused,empty fade=1s blink=8s"
    daemon.ok(f"{THINGS['timer']} {options}")
    daemon.restart()
    assert opacity_after(daemon, "clock advance 500ms") == 0.2
    assert drawn(daemon.snapshot()) == (40, 40, 80, 80)
    assert opacity_after(daemon, "clock advance 4s") == 0
    assert opacity_after(daemon, "clock advance 4s") == 0.4
    assert opacity_after(daemon, "timer resume a", "clock advance 1s") == 0


@pytest.mark.parametrize("kind", ["box", "picture", "gauge"])
def test_get_gives_the_rectangle_that_is_drawn_in_the_units_of_its_space(daemon, kind):
    def rectangle():
        reply = daemon.ok(f"{kind} get a")
        return tuple(float(reply[key]) for key in ("x", "y", "width", "height"))

    daemon.ok(THINGS[kind], f"{kind} set a at=60,50 align=bottom-right")
    assert (rectangle(), drawn(daemon.snapshot())) == ((20, 10, 40, 40), (20, 10, 60, 50))
    daemon.ok("space set half 60x60", f"{kind} set a space=half")
    assert (rectangle(), drawn(daemon.snapshot())) == ((20, 10, 40, 40), (60, 20, 140, 100))
    daemon.ok(f"{kind} set a hidden")
    assert rectangle() == (20, 10, 40, 40)


def test_get_gives_a_rectangle_around_a_texts_ink(daemon):
    reply = daemon.ok("text set t text=HELLO size=20 at=10,30 align=top-left", "text get t")
    x, y, width, height = (float(reply[key]) for key in ("x", "y", "width", "height"))
    left, top, right, bottom = drawn(daemon.snapshot())
    assert (x, y) == (10, 30)
    assert max(abs(left - x), abs(right - x - width)) < 8
    assert max(abs(top - y), abs(bottom - y - height)) < 12


@pytest.mark.parametrize(
    "requests",
    [
        ["box set a blink=40ms"],
        ["timer start t 1h hidden rate=50", "text set a text={time} timer=t"],
        ["box set a fade=10s"],
    ],
    ids=["blink", "time", "fade"],
)
def test_frames_come_with_no_request_on_the_real_clock(start_daemon, requests):
    daemon = start_daemon(clock="real", size="160x120")
    status = Path(f"/proc/{daemon.process.pid}/status")

    def sleeps():
        return int(re.search(r"^voluntary_ctxt_switches:\s*(\d+)", status.read_text(), re.M)[1])

    # A request would wake the loop, so the test waits by the kernel's count, and asks only once.
    frames = int(daemon.ok(*requests, "text list", "status")["frames"])
    before = sleeps()
    wait_for(lambda: sleeps() > before + 60, "the loop to wake by itself")
    assert int(daemon.ok("status")["frames"]) > frames + 2
