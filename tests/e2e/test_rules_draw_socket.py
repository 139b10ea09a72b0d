"""For each event, a rule gives credit. No client of the draw socket can make it fire."""

import io
import tomllib

import pytest
from harness import SOURCE, Client, wait_for
from PIL import Image
from test_windows import Window

DESCRIPTION = tomllib.loads((SOURCE / "protocol/ooze.toml").read_text())
EVENTS = [name for name, row in DESCRIPTION["event"].items() if not row.get("internal")]
BASE = """
[timer credit]
duration = 0
persist
metered
[timer idle]
duration = 10s
arm-on-input
reset-on-input
[box buy]
size = full
pressable
[pointer main]
dwell = 1s
[schedule never]
hours = daily
except = 1 Jan to 31 Dec
"""
LATER = "clock advance 1m"
CONE = "cone set c at=0,9 facing=0 fov=40 range=50"


def play_a_picture(daemon, client):
    frames, file = [Image.new("RGB", (4, 4), color) for color in ("red", "blue")], io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=100)
    path = daemon.config.with_name("once.gif")
    path.write_bytes(file.getvalue())
    socket = client.socket.getpeername()
    assert daemon.ctl("--socket", socket, "picture", "set", "p", path).returncode == 0


def tap_as_a_visitor(daemon, _):
    daemon.ok("pointer tap main 9,9")


def attach_a_window(daemon, client):
    window = Window(daemon, client=client)
    wait_for(lambda: daemon.ok("status")["width"] == "320")
    window.close()


def attach_a_marquee(daemon, client):
    window = Window(daemon, "x11 screen=marquee", client=client)
    wait_for(lambda: daemon.ok("screen list marquee").rows[0]["width"] == "320")
    window.close()


# Requests to make, in order, on the socket under test. The owner moves the clock.
WAYS = {
    "timer.started": [["timer start t 1"], ["activity"]],
    "timer.paused": [["timer start t 1", "timer pause t"], ["timer hold idle"]],
    "timer.resumed": [["timer hold idle", "timer release idle"], ["timer hold idle", "hang up"]],
    "timer.added": [["timer start t 1", "timer add t 1"]],
    "timer.warning": [["timer start t 9 warn=1", LATER]],
    "timer.charged": [["timer start t 9 charges=2", LATER]],
    "timer.expired": [["timer start t 9 repeat", "hang up", LATER], ["activity", LATER]],
    "timer.cancelled": [["timer start t 1", "clear t"], ["timer start t 1 owned", "hang up"]],
    "picture.ended": [[play_a_picture, LATER]],
    "sight.enter": [
        [CONE, "target set t at=9,9"],
        [f"{CONE} sweep=0:90 period=9", "target set t at=9,0", "clock step 600"],
    ],
    "sight.leave": [[CONE, "target set t at=9,9", "wall set w 5,0 5,50"]],
    "press": [
        ["pointer tap main 9,9"],
        ["box set mine size=full z=1 pressable", tap_as_a_visitor],
        ["pointer move main 9,9", LATER],
    ],
    "signal": [["signal s"]],
    "output.changed": [[attach_a_window]],
    "screen.changed": [[attach_a_marquee]],
}


def rule(name, on, request, more=""):
    return f"[rule {name}]\non={on}\nrequest={request}\n{more}\n"


@pytest.fixture
def start(make_daemon):
    def start(config):
        config += "[screen marquee]\n" if "screen.changed" in config else ""
        output = "window" if "output.changed" in config else "headless"
        daemon = make_daemon("--output", output, config=BASE + config, size="64x48")
        daemon.command += ["--draw-socket", daemon.socket.with_name("draw")]
        daemon.command += ["--set", "storage.volatile=yes"]
        return daemon.start()

    return start


def connect(daemon, name="draw"):
    daemon.clients.append(Client(daemon.socket.with_name(name)))
    return daemon.clients[-1]


def perform(daemon, client, steps):
    for step in steps:
        if callable(step):
            step(daemon, client)
        elif step == "hang up":
            daemon.hang_up(client)
        else:
            (daemon if step.startswith("clock") else client).ok(step)


def credit(daemon):
    return float(daemon.ok("clock advance 0", "timer get credit")["remaining"])


def test_every_event_is_tried_but_those_that_only_the_date_causes(start):
    assert sorted([*WAYS, "schedule.began", "schedule.ended"]) == sorted(EVENTS)
    assert connect(start("")).ask("clock date 2027-01-04").code == "denied"


@pytest.mark.parametrize(
    ("event", "steps"),
    [(event, steps) for event in WAYS for steps in WAYS[event]],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_owner_can_set_off_a_rule_that_gives_credit_and_a_draw_client_cannot(
    start, event, steps
):
    """Directly, through a second rule, and through a timer that a rule starts."""
    on = f"{event} {'t' if event == 'timer.added' else '*'}"
    config = rule("direct", on, "timer add credit 1")
    if not event.startswith("timer."):
        config += rule("fuse", on, "timer start fuse 1 if-missing")
        config += rule("late", "timer.expired fuse", "timer add credit 1")
    if event != "signal":
        config += rule("relay", on, "signal relay")
        config += rule("relayed", "signal relay", "timer add credit 1")
    for name in "sock", "draw":
        daemon = start(config + rule("witness", on, "box set seen"))
        daemon.ok("clock advance 0")
        before = credit(daemon)
        perform(daemon, connect(daemon, name), [*steps, LATER])
        assert daemon.ok("box get seen")
        assert (credit(daemon) > before) == (name == "sock")


def test_a_draw_clients_events_do_not_count_towards_credit(start):
    daemon = start(
        rule("direct", "signal s", "timer add credit 1", "count=3")
        + rule("gather", "signal s", "signal third", "count=3")
        + rule("relayed", "signal third", "timer add credit 10")
    )
    connect(daemon).ok("signal s", "signal s")
    daemon.ok("signal s")
    assert credit(daemon) == 0
    daemon.ok("signal s", "signal s")
    assert credit(daemon) == 1
    daemon.ok("signal s")
    assert credit(daemon) == 11


@pytest.mark.parametrize(
    "request_",
    ["timer start new 1h persist", "timer set * free", "timer resume credit", "activity"],
)
def test_no_other_change_to_a_persistent_timer_gets_through(start, request_):
    daemon = start(rule("r", "signal s", request_))
    daemon.ok("timer set credit paused", "timer start nap 1h persist reset-on-input", LATER)

    def stored():
        rows = daemon.ok("clock advance 0", "timer list").rows
        return [row for row in rows if row["persist"] == "yes"]

    before = stored()
    connect(daemon).ok("signal s")
    assert stored() == before
    daemon.ok("signal s")
    assert stored() != before


def test_an_owners_timer_counts_again_once_the_draw_clients_part_is_over(start):
    daemon = start(rule("r", "timer.expired", "timer add credit 1"))
    client = connect(daemon)
    client.ok("activity")
    daemon.ok("activity", LATER)
    assert credit(daemon) == 1

    daemon.ok("timer start t 1h reset-on-input")
    client.ok("timer set t rate=1000")
    daemon.ok("activity", "clock advance 5s")
    assert credit(daemon) == 1
    daemon.ok("timer start t 1", "clock advance 2s")
    assert credit(daemon) == 2


def test_every_request_on_the_books_is_one_that_no_rule_can_make():
    for name, row in DESCRIPTION["request"].items():
        if name.split()[0] in ("takings", "usage", "books", "storage"):
            assert {"question", "control"} & set(row["flags"]), name
