"""`timer use`, the formats of the digits, and the sweep of a timer with show-last."""

import pytest


@pytest.mark.parametrize(
    ("format_", "texts"),
    [
        ("auto", "51:04:05|24:00:00|23:59:59|1:30|2.5|0"),
        ("whole", "51:04:05|24:00:00|23:59:59|1:30|3|0"),
        ("seconds", "183845|86400|86399|90|3|0"),
        ("days", "2d 3:04:05|1d 0:00:00|23:59:59|1:30|3|0"),
    ],
)
def test_a_format_chooses_the_units(daemon, format_, texts):
    durations = ["183845", "86399.5", "86399", "90", "2.45", "0"]
    found = [
        daemon.ok(f"timer start t {duration} format={format_}", "timer get t")["text"]
        for duration in durations
    ]
    assert found == texts.split("|")


def test_the_longest_time_fits_in_days(daemon):
    daemon.ok("timer start t 34559999 format=days persist")
    assert daemon.restart().ok("timer get t")["text"] == "399d 23:59:59"


def test_per_cent_is_what_is_left_of_a_timer_and_what_is_done_of_a_gauge(daemon):
    daemon.ok("timer start t 10 format=percent")
    steps = ["0", "6", "0.05", "3.949", "0.001"]
    texts = [daemon.ok(f"clock advance {step}", "timer get t")["text"] for step in steps]
    assert texts == ["100%", "40%", "40%", "1%", "0%"]
    assert daemon.ok("timer set t progress=0.4", "timer get t")["text"] == "40%"
    assert daemon.ok("timer start t 0 format=percent", "timer get t")["text"] == "0%"


def test_a_use_spends_a_charge_and_keeps_the_options(daemon):
    daemon.ok("timer start blink 4 charges=3 label=Blink", "clock advance 1")
    watcher = daemon.watch()
    assert [daemon.ok("timer use blink")["charges"] for _ in range(2)] == ["1", "0"]
    assert watcher.events() == ["timer.started name=blink"] * 2
    assert daemon.ctl("timer", "use", "blink").returncode == 1
    assert daemon.ok("timer get blink")["remaining"] == "3.000"

    daemon.ok("clock advance 1h", "timer use blink")
    timer = daemon.ok("timer get blink")
    assert (timer["remaining"], timer["charges"], timer["label"]) == ("4.000", "2", "Blink")
    assert daemon.ask("timer use nobody").code == "not-found"


def test_a_use_that_is_not_ready_skips_only_its_own_line_and_one_that_is_is_stored(daemon):
    daemon.ok("timer start dash 4 charges=2 persist paused")
    reply = daemon.batch("timer use dash", "timer use dash")
    assert [row["result"] for row in reply.rows] == ["ok", "not-ready"]
    daemon.kill()
    assert daemon.start().ok("timer get dash")["charges"] == "0"


def test_a_timer_with_show_last_appears_full_and_drains_over_that_time(start_daemon):
    idle, short = start_daemon(), start_daemon()
    idle.ok("timer start idle 90s show-last=20s shape=ring", "clock advance 70")
    short.ok("timer start idle 20s shape=ring")
    for _ in range(3):
        assert idle.snapshot().any()
        assert (idle.snapshot() == short.snapshot()).all()
        idle.ok("clock advance 5")
        short.ok("clock advance 5")
    assert idle.ok("timer get idle")["progress"] == "0.944444"


def test_a_plain_timer_with_show_last_sweeps_over_its_whole_duration(start_daemon):
    late, always = start_daemon(), start_daemon()
    late.ok("timer start t 90s show-last=20s style=plain", "clock advance 75")
    always.ok("timer start t 90s style=plain", "clock advance 75")
    assert (late.snapshot() == always.snapshot()).all()
