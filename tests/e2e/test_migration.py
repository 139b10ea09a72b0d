"""Format 1, as release 97f93ec wrote it. The sample never changes."""

import random

import pytest
from disk import Disk, full_disk, read_tree, write_tree
from harness import SOURCE, fields
from stored import query, with_ending

SAMPLE = read_tree(SOURCE / "tests/e2e/state-format-1")
(ICON,) = [name for name in SAMPLE if name != "timers"]


def storage(daemon):
    return daemon.ok("status")["storage"]


def start_on(daemon, tree):
    if daemon.process:
        daemon.kill()
    write_tree(daemon.state, tree)
    return daemon.start()


def check_whole(daemon):
    keys = ("name", "state", "remaining", "duration", "progress", "charges")
    assert [" ".join(row[key] for key in keys) for row in daemon.ok("timer list").rows] == [
        "credit paused 150.000 200.000 0.250 2",
        "gauge running 7.000 10.000 0.300 0",
        "idle armed 90.000 90.000 0.000 0",
    ]
    assert daemon.ok("timer get credit")["label"] == 'Münze "1"'
    assert daemon.ok('timer add credit 1 once="card 7"')["repeated"] == "yes"
    assert [(row["name"], row["width"]) for row in daemon.ok("image list").rows] == [("coin", "2")]
    assert daemon.ok("space list").rows[0]["fit"] == "stretch"


def test_format_1_opens_whole_and_its_files_move_aside(make_daemon):
    daemon = start_on(make_daemon(), SAMPLE)
    check_whole(daemon)
    check_whole(daemon.restart())
    assert storage(daemon) == "ok"
    daemon.stop()
    tree = read_tree(daemon.state)
    assert sorted(tree) == ["format-1", "mirror.db", "ooze.db", "reserve", "timers"]
    assert tree["format-1"] == SAMPLE
    assert tree["timers"].decode() == with_ending("ooze-state 3\n# The timers are in ooze.db.\n")


def test_every_option_is_stored_again_as_it_was(make_daemon):
    daemon = start_on(make_daemon(), SAMPLE)
    daemon.ok("timer set * z=5", "timer set credit z=2")
    lines = [line for line in SAMPLE["timers"].decode().splitlines() if line.startswith("timer ")]
    rows = query(daemon.state, "SELECT state || ' ' || options FROM timers ORDER BY name")
    for line, (stored,) in zip(lines, rows, strict=True):
        old = {"z": "5", **fields(line)}
        del old["remaining"], old["duration"]
        assert fields(stored) == old
    assert query(daemon.state, "SELECT rgba FROM images") == [(SAMPLE[ICON],)]


def test_a_power_cut_at_any_point_of_the_migration_loses_nothing(make_daemon):
    daemon = make_daemon(size="64x48")
    write_tree(daemon.state, SAMPLE)
    disk = Disk(daemon)
    outcomes = disk.outcomes_during(daemon.start)
    assert {outcome["timers"][:12] for outcome in outcomes} == {b"ooze-state 1", b"ooze-state 3"}
    for outcome in outcomes:
        check_whole(start_on(daemon, outcome))
        assert storage(daemon) == "ok"
        assert read_tree(daemon.state)["format-1"] == SAMPLE
    daemon.stop()
    disk.close()


def test_a_migration_that_the_disk_refuses_is_made_with_the_next_coin(make_daemon):
    daemon = make_daemon()
    write_tree(daemon.state, SAMPLE)
    disk = Disk(daemon)
    with disk.failing():
        assert daemon.start().ok("timer get credit")["remaining"] == "150.000"
        assert daemon.ask("timer add credit 1").code == "storage"
    with full_disk(daemon):
        assert daemon.ask("timer add credit 1").code == "storage"
    assert SAMPLE.items() <= read_tree(daemon.state).items()
    check_whole(daemon)
    daemon.ok("timer add credit 10")
    disk.cut_power()
    assert daemon.start().ok("timer get credit")["remaining"] == "160.000"
    assert storage(daemon) == "ok"
    daemon.stop()
    disk.close()


@pytest.mark.parametrize("harm", ["put back", "no marker", "no database"])
def test_spent_credit_never_returns_from_the_old_files(make_daemon, harm):
    daemon = start_on(make_daemon(), SAMPLE)
    daemon.ok("timer cancel credit")
    daemon.stop()
    tree = read_tree(daemon.state)
    lost = {"put back": [], "no marker": ["timers"], "no database": ["ooze.db", "mirror.db"]}[harm]
    tree = {name: tree[name] for name in tree if name not in lost} if lost else tree | SAMPLE
    assert start_on(daemon, tree).ask("timer get credit").code == "not-found"
    assert storage(daemon) == ("damaged" if harm == "no database" else "recovered")


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.rstrip(),
        lambda text: text.replace(b"\n", b"\r\n\r\n").replace(b"=150", b"=140"),
        lambda text: text.replace(b"ooze-state 1", b"ooze-state 9"),
    ],
    ids=["crlf", "mark", "no-final-newline", "blank-lines-and-a-digit", "version"],
)
def test_a_file_that_an_editor_has_saved_opens_whole_and_is_reported(make_daemon, edit):
    daemon = start_on(make_daemon(), SAMPLE | {"timers": edit(SAMPLE["timers"])})
    check_whole(daemon)
    assert storage(daemon) == storage(daemon.restart()) == "recovered"


def test_one_flipped_bit_loses_nothing(make_daemon):
    daemon, rng = make_daemon(size="64x48"), random.Random(1)
    size = len(SAMPLE["timers"])
    places = [0, 12, size - 22, size - 21, size - 9, size - 1, *rng.sample(range(size), 14)]
    for name, at in [*(("timers", at) for at in places), (ICON, 5)]:
        data = bytearray(SAMPLE[name])
        data[at] ^= 1 << rng.randrange(8)
        check_whole(start_on(daemon, SAMPLE | {name: bytes(data)}))
        assert query(daemon.state, "SELECT rgba FROM images") == [(SAMPLE[ICON],)]


@pytest.mark.parametrize("text", [b"", SAMPLE["timers"][:300], bytes(900)], ids=len)
def test_a_file_past_mending_is_set_aside_and_reported(make_daemon, text):
    daemon = start_on(make_daemon(), SAMPLE | {"timers": text})
    assert daemon.ok("timer list").rows == []
    daemon.ok("timer start credit 7 paused persist")
    assert storage(daemon) == storage(daemon.restart()) == "damaged"
    assert "timers.damaged-1" in daemon.log()
    assert (daemon.state / "timers.damaged-1").read_bytes() == text


def test_a_lost_icon_costs_no_credit(make_daemon):
    daemon = start_on(make_daemon(), {"timers": SAMPLE["timers"]})
    assert daemon.ok("timer get credit")["remaining"] == "150.000"
    assert storage(daemon) == "damaged"
