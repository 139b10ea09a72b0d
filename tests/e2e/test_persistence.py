"""Credit that was acknowledged is never lost, and credit that was refused is never given."""

import itertools
import random
import select
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest
from disk import Disk, full_disk, write_tree
from harness import wait_for

ICON = bytes([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 9, 9, 9, 128])


def remaining(daemon, name="credit"):
    return float(daemon.ok(f"timer get {name}")["remaining"])


def state_text(daemon):
    return (daemon.state / "timers").read_text()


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
            client.ok(f"timer add credit 1s once={serial}")
            acknowledged.append(serial)


def test_two_hundred_kills_lose_no_acknowledged_add_and_count_none_twice(start_daemon):
    daemon = start_daemon(size="64x48")
    daemon.ok("timer start credit 0 paused persist")
    rng, serials, total, survivors = random.Random(1), itertools.count(), 0, 0
    for _ in range(200):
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

        for serial in sent:
            added = daemon.ok(f"timer add credit 1s once={serial}")["added"]
            assert added == "0.000" or serial not in acknowledged
        total += len(sent)
        survivors += len(acknowledged)
        assert remaining(daemon) == total
    assert survivors > 0
    assert daemon.ok("status")["storage"] == "ok"


@pytest.mark.parametrize(
    "change",
    [
        "timer add credit 60 once=x",
        "timer set credit label=paid",
        "timer resume credit",
        "timer cancel credit",
        "timer start credit 9",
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
    daemon, outcomes = disk.daemon, []
    daemon.ok("timer start credit 5 paused persist")
    disk.before_sync = lambda: outcomes.extend(disk.outcomes())
    daemon.ok("timer add credit 60")
    disk.before_sync = lambda: None
    found = set()
    for outcome in outcomes:
        daemon.kill()
        write_tree(daemon.state, outcome)
        found.add(remaining(daemon.start()))
    assert found == {5, 65}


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


def test_the_last_1024_ids_are_remembered(daemon):
    daemon.ok("timer start credit 0 paused persist")
    daemon.batch(*(f"timer add credit 1 once=id{n}" for n in range(1025)))
    daemon.kill()
    daemon.start()
    assert daemon.ok("timer add credit 1 once=id1")["added"] == "0.000"
    assert daemon.ok("timer add credit 1 once=id0")["added"] == "1.000"


def test_running_time_is_written_every_ten_seconds_and_at_zero(daemon):
    daemon.ok("timer start credit 25 persist", "clock advance 9.9", "status")
    assert "remaining=25.000" in state_text(daemon)
    daemon.ok("clock advance 0.1")
    wait_for(lambda: "remaining=15.000" in state_text(daemon))
    daemon.kill()
    assert remaining(daemon.start()) == 15
    daemon.ok("clock advance 12")
    wait_for(lambda: "remaining=3.000" in state_text(daemon))
    daemon.ok("clock advance 3")
    wait_for(lambda: "remaining=0.000" in state_text(daemon))


def test_a_clean_stop_loses_no_running_time(daemon):
    daemon.ok("timer start credit 25 persist", "clock advance 3")
    assert remaining(daemon.restart()) == 22


def test_nothing_is_written_while_nothing_changes(daemon):
    daemon.ok(b"image set coin 2x2\n" + ICON, "timer start credit 25 persist paused icon=coin")
    (icon,) = daemon.state.glob("icon-*")
    icon_stamp = icon.stat().st_mtime_ns
    daemon.ok("timer add credit 1")
    stamp = (daemon.state / "timers").stat().st_mtime_ns
    daemon.ok("timer start other 5", "timer pause credit", "clock advance 1h", "clock advance 1h")
    daemon.restart().stop()
    assert (daemon.state / "timers").stat().st_mtime_ns == stamp
    assert icon.stat().st_mtime_ns == icon_stamp


def test_cancelling_or_dropping_persist_takes_it_off_the_disk(daemon):
    daemon.ok(b"image set coin 2x2\n" + ICON, "timer start a 9 persist icon=coin")
    assert daemon.ask("image remove coin").code == "denied"
    daemon.ok("timer start b 9 persist", "timer start c 9 persist")
    daemon.ok("timer cancel a", "timer set b persist=no", "timer start c 9")
    daemon.kill()
    assert daemon.start().ok("timer list").rows == []
    assert not list(daemon.state.glob("icon-*"))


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
    daemon.ok("timer start one 1", "timer start two 9 persist")
    watcher, payer = daemon.watch(), daemon.connect()
    with disk.hung() as wait_for_write:
        payer.send("timer add two 1")
        wait_for_write()
        daemon.ok("clock advance 1")
        assert watcher.events() == ["timer.expired name=one"]
    assert payer.reply()["added"] == "1.000"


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


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: bytes(len(data)),
        lambda data: data.replace(b"remaining=5", b"remaining=4"),
        lambda data: data.replace(b"ooze-state 1", b"ooze-state 9"),
    ],
    ids=["empty", "cut-short", "zeroed", "one-digit", "version-digit"],
)
def test_a_damaged_file_is_set_aside_and_reported(daemon, damage):
    daemon.ok("timer start credit 5 paused persist")
    daemon.stop()
    damaged = damage((daemon.state / "timers").read_bytes())
    (daemon.state / "timers").write_bytes(damaged)
    daemon.start()
    assert daemon.ok("timer list").rows == []
    daemon.ok("timer start credit 7 paused persist")
    assert daemon.ok("status")["storage"] == "damaged"
    assert "timers.damaged-1" in daemon.log()
    assert (daemon.state / "timers.damaged-1").read_bytes() == damaged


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


def test_many_icons_are_each_written_once_and_all_return(daemon):
    def files():
        return {path.name: path.stat().st_ino for path in daemon.state.glob("icon-*")}

    for n in range(20):
        daemon.ok(f"image set i{n} 1x1\n{n:04}".encode(), f"timer start t{n} 9 persist icon=i{n}")
    before = files()
    daemon.restart()
    daemon.ok("timer add t0 1", "timer cancel t7")
    assert len(before) == 20 and len(files()) == 19 and files().items() < before.items()
    assert len(daemon.restart().ok("image list").rows) == 19


def test_a_lost_icon_costs_no_credit(daemon):
    daemon.ok(b"image set coin 2x2\n" + ICON, "timer start credit 5 paused persist icon=coin")
    daemon.stop()
    next(daemon.state.glob("icon-*")).write_bytes(b"x" * 16)
    assert remaining(daemon.start()) == 5
    assert "damaged" in daemon.log()


def with_checksum(body):
    digest = 0xCBF29CE484222325
    for byte in body.encode():
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return f"{body}end {digest:016x}\n"


def test_a_file_of_a_later_release_is_left_alone(make_daemon):
    daemon = make_daemon()
    daemon.state.mkdir()
    (daemon.state / "timers").write_text(text := with_checksum("ooze-state 2\nnovelty\n"))
    assert daemon.start().ask("timer start credit 5 persist").code == "storage"
    daemon.stop()
    assert state_text(daemon) == text


def test_format_1_opens_whole(make_daemon):
    """What users have stored. The sample never changes; a new format gets a new one."""
    daemon = make_daemon()
    shutil.copytree(Path(__file__).parent / "state-format-1", daemon.state)
    daemon.start()
    keys = ("name", "state", "remaining", "duration", "progress", "charges")
    assert [" ".join(row[key] for key in keys) for row in daemon.ok("timer list").rows] == [
        "credit paused 150.000 200.000 0.250 2",
        "gauge running 7.000 10.000 0.300 0",
        "idle armed 90.000 90.000 0.000 0",
    ]
    assert daemon.ok("timer get credit")["label"] == 'Münze "1"'
    assert daemon.ok('timer add credit 1 once="card 7"')["repeated"] == "yes"
    assert daemon.ok("image list").rows == [{"name": "coin", "width": "2", "height": "2"}]
    assert daemon.ok("space list").rows[0]["fit"] == "stretch"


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


def test_a_timer_that_joins_a_pattern_during_the_write_is_stored_too(disk):
    daemon = disk.daemon
    daemon.ok("timer start credit 5 persist paused", "timer start p/1 5 paused")
    with disk.hung() as wait_for_write:
        client = send_and_see_it_taken(daemon, "timer set p/* persist")
        wait_for_write()
        daemon.ok("timer start p/2 7 paused")
    assert client.reply().code == "ok"
    daemon.kill()
    assert remaining(daemon.start(), "p/2") == 7
