"""The draw socket: its clients draw and read credit, and find no way to change it."""

import itertools
import tomllib

import pytest
from harness import SOURCE, Client, pipeline, wait_for

CONFIG = """
[style paid]
persist=yes
[timer idle]
duration=90s
reset-on-input=yes
[timer show]
duration=10m
"""
PIXEL = b"\xff\x00\x00\xff"
STORED = ["credit", "sleeper"]
CLOSED = ("takings", "usage", "books", "storage", "reload", "clock")


@pytest.fixture
def cabinet(make_daemon):
    daemon = make_daemon(config=CONFIG)
    daemon.draw_socket = daemon.socket.with_name("draw")
    daemon.command += ["--draw-socket", daemon.draw_socket]
    daemon.start()
    daemon.client.send(b"image set coin 1x1\n" + PIXEL)
    assert daemon.client.reply().code == "ok"
    daemon.ok(
        "space set game 320x240",
        "timer start credit 10m persist icon=coin space=game charges=3",
        "timer start sleeper 10m persist reset-on-input",
        "timer start credit/continue 10m",
        "clock advance 1",
    )
    return daemon


def guest_of(daemon):
    daemon.clients.append(Client(daemon.draw_socket))
    return daemon.clients[-1]


def every_request():
    return list(tomllib.loads((SOURCE / "protocol/ooze.toml").read_text())["request"])


def attempts(request):
    """More ways to write it than it has valid ones."""
    names = [*STORED, "show", "credit/continue", "coin", "game", "new", "*", "cr*", "*t"]
    values = ["", "5s", "-5s", "1x1", "1,1", "1,1 2,2"]
    options = [""]
    if request.startswith("timer"):
        options += ["force", "persist", "persist=no", "style=paid", "owned", "paused", "free"]
        options += ["if-missing", "if-ready", "progress=1", "rate=0", "hidden", "once=a"]
    if request == "timer wait":
        options = ["timeout=0"]
    if request == "image set":
        values = ["1x1"]
    yield from (request, f"{request} 1")
    for words in itertools.product(names, values, options):
        yield " ".join((request, *words))


def guarded_state(daemon):
    timers = daemon.ok("timer list").rows
    names = [*STORED, "show", "credit/continue"]
    return (
        [row for row in timers if row["persist"] == "yes" or row["name"] in names],
        daemon.ok("space list game").rows,
        daemon.ok("image list coin").rows,
        {path.name: path.read_bytes() for path in daemon.state.iterdir() if path.is_file()},
    )


def attempt(guest, line, in_batch):
    data = line.encode() + b"\n" + (PIXEL if line.endswith("1x1 ") and "image set" in line else b"")
    guest.send(b"begin\n" + data + b"commit\n" if in_batch else data)
    return [guest.reply() for _ in range(3 if in_batch else 1)][-1]


@pytest.mark.parametrize("in_batch", [False, True])
def test_no_request_changes_a_persistent_timer_or_reads_takings(cabinet, in_batch):
    before = guarded_state(cabinet)
    guest = guest_of(cabinet)
    understood = set()
    others = {"begin", "commit", "snapshot"}  # their replies are not one line for one
    for request in sorted(set(every_request()) - others):
        for line in attempts(request):
            code = attempt(guest, line, in_batch).code
            assert not request.startswith(CLOSED) or code in ("denied", "invalid"), line
            if code != "invalid":
                understood.add(request)
        assert guarded_state(cabinet) == before, request
    changes = {"timer start", "timer add", "timer set", "timer cancel", "image set", "clear"}
    assert understood >= changes
    if not in_batch:
        assert understood >= {
            name for name in every_request() if name.startswith(("timer", *CLOSED))
        }
    cabinet.hang_up(guest)
    assert guarded_state(cabinet) == before


@pytest.mark.parametrize(
    "line",
    [
        "timer add credit 3m",
        "timer add cred* 3m",
        "timer hold sleeper",
        "timer start mine 1h persist",
        "timer start mine 1h style=paid",
        "timer cancel idle",
        "timer hold show",
        "timer start other/continue 1h",
        "space set game 1x1",
        "clock step",
    ],
)
def test_a_refusal_is_denied_and_names_the_group_that_may(cabinet, line):
    reply = guest_of(cabinet).ask(line)
    assert reply.code == "denied" and "group ooze" in reply.message


def test_a_guest_draws_reads_credit_and_holds_the_idle_timer(cabinet):
    guest = guest_of(cabinet)
    guest.ok("watch credit", "timer start dash 2s", "timer hold idle", "clear d*")
    assert guest.ok("timer get credit")["remaining"] == "599.000"
    assert cabinet.ok("timer get idle")["state"] == "paused"
    cabinet.ok("timer add credit 1s")
    assert guest.event().startswith("timer.added name=credit")


def test_a_guests_activity_restarts_the_idle_timer_and_passes_credit_by(cabinet):
    guest_of(cabinet).ok("activity")
    assert cabinet.ok("timer get idle")["remaining"] == "90.000"
    assert cabinet.ok("timer get sleeper")["remaining"] == "599.000"
    cabinet.ok("activity")
    assert cabinet.ok("timer get sleeper")["remaining"] == "600.000"


def test_a_configured_timer_that_was_cancelled_cannot_be_replaced(cabinet):
    cabinet.ok("timer cancel show")
    assert guest_of(cabinet).ask("timer start show 1h").code == "denied"


def test_guests_cannot_take_the_connections_that_a_coin_needs(cabinet):
    for _ in range(128):
        guest_of(cabinet).ok("timer get credit")
    assert guest_of(cabinet).reply().code == "limit"
    others = [cabinet.connect() for _ in range(255)]
    others[-1].ok("timer add credit 1s")


def test_guests_have_half_of_the_timers_and_their_own_expired_ones_make_room(cabinet):
    guest = guest_of(cabinet)
    cabinet.ok("timer start trusted 0")
    guest.ok("timer start brief 1s hidden")
    assert set(pipeline(guest, [f"timer start t{n} 1h hidden" for n in range(2047)])) == {"ok"}
    assert guest.ask("timer start more 1h").code == "limit"
    cabinet.ok("timer start another 1h", "clock advance 2")
    guest.ok("timer start more 1h", "timer get trusted")
    assert guest.ask("timer get brief").code == "not-found"
    guest.ok("timer cancel t1", "timer start again 1h")


def test_guests_have_half_of_the_room_for_images(cabinet):
    guest = guest_of(cabinet)

    def put(client, name):
        client.send(f"image set {name} 1024x1024\n".encode() + PIXEL * 1024 * 1024)
        return client.reply().code

    taken = len(list(itertools.takewhile(lambda n: put(guest, f"g{n}") == "ok", range(100))))
    assert taken == 16
    assert put(cabinet.client, "trusted") == "ok"


def test_both_sockets_go_with_the_daemon(cabinet):
    cabinet.stop()
    wait_for(lambda: not cabinet.draw_socket.exists() and not cabinet.socket.exists())


@pytest.mark.parametrize(("verb", "count"), [("hold", "holds"), ("run", "runs")])
def test_a_guest_loses_its_grip_on_a_timer_that_becomes_persistent(cabinet, verb, count):
    guest = guest_of(cabinet)
    guest.ok("timer start later 10m", f"timer {verb} later")
    cabinet.ok(f"timer {verb} later")
    assert cabinet.batch("timer set later persist", "timer add nobody 1").code == "not-found"
    assert cabinet.ok("timer get later")[count] == "2"
    assert cabinet.ok("timer start later 10m persist", "timer get later")[count] == "1"
    cabinet.hang_up(guest)
    assert cabinet.ok("timer get later")[count] == "1"


def test_a_guests_batch_takes_a_large_image_but_not_a_large_frame(cabinet):
    guest = guest_of(cabinet)
    pixels = PIXEL * 2000 * 2000
    assert (
        guest.batch(b"image set big 2000x2000\n" + pixels, "picture set p image=big").code == "ok"
    )
    guest.send(b"image set film 2000x2000 frames=2\n" + pixels)
    assert "1920x1200" in guest.reply().message


@pytest.mark.parametrize("name", ["outer", "inner"])
def test_a_guest_cannot_move_a_box_that_holds_a_persistent_timer(cabinet, name):
    cabinet.ok("box set outer layout=row", "box set inner layout=row in=outer")
    guest = guest_of(cabinet)
    guest.ok(f"box set {name} opacity=1")
    cabinet.ok("timer set sleeper in=inner")
    for line in f"box set {name} opacity=0", f"box remove {name}", f"box set b in={name}":
        assert guest.ask(line).code == "denied"
    guest.ok("clear *")
    cabinet.ok(f"box get {name}")


def test_a_guest_cannot_hide_credit_by_a_box_that_was_put_around_it_later(cabinet):
    cabinet.ok("box set inner", "box set outer", "timer set credit in=inner")
    cabinet.ok("box set inner in=outer")
    guest = guest_of(cabinet)
    assert guest.ask("box set outer hidden").code == "denied"
    assert guest.ask("box remove outer").code == "denied"
    assert cabinet.ok("timer get credit")["shown"] == "yes"
