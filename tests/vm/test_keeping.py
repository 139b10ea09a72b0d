"""Keeping input from the program, and pressing what ooze draws. The overlay is on fbdev."""

import re

import pytest
from cabinet import Cabinet
from devices import (
    GAMEPAD,
    JOYSTICK_GUN,
    KEYBOARD,
    LIGHT_GUN,
    ONE_FINGER_PANEL,
    TOUCH_PANEL,
    TRACKBALL,
    frame,
)
from program import Program
from test_forward import read_events

FBDEV = "[display]\noutput=fbdev\n"
FORWARD = "[device all]\nmatch=*\naccel=flat\nforward\n"
HOME = "box set home at=top-left size=25% color=red pressable"
RED = (255, 0, 0, 255)
COIN = """
[timer credit]
duration=0
paused
persist
[button coin]
code=KEY_5
debounce=0
request=timer add credit 1m
"""
KEY_A, KEY_5, BTN_LEFT, BTN_TRIGGER = 30, 6, 272, 288


class Kiosk(Cabinet):
    def __init__(self, ooze, config=""):
        if "forward" in config:
            ooze.allow_uinput()
        super().__init__(ooze, config, display=FBDEV)
        self.program = Program(self.machine)
        self.watcher = self.machine.spawn(["socat", "-", "UNIX:/run/ooze/ooze.sock"], "member")
        self.watcher.write("watch\n")
        self.watcher.wait_for_output("^ok")
        self.asked = 1

    def plug(self, model, **wanted):
        device = super().plug(model)
        self.row(device, **wanted)
        self.wait_for_program()
        return device

    def wait_for_program(self):
        for row in self.rows():
            ours = row["id"].startswith("1209") or row["port"].startswith("ooze/")
            if ours and not re.search("Gamepad|Joystick", row["name"]):
                self.program.wait_until_it_has(row["node"])

    def show(self, request):
        """Returns once it has been drawn, and so can be pressed."""
        frames = self.field("frames", "status")
        self.ask(request)
        self.machine.wait_for(lambda: self.field("frames", "status") != frames, "a frame")

    def color_at(self, x, y):
        return tuple(self.snapshot()[y, x])

    def presses(self):
        self.ask("space list")
        self.watcher.write("space list\n")
        self.asked += 1
        self.machine.wait_for(
            lambda: len(re.findall("^ok", self.watcher.stdout, re.M)) == self.asked
        )
        return re.findall(r"^event press name=(\S+)", self.watcher.stdout, re.M)


def tap(panel, x, y):
    panel.touch(x, y)
    panel.lift()


def test_a_modal_keeps_whole_contacts_and_leaves_no_stale_position(ooze):
    kiosk = Kiosk(ooze)
    panel, keyboard = kiosk.plug(TOUCH_PANEL, grabbed="no"), kiosk.plug(KEYBOARD)
    tap(panel, 100, 100)
    kiosk.program.gets("down 0 100 100", "up 0")

    # The warning goes at the touch, which is kept to its end all the same.
    kiosk.ask("timer start idle 1h hidden arm-on-input")
    kiosk.ask(f"{HOME} timer=idle when=armed z=1")
    kiosk.ask("box set warning size=100 color=blue modal timer=idle when=armed")
    kiosk.row(panel, grabbed="yes")
    assert kiosk.row(keyboard)["grabbed"] == "no"
    panel.touch(300, 300)
    panel.touch(2000, 2000, finger=1)
    kiosk.machine.wait_for(lambda: kiosk.field("shown", "box get warning") == "no")
    panel.touch(310, 350)
    panel.lift()
    panel.lift(1)
    kiosk.row(panel, grabbed="no")
    assert kiosk.presses() == ["home"]

    panel.touch(2000, 2010, finger=1)
    panel.touch(310, 500)
    panel.lift(1)
    kiosk.program.gets("down 1 2000 2010", "down 0 310 500", "up 1")

    # A finger that never lifts is lifted for the program, and so cannot defeat a modal.
    kiosk.ask("box set warning when=")
    kiosk.row(panel, grabbed="yes")
    panel.touch(320, 510)
    keyboard.press("KEY_A")
    kiosk.program.gets("up 0", f"key {KEY_A} 1", f"key {KEY_A} 0")


def test_a_frozen_game_gets_no_key_and_none_sticks_while_a_coin_counts_once(vm, ooze):
    kiosk = Kiosk(ooze, COIN)
    keyboard, trackball, pad = map(kiosk.plug, (KEYBOARD, TRACKBALL, GAMEPAD))
    stick = read_events(vm, pad.node)
    keyboard.play(frame(KEY_A=1, KEY_5=1))
    trackball.play(frame(BTN_LEFT=1))
    pad.play(frame(ABS_HAT0X=1, ABS_Y=30000))
    kiosk.program.gets(f"key {KEY_A} 1", f"key {KEY_5} 1", f"key {BTN_LEFT} 1")

    kiosk.arm()
    kiosk.ask("input keep")
    kiosk.program.gets(f"key {KEY_5} 0", f"key {KEY_A} 0", f"key {BTN_LEFT} 0")
    stick.wait_for_output("^0 3 1 0\n0 3 16 0\n")
    assert not kiosk.saw_input(), "that would end an idle timer's warning"
    keyboard.play(frame(KEY_A=0, KEY_5=0))
    trackball.play(frame(BTN_LEFT=0), frame(REL_X=5))
    keyboard.press("KEY_B", "KEY_5")
    kiosk.arm()
    pad.play(frame(ABS_HAT0Y=-1))
    assert kiosk.saw_input()
    vm.wait_for(lambda: kiosk.field("remaining", "timer get credit") == "120.000", "two coins")
    assert " 17 " not in stick.stdout

    # The sticks are still pushed, and the game must learn that.
    kiosk.ask("input release")
    stick.wait_for_output("^0 3 1 30000\n0 3 16 0\n0 3 16 1\n0 3 17 0\n0 3 17 -1\n")
    kiosk.row(keyboard, grabbed="no")
    keyboard.press("KEY_A")
    kiosk.program.gets(f"key {KEY_A} 1", f"key {KEY_A} 0")

    kiosk.ask("input keep")
    keyboard.play(frame(KEY_LEFTCTRL=1, KEY_LEFTALT=1, KEY_F1=1))
    keyboard.play(frame(KEY_LEFTCTRL=0, KEY_LEFTALT=0, KEY_F1=0))
    kiosk.row(keyboard, grabbed="no")
    assert kiosk.row(trackball)["grabbed"] == "yes"
    kiosk.relay.kill()
    kiosk.connect()
    kiosk.row(trackball, grabbed="no")
    assert kiosk.field("remaining", "timer get credit") == "120.000"


def test_the_program_gets_its_input_back_from_a_daemon_that_hangs(vm, ooze):
    kiosk = Kiosk(ooze, "[device panel]\nmatch=*Panel\nforward\n")
    panel, keyboard = kiosk.plug(TOUCH_PANEL, forward="yes"), kiosk.plug(KEYBOARD)
    panel.touch(500, 600)
    kiosk.program.gets("down 0 500 600")
    kiosk.ask("box set warning size=100 color=blue modal=all")
    kiosk.row(keyboard, grabbed="yes")

    pid = ooze.pid
    vm.run(["kill", "-STOP", pid])
    kiosk.program.gets("up 0")
    panel.lift()
    for device in panel, keyboard:
        grab = f"import fcntl; fcntl.ioctl(open('{device.node}'), 0x40044590, 1)"
        vm.wait_for(lambda code=grab: vm.succeeds(["python3", "-S", "-c", code]), timeout=10)
    tap(panel, 500, 700)
    keyboard.press("KEY_A")
    kiosk.program.gets("down 0 500 700", "up 0", f"key {KEY_A} 1", f"key {KEY_A} 0")

    vm.run(["kill", "-CONT", pid])
    vm.wait_for(lambda: "did not answer" in ooze.journal(), "the log", interval=0.5)
    kiosk.row(keyboard, grabbed="yes")
    kiosk.row(panel, forward="yes")
    kiosk.wait_for_program()
    kiosk.show("box remove warning")
    tap(panel, 900, 700)
    kiosk.program.gets("down 0 900 700", "up 0")


@pytest.fixture
def calibration_rule(vm):
    """It finds the panel by its port, which the copy does not share."""
    path = "/run/udev/rules.d/99-test.rules"
    vm.put(
        path,
        'ATTRS{phys}=="i2c-7", ENV{LIBINPUT_CALIBRATION_MATRIX}="0 1 0 -1 0 1",'
        ' ENV{WL_OUTPUT}="DSI-1"\n',
    )
    yield
    vm.run(f"rm {path}; udevadm control --reload")


def test_a_forwarded_panel_lands_where_it_would_and_each_finger_is_decided_alone(
    vm, ooze, calibration_rule
):
    kiosk = Kiosk(ooze, "rotate=90\n" + FORWARD)
    panel = kiosk.plug(TOUCH_PANEL.but(port="i2c-7"), forward="yes")
    (copy,) = [row for row in kiosk.rows() if row["port"].startswith("ooze/forward/")]
    assert (copy["name"], copy["id"], copy["state"]) == ("Touch Panel", "1209:0009", "ignored")
    assert "WL_OUTPUT=DSI-1" in vm.run(["udevadm", "info", copy["node"]]).stdout

    kiosk.ask("pointer set main hidden")
    kiosk.show(HOME)
    assert kiosk.color_at(100, 100) == RED
    panel.touch(3900, 200)
    assert kiosk.color_at(100, 100) != RED, "it looks pressed"
    panel.touch(1000, 3000, finger=1)
    panel.touch(3900, 210, finger=1)
    kiosk.reload("rotate=90\n" + FORWARD)
    panel.lift(1)
    panel.lift()
    kiosk.program.gets("down 1 3000 3096", "drag 1 210 196", "up 1")
    assert kiosk.presses() == ["home"]

    panel.touch(3900, 200)
    panel.touch(2000, 2000)
    assert kiosk.color_at(100, 100) == RED
    panel.lift()
    old = kiosk.plug(ONE_FINGER_PANEL, forward="yes")
    old.play(frame(ABS_X=3900, ABS_Y=200, BTN_TOUCH=1), frame(BTN_TOUCH=0))
    old.play(frame(ABS_X=7, ABS_Y=8, BTN_TOUCH=1), frame(BTN_TOUCH=0))
    kiosk.program.gets("down 0 7 8", "up 0")
    assert kiosk.presses() == ["home", "home"]


def test_trackballs_and_guns_press_and_a_pointer_that_rests_clicks(vm, ooze):
    kiosk = Kiosk(ooze, FORWARD + "[device stick]\nmatch=Joystick*\npointer=p2\nforward\n")
    ball, gun, stick = (
        kiosk.plug(model, forward="yes") for model in (TRACKBALL, LIGHT_GUN, JOYSTICK_GUN)
    )
    (copy,) = [row for row in kiosk.rows() if row["name"] == "Joystick Gun" and not row["kind"]]
    shots = read_events(vm, copy["node"])
    kiosk.show(HOME)
    kiosk.ask("pointer move main 40,40")
    ball.move(20, 20)
    ball.press("BTN_LEFT")
    gun.aim(2000, 2000)
    gun.press("BTN_LEFT")
    stick.aim(200, 40)
    stick.press("BTN_TRIGGER")
    assert kiosk.presses() == ["home"] * 3

    click = f"key {BTN_LEFT} 1", f"key {BTN_LEFT} 0"
    gun.aim(16384, 8192)
    gun.press("BTN_LEFT")
    vm.wait_for(lambda: f"key {BTN_LEFT} 0" in kiosk.program.process.stdout)
    assert set(re.findall(r"aim (\d+ \d+)", kiosk.program.process.stdout)) == {"2048 1024"}
    assert kiosk.program.process.stdout.count("key") == 2
    stick.aim(600, 200)
    stick.press("BTN_TRIGGER")
    shots.wait_for_output(f"^0 3 0 600\n(.*\n)*0 1 {BTN_TRIGGER} 0")
    assert shots.stdout.count(f"0 1 {BTN_TRIGGER} 1") == 1

    def clicks():
        return [kiosk.program.process.stdout.count(each) for each in click]

    draw = vm.spawn(["socat", "-", "UNIX:/run/ooze/draw.sock"])
    kiosk.ask("pointer set main dwell=200ms")
    draw.write("pointer tap main 500,500\npointer move main 50,50\n")
    vm.wait_for(lambda: len(kiosk.presses()) == 4, "a dwell on Home")
    draw.write("pointer move main 600,600\n")
    vm.wait_for(lambda: kiosk.position() == (600, 600))
    ball.play(frame(REL_X=1), "+400")
    assert clicks() == [1, 1]
    ball.move(100, 100)
    vm.wait_for(lambda: clicks() == [2, 2], "a dwell on the program")


def test_what_cannot_be_kept_is_not_shown_and_doctor_gives_the_cure(vm, ooze):
    kiosk = Kiosk(ooze)
    panel = kiosk.plug(TOUCH_PANEL)
    kiosk.show("box set help at=bottom-right size=25% color=red pressable=shared")
    kiosk.ask(HOME)
    (home,) = kiosk.ask("box get home")
    assert home["shown"] == "no"
    assert "forward" in home["reason"]
    tap(panel, 200, 200)
    tap(panel, 3900, 3900)
    kiosk.program.gets("down 0 200 200", "up 0", "down 0 3900 3900", "up 0")
    assert kiosk.presses() == ["help"]

    def cure():
        line = ooze.ctl("--field input doctor", check=False).stdout
        return re.findall(r"Touch Panel.*? type: (.*?)(?:\. |$)", line)[0].replace("sudo ", "")

    vm.run("mkdir -p /etc/ooze/ooze.conf.d; " + cure())
    vm.wait_for(lambda: "usermod" in kiosk.row(panel)["reason"])
    vm.run("udevadm control --reload && udevadm trigger --settle --name-match=uinput")
    holder = "import fcntl, sys; f = open(sys.argv[1]); fcntl.ioctl(f, 0x40044590, 1)"
    other = vm.spawn(
        ["python3", "-S", "-c", f"{holder}; print('held', flush=True); input()", panel.node]
    )
    other.wait_for_output("held")
    vm.run(cure())
    kiosk.connect()
    kiosk.row(panel, fault="yes")
    assert cure() == f"fuser -v {panel.node}"

    other.kill()
    kiosk.row(panel, forward="yes")
    kiosk.ask(HOME)
    vm.wait_for(lambda: kiosk.field("shown", "box get home") == "yes")


def test_a_modal_keeps_nothing_unseen_nor_for_the_draw_socket_during_paid_time(vm, ooze):
    kiosk = Kiosk(ooze, "[timer credit]\nduration=1h\nmetered\n")
    panel = kiosk.plug(TOUCH_PANEL)
    draw = vm.spawn(["socat", "-", "UNIX:/run/ooze/draw.sock"])
    draw.write("box set advert size=100 color=blue modal\n")
    kiosk.row(panel, grabbed="yes")
    kiosk.ask("timer run credit")
    kiosk.row(panel, grabbed="no")

    kiosk.ask("box set warning size=100 color=blue modal")
    kiosk.row(panel, grabbed="yes")
    ooze.reload("[display]\noutput=window\n")
    kiosk.row(panel, grabbed="no")
    kiosk.ask("input keep")
    kiosk.row(panel, grabbed="yes")
