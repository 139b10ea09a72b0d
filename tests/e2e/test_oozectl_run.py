"""What `run` passes through, and `selftest` with no screen. tests/vm has the display's side."""

import fcntl
import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import OOZECTL, PATIENCE, wait_for

REPORTER = """
import os, signal, sys
wanted = set(map(int, sys.argv[1:]))
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print(os.getpid(), flush=True)
sys.exit(signal.sigwait(wanted))
"""


def reporter(*numbers):
    """A program that prints its process number, and exits with the first signal that it gets."""
    return [OOZECTL, "run", "--", sys.executable, "-c", REPORTER, *(str(int(n)) for n in numbers)]


def start(daemon, command):
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    return subprocess.Popen(command, env=daemon.environment, text=True, **pipes)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (["true"], 0),
        (["sh", "-c", "exit 4"], 4),
        (["sh", "-c", "kill -KILL $$"], 137),
        (["sh", "-c", "(exit 9 &) | cat; exit 3"], 3),
        (["/no/such/program"], 127),
        (["/"], 126),
    ],
)
def test_run_exits_as_the_program_does(daemon, command, status):
    done = daemon.ctl("--best-effort", "run", "--", *command)
    assert (done.returncode, bool(done.stderr)) == (status, status in (126, 127))


@pytest.mark.parametrize("words", [[], ["--"], ["true"]])
def test_run_needs_a_command_after_two_dashes(daemon, words):
    done = daemon.ctl("run", *words)
    assert (done.returncode, "run -- COMMAND" in done.stderr) == (2, True)


def test_the_program_gets_its_words_input_signals_and_descriptors_untouched(daemon):
    script = 'cat; echo "$@"; exec grep ^Sig[BI] /proc/self/status'
    for command in ["sh", "-c", script, "sh", "--json", "--", "-h"], ["ls", "/proc/self/fd"]:
        direct = subprocess.check_output(command, input="typed\n", text=True)
        assert daemon.ctl("run", "--", *command, input="typed\n").stdout == direct


def test_with_no_daemon_the_program_runs_and_one_message_says_why(make_daemon):
    daemon = make_daemon()
    done = daemon.ctl("run", "--", "echo", "played")
    assert (done.returncode, done.stdout, done.stderr.count("oozectl: ")) == (0, "played\n", 1)
    assert str(daemon.socket) in done.stderr
    assert daemon.ctl("--best-effort", "run", "--", "true").stderr == ""


@pytest.mark.parametrize("name", ["TERM", "INT", "HUP", "QUIT", "USR1", "USR2", "ALRM", "WINCH"])
def test_a_signal_reaches_the_program_even_while_the_daemon_is_stopped(daemon, name):
    number = signal.Signals[f"SIG{name}"]
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        with start(daemon, reporter(number)) as run:
            run.stdout.readline()
            run.send_signal(number)
            assert run.wait(PATIENCE) == number
    finally:
        daemon.process.send_signal(signal.SIGCONT)


def test_a_signal_from_the_program_to_its_parent_does_not_come_back(daemon):
    script = "trap 'exit 1' USR1; trap 'exit 2' USR2; kill -USR1 $PPID; echo; while :; do :; done"
    with start(daemon, [OOZECTL, "run", "--", "sh", "-c", script]) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGUSR2)
        assert run.wait(PATIENCE) == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_the_terminal_reaches_the_program(daemon, number):
    ours, theirs = pty.openpty()
    command = ["setsid", "--ctty", *reporter(signal.SIGINT, signal.SIGHUP)]
    options = {"stdin": theirs, "stdout": subprocess.PIPE, "env": daemon.environment}
    with subprocess.Popen(command, **options) as run, open(ours, "wb", 0) as terminal:
        os.close(theirs)
        run.stdout.readline()
        if number == signal.SIGINT:
            terminal.write(b"\x03")
        else:
            terminal.close()
        assert run.wait(PATIENCE) == number


def test_the_program_outlives_run(daemon):
    with start(daemon, [OOZECTL, "run", "--", "sh", "-c", "echo; cat"]) as run:
        run.stdout.readline()
        run.kill()
        run.wait()
        assert run.communicate("still here", PATIENCE)[0] == "still here"


def test_run_adopts_and_collects_orphans(daemon):
    script = "exec 3<&0; (head -n1 <&3 >/dev/null & echo $!); echo left; exec sleep 1000"
    with start(daemon, [OOZECTL, "run", "--", "sh", "-c", script]) as run:
        try:
            orphan = Path(f"/proc/{int(run.stdout.readline())}/status")
            run.stdout.readline()
            assert f"PPid:\t{run.pid}\n" in orphan.read_text()
            run.stdin.close()
            wait_for(lambda: not orphan.exists(), "the orphan to be collected")
        finally:
            run.terminate()


def test_run_connects_whenever_the_daemon_starts(make_daemon):
    daemon = make_daemon()
    with start(daemon, [OOZECTL, "--best-effort", "run", "--", "sh", "-c", "echo; cat"]) as run:
        run.stdout.readline()
        for begin in daemon.start, daemon.restart:
            begin()
            wait_for(lambda: daemon.ok("status")["clients"] == "2", "run to connect")


def test_selftest_fails_with_advice_where_nothing_can_be_seen(daemon):
    done = daemon.ctl("selftest", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["result"]) == (1, "fail")
    assert "without --output headless" in report["next"]
    assert report["frames"] == "cannot be counted: the pattern was not visible"
    assert os.uname().release in report["system"]
    wait_for(lambda: not daemon.ok("timer list").rows, "the pattern to go")


def test_selftest_reports_even_with_no_daemon(make_daemon):
    done = make_daemon().ctl("selftest")
    assert done.returncode == 1
    assert "result   fail\nnext     sudo systemctl enable --now oozed" in done.stdout


def test_the_pattern_has_its_colours_in_their_corners(daemon):
    watcher = daemon.watch("oozectl-selftest/ring")
    # With its output full, it cannot finish and take the pattern away.
    unread, full = os.pipe()
    os.write(full, bytes(fcntl.fcntl(full, fcntl.F_GETPIPE_SZ)))
    with subprocess.Popen([OOZECTL, "selftest"], env=daemon.environment, stdout=full) as test:
        try:
            watcher.event()
            picture = daemon.snapshot()
        finally:
            test.kill()
            os.close(unread)
            os.close(full)
    corners = picture[:160, :160], picture[:160, -160:], picture[-160:, :160], picture[-160:, -160:]
    colors = (255, 0, 0, 255), (0, 204, 0, 255), (0, 0, 255, 255), (255, 255, 255, 96)
    for corner, color in zip(corners, colors, strict=True):
        assert (corner == color).all(axis=2).sum() > 3000
