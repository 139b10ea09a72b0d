"""`oozectl run` and `oozectl selftest`, as an ordinary user and with no ooze-lease."""

import json
import os
import signal

import pytest
from screens import (
    count_wake_ups,
    has_mark_above_flipper,
    show_mark,
    wait_for_status,
    wait_until_asleep,
)

LAUNCHES = int(os.environ.get("OOZE_VM_LAUNCHES", "30"))
GAME = "flipper --mode=320x240"
AS_PLAYER = "exec setpriv --reuid game --regid game --groups video,ooze"
YAMA = "/proc/sys/kernel/yama/ptrace_scope"

# It shows a picture. On a line of input it closes the card and starts a game, as a menu does.
FRONT_END = f"""
import ctypes as c, os, subprocess
drm = c.CDLL("libdrm.so.2")
drm.drmModeGetResources.restype = c.POINTER(c.POINTER(c.c_uint32))
card = os.open("/dev/dri/card0", os.O_RDWR)
handle, pitch, size, picture = c.c_uint32(), c.c_uint32(), c.c_uint64(), c.c_uint32()
assert not drm.drmModeCreateDumbBuffer(card, 1024, 768, 32, 0, *map(c.byref, (handle, pitch, size)))
assert not drm.drmModeAddFB(card, 1024, 768, 24, 32, pitch, handle, c.byref(picture))
assert not drm.drmModePageFlip(card, drm.drmModeGetResources(card)[3][0], picture, 0, None)
print("menu", flush=True)
input()
os.close(card)
subprocess.run("{GAME}".split(), check=True)
"""


@pytest.fixture
def run(vm, ooze):
    """Starts a line of shell under `oozectl run`, with Yama as most systems have it."""
    before = vm.get(YAMA)
    vm.put(YAMA, "1", None)
    yield lambda line: vm.spawn(f"{AS_PLAYER} oozectl run -- {line}")
    vm.put(YAMA, before, None)


def play(run, line=GAME):
    process = run(line)
    process.wait_for_output("^ready ")
    return process


def pid_of(vm, name):
    return int(vm.run(f"pgrep -x {name}").stdout)


def has_master(vm):
    clients = vm.run("cat /sys/kernel/debug/dri/0/clients").stdout.splitlines()[1:]
    return any(line.split()[3] == "y" for line in clients)


def test_it_lends_through_two_scripts_whenever_the_daemon_comes(vm, ooze, run):
    # The inner script leaves the game an orphan.
    vm.put("/run/inner", f"#!/bin/sh\n{GAME} &\n", 0o755)
    vm.put("/run/outer", "#!/bin/sh\n/run/inner | cat\nexit 7\n", 0o755)
    process = play(run, "/run/outer")
    for start in lambda: ooze.start(lease=False), ooze.restart:
        start()
        show_mark(ooze)
        vm.wait_for_picture(has_mark_above_flipper)
        wait_for_status(ooze, visible=True, authority="lent")

    vm.run(f"kill {pid_of(vm, 'flipper')}")
    result = process.wait()
    assert result.returncode == 7
    assert result.stderr.count("oozectl: ") == 1
    assert "no daemon" in result.stderr


def test_it_lends_before_anything_is_shown_and_then_sleeps(vm, ooze, run):
    ooze.start(lease=False)
    process = play(run)
    # Only the kernel is asked, since `status` would itself prompt the lending.
    leases = f"ls -l /proc/{ooze.pid}/fd | grep -c /dev/dri/card0"
    vm.wait_for(lambda: vm.run(leases).stdout.strip() == "2", "a lease")
    asleep = wait_until_asleep(vm, process.pid)
    vm.run("sleep 3")
    assert count_wake_ups(vm, process.pid) == asleep
    assert "card0" not in vm.run(f"ls -l /proc/{process.pid}/fd").stdout
    assert ooze.ctl("timer start a 1m").stderr == ""

    process.signal(signal.SIGKILL)
    process.wait()
    show_mark(ooze)
    vm.wait_for_picture(has_mark_above_flipper)
    vm.run(f"kill {pid_of(vm, 'flipper')}")
    vm.wait_for(lambda: not has_master(vm), "master to end")


def test_no_launch_fails_and_the_overlay_returns(vm, ooze, run):
    ooze.start(lease=False)
    show_mark(ooze)
    result = run(f"handovers {LAUNCHES} 3 2").wait(timeout=60 + 2 * LAUNCHES)
    words = [word.split("=") for word in result.stdout.split()]
    assert [word[0] for word in words] == ["back_ms"] * len(range(0, LAUNCHES, 3))
    assert (result.returncode, result.stderr) == (0, "")
    print("back after", sorted(int(word[1]) for word in words)[len(words) // 2], "ms")


def catch_holding_a_copy(vm, ooze, process):
    """Starts the daemon, and returns while `run` is held up with the program's descriptor."""
    slow = "-e trace=pidfd_getfd -e inject=pidfd_getfd:delay_exit=2s:when=1"
    tracer = vm.spawn(f"exec strace -f {slow} -o /dev/null -p {process.pid}")
    tracer.wait_for_output("attached")
    vm.spawn(f"kill -CONT {ooze.pid}")
    vm.run(f"until ls -l /proc/{process.pid}/fd | grep -q card0; do :; done")


@pytest.mark.parametrize("how", ["killed", "closes"])
def test_the_next_game_starts_even_if_the_last_leaves_in_the_middle_of_a_lease(vm, ooze, run, how):
    ooze.start(lease=False)
    wait_for_status(ooze, output="fbdev")
    ooze.signal(signal.SIGSTOP)
    vm.put("/run/menu.py", FRONT_END)
    process = run(f"sh -c 'python3 /run/menu.py; {GAME}'")
    process.wait_for_output("^menu")
    menu = int(vm.run("pgrep -f '^python3 /run/menu.py'").stdout)
    catch_holding_a_copy(vm, ooze, process)
    if how == "killed":
        vm.run(f"kill -KILL {menu}")
    else:
        process.write("\n")
    process.wait_for_output("^ready ")
    assert "cannot set the mode" not in process.output
    show_mark(ooze)
    vm.wait_for_picture(has_mark_above_flipper)


@pytest.mark.parametrize(
    ("setup", "cause"),
    [("sysctl kernel.yama.ptrace_scope=2", "ptrace_scope is 2"), ("chmod u+s /opt/game", "setuid")],
)
def test_a_program_that_cannot_lend_runs_and_one_line_says_why(vm, ooze, run, setup, cause):
    vm.run(f"rm -f /opt/game; cp /opt/test/bin/flipper /opt/game; {setup}")
    ooze.start(lease=False)
    show_mark(ooze)
    process = play(run, "/opt/game --mode=320x240")
    process.wait_for_output(cause)
    wait_for_status(ooze, visible=False, reason="no-lease")
    assert cause.split()[0] in ooze.ctl("--field next doctor", check=False).stdout
    wait_until_asleep(vm, process.pid)
    result = process.terminate()
    assert (result.returncode, result.stderr.count("\n")) == (0, 1)


def selftest(vm):
    result = vm.run(f"{AS_PLAYER} oozectl selftest --json", check=False)
    report = json.loads(result.stdout)
    assert result.returncode == {"pass": 0, "fail": 1}[report["result"]]
    return report


def test_selftest_counts_a_flippers_frames_and_passes_if_they_are_steady(vm, ooze, run):
    ooze.start(lease=False)
    process = play(run)
    report = selftest(vm)
    print(report)
    # A busy host can itself slow the flipper, and then the result must not be a pass.
    without, with_it = report["frames-without"], report["frames-with"]
    steady = without >= 60 and abs(with_it - without) <= 2 + without // 20
    assert report["result"] == ("pass" if steady else "fail")
    assert 0 < report["frames-with"] <= 190
    assert 0 < report["frames-without"] <= 190
    assert report["route"].endswith("lent")
    assert ooze.json("timer list") == []
    assert " busy=0\n" in process.terminate().stdout


def test_selftest_fails_if_the_program_slows_under_the_pattern(vm, ooze, run):
    ooze.start(lease=False)
    play(run)
    watch = "echo watch oozectl-selftest/ring; sleep 600"
    stop = f"read -r; echo watching; read -r; kill -STOP {pid_of(vm, 'flipper')}"
    vm.spawn(f"({watch}) | oozectl relay | ({stop})").wait_for_output("watching")
    result = vm.run(f"{AS_PLAYER} oozectl selftest", check=False)
    assert result.returncode == 1
    assert "result   fail\nnext     the program lost frames" in result.stdout

    report = selftest(vm)
    assert report["result"] == "pass"
    assert report["frames"].startswith("cannot be counted: the program's picture is still")


def test_a_program_that_run_did_not_start_has_no_lease_and_selftest_advises_run(vm, ooze, run):
    ooze.start(lease=False)
    vm.put(YAMA, "0", None)
    vm.spawn(GAME.split(), "game").wait_for_output("^ready ")
    bystander = run("cat")
    report = selftest(vm)
    assert report["result"] == "fail"
    assert report["next"].startswith("oozectl run -- ")
    assert report["frames"].startswith("cannot be counted")
    assert "frames-with" not in report
    assert bystander.terminate().stderr == ""


@pytest.mark.parametrize(
    "line", [f"run -- oozectl meter credit -- {GAME}", f"meter credit -- oozectl run -- {GAME}"]
)
def test_a_game_that_meter_has_frozen_gets_the_overlay_back_and_stays_frozen(vm, ooze, line):
    ooze.start(lease=False)
    ooze.ctl("timer start credit 1h --persist --metered --hidden")
    process = vm.spawn(f"{AS_PLAYER} oozectl {line}")
    process.wait_for_output("^ready ")
    state = f"ps -o state= -p {pid_of(vm, 'flipper')}"
    ooze.ctl("timer pause credit")
    vm.wait_for(lambda: vm.run(state).stdout == "T\n", "the game to be frozen")

    ooze.restart()
    show_mark(ooze)
    wait_for_status(ooze, visible=True, authority="lent")
    vm.wait_for(lambda: vm.run(state).stdout == "T\n", "the game to be left frozen")
    ooze.ctl("timer resume credit")
    vm.wait_for(lambda: vm.run(state).stdout != "T\n", "the game to be thawed")
    assert process.terminate().returncode == 0
