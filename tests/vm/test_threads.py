"""The threads of the display and of input, which need a real kernel, under ThreadSanitizer."""

import subprocess

import pytest
from devices import KEYBOARD, MOUSE, Device
from flipper import Flipper
from qemu import HERE
from screens import has_mark_above_flipper, show_mark, wait_for_status

TOP = HERE.parents[1]
CONFIG = """
[device mouse]
match=*Mouse*
forward=yes
[timer credit]
duration=1m
paused=yes
persist=yes
[button coin]
code=KEY_5
request=timer add credit 1m
"""


@pytest.fixture(scope="module")
def sanitized_daemon():
    subprocess.run([TOP / "build-aux/build-tree", "threads", "daemon/oozed"], check=True)
    program = (TOP / "build-threads/daemon/oozed").read_bytes()
    assert b"ThreadSanitizer" in program
    return program


@pytest.fixture
def watched(sanitized_daemon, vm, ooze):
    """A race makes the daemon end with a status of 66, and leaves its report in the journal."""
    vm.put("/opt/oozed", sanitized_daemon, 0o755)
    vm.put("/opt/suppressions", TOP / "tests/threads/suppressions")
    ooze.override(
        "[Service]\nExecStart=\nExecStart=/opt/oozed --state-dir ${STATE_DIRECTORY}\n"
        "Environment=TSAN_OPTIONS=halt_on_error=1:suppressions=/opt/suppressions\n"
        "Restart=no\nSystemCallFilter=\n"
    )
    yield ooze
    ooze.stop()
    assert vm.run("systemctl show -P ExecMainStatus oozed").stdout == "0\n"
    assert "ThreadSanitizer" not in ooze.journal()


def test_no_race_while_programs_and_devices_come_and_go(vm, watched):
    watched.allow_uinput()
    watched.start(CONFIG)
    show_mark(watched)
    for mode, credit in ("640x480", 120), ("800x600", 180):
        game = Flipper(vm, mode=mode)
        mouse, coin_door = Device(vm, MOUSE, watched), Device(vm, KEYBOARD, watched)
        vm.wait_for_picture(has_mark_above_flipper)
        mouse.start_circling(50)
        coin_door.press("KEY_5")
        vm.wait_for(lambda due=credit: watched.json("timer get credit")["remaining"] == due)
        watched.reload(f"{CONFIG}[display]\nsafe-area={credit // 60}%\n")
        assert mouse.stop_circling()
        mouse.unplug()
        coin_door.unplug()
        game.process.terminate()
        wait_for_status(watched, output="fbdev", visible=True)
