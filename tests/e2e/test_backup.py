"""`storage backup` and `storage restore`."""

import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from disk import Disk, full_disk, write_tree
from harness import SOURCE
from stored import add_rows, query

MILLION = 1_000_000
TIME = "2026-12-24T17:30:05+01:00"


def run(daemon, verb, path):
    done = daemon.ctl("storage", verb, path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def remaining(daemon, name="credit"):
    return float(daemon.ok(f"timer get {name}")["remaining"])


def coins(daemon):
    rows = daemon.ok("takings list").rows
    return {row["once"]: int(row["id"]) for row in rows if row["kind"] == "add"}


def pay(daemon, *ids):
    return daemon.ok(*(f"timer add credit 60 value=0.50 once={id_}" for id_ in ids))


@pytest.fixture
def backup(daemon, tmp_path):
    """Of `daemon`, with the coins a and b."""
    daemon.ok(b"image set coin 1x1\nRGBA", "space set game 32x20")
    daemon.ok("timer start credit 0 persist paused protected icon=coin space=game")
    pay(daemon, "a", "b")
    run(daemon, "backup", tmp_path / "backup.db")
    return tmp_path / "backup.db"


def test_a_second_backup_takes_the_place_of_the_first(daemon, backup):
    pay(daemon, "c")
    run(daemon, "backup", backup)
    assert query(backup.parent, "SELECT id FROM once", backup.name) == [("a",), ("b",), ("c",)]
    assert list(backup.parent.iterdir()) == [backup]


def test_a_backup_that_fails_leaves_the_earlier_one_and_blames_no_database(daemon, backup):
    before = backup.read_bytes()
    with full_disk(daemon):
        done = daemon.ctl("storage", "backup", backup)
    assert (done.returncode != 0, "cannot write the backup" in done.stderr) == (True, True)
    assert (backup.read_bytes(), list(backup.parent.iterdir())) == (before, [backup])
    assert daemon.ok("status")["storage"] == "ok"
    for path in (backup.parent, backup.parent / "none/backup.db"):
        assert str(path) in daemon.ctl("storage", "backup", path).stderr


def test_a_damaged_database_gives_no_backup_until_it_is_repaired(daemon, backup):
    path = daemon.restart().state / "ooze.db"
    with path.open("r+b") as file:
        file.write(path.read_bytes().replace(b"0.50", b"0.90"))
    assert "repair" in daemon.ctl("storage", "backup", backup).stderr
    assert query(backup.parent, "SELECT DISTINCT value FROM once", backup.name) != [("0.90",)]


def test_a_restore_keeps_later_rows_and_gives_ids_that_a_copier_has_not_seen(daemon, backup):
    pay(daemon, "c")
    before = daemon.ok("takings list").rows
    run(daemon, "restore", backup)
    *kept, record = daemon.ok("takings list").rows
    assert kept == before
    assert (record["kind"], record["timer"], record["seconds"]) == ("restore", "credit", "-60.000")
    assert (remaining(daemon), pay(daemon, "c")["repeated"]) == (120, "yes")
    pay(daemon, "d", "e", "f")
    assert min(coins(daemon)[id_] for id_ in "def") > MILLION + int(before[-1]["id"])
    daemon.kill()
    assert (daemon.start().ok("status")["storage"], remaining(daemon)) == ("restored", 300)
    daemon.ok("storage acknowledge")
    assert daemon.restart().ok("status")["storage"] == "ok"


def test_a_restore_on_a_new_card_loses_and_doubles_nothing(daemon, backup, start_daemon, tmp_path):
    new = start_daemon()
    new.ok("timer start credit 7 persist paused", "timer start extra 9 persist paused")
    pay(new, "x", "y")
    run(new, "backup", tmp_path / "own.db")
    for path in (backup, backup, tmp_path / "own.db", backup):
        run(new, "restore", path)
        assert new.ok("takings total")["value"] == "2.00"
    ids = coins(new)
    assert ({id_: ids[id_] for id_ in "ab"}, ids["x"] > MILLION) == (coins(daemon), True)
    for _ in range(2):
        assert (remaining(new), remaining(new, "extra")) == (120, 9)
        assert new.ok("timer get credit") == daemon.ok("timer get credit")
        assert new.ok("image list").rows == daemon.ok("image list").rows
        assert [pay(new, id_)["repeated"] for id_ in "abxy"] == ["yes"] * 4
        new.stop()
        (new.state / "ooze.db").unlink()
        new.start()


def test_usage_periods_and_equal_coins_are_merged_once(make_daemon, tmp_path):
    daemons = {name: make_daemon().start() for name in ("old", "new")}
    for name, daemon in daemons.items():
        daemon.ok(f"timer start {name} 0 persist paused")
        daemon.stop()
        coin = (TIME, "credit", "add", 10**9, "1", f"button:{name}", None)
        add_rows(daemon.state, "takings", [coin] * 3)
        add_rows(daemon.state, "usage", [(TIME, "credit", "run", 10**9, name)] * 2)
        add_rows(daemon.state, "periods", [("rule", name, None), ("rule", "both", None)])
        daemon.start()
    run(daemons["old"], "backup", tmp_path / "old.db")
    new = daemons["new"]
    for _ in range(2):
        run(new, "restore", tmp_path / "old.db")
        assert [row["count"] for row in new.ok("takings total by=source").rows] == ["3", "3"]
        assert [row["count"] for row in new.ok("usage total by=tag").rows] == ["2", "2"]
        assert query(new.state, "SELECT period FROM periods") == [("both",), ("new",), ("old",)]


def test_a_backup_of_format_2_is_restored(daemon, tmp_path):
    shutil.copy(SOURCE / "tests/e2e/state-format-2/ooze.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "ooze.db")) as db:
        db.execute("VACUUM INTO ?", (str(tmp_path / "backup.db"),))
    for name in ("backup.db", "ooze.db"):
        run(daemon, "restore", tmp_path / name)
        assert (remaining(daemon), daemon.ok("takings total")["value"]) == (345, "1.00")
    assert daemon.restart().ok('timer add credit 1 once="card 7"')["repeated"] == "yes"


def test_a_file_that_is_no_whole_backup_is_refused_and_the_credit_stays(daemon, backup):
    whole, bad = backup.read_bytes(), backup.with_name("bad")
    with closing(sqlite3.connect(bad)) as db:
        db.execute("CREATE TABLE timers (name)")
    pay(daemon, "c")
    before = daemon.ok("takings list").rows
    for data, cause in [
        (bad.read_bytes(), "not a backup"),
        (b"", "not a backup"),
        (b"id,time\n1,2026\n" * 99, "not a backup"),
        (random.Random(1).randbytes(9000), "not a backup"),
        (whole[:-1024], "damaged"),
        (whole.replace(b"0.50", b"0.90", 1), "damaged"),
        (whole[:63] + b"\4" + whole[64:], "format 4"),
    ]:
        bad.write_bytes(data)
        done = daemon.ctl("storage", "restore", bad)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    os.mkfifo(backup.with_name("pipe"))
    for path in (backup.parent, backup.with_name("pipe"), daemon.state / "ooze.db", "missing"):
        assert daemon.ctl("storage", "restore", path).returncode == 2
    assert (remaining(daemon), daemon.ok("takings list").rows) == (180, before)
    assert daemon.ok("status")["storage"] == "ok"


def test_a_restore_that_the_disk_refuses_changes_nothing(daemon, backup):
    pay(daemon, "c")
    with full_disk(daemon):
        assert daemon.ctl("storage", "restore", backup).returncode != 0
    assert remaining(daemon) == 180
    run(daemon, "restore", backup)
    assert remaining(daemon) == 120


def test_a_power_cut_in_a_restore_leaves_the_old_state_or_the_new(backup, make_daemon):
    daemon = make_daemon(size="64x48")
    disk, found = Disk(daemon), set()
    daemon.start().ok("timer start credit 7 persist paused")
    for outcome in disk.outcomes_during(lambda: run(daemon, "restore", backup)):
        daemon.kill()
        write_tree(daemon.state, outcome)
        found.add((daemon.start().ok("status")["storage"], remaining(daemon), len(coins(daemon))))
    assert found == {("ok", 7, 0), ("restored", 120, 2)}
    daemon.stop()
    disk.close()
