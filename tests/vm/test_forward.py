"""`forward`: a program's clicks land under the goo."""

import random
import re
import signal

from cabinet import Cabinet
from devices import GAMEPAD, KEYBOARD_WITH_MOUSE, MOUSE, PEN, TOUCH_PANEL, frame

FORWARD = "[device all]\nmatch=*\nforward\n"

# Knows nothing of ooze.
SDL_PROGRAM = """
import ctypes, sdl2
assert sdl2.SDL_Init(sdl2.SDL_INIT_VIDEO) == 0, sdl2.SDL_GetError()
window = sdl2.SDL_CreateWindow(b"", 0, 0, 0, 0, sdl2.SDL_WINDOW_FULLSCREEN_DESKTOP)
renderer = sdl2.SDL_CreateRenderer(window, -1, 0)
assert renderer, sdl2.SDL_GetError()
sdl2.SDL_ShowCursor(0)
sdl2.SDL_RenderClear(renderer)
sdl2.SDL_RenderPresent(renderer)
sdl2.SDL_PumpEvents()
print("ready", flush=True)
event = sdl2.SDL_Event()
while sdl2.SDL_WaitEvent(ctypes.byref(event)):
    if event.type == sdl2.SDL_MOUSEBUTTONDOWN:
        print("click", event.button.x, event.button.y, flush=True)
    elif event.type == sdl2.SDL_MOUSEWHEEL:
        print("wheel", event.wheel.y, flush=True)
"""

# Prints the events of the nodes that it is given, each with the index of its node.
EVENT_READER = """
import os, select, struct, sys
nodes = [os.open(node, os.O_RDONLY) for node in sys.argv[1:]]
print("ready", flush=True)
while True:
    for node in select.select(nodes, [], [])[0]:
        print(nodes.index(node), *struct.unpack("16xHHi", os.read(node, 24)), flush=True)
"""


def stand_ins(cabinet):
    return [row for row in cabinet.rows() if row["name"] == "ooze pointer"]


def read_events(vm, *nodes):
    reader = vm.spawn(["python3", "-S", "-c", EVENT_READER, *nodes], "game")
    reader.wait_for_output("^ready")
    return reader


def test_an_sdl_program_clicks_under_the_goo_through_1000_moves(vm, ooze):
    ooze.allow_uinput()
    cabinet = Cabinet(ooze, FORWARD, display="")
    mouse = cabinet.plug(MOUSE)
    cabinet.row(mouse, forward="yes")
    game = vm.spawn(["python3", "-c", SDL_PROGRAM], "game", {"SDL_VIDEODRIVER": "kmsdrm"})
    game.wait_for_output("^ready")
    clicks = []

    def click_and_compare():
        mouse.press("BTN_LEFT")
        pattern = r"click (\d+) (\d+)\n"
        clicks.extend(vm.wait_for(lambda: re.findall(pattern, game.stdout)[len(clicks) :]))
        for clicked, head in zip(clicks[-1], cabinet.position(), strict=True):
            assert abs(int(clicked) - head) <= 1

    chance = random.Random(2)
    for right, down in [(-1, -1), (1, -1), (1, 1), (-1, 1), (1, 0), (0, 1), *[(0, 0)] * 4]:
        moves = [(chance.randint(-90, 90), chance.randint(-90, 90)) for _ in range(100)]
        moves += [(2000 * right, 2000 * down)] * 3
        mouse.play(*(f"{frame(REL_X=x, REL_Y=y)} +4" for x, y in moves), "+100")
        click_and_compare()
    assert clicks[0] == ("1", "0")
    assert clicks[2] == ("1023", "767")

    mouse.move(7, 0)
    click_and_compare()
    cabinet.ask("pointer move main 123,456")
    click_and_compare()
    assert clicks[-1] == ("123", "456")
    mouse.play(frame(REL_WHEEL=1))
    game.wait_for_output("^wheel 1")
    assert [row["state"] for row in stand_ins(cabinet)] == ["ignored"]


def test_a_grab_takes_nothing_from_the_program_and_ends_with_the_daemon(vm, ooze):
    ooze.allow_uinput()
    cabinet = Cabinet(ooze, "rotate=90\n")
    keyboard = cabinet.plug(KEYBOARD_WITH_MOUSE)
    panel = cabinet.plug(GAMEPAD.but(codes=GAMEPAD.codes + " REL_X REL_Y BTN_LEFT"))
    keyboard.play(frame(KEY_A=1))
    cabinet.reload("rotate=90\n" + FORWARD)
    cabinet.row(keyboard, reason="forward waits until its buttons are released")
    assert "gamepad buttons" in cabinet.row(panel)["reason"]

    node = vm.wait_for(lambda: stand_ins(cabinet))[0]["node"]
    reader = read_events(vm, keyboard.node, node)
    keyboard.play(frame(KEY_A=0))
    cabinet.row(keyboard, forward="yes")
    cabinet.ask("pointer move main 100.5,200.5")
    keyboard.press("KEY_B", "BTN_LEFT")
    reader.wait_for_output("^1 1 272 0")
    events = reader.stdout.splitlines()
    assert [event for event in events if event.startswith("0 ")] == ["0 1 30 0", "0 0 0 0"]
    assert {"1 1 48 1", "1 1 48 0", "1 3 0 599", "1 3 1 100"} <= set(events)

    # Programs read a device's ranges once, so they need a new one for a new mode.
    cabinet.reload("[display]\nsize=320x240\n" + FORWARD)
    assert "No such device" in reader.wait().stderr
    cabinet.row(keyboard, forward="yes")

    reader = read_events(vm, keyboard.node)
    ooze.configure("[display]\noutput=headless\n")
    ooze.signal(signal.SIGKILL)
    vm.wait_for(lambda: keyboard.press("KEY_C") or "0 1 46 1" in reader.stdout)


def test_a_device_with_a_pen_is_never_grabbed_for_forward_and_doctor_says_why(vm, ooze):
    rule = "/run/udev/rules.d/99-test.rules"
    vm.run("mkdir -p /run/udev/rules.d")
    vm.put(rule, 'ATTRS{name}=="Touch Pen", ENV{ID_INPUT_TOUCHSCREEN}="1"\n')
    vm.run("udevadm control --reload")
    ooze.allow_uinput()
    cabinet = Cabinet(ooze, FORWARD)
    models = [
        PEN,
        PEN.but(name="Stylus", codes=PEN.codes.replace("BTN_TOOL_PEN", "ABS_PRESSURE=0:255")),
        TOUCH_PANEL.but(name="Touch Pen", codes=TOUCH_PANEL.codes + " BTN_TOOL_PEN"),
    ]
    try:
        devices = [cabinet.plug(model) for model in models]
    finally:
        vm.run(f"rm {rule}; udevadm control --reload")
    assert cabinet.row(devices[-1])["kind"] == "touch"
    findings = ooze.ctl("--field input doctor", check=False).stdout
    for device in devices:
        assert f"{device.model.name}: cannot forward: it has a pen" in findings
        assert cabinet.row(device)["grabbed"] == "no"
    reader = read_events(vm, devices[-1].node)
    devices[-1].play(frame(BTN_TOOL_PEN=1, ABS_X=100))
    reader.wait_for_output("^0 1 320 1")

    # Nor does the doctor advise forward for them.
    cabinet.reload("[display]\noutput=auto\n[text home]\ntext=Home\npressable\n")
    vm.wait_for(lambda: cabinet.ask("text get home")[-1].get("reason"), "the button to be hidden")
    findings = ooze.ctl("--field input doctor", check=False).stdout
    assert "Stylus: it has a pen" in findings
    assert not re.search("(Pen|Stylus) has no forward", findings)


def test_without_uinput_nothing_is_grabbed_and_the_remedy_is_given(vm, ooze):
    cabinet = Cabinet(ooze, FORWARD)
    mouse = cabinet.plug(MOUSE)
    vm.wait_for(lambda: "add oozed to the group 'ooze-uinput'" in cabinet.row(mouse)["reason"])
    reader = read_events(vm, mouse.node)
    mouse.move(5, 0)
    reader.wait_for_output("^0 2 0 5")
    assert cabinet.field("visible", "pointer get main") == "yes"
