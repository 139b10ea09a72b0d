"""Stopwatches, overtime, timers that end at a time of day, and `open-to-run`."""

import os

import pytest
from games import Arcade, wait_until
from harness import PATIENCE, Client, wait_for

MONDAY = "2027-01-04"


@pytest.fixture
def daemon(make_daemon):
    daemon = make_daemon(env={**os.environ, "TZ": "Europe/Berlin"}, size="320x240")
    daemon.command += ["--date", f"{MONDAY} 08:00"]
    return daemon.start()


def read(daemon, *keys):
    timer = daemon.ok("timer get t")
    return " ".join(timer[key].removesuffix(".000") for key in keys)


def expiries(watcher):
    watcher.ok("space list")
    lines, watcher.pending = watcher.pending, []
    return [line.partition("time=")[2] for line in lines if "timer.expired" in line]


def test_a_stopwatch_counts_up_and_never_expires(daemon):
    watcher = daemon.watch()
    daemon.ok("timer start t 0 up warn=5 persist", "clock advance 65.9")
    assert read(daemon, "state", "elapsed", "text", "shown") == "running 65.900 1:05 yes"
    daemon.ok("timer pause t", "clock advance 1h", "timer resume t", "timer set t rate=2")
    daemon.ok("clock advance 2.05", "timer add t 10")
    assert read(daemon, "elapsed", "remaining") == "80 0"
    assert not [event for event in watcher.events() if "expired" in event or "warning" in event]
    daemon.restart().ok("clock advance 5")
    assert read(daemon, "elapsed") == "90"
    assert daemon.ok("timer add t -1h")["added"] == "-90.000"
    assert daemon.ok("clock advance 1", "timer start t 0 up", "timer get t")["elapsed"] == "0.000"


def test_a_stopwatchs_sweep_grows_once_a_minute(daemon):
    daemon.ok("timer start t 0 up style=plain shape=circle size=200", "clock advance 75")
    picture = daemon.snapshot()
    assert (picture[80, 200, 3] > 0, picture[80, 120, 3], picture[160, 200, 3]) == (True, 0, 0)


def test_up_with_a_duration_counts_up_to_it(daemon):
    daemon.ok("timer start t 10m up format=clock keep", "clock advance 52.5")
    assert read(daemon, "text", "elapsed", "remaining") == "00:52 52.500 547.500"
    daemon.ok("clock advance 1h")
    assert read(daemon, "text", "state") == "10:00 expired"


def test_overtime_expires_once_and_counts_on(daemon):
    watcher = daemon.watch()
    daemon.ok("timer start t 1m overtime persist", "clock advance 59")
    assert read(daemon, "text", "over") == "1.0 0"
    daemon.ok("clock advance 6.5")
    assert read(daemon, "state", "text", "over", "shown") == "expired +0:05 5.500 yes"
    daemon.ok("timer pause t", "clock advance 1h", "timer add t -2m")
    assert (read(daemon, "text"), len(expiries(watcher))) == ("+2:05", 1)
    daemon.restart().ok("timer resume t", "clock advance 4.5", "timer add t 3m")
    assert read(daemon, "state", "remaining", "over") == "running 50 0"
    rows = daemon.ok("takings list").rows
    assert [row["seconds"] for row in rows if row["kind"] == "add"] == ["-120.000", "180.000"]


@pytest.mark.parametrize("options", ["0 up", "0.5 overtime", "1h up"])
def test_digits_that_count_up_are_redrawn_on_a_real_clock(start_daemon, options):
    daemon = start_daemon(clock="real", size="64x48")
    daemon.ok(f"timer start t {options} hidden", "text set words text={time} timer=t")
    wait_for(lambda: daemon.ok("timer get t")["text"] in ("1", "+0:01"))
    frames = int(daemon.ok("status")["frames"])
    wait_for(lambda: int(daemon.ok("status")["frames"]) >= frames + 2)


def test_the_clock_format_keeps_its_width(daemon):
    widths = set()
    daemon.ok("text set words text={time} timer=t")
    for length, text in ("1h", "1:00:00"), ("5m", "05:00"), ("51.2", "00:52"), ("0.1", "00:01"):
        daemon.ok(f"timer start t {length} format=clock")
        assert read(daemon, "text") == text
        widths.add(daemon.ok("text get words")["width"])
    assert len(widths) == 2


def test_a_time_of_day_with_repeat_is_daily_through_a_change_of_the_clocks(daemon):
    watcher = daemon.watch()
    daemon.ok('clock date "2027-03-26 09:36"', "timer start t @17:00 repeat")
    for hours in 7.4, 24, 23, 24:
        assert (read(daemon, "remaining"), expiries(watcher)) == (f"{hours * 3600:.0f}", [])
        daemon.ok(f"clock advance {hours}h")
        assert [time[11:19] for time in expiries(watcher)] == ["17:00:00"]
    daemon.ok('clock date "2027-03-29 16:59:58"', "clock advance 1m")
    assert expiries(watcher) == []


@pytest.mark.parametrize(
    ("until", "date", "remaining"),
    [
        ("@17:30", f"{MONDAY} 17:00", 1800),
        ("@17:30", f"{MONDAY} 07:00", 37800),
        ("@17:30", f"{MONDAY} 18:00", 0),
        ("@17:30", "2027-01-07 17:00", 1800),
        ("@17:30", "2020-06-01 17:00", 1800),
        ('"@2027-01-05 18:00"', "2027-01-03 18:00", 172800),
        ('"@2027-01-05 18:00"', "2027-01-07 17:00", 0),
        ("@17:30 paused", f"{MONDAY} 17:00", 34200),
    ],
)
def test_a_timer_until_a_time_follows_a_step_of_the_date(daemon, until, date, remaining):
    daemon.ok(f"timer start t {until} persist", f"timer start passing {until}")
    daemon.ok(f'clock date "{date}"')
    assert float(daemon.ok("timer get passing")["remaining"]) == remaining
    daemon.ok(f'clock date "{MONDAY} 08:00"', f"timer start t {until}")
    daemon.command[-1] = date
    assert float(read(daemon.restart(), "remaining")) == remaining


def test_a_section_can_run_until_a_time(daemon):
    daemon.config.write_text("[timer t]\nduration = @2027-01-04 09:00\n[timer u]\nduration=@5pm\n")
    daemon.ok("reload")
    assert [row["remaining"] for row in daemon.ok("timer list").rows] == ["3600.000", "32400.000"]


@pytest.mark.parametrize(
    ("word", "code", "message"),
    [
        ("@24:00", "invalid", "is not a time of day"),
        ("@soon", "invalid", "is not a time of day"),
        ("@03/04/2027", "invalid", "is ambiguous"),
        ("@2030-01-01", "limit", "400 days"),
    ],
)
def test_a_time_that_cannot_be_meant_is_refused(daemon, word, code, message):
    reply = daemon.ask(f"timer start t {word}")
    assert (reply.code, message in reply.message) == (code, True)


ALLOWANCE = """
[timer credit]
duration = 0
persist
protected
metered
open-to-run
[timer other]
duration = 0
persist
metered
[rule refill]
on = timer.expired credit
request = timer add other 1m
[rule bonus]
on = timer.added credit value=1
request = timer add other 1
"""


@pytest.fixture
def home(make_daemon):
    daemon = make_daemon(config=ALLOWANCE)
    daemon.draw_socket = daemon.socket.with_name("draw")
    daemon.command += ["--draw-socket", daemon.draw_socket]
    daemon.start().ok("timer add credit 1m")
    return daemon


def test_a_draw_client_may_run_an_open_timer_and_gains_nothing_by_it(home):
    with Client(home.draw_socket) as child:
        for request in "timer start credit/continue 9", "input keep", "timer run other":
            assert child.ask(request).code == "denied"
        child.ok("timer run credit tag=game", "timer start credit/continue 9", "input keep")
        child.ok("timer cancel credit/continue", "input release")
        refused = ["timer stop credit ago=1h", "timer hold credit", "timer pause credit"]
        refused += ["timer add credit 1", "timer start other/continue 9"]
        refused += ["timer start credit/continue 9 persist", "timer start t 9 open-to-run"]
        assert {child.ask(request).code for request in refused} == {"denied"}

        home.ok("timer start credit 20 force", "reload", "timer add credit 10 value=1")
        home.ok("clock advance 1m")
        assert [row["remaining"] for row in home.ok("timer list").rows] == ["0.000", "1.000"]
        home.ok("timer set credit open-to-run=no force")
        assert home.ok("timer get credit")["runs"] == "0"


def test_the_meter_works_on_the_draw_socket_with_no_free_time(home, tmp_path):
    arcade = Arcade(tmp_path, home)
    try:
        command = "oozectl", "--socket", home.draw_socket, "meter", "credit", "--grace", "1h"
        meter = arcade.start(*command, "--", "emulator", "game")
        game = arcade.pid_of("game")
        home.ok("timer wait credit until=running", "clock advance 1m")
        wait_until("frozen", game)
        wait_for(lambda: home.ask("timer get credit/continue").code == "ok")
        home.ok("timer add credit 1m")
        wait_until("playing", game)
        home.ok("clock advance 20")
        arcade.quit("game", 7)
        assert meter.wait(PATIENCE) == 7
    finally:
        arcade.close()
    assert home.ok("timer get credit")["remaining"] == "40.000"
