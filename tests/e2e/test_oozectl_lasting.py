"""The commands of oozectl that keep a connection: wait, hold, watch, relay and batch."""

import json
import re
import signal
import subprocess

import pytest
from harness import OOZECTL, PATIENCE, fields, wait_for


@pytest.fixture
def spawn():
    processes = []

    def start(daemon, *arguments):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        processes.append(
            subprocess.Popen([OOZECTL, *arguments], env=daemon.environment, text=True, **pipes)
        )
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


def wait_until_answered(daemon, process):
    """Returns once the process has connected, and the daemon has read all that it has to say."""

    def is_idle():
        with open(f"/proc/{process.pid}/status") as status:
            return [line for line in status if line.startswith(("State", "voluntary"))]

    def settled():
        before = is_idle()
        clients = int(daemon.ok("status", "status")["clients"])
        return clients > len(daemon.clients) and "sleeping" in before[0] and before == is_idle()

    wait_for(settled, "oozectl to connect")
    daemon.ok("status", "status")


def state(daemon, name):
    return daemon.ok(f"timer get {name}")["state"]


def test_wait_returns_when_the_state_is_entered_however_briefly(daemon, spawn):
    daemon.ok("timer start t 5s repeat")
    waiter = spawn(daemon, "--field", "name", "timer", "wait", "t")
    wait_until_answered(daemon, waiter)
    daemon.ok("clock advance 6s")
    assert (waiter.wait(PATIENCE), waiter.stdout.read()) == (0, "t\n")


def test_wait_is_not_found_when_cancelled(daemon, spawn):
    daemon.ok("timer start t 5s paused")
    waiter = spawn(daemon, "timer", "wait", "t", "--until", "running")
    wait_until_answered(daemon, waiter)
    daemon.ok("timer cancel t")
    assert waiter.wait(PATIENCE) == 3


def test_wait_outlasts_a_restart(daemon, spawn):
    daemon.ok("timer start credit 5s persist")
    waiter = spawn(daemon, "timer", "wait", "credit")
    wait_until_answered(daemon, waiter)
    daemon.kill()
    daemon.start()
    assert waiter.poll() is None
    daemon.ok("clock advance 5s")
    assert waiter.wait(PATIENCE) == 0
    assert fields(waiter.stdout.read())["state"] == "expired"


def test_wait_keeps_its_timeout_when_the_daemon_is_frozen(daemon):
    daemon.ok("timer start t 5s")
    daemon.process.send_signal(signal.SIGSTOP)
    assert daemon.ctl("timer", "wait", "t", "--timeout", "1ms").returncode == 6


def test_hold_lasts_as_long_as_its_command_and_returns_its_status(daemon):
    daemon.ok("timer start t 5s")
    script = '"$0" --field state timer get t; echo "$@"; exit 4'
    done = daemon.ctl(
        "--best-effort", "timer", "hold", "t", "--", "sh", "-c", script, OOZECTL, "--help"
    )
    assert (done.returncode, done.stdout.splitlines()[-1]) == (4, "--help")
    assert (
        daemon.ctl("timer", "hold", "t", "--", "sh", "-c", script, OOZECTL).stdout == "paused\n\n"
    )
    wait_for(lambda: state(daemon, "t") == "running")


def test_hold_always_runs_its_command(make_daemon):
    daemon = make_daemon()
    command = ["timer", "hold", "t", "--", "echo", "ran"]
    down = daemon.ctl(*command)
    missing = daemon.start().ctl(*command)
    daemon.process.send_signal(signal.SIGSTOP)
    frozen = daemon.ctl("--best-effort", *command)
    for done, complains in (down, True), (missing, True), (frozen, False):
        assert (done.returncode, done.stdout, bool(done.stderr)) == (0, "ran\n", complains)


def test_hold_reports_a_command_that_is_missing_or_is_signalled(daemon, spawn):
    assert daemon.ctl("timer", "hold", "*", "--", "/no/such/film").returncode == 127
    holder = spawn(daemon, "timer", "hold", "*", "--", "sh", "-c", "echo; exec sleep 60")
    holder.stdout.readline()
    holder.terminate()
    assert holder.wait(PATIENCE) == 128 + signal.SIGTERM


def test_hold_is_made_again_when_the_timer_or_the_daemon_comes_back(daemon, spawn):
    holder = spawn(daemon, "timer", "hold", "t", "--", "cat")
    assert "cannot hold 't'" in holder.stderr.readline()
    daemon.ok("timer start t 5s persist")
    wait_for(lambda: state(daemon, "t") == "paused")
    daemon.restart()
    wait_for(lambda: state(daemon, "t") == "paused")
    holder.stdin.close()
    wait_for(lambda: state(daemon, "t") == "running")


@pytest.mark.parametrize(
    ("form", "line"),
    [
        ([], "timer.cancelled name=p1/7\n"),
        (["--json"], '{"event":"timer.cancelled","name":"p1/7"}\n'),
        (["--field", "name"], "p1/7\n"),
    ],
)
def test_watch_flushes_each_event_that_matches(daemon, spawn, form, line):
    watcher = spawn(daemon, *form, "watch", "p1/*", "--event", "sight.*", "--event=timer.cancelled")
    wait_until_answered(daemon, watcher)
    daemon.ok("timer start p2/7 1", "timer start p1/7 1", "timer cancel p2/7", "timer cancel p1/7")
    assert re.sub(r' time=\S+|,"time":"[^"]+"', "", watcher.stdout.readline()) == line
    daemon.stop()
    assert (watcher.wait(PATIENCE), watcher.stdout.read()) == (4, "")


def test_watch_gives_its_command_names_as_data(daemon, spawn, tmp_path):
    name = "$(echo${IFS}run);`id`'"
    command = 'printf "%s %s\\n" "$OOZE_EVENT" "$OOZE_NAME"; false'
    watcher = spawn(daemon, "watch", "--count", "2", "--exec", command)
    wait_until_answered(daemon, watcher)
    daemon.ok(f"timer start {name} 1", "timer pause *", "timer resume *")
    assert watcher.wait(PATIENCE) == 0
    assert watcher.stdout.read() == f"timer.started {name}\ntimer.paused {name}\n"


def test_watch_reconnects_and_ends_when_its_reader_does(make_daemon, spawn):
    daemon = make_daemon()
    watcher = spawn(daemon, "--field", "name", "watch", "--reconnect")
    for name in "first", "second":
        daemon.restart()
        wait_until_answered(daemon, watcher)
        daemon.ok(f"timer start {name} 1")
        assert watcher.stdout.readline() == f"{name}\n"
    watcher.stdout.close()
    assert watcher.wait(PATIENCE) == 0


def test_relay_reads_while_it_writes(daemon):
    done = daemon.ctl("relay", input="timer start a 1\n" + "timer get a\n" * 30_000 + "nonsense")
    lines = done.stdout.splitlines()
    assert (done.returncode, len(lines), lines[0]) == (0, 30_002, "ok")
    assert lines[-1].startswith("error invalid")


def test_relay_is_unreachable_when_the_daemon_leaves_first(daemon, spawn):
    relay = spawn(daemon, "relay")
    print("activity", file=relay.stdin, flush=True)
    assert relay.stdout.readline() == "ok\n"
    daemon.stop()
    assert relay.wait(PATIENCE) == 4


CLEAN = '# Two timers\ntimer start a 1m label="Thé ☕"\ntimer start b 2m\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \t\n\n").replace("start ", "start\t").encode(),
        CLEAN.replace("timer s", "  TIMER S").replace("label", "Label").rstrip().encode(),
        f"begin\n{CLEAN}commit\n".encode(),
    ],
    ids=["bom", "utf-16", "utf-16-be", "crlf", "cr", "blanks", "case", "wrapped"],
)
def test_batch_reads_files_as_people_save_them(daemon, tmp_path, saved):
    (tmp_path / "scene").write_bytes(saved)
    assert daemon.ctl("batch", tmp_path / "scene").returncode == 0
    timers = daemon.ok("timer list").rows
    assert [(row["text"], row.get("label")) for row in timers] == [
        ("1:00", "Thé ☕"),
        ("2:00", None),
    ]


def test_batch_takes_a_wall_in_several_lines(daemon):
    assert daemon.ctl("batch", input="wall set w 0,0 1,1 more\nwall add w 2,2 3,3").returncode == 0
    assert daemon.ok("wall list").rows == [{"name": "w", "segments": "2"}]


@pytest.mark.parametrize(
    ("last", "status", "cause"),
    [
        (b"timer strat c 1", 2, "'timer start'"),
        (b"timer get a", 2, "cannot be part of a batch"),
        (b"commit", 2, "cannot be part of a batch"),
        (b"timer start c 1 label=Th\xe9", 2, "UTF-8"),
        (b"image set i 2x2\nshort", 2, "16 bytes"),
        (b"timer pause nobody", 3, "nobody"),
        (b"wall set w 0,0 1,1 more\nwall add v 0,0 1,1", 2, "'wall add w' without"),
        (
            b"wall set w 0,0 1,1 more\nwall set v 0,0 1,1 more\nwall add v 1,1 2,2",
            2,
            "'wall add w'",
        ),
    ],
)
def test_batch_names_the_file_and_line_and_changes_nothing(daemon, tmp_path, last, status, cause):
    (tmp_path / "scene").write_bytes(CLEAN.encode() + b"\r\n" + last)
    done = daemon.ctl("batch", tmp_path / "scene")
    assert done.returncode == status
    assert f"{tmp_path}/scene: line 5: " in done.stderr
    assert cause in done.stderr
    assert daemon.ok("timer list").rows == []


def test_batch_takes_a_comment_after_a_request_but_not_from_its_text(daemon):
    lines = [
        r'timer start a 1 color=#f00 label="1 \" # 2"  # a 5" screen',
        "timer start b 2\t#",
        "timer start # 3",
    ]
    assert daemon.ctl("batch", input="\n".join(lines)).returncode == 0
    labels = {row["name"]: row.get("label") for row in daemon.ok("timer list").rows}
    assert labels == {"a": '1 " # 2', "b": None, "#": None}
    assert daemon.ctl("batch", input="timer start c 1 label=Player #1").returncode == 2


def test_batch_warns_that_what_is_owned_ends_with_it(daemon):
    assert "owned" in daemon.ctl("batch", input="target set t at=1,1 owned").stderr


def test_batch_carries_images_and_skips_only_what_is_not_ready(daemon):
    lines = "image set i 1x1\n\n\n\n\ntimer start a 1 icon=i\n\ntimer start a 1 if-ready\n"
    done = daemon.ctl("--json", "batch", input=lines)
    assert done.returncode == 0
    results = [(row["line"], row["result"]) for row in json.loads(done.stdout)]
    assert results == [(1, "ok"), (2, "ok"), (4, "not-ready")]
