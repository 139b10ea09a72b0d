"""`status` says visible=yes only if the picture that the kernel composes shows the overlay."""

import os
import random
import re

from flipper import Flipper
from screens import count_planes_of, has_mark, show_mark, wait_for_status

ROUNDS = int(os.environ.get("OOZE_WALK_ROUNDS", "1"))
SEED = int(os.environ.get("OOZE_WALK_SEED", "1"))
SETTLED = {"none", "obscured", "no-device", "no-master"}
LOWEST, TOPMOST = 1, 8


def start_modetest(machine, plane_index):
    """It sets no mode, and covers the mark's corner of the console with one overlay plane."""
    state = machine.run("cat /sys/kernel/debug/dri/0/state").stdout
    plane = re.findall(r"^plane\[(\d+)\]", state, re.MULTILINE)[plane_index]
    crtc = re.search(r"^crtc\[(\d+)\]", state, re.MULTILINE)[1]
    picture = f"{plane}@{crtc}:160x120+0+0"
    process = machine.spawn(["modetest", "-M", "vkms", "-F", "plain,plain", "-P", picture], "game")
    machine.wait_for(lambda: count_planes_of(machine, "modetest"), "modetest's picture")
    return process


def test_above_a_program_on_an_overlay_plane_alone(vm, ooze):
    ooze.start(lease=False)
    show_mark(ooze)
    wait_for_status(ooze, output="fbdev", visible=True)
    program = start_modetest(vm, LOWEST)
    status = ooze.json("status")
    assert (status["visible"], status["reason"]) == (False, "no-lease")
    assert not has_mark(vm.capture())

    ooze.listen_for_leases()
    wait_for_status(ooze, output="drm", visible=True)
    vm.wait_for_picture(has_mark)

    program.kill()
    start_modetest(vm, TOPMOST)
    wait_for_status(ooze, visible=False, reason="obscured")
    assert not has_mark(vm.capture())


class Walk:
    def __init__(self, machine, ooze):
        self.machine, self.ooze = machine, ooze
        self.program = self.game = None
        self.terminal = 1
        self.history = []

    def check(self, step):
        """The two cannot be read at one instant, so the verdict must stand around the picture."""

        def verdict():
            reply = self.ooze.request("status")[0]
            return re.search(r"output=(\S+) visible=(\S+) reason=(\S+)", reply).groups()

        def holds():
            before = _, visible, reason = verdict()
            self.history[-1] = (step, reason)
            if reason not in SETTLED:
                return False
            return (visible == "no" or has_mark(self.machine.capture())) and verdict() == before

        self.history.append(None)
        self.machine.wait_for(holds, ("a verdict that the picture bears out", self.history))

    def stop_program(self):
        if self.program:
            self.program.kill()
        self.program = self.game = None

    def return_to_console(self):
        self.stop_program()
        self.terminal = 1
        self.machine.run("chvt 1")
        self.machine.wait_for(lambda: count_planes_of(self.machine, "[fbcon]"), "the console")

    def start_game(self):
        self.stop_program()
        self.terminal = 1
        self.machine.run("chvt 1")
        self.game = Flipper(
            self.machine, "root", mode="320x240", second_mode="400x300", terminal="/dev/tty1"
        )
        self.program = self.game.process

    def start_on_lowest_plane(self):
        self.return_to_console()
        self.program = start_modetest(self.machine, LOWEST)

    def start_on_topmost_plane(self):
        self.return_to_console()
        self.program = start_modetest(self.machine, TOPMOST)

    def change_mode(self):
        if not self.game or self.terminal != 1:
            self.start_game()
        self.game.change_mode()

    def switch_terminal(self):
        self.terminal = 3 - self.terminal
        self.machine.run(f"chvt {self.terminal}")

    def leave_the_game_and_return(self):
        if not self.game or self.terminal != 1:
            self.start_game()
            self.check("start_game")
        self.switch_terminal()
        self.check("switch_terminal")
        self.switch_terminal()

    def reload_driver(self):
        """The kernel unloads no driver whose card is open, so the daemon must let go first."""
        self.return_to_console()
        self.ooze.reload("[display]\noutput=headless\n")
        self.machine.wait_for(lambda: self.machine.succeeds("grep -x 0 /sys/module/vkms/refcnt"))
        # The driver goes, but rmmod never returns: see "Limits" in docs/display.md.
        self.machine.spawn("exec chrt --idle 0 rmmod vkms")
        self.machine.wait_for(lambda: not self.machine.succeeds("test -e /sys/module/vkms"))
        self.ooze.reload("")
        self.check("unload_driver")
        self.machine.run("modprobe vkms && udevadm settle")


def test_after_every_step_of_a_random_walk(boot, ooze_on):
    machine = boot()
    ooze = ooze_on(machine).start(lease=False)
    ooze.listen_for_leases()
    show_mark(ooze)
    pid = ooze.pid
    walk = Walk(machine, ooze)
    steps = [
        walk.start_game,
        walk.start_on_lowest_plane,
        walk.start_on_topmost_plane,
        walk.stop_program,
        walk.change_mode,
        walk.switch_terminal,
        walk.leave_the_game_and_return,
        walk.reload_driver,
    ] * ROUNDS
    random.Random(SEED).shuffle(steps)
    for step in steps:
        step()
        walk.check(step.__name__)
    print(walk.history)
    reasons = [reason for _, reason in walk.history]
    assert reasons.count("none") > len(reasons) / 2
    assert {"obscured", "no-device"} <= set(reasons)
    assert ooze.pid == pid
