"""Damage to the state directory, its loss, and its replacement under a running daemon."""

import os
import random
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from disk import Disk, read_tree, write_tree
from harness import SOURCE, is_sanitized, wait_for
from stored import COPIES, query, with_ending

ROUNDS = int(os.environ.get("OOZE_DAMAGE_ROUNDS", "100" if is_sanitized() else "500"))
FILES = [*COPIES, "timers"]


def fill(daemon):
    daemon.ok(b"image set coin 20x20\n" + random.Random(1).randbytes(1600), "space set game 32x20")
    daemon.ok("timer start credit 0 paused persist protected icon=coin space=game")
    daemon.ok("timer start gone 9 paused persist", "timer start p/2 77 paused persist label=two")
    daemon.batch(*(f"timer add credit 3m value=0.50 once=card-{n}" for n in range(60)))
    daemon.ok("timer cancel gone", "takings collect")
    daemon.ok("timer start game 9 metered", "timer run game tag=Galaga", "clock advance 1")
    daemon.ok("timer cancel game", "usage list")


def contents(daemon):
    """All that is stored, as clients can see it."""
    questions = ["timer list", "image list", "space list", "takings list", "takings total by=day"]
    questions += ["usage list", "takings total since=collection"]
    replies = [daemon.ok(question) for question in questions]
    return [(reply.line, reply.rows) for reply in replies]


def storage(daemon):
    return daemon.ok("status")["storage"]


def flip(path, at, mask=1):
    data = bytearray(path.read_bytes())
    data[at] ^= mask
    path.write_bytes(data)


def harm(path, rng):
    """Half of the flips are in the headers of the file and of its pages, where most is at stake."""
    size, choice = path.stat().st_size, rng.random()
    if choice < 0.08:
        path.unlink()
    elif choice < 0.25:
        os.truncate(path, rng.choice([0, size - 1, rng.randrange(size), size // 2048 * 1024]))
    else:
        places = [rng.randrange(100), rng.randrange(size) // 1024 * 1024 + rng.randrange(16)]
        at = rng.choice([*places, rng.randrange(size), rng.randrange(size)]) % size
        flip(path, at, rng.choice([1 << rng.randrange(8), rng.randrange(1, 256)]))


@pytest.fixture
def disk(make_daemon):
    disk = Disk(make_daemon(size="64x48"))
    yield disk
    disk.daemon.stop()
    disk.close()


@pytest.fixture
def daemon_in_memory(make_daemon):
    """Its syncs cost nothing, so that hundreds of recoveries are quick on any disk."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        daemon = make_daemon("--state-dir", f"{folder}/state", size="64x48")
        daemon.state = Path(folder) / "state"
        yield daemon.start()
        daemon.stop()


def test_no_damage_to_one_file_after_a_clean_stop_loses_anything(daemon_in_memory):
    daemon = daemon_in_memory
    fill(daemon)
    right = contents(daemon.restart())
    daemon.stop()
    whole, rng, noticed = read_tree(daemon.state), random.Random(1), 0
    assert sorted(whole) == sorted([*FILES, "reserve"])
    for number in range(ROUNDS):
        write_tree(daemon.state, whole)
        harm(daemon.state / FILES[number % 5 % 3], rng)
        assert contents(daemon.start()) == right, (number, daemon.log())
        assert daemon.ok("timer add credit 3m value=0.50 once=card-7")["repeated"] == "yes"
        assert daemon.ok("timer add credit 1")["added"] == "1.000", (number, daemon.log())
        assert storage(daemon) in ("ok", "recovered"), (number, daemon.log())
        noticed += storage(daemon) == "recovered"
        daemon.kill()
        daemon.log_path.unlink()
    print(f"{ROUNDS} damaged files: {noticed} were recovered, and the rest had lost unused bytes")
    assert noticed > ROUNDS / 2


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: flip(path, 18, 4)])
def test_a_recovery_is_reported_until_acknowledged_and_leaves_two_copies(daemon, name, damage):
    fill(daemon)
    right = contents(daemon)
    daemon.stop()
    damage(daemon.state / name)
    damaged = read_tree(daemon.state).get(name)
    assert storage(daemon.start()) == "recovered"
    assert f"storage: recovered: {daemon.state / name}" in daemon.log()
    assert storage(daemon.restart()) == "recovered"
    assert read_tree(daemon.state).get(f"{name}.damaged-1") == damaged
    assert daemon.ctl("storage", "acknowledge").returncode == 0
    assert storage(daemon) == storage(daemon.restart()) == "ok"
    daemon.stop()
    (daemon.state / COPIES[name == "ooze.db"]).unlink()
    assert contents(daemon.start()) == right


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE timers SET remaining_ns = 1e12",
        "UPDATE takings SET value = '0.05' WHERE id = 9",
        "DELETE FROM takings WHERE id = 9",
        "DELETE FROM timers",
        "DELETE FROM once WHERE id = 'card-7'",
        "UPDATE usage SET tag = 'Pac-Man'",
        "INSERT INTO periods VALUES ('bonus', 'today', NULL, 0)",
        "DROP INDEX takings_by_time",
    ],
)
def test_an_edit_that_sqlite_finds_nothing_wrong_with_is_undone(daemon, edit):
    fill(daemon)
    right = contents(daemon)
    daemon.stop()
    with closing(sqlite3.connect(daemon.state / "ooze.db")) as db, db:
        db.execute(edit)
    assert contents(daemon.start()) == right
    assert storage(daemon) == "recovered"


def test_after_a_crash_one_damaged_file_costs_at_most_ten_seconds_and_says_so(
    daemon_in_memory,
):
    daemon = daemon_in_memory
    fill(daemon)
    daemon.ok("clock advance 8")
    wait_for(lambda: query(daemon.state, "SELECT max(id) FROM takings", "mirror.db") == [(65,)])
    earlier = contents(daemon)
    daemon.ok("timer add credit 1")
    latest = contents(daemon)
    daemon.kill()
    crashed, found = read_tree(daemon.state), set()
    harms = [os.unlink, lambda path: os.truncate(path, 20), lambda path: flip(path, -9)]
    for name in crashed:
        for damage in harms:
            write_tree(daemon.state, crashed)
            damage(daemon.state / name)
            kept_all = contents(daemon.start()) == latest
            assert kept_all or (contents(daemon) == earlier and storage(daemon) == "damaged"), name
            assert storage(daemon) != "damaged" or not kept_all
            daemon.ok("timer add credit 1")
            assert daemon.ok("takings list").rows[-1]["id"] == "67"
            found.add(kept_all)
            daemon.kill()
    assert found == {True, False}


def test_with_both_copies_damaged_the_rows_that_are_right_are_kept(daemon):
    fill(daemon)
    right = contents(daemon)
    daemon.stop()
    for name, text in zip(COPIES, [b"label=two", b"user:"], strict=True):
        path = daemon.state / name
        path.write_bytes(path.read_bytes().replace(text, text.upper()))
    assert contents(daemon.start()) == right
    assert storage(daemon) == storage(daemon.restart()) == "damaged"


def test_with_both_copies_gone_the_daemon_starts_empty_and_says_so(daemon):
    fill(daemon)
    daemon.stop()
    for name in COPIES:
        (daemon.state / name).unlink()
    assert daemon.start().ok("timer list").rows == []
    assert daemon.ok("timer start credit 7 persist", "status")["storage"] == "damaged"


@pytest.mark.parametrize("name", FILES)
def test_a_power_cut_at_any_point_of_a_recovery_loses_nothing(disk, name):
    daemon = disk.daemon.start()
    fill(daemon)
    right = contents(daemon)
    daemon.stop()
    flip(daemon.state / name, 3)
    disk.sync_all()
    for outcome in disk.outcomes_during(daemon.start):
        daemon.kill()
        write_tree(daemon.state, outcome)
        assert contents(daemon.start()) == right
        assert storage(daemon) == "recovered"


def test_a_power_cut_at_any_point_of_the_first_write_raises_no_alarm(disk):
    daemon = disk.daemon.start()
    for outcome in disk.outcomes_during(lambda: daemon.ok("timer start credit 5 paused persist")):
        daemon.kill()
        write_tree(daemon.state, outcome)
        daemon.start().ok("timer start credit 5 paused persist if-missing")
        assert storage(daemon) == "ok"
        assert len(daemon.ok("takings list").rows) == 1


def replace_by_copy(state):
    state.rename(state.with_name("old"))
    shutil.copytree(state.with_name("old"), state)


def replace_by_nothing(state):
    state.rename(state.with_name("old"))
    state.mkdir()


@pytest.mark.parametrize(
    ("disturb", "taken"),
    [
        (shutil.rmtree, False),
        (replace_by_copy, False),
        (replace_by_nothing, False),
        (lambda state: [path.unlink() for path in state.iterdir()], False),
        (lambda state: (state / "ooze.db").unlink(), True),
        (lambda state: (state / "ooze.db-wal").unlink(), True),
        (lambda state: (state / "mirror.db").unlink(), True),
    ],
)
def test_a_coin_is_acknowledged_only_if_the_next_start_will_find_it(daemon, disturb, taken):
    fill(daemon)
    daemon.restart().ok("timer add credit 1")
    disturb(daemon.state)
    reply = daemon.ask("timer add credit 60 once=x")
    assert reply.code == ("ok" if taken else "storage")
    if not taken:
        assert "until a restart" in reply.message
        assert storage(daemon) == "failing"
    daemon.kill()
    takings = daemon.start().ok("takings list").rows
    assert [row.get("once") for row in takings].count("x") == taken
    assert len(takings) == 67 or not taken


@pytest.mark.parametrize("name", COPIES)
def test_a_file_that_goes_while_the_daemon_is_idle_is_back_after_a_clean_stop(daemon, name):
    fill(daemon)
    right = contents(daemon)
    (daemon.state / name).unlink()
    daemon.stop()
    (daemon.state / COPIES[name == "ooze.db"]).unlink()
    assert contents(daemon.start()) == right


def test_a_backup_that_is_put_in_place_under_the_daemon_is_left_alone(daemon):
    daemon.ok("timer start credit 5 paused persist")
    daemon.stop()
    backup = read_tree(daemon.state)
    daemon.start().ok("timer add credit 1")
    write_tree(daemon.state.with_name("new"), backup)
    daemon.state.rename(daemon.state.with_name("old"))
    daemon.state.with_name("new").rename(daemon.state)
    assert daemon.ask("timer add credit 60").code == "storage"
    assert daemon.ok("timer get credit")["remaining"] == "6.000"
    assert daemon.restart().ok("timer get credit")["remaining"] == "5.000"


def test_a_row_that_is_damaged_under_the_daemon_is_never_given_as_an_answer(daemon):
    fill(daemon)
    right = daemon.restart().ok("takings total")
    path = daemon.state / "ooze.db"
    with path.open("r+b") as file:
        file.write(path.read_bytes().replace(b"0.50", b"0.90"))
    assert daemon.ask("takings total").code == "storage"
    assert wait_for(lambda: daemon.ask("takings total")) == right
    wait_for(lambda: storage(daemon) == "recovered")


@pytest.mark.parametrize("way", ["backup", "vacuum"])
def test_a_backup_of_a_running_daemon_opens_whole(daemon, make_daemon, way):
    fill(daemon)
    other = make_daemon()
    other.state.mkdir()
    with closing(sqlite3.connect(f"file:{daemon.state}/ooze.db?mode=ro", uri=True)) as db:
        if way == "vacuum":
            db.execute("VACUUM INTO ?", (str(other.state / "ooze.db"),))
        else:
            with closing(sqlite3.connect(other.state / "ooze.db")) as copy:
                db.backup(copy)
    assert contents(other.start()) == contents(daemon)
    assert other.ok("timer add credit 1", "status")["storage"] == "recovered"


def test_an_operator_who_reads_the_database_holds_up_no_coin(daemon):
    fill(daemon)
    with closing(sqlite3.connect(daemon.state / "ooze.db", isolation_level=None)) as db:
        db.execute("BEGIN")
        assert db.execute("SELECT count(*) FROM takings").fetchall() == [(65,)]
        daemon.ok(*["timer add credit 1"] * 300)
    assert storage(daemon) == storage(daemon.restart()) == "ok"


def test_a_directory_of_a_later_release_is_left_alone(daemon):
    fill(daemon)
    daemon.stop()
    (daemon.state / "timers").write_text(with_ending("ooze-state 4\nnovelty\n"))
    before = read_tree(daemon.state)
    assert "format 4" in daemon.start().ask("timer start credit 5 persist").message
    assert daemon.ask("takings list").code == daemon.ask("storage acknowledge").code == "storage"
    daemon.stop()
    assert read_tree(daemon.state) == before


def test_format_2_opens_whole(make_daemon):
    """What users have stored. The sample never changes; a new format gets a new one."""
    daemon = make_daemon(config="[style gold]\ncolor=blue\nlabel=Blue\n")
    shutil.copytree(SOURCE / "tests/e2e/state-format-2", daemon.state)
    assert storage(daemon.start()) == "ok"
    keys = ("name", "state", "remaining", "duration", "charges", "protected", "metered", "label")
    assert [" ".join(row[key] for key in keys) for row in daemon.ok("timer list").rows] == [
        'credit paused 345.000 360.000 0 yes yes Münze "1"',
        "dash paused 4.000 4.000 2 no no Blue",
    ]
    assert daemon.ok('timer add credit 1 once="card 7"')["repeated"] == "yes"
    assert [(row["name"], row["width"]) for row in daemon.ok("image list").rows] == [("coin", "2")]
    assert daemon.ok("space list").rows[0]["fit"] == "stretch"
    assert (
        daemon.ok("takings total").items()
        >= {"count": "2", "seconds": "360.000", "value": "1.00"}.items()
    )
    assert [row["kind"] for row in daemon.ok("takings list").rows] == [
        *("start", "add", "add", "start", "start", "cancel")
    ]
    assert "does not return whole" not in daemon.log()
