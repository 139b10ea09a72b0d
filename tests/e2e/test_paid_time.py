"""Timers that are protected, metered or free, and the configuration that reaches stored ones."""

import re

import pytest
from disk import full_disk
from harness import SOURCE, wait_for
from stored import query


def get(daemon, *keys, name="credit"):
    reply = daemon.ok(f"timer get {name}")
    return " ".join(reply[key] for key in keys)


@pytest.mark.parametrize(
    "request_",
    [
        "timer start credit 40m",
        "timer start credit 0 paused persist protected",
        "timer start credit 60 persist protected if-ready",
        "timer cancel credit",
        "timer cancel *",
        "timer add credit -1",
        "timer add c* -1h",
        "timer set credit protected=no",
        "timer set credit persist=no",
        "timer set * color=red rate=1000",
        "timer set credit progress=1",
        "timer set credit paused=no",
        "timer set credit style=fast",
    ],
)
def test_a_protected_timer_takes_force_to_wipe_or_alter(start_daemon, request_):
    daemon = start_daemon(config="[style fast]\nrate=2\n")
    daemon.ok("timer start a 5", "timer start credit 60 paused persist protected charges=2")
    before = daemon.ok("timer list").rows
    assert daemon.ask(request_).code == "denied"
    assert daemon.batch("timer add credit 1", request_).code == "denied"
    assert daemon.ok("timer list").rows == before
    assert daemon.restart().ask(request_).code == "denied"
    daemon.ok(f"{request_} force")
    assert len(daemon.ok("takings list").rows) == 2


def test_a_protected_timer_is_paid_paused_and_dressed_without_force(daemon):
    daemon.ok("timer start credit 0 persist protected", "timer start credit 9 if-missing")
    assert daemon.ask("timer use credit").code == "denied"
    daemon.ok("timer add credit 60", "timer pause credit", "timer resume credit", "clear *")
    daemon.ok("timer set credit color=red hidden warn=5 format=whole", "timer set credit free")
    daemon.ok("timer hold credit", "timer run credit")
    assert get(daemon, "remaining", "protected", "free", "metered") == "60.000 yes yes no"


def test_the_readmes_example_keeps_its_credit_when_it_is_run_twice(daemon):
    (example,) = re.findall(r"oozectl (timer start credit .*)", (SOURCE / "README.md").read_text())
    assert daemon.ctl(*example.split()).returncode == 0
    daemon.ok("timer add credit 3m")
    daemon.ctl(*example.split())
    assert get(daemon, "remaining", "protected") == "180.000 yes"


@pytest.mark.parametrize(
    ("command", "wiped"),
    [
        ("timer start credit 0 --paused --persist", "180.000"),
        ("timer start credit 40m --no-persist", "180.000"),
        ("timer start credit 1m --persist", "120.000"),
        ("timer set credit --no-persist", "180.000"),
        ("timer cancel credit", "180.000"),
        ("timer start credit 40m --persist", None),
        ("timer add credit -1m", None),
    ],
)
def test_oozectl_warns_of_a_wipe_and_the_takings_have_it(daemon, command, wiped):
    daemon.ok("timer start credit 3m paused persist")
    done = daemon.ctl(*command.split())
    assert done.returncode == 0
    assert re.findall(r"warning: that wiped (\S+) s", done.stderr) == ([wiped] if wiped else [])
    assert not wiped or daemon.ok("takings list").rows[-1]["seconds"] == f"-{wiped}"


def test_a_metered_timer_runs_only_while_some_connection_runs_it(daemon):
    daemon.ok("timer start credit 60 persist metered", "clock advance 5")
    assert get(daemon, "state", "remaining", "metered") == "paused 60.000 yes"
    watcher, first, second = daemon.watch(), daemon.connect(), daemon.connect()
    first.ok("timer run credit", "timer run credit")
    second.ok("timer run credit", "clock advance 5")
    assert get(daemon, "state", "remaining", "runs") == "running 55.000 2"
    daemon.hang_up(first)
    daemon.ok("clock advance 2")
    daemon.hang_up(second)
    daemon.ok("clock advance 2")
    assert get(daemon, "state", "remaining", "runs") == "paused 53.000 0"
    assert watcher.events() == ["timer.resumed name=credit", "timer.paused name=credit"]
    assert daemon.ask("timer run nobody").code == "not-found"


def test_the_end_of_a_run_is_stored_at_once(daemon):
    daemon.ok("timer start credit 60 persist metered")
    meter = daemon.connect()
    meter.ok("timer run credit", "clock advance 3")
    daemon.hang_up(meter)
    wait_for(lambda: query(daemon.state, "SELECT remaining_ns FROM timers") == [(57 * 10**9,)])


def test_a_crash_leaves_no_metered_timer_running(daemon):
    daemon.ok("timer start credit 60 persist metered", "timer run credit")
    daemon.kill()
    daemon.start().ok("clock advance 1h")
    assert get(daemon, "state", "remaining") == "paused 60.000"


def test_a_full_disk_does_not_stop_the_meter_from_pausing(daemon):
    daemon.ok("timer start credit 60 persist metered")
    with full_disk(daemon):
        meter = daemon.connect()
        meter.ok("timer resume credit", "timer run credit", "clock advance 15")
        daemon.hang_up(meter)
        daemon.ok("clock advance 1h")
        assert get(daemon, "state", "remaining") == "paused 45.000"
        wait_for(lambda: daemon.ok("status")["storage"] == "failing")
    assert get(daemon.restart(), "remaining") == "45.000"


def test_a_run_with_no_credit_is_told_so(daemon):
    daemon.ok("timer start credit 1 persist metered")
    for _ in range(2):
        meter = daemon.watch()
        meter.ok("timer run credit", "clock advance 1")
        assert meter.events() == ["timer.resumed name=credit", "timer.expired name=credit"]
        daemon.hang_up(meter)


def test_a_free_timer_spends_nothing(daemon):
    daemon.ok("timer start credit 60 persist protected metered", "timer run credit")
    watcher = daemon.watch()
    daemon.ok("clock advance 1", "timer set credit free", "clock advance 1h")
    assert get(daemon, "remaining", "free") == "59.000 yes"
    daemon.ok("timer set credit free=no", "clock advance 1")
    assert get(daemon, "remaining", "state") == "58.000 running"
    assert watcher.events() == ["timer.paused name=credit", "timer.resumed name=credit"]
    assert [row["kind"] for row in daemon.ok("takings list").rows] == ["start", "set", "set"]


@pytest.mark.parametrize(
    ("played", "ago", "left"),
    [("30", "0", 30), ("30", "10", 40), ("30", "1h", 60), ("90", "50", 20), ("90", "20", 0)],
)
def test_a_run_that_is_stopped_as_of_earlier_is_charged_only_until_then(daemon, played, ago, left):
    daemon.ok("timer start credit 60 persist metered", "clock advance 5", "timer run credit")
    daemon.ok(f"clock advance {played}", f"timer stop credit ago={ago}", "clock advance 5")
    daemon.ok("timer stop credit ago=1h")
    assert get(daemon, "remaining", "runs") == f"{left}.000 0"
    assert get(daemon.restart(), "remaining") == f"{left}.000"


def test_time_that_a_hold_has_spared_is_not_refunded_as_well(daemon):
    daemon.ok("timer start credit 60 persist metered", "timer run credit", "clock advance 10")
    daemon.ok("timer hold credit", "clock advance 10", "timer stop credit ago=12")
    assert get(daemon, "remaining") == "52.000"


def test_a_timer_has_one_exclusive_run(daemon):
    daemon.ok("timer start credit 60 metered", "timer run credit exclusive")
    second = daemon.connect()
    assert second.ask("timer run credit exclusive").code == "not-ready"
    daemon.ok("timer stop credit")
    second.ok("timer run credit exclusive")


def apply(daemon, config, way):
    daemon.config.write_text(config)
    return daemon.restart() if way == "restart" else daemon.ok("reload")


def looks_like(daemon, start_daemon, options):
    other = start_daemon()
    other.ok(f"timer start credit 60 paused {options}")
    return daemon.snapshot().any() and (daemon.snapshot() == other.snapshot()).all()


@pytest.mark.parametrize("way", ["reload", "restart"])
def test_a_changed_style_reaches_a_persistent_timer(start_daemon, way):
    daemon = start_daemon(config="[style s]\ncolor=red\nshape=ring\nsize=50\nmax=1h\n")
    daemon.ok("timer start credit 60 paused persist style=s size=200", "timer set credit at=top")
    apply(daemon, "[style s]\ncolor=blue\nsize=90\nat=left\nmax=1\nstyle=classic\n", way)
    assert looks_like(daemon, start_daemon, "color=blue size=200 at=top style=classic")

    # Without the style, it stays as it was last stored.
    apply(daemon, "", "restart")
    assert looks_like(daemon, start_daemon, "color=blue size=200 at=top style=classic")
    assert daemon.ok("timer add credit 1")["added"] == "1.000"
    assert len(daemon.ok("takings list").rows) == 2


@pytest.mark.parametrize("way", ["reload", "restart"])
def test_a_sections_looks_reach_its_stored_timer(start_daemon, way):
    section = "[timer credit]\nduration=0\npaused=yes\npersist=yes\n"
    daemon = start_daemon(config=section + "color=red\nshape=ring\nstyle=plain\n")
    daemon.ok("timer add credit 60", "timer set credit at=top size=50")
    apply(daemon, section + "style=s\nsize=200\n[style s]\ncolor=blue\n", way)
    assert looks_like(daemon, start_daemon, "color=blue size=200 at=top")
    assert get(daemon, "remaining") == "60.000"


@pytest.mark.parametrize("way", ["reload", "restart"])
def test_a_section_protects_and_meters_a_stored_timer_until_it_says_otherwise(daemon, way):
    section = "[timer credit]\nduration=5\npersist=yes\nrate=9\n"
    daemon.ok("timer start credit 60 persist")
    apply(daemon, section + "protected=yes\nmetered=yes\nmax=100\n", way)
    assert daemon.ok("clock advance 9", "timer add credit 60")["added"] == "40.000"
    apply(daemon, section, way)
    assert get(daemon, "state", "protected", "metered") == "paused yes yes"
    apply(daemon, section + "metered=no\n", way)
    daemon.ok("clock advance 1")
    assert get(daemon.restart(), "state", "remaining") == "running 99.000"
    rows = daemon.ok("takings list").rows
    assert [row["kind"] for row in rows if row["source"] == "config"] == ["set", "set"]
