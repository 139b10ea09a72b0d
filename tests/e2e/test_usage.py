"""Games and visits become rows of the usage, with the care that the takings get."""

import random

import pytest
from disk import Disk, full_disk, write_tree
from harness import Client, quote, wait_for
from stored import query

CONFIG = """
[timer credit]
duration=0
persist
metered
[timer idle]
duration=90s
arm-on-input
reset-on-input
log
"""


@pytest.fixture
def daemon(make_daemon):
    daemon = make_daemon(config=CONFIG, size="64x48")
    daemon.command += ["--draw-socket", daemon.socket.with_name("draw")]
    return daemon.start()


def usage(daemon):
    rows = daemon.ok("usage list").rows
    return [(row["timer"], row["tag"], float(row["seconds"])) for row in rows]


def play(daemon, tag):
    game = daemon.connect()
    game.ok(f"timer run credit tag={quote(tag)}")
    return game


def test_a_game_is_one_row_of_the_time_in_which_it_could_play(daemon):
    daemon.ok("timer add credit 60")
    game = play(daemon, 'Pac-Man "2"; --')
    daemon.ok("clock advance 10", "timer pause credit", "clock advance 1h", "timer resume credit")
    daemon.ok("clock advance 1h", "timer add credit 60", "clock advance 5")
    assert usage(daemon) == []
    daemon.hang_up(game)
    assert usage(daemon) == [("credit", 'Pac-Man "2"; --', 65)]
    assert usage(daemon.restart()) == [("credit", 'Pac-Man "2"; --', 65)]


def test_free_play_counts_and_a_game_that_never_had_credit_does_not(daemon):
    daemon.hang_up(play(daemon, "none"))
    daemon.ok("timer set credit free", "timer run credit tag=a", "clock advance 20")
    daemon.ok("timer run credit tag=b", "clock advance 7", "timer stop credit")
    daemon.ok("timer run credit", "clock advance 3", "timer cancel credit")
    assert usage(daemon) == [("credit", "a", 20), ("credit", "b", 7), ("credit", "", 3)]


def test_time_that_is_refunded_is_not_usage(daemon):
    daemon.ok("timer add credit 60", "timer run credit tag=a", "clock advance 20")
    daemon.ok("timer stop credit ago=5s")
    assert usage(daemon) == [("credit", "a", 15)]


def test_a_visit_lasts_from_its_first_input_to_its_last(daemon):
    daemon.ok("clock advance 1h", "activity", "clock advance 80", "activity", "clock advance 45")
    daemon.ok("activity", "clock advance 1h", "activity", "clock advance 90")
    daemon.ok("activity", "clock advance 9", "activity", "timer start idle 90 arm-on-input log")
    assert usage(daemon) == [("idle", "", 125), ("idle", "", 0), ("idle", "", 9)]
    assert set(daemon.ok("usage list").rows[0]) == {"id", "time", "timer", "tag", "seconds"}


def test_a_batch_that_fails_ends_no_visit(daemon):
    daemon.ok("activity", "clock advance 5")
    assert daemon.batch("timer cancel idle", "timer add nobody 1").code == "not-found"
    daemon.ok("activity", "clock advance 90")
    assert usage(daemon) == [("idle", "", 5)]


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_what_had_not_ended_is_a_row_after_the_next_start(daemon, end):
    daemon.ok("timer set credit free", "activity")
    play(daemon, "a")
    daemon.ok("clock advance 8", "activity", "clock advance 2")
    sql = "SELECT nanoseconds FROM open_usage"
    wait_for(lambda: query(daemon.state, sql) == [(10 * 10**9,), (8 * 10**9,)])
    daemon.ok("usage list", "clock advance 10")
    wait_for(lambda: query(daemon.state, sql)[0] == (20 * 10**9,))
    getattr(daemon, end)()
    for _ in range(2):
        assert sorted(usage(daemon.start())) == [("credit", "a", 20), ("idle", "", 8)]
        daemon.kill()


def test_a_power_cut_as_a_game_ends_leaves_one_row(make_daemon):
    daemon = make_daemon(config=CONFIG, size="64x48")
    disk, found = Disk(daemon), set()
    daemon.start().ok("timer add credit 60", "timer run credit tag=a", "clock advance 10")
    wait_for(lambda: query(daemon.state, "SELECT * FROM open_usage", "mirror.db"))
    daemon.ok("clock advance 3")
    for outcome in disk.outcomes_during(lambda: daemon.ok("timer stop credit", "usage list")):
        daemon.kill()
        write_tree(daemon.state, outcome)
        ((_, _, seconds),) = usage(daemon.start())
        found.add((seconds, float(daemon.ok("timer get credit")["remaining"])))
    assert found == {(10, 50), (13, 47)}
    daemon.stop()
    disk.close()


def test_usage_and_credit_agree_through_kills(daemon):
    rng = random.Random(1)
    daemon.ok("timer add credit 10h")
    for number in range(25):
        for _ in range(rng.randrange(1, 5)):
            daemon.ok(f"timer run credit tag={number}", f"clock advance {rng.randrange(1, 25)}")
            daemon.ok(rng.choice(["timer stop credit", "timer add credit 1"]))
        daemon.kill()
        daemon.start()
    left = float(daemon.ok("timer get credit")["remaining"])
    bought, played = (float(daemon.ok(f"{book} total")["seconds"]) for book in ("takings", "usage"))
    assert (played, played > 0) == (bought - left, True)


def test_a_row_that_a_full_disk_refuses_is_written_later(daemon):
    daemon.ok("timer add credit 60", "timer run credit tag=a", "clock advance 4")
    with full_disk(daemon):
        daemon.ok("timer stop credit")
        assert usage(daemon) == []
    daemon.ok("clock advance 10")
    assert wait_for(lambda: usage(daemon)) == [("credit", "a", 4)]


def test_the_draw_socket_cannot_log_read_or_flood(daemon):
    with Client(daemon.socket.with_name("draw")) as guest:
        for request in ["timer start mine 1 reset-on-input log", "usage list", "takings collect"]:
            assert guest.ask(request).code == "denied"
        guest.ok("timer start mine 1h metered", "timer run mine tag=a")
        daemon.ok("timer start theirs 1h metered", "clock advance 5")
        guest.ok("timer stop mine")
        for number in range(50):
            guest.ok(f"timer run theirs tag={number}")
            daemon.ok("clock advance 0.01")
        guest.ok("timer stop theirs")
    assert usage(daemon) == [("theirs", "0", 0.5)]


def test_the_meter_gives_its_tag(start_daemon):
    daemon = start_daemon(config=CONFIG, clock="real")
    daemon.ok("timer add credit 1h")
    assert daemon.ctl("meter", "credit", "--tag", 'Ms. "Pac" Man', "--", "true").returncode == 0
    assert [row[:2] for row in wait_for(lambda: usage(daemon))] == [("credit", 'Ms. "Pac" Man')]
