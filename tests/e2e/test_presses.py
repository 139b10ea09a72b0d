"""`pointer tap`, `press` events, dwell and `input keep`. Real devices are in tests/vm."""

import pytest
from harness import Client
from pictures import drawn

HOME = "box set home at=100,100 size=80x40 color=red pressable"


@pytest.fixture
def sockets(start_daemon, tmp_path_factory):
    path = tmp_path_factory.mktemp("d") / "draw"
    daemon = start_daemon("--draw-socket", path)
    with Client(path) as draw:
        yield daemon, draw


def tap(client, point):
    reply = client.ok(f"pointer tap p {point}")
    return reply["kept"], reply.get("pressed")


def presses(watcher):
    return [event.split(" time=")[0] for event in watcher.events() if event.startswith("press ")]


def test_a_tap_presses_the_topmost_pressable_and_is_kept(daemon):
    watcher = daemon.watch()
    daemon.ok(HOME, "timer start t 1h at=130,100 size=40 z=1 pressable")
    assert tap(daemon, "70,100") == ("yes", "home")
    assert tap(daemon, "130,100") == ("yes", "t")
    assert tap(daemon, "59,100") == ("no", None)
    assert presses(watcher) == [
        "press name=home kind=box pointer=p",
        "press name=t kind=timer pointer=p",
    ]
    daemon.ok("box set home hidden")
    assert tap(daemon, "70,100") == ("no", None)


def test_a_tap_that_ends_a_modal_is_kept_and_still_presses(daemon):
    while_armed = "timer=idle when=armed"
    daemon.ok("timer start idle 1h hidden arm-on-input", f"{HOME} {while_armed}")
    daemon.ok(f"box set warning size=10 modal {while_armed}")
    assert tap(daemon, "100,100") == ("yes", "home")
    assert daemon.ok("timer get idle")["state"] == "running"
    assert tap(daemon, "100,100") == ("no", None)


def test_a_tap_in_a_batch_that_fails_presses_nothing(daemon):
    watcher = daemon.watch()
    daemon.ok(HOME)
    assert daemon.batch("pointer tap p 100,100", "timer pause missing").code == "not-found"
    assert presses(watcher) == []


def test_a_pointer_that_rests_presses_once_despite_a_tremor(daemon):
    watcher = daemon.watch()
    daemon.ok(HOME, "pointer set p dwell=1s", "pointer move p 90,100", "clock advance 900ms")
    daemon.ok("pointer move p 110,100", "clock advance 900ms", "pointer move p 112,101")
    assert presses(watcher) == []
    daemon.ok("clock advance 100ms")
    assert watcher.event().startswith("press name=home kind=box pointer=p")
    daemon.ok("pointer move p 111,100", "clock advance 1h")
    assert presses(watcher) == []
    daemon.ok("pointer move p 90,100", "clock advance 1s")
    assert watcher.event().startswith("press name=home")


def test_the_dwell_sweeps_clockwise_round_the_goo_and_then_goes(daemon):
    daemon.ok("pointer move p 300,200 dwell=1s")
    goo = drawn(daemon.snapshot())
    daemon.ok("clock advance 500ms")
    picture = daemon.snapshot()
    assert drawn(picture)[2] > goo[2] + 5
    right, left = picture[200, 330], picture[200, 269]
    assert tuple(right) == (255, 255, 255, 255)
    assert left[0] < 100
    daemon.ok("clock advance 500ms", "space list", "clock advance 1s")
    assert drawn(daemon.snapshot()) == goo


def test_the_draw_socket_cannot_dwell_or_keep_input(sockets):
    _, draw = sockets
    for request in "pointer set p dwell=1s", "pointer move p 1,1 dwell=1s", "input keep":
        assert draw.ask(request).code == "denied"


def test_the_draw_socket_keeps_no_contact_while_paid_time_runs(sockets):
    daemon, draw = sockets
    daemon.ok("timer start credit 1h metered hidden", HOME)
    draw.ok("box set advert at=400,400 size=80 pressable", "box set veil size=10 modal")
    assert tap(daemon, "400,400") == ("yes", "advert")
    assert tap(daemon, "600,10") == ("yes", None)
    daemon.ok("timer run credit")
    assert tap(daemon, "400,400") == ("no", None)
    assert "metered" in daemon.ok("box get advert")["reason"]
    assert tap(daemon, "600,10") == ("no", None)
    assert tap(draw, "100,100") == ("yes", "home")
