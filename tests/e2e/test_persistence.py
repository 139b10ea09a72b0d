"""Credit that was acknowledged is never lost, and credit that was refused is never given."""

import itertools
import os
import random
import resource
import select
import threading
import time
from contextlib import suppress

import pytest
from disk import Disk, full_disk, write_tree
from harness import is_sanitized, wait_for
from stored import query

KILLS = int(os.environ.get("OOZE_KILLS", "25" if is_sanitized() else "100"))
ICON = bytes([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 9, 9, 9, 128])


def remaining(daemon, name="credit"):
    return float(daemon.ok(f"timer get {name}")["remaining"])


def stored_seconds(daemon, copy="ooze.db"):
    return query(daemon.state, "SELECT total(remaining_ns) FROM timers", copy)[0][0] / 1e9


@pytest.fixture
def disk(make_daemon):
    """The disk under `disk.daemon`, which is running."""
    disk = Disk(make_daemon())
    disk.daemon.start()
    yield disk
    disk.daemon.stop()
    disk.close()


def pay_until_cut_off(client, serials, sent, acknowledged):
    with suppress(OSError):
        for serial in serials:
            sent.append(serial)
            client.ok(f"timer add credit 1s value=0.10 once={serial}")
            acknowledged.append(serial)


def test_kills_lose_no_acknowledged_coin_and_count_none_twice(start_daemon):
    daemon = start_daemon(size="64x48")
    daemon.ok("timer start credit 0 paused persist")
    rng, serials, total, survivors = random.Random(1), itertools.count(), 0, 0
    for _ in range(KILLS):
        sent, acknowledged = [], []
        mine = [[next(serials) for _ in range(300)] for _ in range(3)]
        payers = [
            threading.Thread(
                target=pay_until_cut_off, args=(daemon.connect(), each, sent, acknowledged)
            )
            for each in mine
        ]
        for payer in payers:
            payer.start()
        time.sleep(rng.uniform(0, 0.015))
        daemon.process.kill()
        for payer in payers:
            payer.join()
        daemon.kill()
        daemon.start()

        rows = daemon.ok(f"takings list after={total + 1}").rows
        assert {str(serial) for serial in acknowledged} <= {row["once"] for row in rows}
        assert remaining(daemon) == total + len(rows)
        for serial in sent:
            added = daemon.ok(f"timer add credit 1s value=0.10 once={serial}")["added"]
            assert added == "0.000" or serial not in acknowledged
        rows = daemon.ok(f"takings list after={total + 1}").rows
        assert sorted(int(row["once"]) for row in rows) == sorted(sent)
        total += len(sent)
        survivors += len(acknowledged)
        assert remaining(daemon) == total
        assert daemon.ok("status")["storage"] == "ok"
    assert survivors > 0
    assert daemon.ok("takings total")["value"] == f"{total // 10}.{total % 10}0"
    print(f"{KILLS} kills; {survivors} acknowledged coins, each in credit and takings once")


@pytest.mark.parametrize(
    "change",
    [
        "timer add credit 60 once=x",
        "timer set credit label=paid",
        "timer resume credit",
        "timer cancel credit",
        "timer start credit 9 icon=coin space=game",
        "timer start other 9 persist",
        "space set game 640x400",
        b"image set coin 1x1\nRGBA",
    ],
)
def test_what_was_acknowledged_outlasts_a_power_cut(disk, change):
    def stored():
        timers = [row for row in daemon.ok("timer list").rows if row["persist"] == "yes"]
        return timers and (timers, daemon.ok("image list").rows, daemon.ok("space list").rows)

    daemon = disk.daemon
    daemon.ok("space set game 320x200", b"image set coin 2x2\n" + ICON)
    daemon.ok("timer start credit 5 paused persist icon=coin space=game", change)
    before = stored()
    disk.cut_power()
    assert daemon.start().ok("status")["storage"] == "ok"
    assert stored() == before


def test_a_power_cut_in_the_middle_of_a_coin_leaves_the_credit_before_or_after_it(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 5 paused persist")
    found = set()
    for outcome in disk.outcomes_during(lambda: daemon.ok("timer add credit 60")):
        daemon.kill()
        write_tree(daemon.state, outcome)
        daemon.start()
        assert daemon.ok("status")["storage"] == "ok"
        found.add((remaining(daemon), daemon.ok("takings total")["count"]))
    assert found == {(5, "0"), (65, "1")}


def test_no_answer_comes_before_the_sync_has_ended(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 5 paused persist")
    payer = daemon.connect()
    with disk.hung() as wait_for_write:
        payer.send("timer add credit 60")
        wait_for_write()
        assert remaining(daemon) == 5
        assert select.select([payer.socket], [], [], 0)[0] == []
    assert payer.reply()["added"] == "60.000"


def test_a_coin_whose_sync_fails_is_refused_and_never_given(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 5 paused persist")
    with disk.failing():
        assert daemon.ask("timer add credit 60").code == "storage"
        assert remaining(daemon) == 5
        daemon.kill()
    assert remaining(daemon.start()) == 5
    assert daemon.ok("takings total")["count"] == "0"


def test_a_coin_that_a_killed_daemon_never_synced_is_safe_once_it_is_called_repeated(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 5 paused persist")
    disk.before_sync = lambda: daemon.process.kill() or daemon.process.wait()
    with pytest.raises(ConnectionError):
        daemon.ask("timer add credit 60 once=x")
    disk.before_sync = lambda: None
    daemon.kill()
    assert daemon.start().ok("timer add credit 60 once=x")["repeated"] == "yes"
    disk.cut_power()
    assert remaining(daemon.start()) == 65


def test_a_coin_is_one_sync(disk):
    disk.daemon.ok("timer start credit 5 paused persist")
    before = disk.syncs
    disk.daemon.ok(*(f"timer add credit 1 value=1 once={n}" for n in range(10)))
    assert disk.syncs - before == 10


def test_a_timer_returns_with_all_that_it_had(daemon):
    daemon.ok("space set game 320x200 fit=stretch", b"image set coin 2x2\n" + ICON)
    daemon.ok(
        "timer start credit 100 persist charges=3 rate=0.1 max=1h space=game at=30%,40.5 "
        "size=90x70 shape=rounded fill=grow direction=ccw start-angle=12.5 color=#12345678 "
        "background=red edge=blue icon=coin label=Münze expired-label=Ende warn=80 finish=pulse",
        "timer start gauge 5 persist progress=0.3 at=top-left style=plain",
        "timer start idle 5 persist arm-on-input",
        "clock advance 333",
        "timer pause credit",
    )
    before, picture = daemon.ok("timer list").rows, daemon.snapshot()
    daemon.ok("timer start passing 100")
    daemon.kill()
    daemon.start()
    assert daemon.ok("timer list").rows == before
    assert picture.any()
    assert (daemon.snapshot() == picture).all()


def test_a_pause_is_stored_to_the_instant_on_the_real_clock(start_daemon):
    daemon = start_daemon(clock="real")
    daemon.ok("timer start credit 1h persist rate=1000", "timer pause credit")
    before = remaining(daemon)
    daemon.kill()
    assert remaining(daemon.start()) == before


def test_running_time_is_written_every_ten_seconds_and_at_zero(daemon):
    daemon.ok("timer start credit 25 persist", "clock advance 9.9", "status")
    assert stored_seconds(daemon) == 25
    daemon.ok("clock advance 0.1")
    wait_for(lambda: stored_seconds(daemon, "mirror.db") == 15)
    daemon.kill()
    assert remaining(daemon.start()) == 15
    daemon.ok("clock advance 12")
    wait_for(lambda: stored_seconds(daemon) == 3)
    daemon.ok("clock advance 3")
    wait_for(lambda: stored_seconds(daemon) == 0)


def test_a_clean_stop_loses_no_running_time(daemon):
    daemon.ok("timer start credit 25 persist", "clock advance 3")
    assert remaining(daemon.restart()) == 22


def test_nothing_is_written_while_nothing_changes(start_daemon):
    def stamps():
        return {path.name: path.stat().st_mtime_ns for path in daemon.state.iterdir()}

    config = "[style s]\ncolor=red\n[timer credit]\nduration=25\npersist\nmetered\nstyle=s\n"
    daemon = start_daemon(config=config)
    daemon.ok(b"image set coin 2x2\n" + ICON, "timer start t 9 persist paused icon=coin style=s")
    daemon.stop()
    before = stamps()
    daemon.start().ok("timer start other 5", "timer pause t", "timer set t icon=coin", "reload")
    daemon.ok("clock advance 1h", "clock advance 1h", "takings total")
    daemon.stop()
    assert stamps() == before
    assert sorted(before) == ["mirror.db", "ooze.db", "reserve", "timers"]


def test_the_directory_is_not_made_until_something_is_stored(daemon):
    daemon.ok("timer start t 5", "takings list", "storage acknowledge")
    daemon.stop()
    assert not daemon.state.exists()


def test_an_icon_is_not_written_again_with_each_coin(daemon):
    pixels = random.Random(1).randbytes(256 * 256 * 4)
    daemon.ok(b"image set big 256x256\n" + pixels, "timer start credit 5 persist paused icon=big")
    log = daemon.state / "ooze.db-wal"
    before = log.stat().st_size
    daemon.ok("timer add credit 1", "timer start other 5 persist icon=big")
    assert log.stat().st_size - before < len(pixels) / 10


def test_cancelling_or_dropping_persist_takes_it_off_the_disk(daemon):
    daemon.ok(b"image set coin 2x2\n" + ICON, "timer start a 9 persist icon=coin")
    assert daemon.ask("image remove coin").code == "denied"
    daemon.ok("timer start b 9 persist", "timer start c 9 persist")
    daemon.ok("timer cancel a", "timer set b persist=no", "timer start c 9 persist=no")
    daemon.kill()
    assert daemon.start().ok("timer list").rows == []
    assert query(daemon.state, "SELECT name FROM images") == []


def test_a_slow_disk_holds_up_only_those_who_wait_for_it(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 1 persist")
    watcher, payer = daemon.watch("credit"), daemon.connect()
    with disk.hung() as wait_for_write:
        payer.send("timer add credit 60")
        wait_for_write()
        frames = int(daemon.ok("timer start other 9", "status")["frames"])
        assert remaining(daemon) == 1
        assert int(daemon.ok("clock advance 1.5", "status")["frames"]) > frames
    assert payer.reply()["added"] == "60.000"

    # The coin came before zero, so the game was never told to stop.
    assert remaining(daemon) == 59.5
    assert watcher.events() == ["timer.added name=credit added=60.000 remaining=61.000"]


def test_a_hung_disk_gives_no_free_play(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 1 persist")
    watcher, payer = daemon.watch(), daemon.connect()
    with disk.hung() as wait_for_write:
        payer.send("timer add credit 60")
        wait_for_write()
        daemon.ok("clock advance 5")
        assert watcher.events() == ["timer.expired name=credit"]
    assert payer.reply()["added"] == "60.000"
    assert remaining(daemon) == 60


def test_a_payment_is_made_though_its_client_has_gone(daemon):
    daemon.ok("timer start credit 0 paused persist")
    with daemon.connect() as payer:
        payer.send("timer add credit 1\n" * 5)
    wait_for(lambda: remaining(daemon) == 5)


def test_a_coin_for_one_timer_does_not_put_off_the_end_of_another(disk):
    daemon = disk.daemon
    daemon.ok("timer start one 1 persist", "timer start two 9 persist")
    watcher, payer = daemon.watch(), daemon.connect()
    with disk.hung() as wait_for_write:
        payer.send("timer add two 1")
        wait_for_write()
        daemon.ok("clock advance 1")
        assert watcher.events() == ["timer.expired name=one"]
    assert payer.reply()["added"] == "1.000"


def test_a_request_that_needs_no_disk_does_not_wait_for_it(disk):
    daemon = disk.daemon
    daemon.ok("timer start one 9", "timer start two 9 persist")
    payer = daemon.connect()
    with disk.hung() as wait_for_write:
        payer.send("timer add two 1")
        wait_for_write()
        daemon.ok("timer add one 1 once=x", "timer hold two", "timer pause o*", "clear *")
        assert [row["name"] for row in daemon.ok("timer list").rows] == ["two"]
    assert payer.reply()["added"] == "1.000"


def test_nobody_pays_for_the_time_that_a_coin_takes_to_reach_an_empty_timer(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 0 persist")
    payer = daemon.connect()
    with disk.hung() as wait_for_write:
        payer.send("timer add credit 60")
        wait_for_write()
        daemon.ok("clock advance 1.5")
    assert payer.reply().code == "ok"
    assert remaining(daemon) == 60


def test_an_expiry_that_a_hung_disk_put_off_comes_before_later_ones(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 1 persist", "timer start other 1.5")
    watcher, payer = daemon.watch(), daemon.connect()
    with disk.hung() as wait_for_write:
        payer.send("timer add credit 60")
        wait_for_write()
        daemon.ok("clock advance 5")
        assert watcher.events() == ["timer.expired name=credit", "timer.expired name=other"]
    assert payer.reply().code == "ok"


def test_a_full_disk_refuses_the_change_and_nothing_has_changed(daemon):
    daemon.ok("timer start credit 5 paused persist")
    watcher = daemon.watch()
    with full_disk(daemon):
        assert daemon.ask("timer add credit 60 once=x").code == "storage"
        assert daemon.ask("timer start new 5 persist").code == "storage"
        assert daemon.batch("timer start other 5", "timer cancel credit").code == "storage"
        assert daemon.ok("status")["storage"] == "failing"
        assert [row["remaining"] for row in daemon.ok("timer list").rows] == ["5.000"]
        assert watcher.events() == []
        daemon.ok("timer start passing 5")
    assert daemon.ok("timer add credit 60 once=x")["added"] == "60.000"
    assert daemon.ok("status")["storage"] == "ok"
    daemon.kill()
    assert remaining(daemon.start()) == 65


def test_a_full_disk_does_not_let_credit_run_down_after_the_game(daemon):
    daemon.ok("timer start credit 60 persist")
    with full_disk(daemon):
        assert daemon.ok("clock advance 5", "timer pause credit")["stored"] == "no"
        daemon.ok("clock advance 1h")
        assert remaining(daemon) == 55
        assert daemon.batch("timer pause credit", "timer add credit 1").code == "storage"
    daemon.ok("clock advance 10")
    wait_for(lambda: stored_seconds(daemon) == 55)
    daemon.kill()
    assert daemon.start().ok("timer get credit")["state"] == "paused"


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_credit_is_there_after_a_start_on_a_full_disk(daemon, end):
    daemon.ok("timer start credit 5 paused persist", "timer add credit 60")
    getattr(daemon, end)()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    daemon.popen["preexec_fn"] = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    assert remaining(daemon.start()) == 65
    assert daemon.ok("takings total")["count"] == "1"
    assert daemon.ask("timer add credit 1").code == "storage"
    assert daemon.ok("status")["storage"] == "failing"
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, limits)
    assert daemon.ok("timer add credit 1", "status")["storage"] == "ok"
    daemon.kill()
    assert remaining(daemon.start()) == 66


@pytest.mark.parametrize("release", ["timer cancel t", "timer set t persist=no", "timer start t 9"])
def test_an_icon_and_a_space_are_kept_for_just_as_long_as_credit_uses_them(daemon, release):
    removals = "image remove i", "space remove s"
    daemon.ok(b"image set i 1x1\nRGBA", "space set s 9x9", "timer start t 9 icon=i space=s")
    daemon.ok("timer set t persist")
    assert daemon.batch(release, *removals, "timer add nobody 1").line.startswith(
        "error not-found line 4:"
    )
    assert all("persistent" in daemon.ask(removal).message for removal in removals)
    daemon.ok(release, *removals)


def test_two_daemons_never_share_a_state_directory(daemon, start_daemon):
    daemon.ok("timer start credit 5 paused persist")
    second = start_daemon("--state-dir", daemon.state)
    assert "another daemon" in second.ask("timer start credit 9 persist").message


def test_a_configured_timer_starts_only_if_missing(start_daemon):
    daemon = start_daemon(config="[timer credit]\nduration=0\npaused=yes\npersist=yes\n")
    daemon.ok("timer add credit 3m")
    daemon.kill()
    assert remaining(daemon.start()) == 180


def test_a_timer_that_was_held_returns_as_its_release_would_leave_it(daemon):
    daemon.ok("timer start credit 0 persist warn=60", "timer start dash 9 persist", "timer hold *")
    daemon.ok("timer add credit 10", "timer add dash -9")
    assert remaining(daemon.restart()) == 10
    assert remaining(daemon.restart()) == 10
    daemon.ok("timer start dash 9 if-ready")


def send_and_see_it_taken(daemon, request):
    """The reply to the line before comes when the turn that takes both has ended."""
    client = daemon.connect()
    client.send(f"space list\n{request}")
    client.reply()
    daemon.ok("status", "status")
    return client


def test_a_resume_does_not_overtake_a_pause_that_waits_for_the_disk(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 600 persist")
    with disk.hung():
        hooks = [
            send_and_see_it_taken(daemon, f"timer {verb} credit") for verb in ("pause", "resume")
        ]
    assert [hook.reply().code for hook in hooks] == ["ok", "ok"]
    assert daemon.ok("timer get credit")["state"] == "running"


def test_a_coin_that_waits_behind_another_write_still_prevents_the_expiry(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 10.5 persist")
    watcher = daemon.watch()
    with disk.hung() as wait_for_write:
        daemon.ok("clock advance 10")
        wait_for_write()
        payer = send_and_see_it_taken(daemon, "timer add credit 60")
        daemon.ok("clock advance 1")
    assert payer.reply()["added"] == "60.000"
    assert [event.split()[0] for event in watcher.events()] == ["timer.added"]


def test_a_pattern_is_resolved_once_and_the_disk_and_the_scene_agree(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 5 persist paused", "timer start p/1 5 paused")
    with disk.hung() as wait_for_write:
        client = send_and_see_it_taken(daemon, "timer set p/* persist")
        wait_for_write()
        daemon.ok("timer start p/2 7 paused")
    assert client.reply().code == "ok"
    assert [row["persist"] for row in daemon.ok("timer list p/*").rows] == ["yes", "no"]
    daemon.kill()
    assert [row["name"] for row in daemon.start().ok("timer list p/*").rows] == ["p/1"]


@pytest.mark.parametrize("removal", ["timer cancel other", "text remove *", "clear *"])
def test_a_batch_that_is_being_written_is_made_whatever_is_removed_meanwhile(disk, removal):
    daemon = disk.daemon
    daemon.ok("timer start credit 5 persist paused", "timer start other 5", "text set t text=a")
    client = daemon.connect()
    client.ok("begin", "timer add credit 60 once=x", "timer add other 1", "text remove t")
    with disk.hung() as wait_for_write:
        client.send("commit")
        wait_for_write()
        remover = send_and_see_it_taken(daemon, removal)
    assert [row["result"] for row in client.reply().rows] == ["ok"] * 3
    assert remover.reply().code == "ok"
    assert remaining(daemon) == 65
    disk.cut_power()
    assert remaining(daemon.start()) == 65
    assert daemon.ok("takings total")["count"] == "1"


def test_a_batch_with_a_coin_is_seen_whole_and_only_once_it_is_stored(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 5 persist paused")
    client, watcher = daemon.connect(), daemon.watch()
    client.ok("begin", "box set thanks size=9", "timer add credit 60", "timer start toast 3")
    with disk.hung() as wait_for_write:
        client.send("commit")
        wait_for_write()
        assert daemon.ok("box list").rows == watcher.events() == []
    assert client.reply().code == "ok"
    assert daemon.ok("box get thanks")["shown"] == "yes"
    assert [event.split()[0] for event in watcher.events()] == ["timer.added", "timer.started"]


def test_the_takings_say_what_a_coin_really_added_after_a_hung_disk(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 3 persist max=60")
    payer = daemon.connect()
    with disk.hung() as wait_for_write:
        payer.send("timer add credit 60 value=1")
        wait_for_write()
        daemon.ok("clock advance 5")
    assert payer.reply()["added"] == "57.000"
    assert remaining(daemon) == 57
    assert daemon.ok("takings total")["seconds"] == "57.000"
    assert remaining(daemon.restart()) == 57


def test_a_reload_during_a_write_is_not_undone_by_it(disk):
    daemon = disk.daemon
    section = "[timer credit]\nduration=5\npersist\npaused\n"
    daemon.config.write_text(section)
    daemon.ok("reload", "timer add credit 1")
    with disk.hung() as wait_for_write:
        client = send_and_see_it_taken(daemon, "timer set credit label=Paid")
        wait_for_write()
        daemon.config.write_text(section + "protected\n")
        daemon.ok("reload")
    assert client.reply().code == "ok"
    for timer in daemon.ok("timer get credit"), daemon.restart().ok("timer get credit"):
        assert (timer["label"], timer["protected"]) == ("Paid", "yes")


BUTTONS = """
[timer credit]
duration=0
persist
paused
[button coin]
code=KEY_5
request=timer add credit 60 value=0.50
[button wipe]
code=KEY_6
request=timer cancel credit
"""


@pytest.mark.parametrize("then", ["time passes", "it stops"])
def test_a_buttons_coin_that_the_disk_refuses_is_kept_until_it_can_be_stored(start_daemon, then):
    daemon = start_daemon(config=BUTTONS)
    daemon.ok("button press coin")
    with full_disk(daemon):
        replies = [daemon.ask(f"button press {name}") for name in ("coin", "wipe", "coin")]
        assert [reply.code for reply in replies] == ["ok", "storage", "ok"]
        assert [reply.get("stored") for reply in replies] == ["no", None, "no"]
        daemon.ok("clock advance 1m")
        assert remaining(daemon) == 60
    if then == "time passes":
        wait_for(lambda: daemon.ok("clock advance 10") is not None and remaining(daemon) == 180)
    assert remaining(daemon.restart()) == 180
    assert daemon.ok("takings total")["value"] == "1.50"
    assert daemon.log().count("is kept until") == 2


def test_the_log_lists_the_coins_that_the_disk_never_took(start_daemon):
    daemon = start_daemon(config=BUTTONS)
    daemon.ok("button press coin")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    log_size = 4096  # room for the log, and none for the database
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (log_size, limits[1]))
    assert daemon.ok("button press coin")["stored"] == "no"
    daemon.stop()
    assert "button:coin: 'timer add credit 60 value=0.50' is lost" in daemon.log()


def test_the_same_id_from_two_clients_at_once_is_one_coin(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 0 persist paused")
    with disk.hung():
        payers = [send_and_see_it_taken(daemon, "timer add credit 60 once=x") for _ in range(2)]
    assert [payer.reply()["added"] for payer in payers] == ["60.000", "0.000"]
    assert daemon.ok("takings total")["count"] == "1"
