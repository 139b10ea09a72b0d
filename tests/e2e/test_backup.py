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
