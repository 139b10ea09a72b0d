"""Disks that forget, fill up or cannot be written, on real mounts; and the stored formats."""

import shutil
import subprocess
from pathlib import Path

import pytest
from disk import Disk, full_disk, read_tree, write_tree
from harness import SOURCE, wait_for
from stored import query

CREDIT = "[timer credit]\nduration=0\npersist\nmetered\n"
FORMAT_2 = read_tree(SOURCE / "tests/e2e/state-format-2")
OVERLAY = "mount -t overlay overlay -o lowerdir=lower,upperdir=ram/upper,workdir=ram/work"


def storage(daemon):
    return daemon.ok("status")["storage"]


def remaining(daemon):
    return float(daemon.ok("timer get credit")["remaining"])


class Mounts:
    """A mount namespace of the test's own, in which its daemon runs."""

    def __init__(self, daemon):
        self.folder = daemon.state.parent
        self.keeper = subprocess.Popen(
            ["unshare", "-rm", "sh", "-c", "echo; exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.works = self.keeper.stdout.readline() == b"\n"
        self.enter = ["nsenter", "-U", "-m", "--preserve-credentials", "-t", str(self.keeper.pid)]
        daemon.command[:0] = self.enter
        daemon.state.mkdir()

    def run(self, script):
        command = [*self.enter, "sh", "-ec", f"cd '{self.folder}'; {script}"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if "mount:" in done.stderr:
            pytest.skip(f"this machine refuses the mount: {done.stderr}")
        assert done.returncode == 0, done.stderr


@pytest.fixture
def mounted(make_daemon):
    """Makes a daemon that is not started, and its Mounts."""
    made = []

    def make(*arguments, **options):
        daemon = make_daemon(*arguments, **options)
        made.append(Mounts(daemon))
        if not made[-1].works:
            pytest.skip("this machine allows no user namespace")
        return daemon, made[-1]

    yield make
    for mounts in made:
        mounts.keeper.communicate()


@pytest.mark.parametrize(
    "script",
    [
        "mount -t tmpfs tmpfs state",
        "mount -t ramfs ramfs state",
        # As on a Raspberry Pi, where the upper directory is out of reach after the boot.
        f"mkdir lower ram; mount -t tmpfs tmpfs ram; mkdir ram/upper ram/work; {OVERLAY} state;"
        "umount -l ram",
    ],
    ids=["tmpfs", "ramfs", "overlay"],
)
def test_a_directory_in_ram_takes_no_coin_unless_that_is_allowed(mounted, script):
    daemon, mounts = mounted("--output", "window")
    mounts.run(script)
    assert storage(daemon.start()) == "volatile"
    reply = daemon.ask("timer start credit 0 persist")
    assert (reply.code, "volatile=yes" in reply.message) == ("storage", True)
    daemon.ok("timer start tea 3m")
    daemon.config.write_text("[storage]\nvolatile=yes\n")
    daemon.restart().ok("timer start credit 0 persist paused", "timer add credit 60 value=1")
    assert (storage(daemon.restart()), remaining(daemon)) == ("ok", 60)


def test_an_overlay_above_a_disk_is_not_volatile(mounted):
    daemon, mounts = mounted("--output", "window")
    kind = subprocess.check_output(["stat", "-fc", "%T", mounts.folder], text=True).strip()
    if kind == "tmpfs":
        pytest.skip("the folder for temporary files is in RAM")
    if kind != "overlayfs":
        mounts.run(f"mkdir -p lower ram/upper ram/work; {OVERLAY} state")
    assert daemon.start().ok("timer start credit 0 persist", "status")["storage"] == "ok"


def fill_up(mounts):
    mounts.run("cat /dev/zero >state/logs 2>/dev/null || test -s state/logs")


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_time_that_is_played_on_a_full_disk_stays_spent(mounted, end):
    daemon, mounts = mounted(config=CREDIT)
    mounts.run("mount -t tmpfs -o size=2m tmpfs state")
    daemon.start().ok("timer add credit 180 value=0.50")
    daemon.stop()
    fill_up(mounts)
    assert (storage(daemon.start()), remaining(daemon)) == ("failing", 180)
    assert "the disk is full" in daemon.ask("timer add credit 60").message
    daemon.ok("timer run credit", "clock advance 170")
    reserve = Path(f"/proc/{daemon.process.pid}/root{daemon.state}/reserve")
    wait_for(lambda: b"credit 10000000000\n" in reserve.read_bytes())
    getattr(daemon, end)()
    assert remaining(daemon.start()) == remaining(daemon.restart()) == 10

    mounts.run("rm state/logs")
    daemon.ok("clock advance 5")
    wait_for(lambda: storage(daemon) == "ok")
    daemon.ok("timer add credit 60")
    daemon.kill()
    assert remaining(daemon.start()) == 70


def test_a_read_only_disk_is_known_at_the_start_and_so_is_its_return(mounted):
    daemon, mounts = mounted(config=CREDIT)
    mounts.run("mount -t tmpfs tmpfs state")
    daemon.start().ok("timer add credit 180 value=0.50")
    daemon.stop()
    mounts.run("mount -o remount,bind,ro state")
    assert (storage(daemon.start()), remaining(daemon)) == ("failing", 180)
    assert "Read-only" in daemon.log()
    assert daemon.ok("takings total")["value"] == "0.50"
    assert daemon.ask("timer run credit").code == "storage"
    mounts.run("mount -o remount,bind,rw state")
    daemon.ok("clock advance 5")
    wait_for(lambda: storage(daemon) == "ok")


def test_an_empty_read_only_disk_is_known_with_no_coin(mounted):
    daemon, mounts = mounted()
    mounts.run("mount -t tmpfs -o ro tmpfs state")
    assert storage(daemon.start()) == "failing"


def test_the_reserve_never_takes_away_a_later_coin(start_daemon):
    daemon = start_daemon(config=CREDIT)
    daemon.ok("timer add credit 180", "timer start other 0 persist paused")
    with full_disk(daemon):
        meter = daemon.connect()
        meter.ok("timer run credit", "clock advance 170")
        daemon.hang_up(meter)
        wait_for(lambda: b"credit 10000000000\n" in (daemon.state / "reserve").read_bytes())
    daemon.ok("timer add other 1")
    daemon.kill()
    assert remaining(daemon.start()) == 10
    daemon.ok("timer add credit 60")
    daemon.kill()
    assert remaining(daemon.start()) == 70


def check_format_2(daemon):
    assert (storage(daemon), remaining(daemon)) == ("ok", 345)
    assert daemon.ok('timer add credit 7 value=9 once="card 7"')["repeated"] == "yes"
    assert daemon.ok("takings total")["value"] == "1.00"
    assert [(row["name"], row["width"]) for row in daemon.ok("image list").rows] == [("coin", "2")]


def test_a_power_cut_at_any_point_of_the_migration_of_format_2_loses_nothing(make_daemon):
    daemon = make_daemon(size="64x48")
    write_tree(daemon.state, FORMAT_2)
    disk = Disk(daemon)
    outcomes = disk.outcomes_during(daemon.start)
    assert {outcome["timers"][:12] for outcome in outcomes} == {b"ooze-state 2", b"ooze-state 3"}
    for outcome in outcomes:
        daemon.kill()
        write_tree(daemon.state, outcome)
        check_format_2(daemon.start())
        assert query(daemon.state, "PRAGMA user_version", "mirror.db") == [(3,)]
    daemon.stop()
    disk.close()


def test_format_2_is_read_on_a_disk_that_refuses_its_migration(make_daemon):
    daemon = make_daemon()
    write_tree(daemon.state, FORMAT_2)
    disk = Disk(daemon)
    with disk.failing():
        assert (storage(daemon.start()), remaining(daemon)) == ("failing", 345)
        assert daemon.ok("takings total")["value"] == "1.00"
        assert daemon.ok("usage total since=collection")["count"] == "0"
    daemon.ok("clock advance 5")
    wait_for(lambda: storage(daemon) == "ok")
    disk.cut_power()
    check_format_2(daemon.start())
    daemon.stop()
    disk.close()


@pytest.mark.parametrize("damaged", [["ooze.db"], ["mirror.db"], ["ooze.db", "mirror.db"]], ids=str)
def test_format_2_is_repaired_before_it_is_migrated(make_daemon, damaged):
    texts = {"ooze.db": b"protected", "mirror.db": b"user:"}
    daemon = make_daemon()
    harmed = {name: FORMAT_2[name].replace(texts[name], texts[name].upper()) for name in damaged}
    write_tree(daemon.state, FORMAT_2 | harmed)
    assert storage(daemon.start()) == ("recovered", "damaged")[len(damaged) - 1]
    daemon.ok("storage acknowledge")
    check_format_2(daemon)


def test_format_3_opens_whole(make_daemon):
    """What users have stored. The sample never changes; a new format gets a new one."""
    daemon = make_daemon()
    shutil.copytree(SOURCE / "tests/e2e/state-format-3", daemon.state)
    assert (storage(daemon.start()), remaining(daemon)) == ("ok", 405)
    assert daemon.ok('timer add credit 9 once="card 7"')["repeated"] == "yes"
    assert daemon.ok("timer add credit 60 value=0.20 once=new")["repeated"] == "yes"
    assert daemon.ask("timer add credit -60 value=-0.20 once=new").code == "invalid"
    assert daemon.ok("takings total")["value"] == "1.20"
    assert daemon.ok("takings total since=collection")["value"] == "0.20"
    assert [(row["tag"], row["seconds"]) for row in daemon.ok("usage list").rows] == [
        ("Pac-Man", "15.000")
    ]
    assert query(daemon.state, "SELECT rule FROM periods") == [("allowance",)]
    assert "does not return whole" not in daemon.log()
