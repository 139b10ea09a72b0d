"""Mice, trackballs, spinners, light guns and touch panels, through the kernel and libinput."""

import pytest
from cabinet import Cabinet
from devices import (
    GAMEPAD,
    HDMI_CEC,
    JOYSTICK_GUN,
    LIGHT_GUN,
    MOUSE,
    ONE_FINGER_PANEL,
    PEN,
    SPINNER,
    TOUCH_AS_MOUSE,
    TOUCH_PANEL,
    TOUCHPAD,
    TRACKBALL,
    Device,
    frame,
)

FLAT = "[device all]\nmatch=*\naccel=flat\n"
GRAB = (
    "import fcntl, sys; node = open(sys.argv[1]); fcntl.ioctl(node, 0x40044590, 1);"
    " print('grabbed', flush=True); input()"
)


def near(x, y):
    return pytest.approx((x, y), abs=1)


@pytest.fixture
def udev_rule(vm):
    path = "/run/udev/rules.d/99-test.rules"

    def add(rule):
        vm.put(path, rule + "\n")
        vm.run("udevadm control --reload")

    yield add
    vm.run(f"rm {path} && udevadm control --reload")


def test_a_false_mouse_draws_nothing_and_can_be_ignored_by_name(vm, ooze):
    remote = Device(vm, HDMI_CEC)
    cabinet = Cabinet(ooze)
    panel = cabinet.plug(TOUCH_AS_MOUSE)
    assert cabinet.row(remote)["pointer"] == "main"
    remote.press("KEY_OK")
    remote.move(0, 0)
    panel.aim(3, 2)
    assert not cabinet.drawn().any()

    cabinet.reload("[device remote]\nmatch=vc4-hdmi*\nignore\n")
    cabinet.row(remote, state="ignored", section="remote")
    cabinet.arm()
    remote.move(50, 50)
    assert not cabinet.saw_input()
    assert not cabinet.drawn().any()

    panel.aim(1024, 2048)
    assert cabinet.drawn()[300, 200]


def test_each_panel_is_turned_once_by_its_own_calibration(ooze, udev_rule):
    udev_rule('ATTRS{name}=="Udev*", ENV{LIBINPUT_CALIBRATION_MATRIX}="0 1 0 -1 0 1"')
    cabinet = Cabinet(ooze, "rotate=90\n[device own]\nmatch=*Own\ncalibration=-1 0 1 0 -1 1\n")
    for name, expected in {
        "Plain": (300, 600),
        "Udev": (300, 600),
        "Udev and Own": (450, 400),
    }.items():
        panel = cabinet.plug(TOUCH_PANEL.but(name=name))
        panel.touch(1024, 2048)
        assert cabinet.position() == near(*expected), name
        panel.unplug()

    mouse = cabinet.plug(MOUSE)
    for right, down in (0, 0), (1, 0), (1, 1), (0, 1):
        mouse.play(*[frame(REL_X=2000 * right - 1000, REL_Y=2000 * down - 1000), "+5"] * 4)
        assert cabinet.position() == near(600 * right, 800 * down)


def test_two_fingers_give_two_blobs_and_no_tail_joins_two_touches(vm, ooze):
    ooze.override("[Service]\nExecStart=\nExecStart=oozed --clock manual\n")
    cabinet = Cabinet(ooze)
    panel = cabinet.plug(TOUCH_PANEL)
    panel.touch(512, 2048)
    cabinet.ask("clock step 5")
    panel.lift()
    panel.touch(3584, 2048)
    cabinet.ask("clock step 1")
    drawn = cabinet.drawn()
    assert drawn[300, 700]
    assert not drawn[:, 140:660].any()

    panel.touch(512, 2048, finger=1)
    cabinet.ask("clock step 1")
    drawn = cabinet.drawn()
    assert drawn[300, 100]
    assert drawn[300, 700]
    assert not drawn[:, 140:660].any()

    def lifted():
        cabinet.ask("clock advance 10s")
        return not cabinet.drawn()[300, [100, 700]].all()

    panel.unplug()
    vm.wait_for(lifted)


def test_a_stuck_finger_or_a_drifting_stick_lets_the_idle_timer_fire(vm, ooze):
    cabinet = Cabinet(ooze)
    panel, gamepad = cabinet.plug(TOUCH_PANEL), cabinet.plug(GAMEPAD)
    cabinet.arm()
    panel.touch(2000, 2000)
    assert cabinet.saw_input()

    def fidget_until_expiry():
        for step in 1, -1:
            panel.touch(2000 + 15 * step, 2000 - 15 * step)
            gamepad.aim(4000 * step, 6000 + 1000 * step)
        return cabinet.field("state", "timer get idle") == "expired"

    cabinet.arm()
    cabinet.ask("timer start idle 1s reset-on-input hidden")
    vm.wait_for(fidget_until_expiry)
    assert not cabinet.saw_input()

    for gesture in (
        lambda: panel.touch(2200, 2000),
        lambda: gamepad.aim(30000, 0),
        lambda: gamepad.play(frame(ABS_HAT0X=1)),
    ):
        cabinet.arm()
        gesture()
        assert cabinet.saw_input()
    assert cabinet.row(gamepad)["pointer"] == ""


def test_twin_guns_are_told_apart_by_port_and_scaled_from_their_own_ranges(ooze):
    cabinet = Cabinet(
        ooze,
        "".join(f"[device gun{n}]\nmatch=usb-*-1.{n}/input0\npointer=p{n}\n" for n in (1, 2, 3)),
    )
    first = LIGHT_GUN.but(port="usb-0000:01:00.0-1.1/input0")
    second = LIGHT_GUN.but(
        port="usb-0000:01:00.0-1.2/input0", codes="ABS_X=-512:511 ABS_Y=100:1099 BTN_LEFT"
    )
    nodes = []
    for order, height in ((first, second), 0.25), ((second, first), 0.75):
        guns = {model: cabinet.plug(model) for model in order}
        guns[first].aim(8192, int(32768 * height))
        guns[second].aim(256, 100 + int(1000 * height))
        assert cabinet.position("p1") == near(200, 600 * height)
        assert cabinet.position("p2") == near(600, 600 * height)
        nodes.append(guns[first].node)
        for gun in guns.values():
            gun.unplug()
    assert nodes[0] != nodes[1]

    cabinet.plug(JOYSTICK_GUN.but(port="usb-0000:01:00.0-1.3/input0")).aim(448, 20)
    assert cabinet.position("p3") == near(400, 0)


def test_a_spinner_or_a_trackball_spun_hard_neither_sticks_nor_wraps(ooze):
    cabinet = Cabinet(ooze, FLAT)
    controls = [cabinet.plug(SPINNER), cabinet.plug(TRACKBALL)]
    for control in controls:
        control.play(*[frame(REL_X=32767), "+1"] * 20, frame(REL_X=1000000))
        edge, height = cabinet.position()
        assert 799 <= edge <= 800
        control.play(frame(REL_X=-1), "+100", *[frame(REL_X=-100), "+1"] * 3)
        assert cabinet.position() == pytest.approx((edge - 301, height))

    cabinet.reload(FLAT + "speed=-0.5\ncalibration=0 0 0 1 0 0\npointer=p2\n")
    for control in controls:
        cabinet.row(control, pointer="p2")
        cabinet.ask("pointer move p2 100,100")
        control.play(*[frame(REL_X=1), "+1"] * 20)
        assert cabinet.position("p2") == pytest.approx((100, 110))


def test_pens_old_panels_and_touchpads_point_unless_udev_shuns_them(ooze, udev_rule):
    udev_rule('ATTRS{name}=="Plain Mouse", ENV{LIBINPUT_IGNORE_DEVICE}="1"')
    cabinet = Cabinet(ooze)
    cabinet.plug(PEN).play(frame(ABS_X=1024, ABS_Y=1024, BTN_TOOL_PEN=1), frame(BTN_TOUCH=1))
    assert cabinet.position() == near(200, 150)
    cabinet.plug(ONE_FINGER_PANEL).play(
        frame(ABS_X=2048, ABS_Y=3072, BTN_TOUCH=1), frame(BTN_TOUCH=0)
    )
    assert cabinet.position() == near(400, 450)
    cabinet.plug(MOUSE).move(50, 50)
    assert cabinet.position() == near(400, 450)

    stroke = [f"+12 {frame(ABS_X=x)}" for x in range(1500, 2300, 40)]
    touchpad = cabinet.plug(TOUCHPAD)
    touchpad.play(frame(ABS_X=1500, ABS_Y=2000, BTN_TOUCH=1, BTN_TOOL_FINGER=1), *stroke)
    x, y = cabinet.position()
    assert x > 420
    assert y == pytest.approx(450, abs=1)


def test_requests_stand_in_for_a_device_that_the_game_has_grabbed(vm, ooze):
    cabinet = Cabinet(ooze, FLAT)
    mouse = cabinet.plug(MOUSE)
    game = vm.spawn(["python3", "-S", "-c", GRAB, mouse.node], "game")
    game.wait_for_output("grabbed")
    cabinet.arm()
    mouse.move(30, 30)
    cabinet.ask("pointer move main 100,200")
    assert cabinet.drawn()[200, 100]
    assert not cabinet.saw_input()
    cabinet.ask("activity")
    assert cabinet.saw_input()

    game.kill()
    mouse.move(30, 30)
    assert cabinet.position() == (130, 230)
