"""[rule] and [schedule] sections, `during`, and the fields that events carry for them."""

import os
import subprocess
import time
from pathlib import Path

import pytest
from disk import Disk, write_tree
from harness import OOZED, PATIENCE, Client, fields, pipeline, wait_for

CREDIT = """
[timer credit]
duration = 0
persist
metered
[button coin]
code = KEY_5
request = timer add credit 3m value=0.50
[timer tally]
duration = 0
paused
"""
OPEN = """
[schedule open]
hours = Mon-Fri 09:00-17:30
hours = Sat,Sun 10:00-02:00
except = 2027-12-25
"""
BONUS = """
[rule bonus]
on = timer.added credit source=button:coin
count = 3
within = 30s
during = open
request = timer add credit 1m
request = text set toast text="Bonus minute!" for=3s
"""
ALLOWANCE = """
[schedule day]
hours = daily
[rule gift]
on = schedule.began day
request = timer add credit 1h
"""
HAPPY = """
[rule on]
on = schedule.began open
request = timer set credit free
[rule off]
on = schedule.ended open
request = timer set credit free=no
"""
MONDAY = "2027-01-04"


@pytest.fixture
def make(make_daemon):
    def make(config, date=f"{MONDAY} 10:00"):
        environment = {**os.environ, "TZ": "Europe/Berlin"}
        daemon = make_daemon(config=CREDIT + config, env=environment, size="64x48")
        daemon.command += ["--draw-socket", daemon.socket.with_name("draw"), "--date", date]
        return daemon

    return make


@pytest.fixture
def start(make):
    return lambda *arguments: make(*arguments).start()


def start_at(daemon, date):
    daemon.command[-1] = date
    return daemon.start()


def read(daemon, name="credit", key="remaining"):
    """The manual clock answers once the rules have acted."""
    text = daemon.ok("clock advance 0", f"timer get {name}")[key]
    return float(text) if key == "remaining" else text


def rule(name, on, *requests, more=""):
    return f"[rule {name}]\non={on}\n{more}\n" + "".join(f"request={r}\n" for r in requests)


def test_every_third_coin_in_a_row_earns_the_bonus_while_the_schedule_is_active(start):
    daemon = start(OPEN + BONUS)
    coin = "button press coin"
    daemon.ok(coin, "timer add credit 3m value=0.50", "clock advance 30s", coin)
    assert (read(daemon), daemon.ok("text list").rows) == (540, [])
    daemon.ok("clock advance 30s", "reload", coin)
    assert (read(daemon), daemon.ok("text get toast")["text"]) == (780, "Bonus minute!")
    assert daemon.ok("takings list").rows[-1]["source"] == "rule:bonus"

    daemon.ok(coin, coin, "clock advance 31s", coin, coin)
    assert read(daemon) == 780 + 4 * 180
    daemon.ok(coin)
    assert read(daemon) == 780 + 5 * 180 + 60
    daemon.ok(f"clock date {MONDAY}T17:30", coin, coin, coin)
    assert read(daemon) == 780 + 8 * 180 + 60


@pytest.mark.parametrize(
    ("on", "fires"),
    [
        ("timer.added", True),
        ("Timer.Added cr*t", True),
        ("timer.added *dit added=3m value=0,5 source=button:*", True),
        ("timer.added credit remaining=180", True),
        ("timer.added cred", False),
        ("timer.added credit added=2m", False),
        ("timer.added credit value=5", False),
        ("timer.added credit source=button:coi", False),
        ("timer.started credit", False),
    ],
)
def test_a_rule_matches_a_type_a_pattern_and_fields_by_their_values(start, on, fires):
    daemon = start(rule("r", on, "timer start fired 1"))
    daemon.ok("button press coin", "clock advance 0")
    assert len(daemon.ok("timer list fired").rows) == fires


def test_rules_fire_in_the_order_of_their_sections_and_each_is_one_batch(start):
    patterns = ["g*", "*", "go", "*o"]
    config = "".join(
        rule(f"r{i}", f"signal {p}", f"timer add tally {i}") for i, p in enumerate(patterns)
    )
    daemon = start(config + rule("half", "signal go", "timer add tally 100", "timer use nobody"))
    watcher = daemon.watch("tally")
    daemon.ok("signal go")
    assert read(daemon, "tally") == 6
    assert [float(fields(event)["added"]) for event in watcher.events()] == [0, 1, 2, 3]
    assert "rule:half: 'timer add tally 100' is refused: not-found" in daemon.log()


def test_a_later_section_replaces_all_the_lines_of_a_key_that_repeats(start):
    config = OPEN + rule("r", "signal", "timer add tally 1", "timer add tally 2")
    daemon = start(
        config + "[rule r]\nrequest=timer add tally 8\n[schedule open]\nhours=Sat 9-12\n",
        "2027-12-20",
    )
    daemon.ok("signal go")
    assert read(daemon, "tally") == 8
    assert daemon.ok("schedule get open")["next"] == "2028-01-01T09:00:00+01:00"


def test_rules_act_at_the_right_time_however_far_the_manual_clock_goes(start):
    daemon = start(rule("r", "timer.expired lap", "timer add tally 1", "timer start lap 10s"))
    daemon.ok("timer start lap 10s", "clock advance 95s")
    assert (read(daemon, "tally"), read(daemon, "lap")) == (9, 5)


def test_rules_that_cause_one_another_are_stopped_eight_deep(start):
    daemon = start(rule("loop", "timer.added credit", "timer add credit 1"))
    daemon.ok("timer add credit 1")
    assert read(daemon) == 1 + 8
    assert "ooze.conf:12: [rule loop] is stopped" in daemon.log()


@pytest.mark.parametrize(
    "config",
    [
        "".join(rule(f"r{i}", "signal go", "signal go") for i in range(20)),
        rule("a", "signal go", "timer start t 0") + rule("b", "timer.expired t", "signal go"),
        rule("a", "signal go", "cone set c at=0,9 facing=0 fov=90 range=50", "target set t at=9,9")
        + rule("b", "sight.enter", "target set t at=999,9")
        + rule("c", "sight.leave", "target set t at=9,9"),
    ],
    ids=["breeding", "timer", "sight"],
)
def test_any_endless_chain_of_rules_ends_and_coins_are_taken_meanwhile(start, config):
    daemon = start(config)
    daemon.ok("signal go", "button press coin")
    assert read(daemon) == 180
    assert "is stopped" in daemon.log()


def test_a_schedule_says_whether_it_is_active_and_when_that_changes(start):
    daemon = start(OPEN, "2027-12-24 17:29")
    watcher = daemon.watch()
    assert daemon.ok("schedule get open") == {
        "name": "open",
        "active": "yes",
        "next": "2027-12-24T17:30:00+01:00",
    }
    daemon.ok("clock advance 1m")
    assert watcher.line() == "event schedule.ended name=open time=2027-12-24T17:30:00+01:00"
    assert daemon.ok("schedule list").rows[0]["next"] == "2027-12-26T10:00:00+01:00"
    daemon.ok('clock date "2027-12-27 01:59"')
    assert daemon.ok("schedule get open")["active"] == "yes"
    daemon.ok("reload", "clock advance 8h")
    assert [event.split()[0] for event in watcher.events()] == [
        "schedule.began",
        "schedule.ended",
        "schedule.began",
    ]
    assert daemon.ask("schedule get shut").code == "not-found"


def test_during_shows_objects_and_works_buttons_only_in_or_out_of_hours(start):
    daemon = start(
        OPEN + "[box shut]\nsize=full\ncolor=red\nduring=!open\n[button coin]\nduring=open\n",
        f"{MONDAY} 08:59",
    )
    daemon.ok("timer start t 1h during=open", "text set t text=a timer=t when=shown")

    def state():
        shown = [daemon.ok(f"{kind} get t")["shown"] for kind in ("timer", "text")]
        return *shown, daemon.ask("button press coin").code, int(daemon.snapshot()[0, 0, 0])

    assert state() == ("no", "no", "not-ready", 255)
    daemon.ok("clock advance 1m")
    assert state() == ("yes", "yes", "ok", 0)
    assert daemon.ask("box set b during=!opn").code == "not-found"


def test_a_periods_rule_fires_late_but_never_twice(start):
    daemon = start(ALLOWANCE)
    assert read(daemon) == 3600
    daemon.kill()
    assert read(start_at(daemon, f"{MONDAY} 23:00")) == 3600
    daemon.config.write_text(CREDIT + ALLOWANCE.replace("daily", "daily 7-24"))
    daemon.ok("reload", "clock advance 9h", f"clock date {MONDAY}T12:00", "clock advance 20h")
    assert read(daemon) == 7200
    daemon.stop()
    assert read(start_at(daemon, "2027-01-09 12:00")) == 10800


def test_the_next_days_allowance_still_comes_once_after_a_boot_in_2076(start):
    daemon = start(ALLOWANCE)
    daemon.stop()
    before = read(start_at(daemon, "2076-03-01 12:00"))
    daemon.ok(f"clock date {MONDAY}T20:00")
    assert read(daemon) == before
    daemon.ok("clock advance 5h")
    daemon.kill()
    assert read(start_at(daemon, "2027-01-05 09:00")) == before + 3600


def test_what_a_period_switched_on_is_switched_off_however_it_ends(start):
    daemon = start(OPEN + HAPPY)
    assert read(daemon, key="free") == "yes"
    daemon.kill()
    assert read(start_at(daemon, "2027-01-06 03:00"), key="free") == "no"
    daemon.ok("clock advance 6h", "clock date 2027-01-06T08:59:58", "clock advance 1m")
    assert read(daemon, key="free") == "yes"
    daemon.ok("clock date 2076-01-01T10:00", "clock date 2027-01-06T20:00")
    assert read(daemon, key="free") == "no"


@pytest.fixture
def disk(make):
    disk = Disk(
        make(
            OPEN + HAPPY + ALLOWANCE + rule("chime", "schedule.began day", "timer add tally 1"),
            f"{MONDAY} 08:00",
        )
    )
    disk.daemon.start().ok("clock advance 0")
    yield disk
    disk.daemon.stop()
    disk.close()


def test_a_power_cut_at_any_point_neither_loses_nor_repeats_a_period(disk):
    daemon = disk.daemon
    outcomes = disk.outcomes_during(lambda: daemon.ok("clock date 2027-01-05T10:00"))
    assert len(outcomes) > 1
    for outcome in outcomes:
        daemon.kill()
        write_tree(daemon.state, outcome)
        start_at(daemon, "2027-01-05 20:00")
        assert (read(daemon), read(daemon, key="free")) == (7200, "no")


@pytest.mark.parametrize("name", ["ooze.db", "mirror.db"])
def test_fired_periods_survive_a_damaged_file(start, name):
    daemon = start(ALLOWANCE)
    assert read(daemon) == 3600
    daemon.stop()
    path = daemon.state / name
    path.write_bytes(path.read_bytes().replace(b"2027010400 day", b"2027010300 day"))
    assert read(daemon.start()) == 3600
    assert daemon.ok("status")["storage"] == "recovered"


def test_a_restore_brings_back_no_period_that_has_fired(start):
    daemon = start(OPEN + ALLOWANCE + rule("tip", "schedule.ended open", "timer add credit 1"))
    backup = daemon.config.with_name("backup.db")
    assert read(daemon) == 3600
    assert daemon.ctl("storage", "backup", backup).returncode == 0
    daemon.ok("clock advance 20h")
    assert read(daemon) == 7201
    assert daemon.ctl("storage", "restore", backup).returncode == 0
    daemon.stop()
    assert read(start_at(daemon, "2027-01-05 06:00")) == 3600


def test_a_periods_credit_waits_for_a_failing_disk_and_its_other_rules_do_not(disk):
    daemon = disk.daemon
    with disk.failing():
        daemon.ok("clock advance 16h")
        assert (read(daemon), read(daemon, "tally")) == (3600, 2)
    wait_for(lambda: daemon.ok("timer add credit 0") and read(daemon) == 7200)
    daemon.stop()
    start_at(daemon, "2027-01-05 01:00")
    assert (read(daemon), read(daemon, "tally"), read(daemon, key="free")) == (7200, 0, "no")


def test_a_real_clock_wakes_for_a_schedule_and_for_nothing_before_it(start_daemon):
    def clock(seconds):
        return time.strftime("%H:%M:%S", time.gmtime(time.time() + seconds))

    def wake_ups():
        status = Path(f"/proc/{daemon.process.pid}/status").read_text()
        return status.partition("voluntary_ctxt_switches:")[2].split()[0]

    def is_asleep():
        before = wake_ups()
        time.sleep(0.3)
        return wake_ups() == before

    daemon = start_daemon(clock="real", env={**os.environ, "TZ": "UTC"})
    watcher = daemon.watch("bell")
    hours = "-".join(
        time.strftime("%I:%M:%S%p", time.strptime(clock(s), "%H:%M:%S")) for s in (2, 7200)
    )
    daemon.config.write_text(
        f"[schedule s]\nhours={hours}\n" + rule("r", "schedule.began s", "signal bell")
    )
    daemon.ok("reload")
    assert watcher.event() == "signal name=bell"
    wait_for(is_asleep)


def test_only_the_owners_socket_hears_what_was_paid_and_by_whom(start):
    daemon = start("")
    with Client(daemon.socket.with_name("draw")) as guest:
        guest.ok("watch")
        owner = daemon.watch()
        daemon.ok("button press coin")
        public = "event timer.added name=credit added=180.000 remaining=180.000"
        public += f" time={MONDAY}T10:00:00+01:00"
        assert (guest.line(), owner.line()) == (public, f"{public} value=0.50 source=button:coin")


def test_a_draw_clients_flood_of_signals_costs_the_owner_no_rule(start):
    config = "".join(rule(f"r{i}", "signal noise", "timer add tally 0") for i in range(50))
    daemon = start(config + rule("bonus", "timer.added credit value=0.50", "timer add credit 1"))
    with Client(daemon.socket.with_name("draw")) as guest:
        guest.send("\n".join(["signal noise"] * 500))
        pipeline(daemon.client, ["timer add credit 1 value=0.50"] * 20)
    assert read(daemon) == 40


FAULTS = [
    (
        "[rule r]\non=timer.expird t",
        ":2: on: unknown event 'timer.expird'; did you mean 'timer.expired'",
    ),
    ("[rule r]\non=timer.running", ":2: on: unknown event"),
    (
        "[rule r]\non=timer.added t sorce=x",
        ":2: on: timer.added has no field 'sorce' to match; did",
    ),
    ("[rule r]\non=timer.added t added=lots", ":2: on: 'lots' is not a duration"),
    ("[rule r]\non=signal a b", ":2: on: 'b' is not FIELD=VALUE"),
    ("[rule r]\non=signal a\non=signal b", ":3: 'on' is already"),
    ("[rule r]\non=signal\nrequest=signal a\nrequest=timer ad t 1", ":4: request: unknown request"),
    (
        "[rule r]\nrequest=takings total",
        ":2: request: a rule cannot make the request 'takings total'",
    ),
    ("[rule r]\nrequest=signal a", ":1: [rule r] needs on="),
    ("[rule r]\non=signal", ":1: [rule r] needs request="),
    (
        rule("r", "signal", "signal a", more="within=3s"),
        ":1: [rule r]: it has within=, so it needs",
    ),
    (
        rule("r", "schedule.began opn", "signal a"),
        ":1: [rule r]: there is no [schedule opn]; did you",
    ),
    (
        rule("r", "signal", "signal a", more="during=!opn"),
        ":1: [rule r]: there is no [schedule opn]",
    ),
    (rule("r", "signal", "box set b during=shut"), ":1: [rule r]: there is no [schedule shut]"),
    (rule("r", "signal", "timer add credt 1 value=1"), ":1: [rule r]: a request with value= needs"),
    ("[text t]\nduring=opn", ":1: [text t]: there is no [schedule opn]"),
    ("[schedule s]\nexcept=2027-12-25", ":1: [schedule s] needs hours="),
    ("[schedule s]\nhours=Mo-Fr 9-17\nhours=Sat 9-5", ":3: hours: a time is ambiguous"),
    ("[schedule s]\nhours=daily\nexcept=03/04/2027", ":3: except: '03/04/2027' is ambiguous"),
]


@pytest.mark.parametrize(("config", "message"), FAULTS, ids=range(len(FAULTS)))
def test_check_config_gives_the_file_line_and_cause(tmp_path, config, message):
    (tmp_path / "ooze.conf").write_text(config + OPEN)
    command = [OOZED, "--check-config", "--config", tmp_path / "ooze.conf"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert done.returncode == 2
    assert f"ooze.conf{message}" in done.stderr
