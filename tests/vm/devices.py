"""Input devices, described as data and played through the guest's uinput."""

import dataclasses
import re
import string


@dataclasses.dataclass(frozen=True)
class Model:
    """`codes` holds the kernel's names; an absolute axis is written ABS_X=MINIMUM:MAXIMUM."""

    name: str
    id: str
    codes: str
    port: str = ""

    def but(self, **changes):
        return dataclasses.replace(self, **changes)


_MOUSE = "REL_X REL_Y REL_WHEEL BTN_LEFT BTN_RIGHT BTN_MIDDLE"
# udev calls a device a keyboard only if it has every key from Escape to S.
_NAMED_KEYS = "ESC MINUS EQUAL BACKSPACE TAB LEFTBRACE RIGHTBRACE ENTER LEFTCTRL LEFTALT LEFTSHIFT"
_OTHER_KEYS = "SPACE UP DOWN LEFT RIGHT F1 F2 F3 F4"
_KEYS = " ".join(
    f"KEY_{key}"
    for key in [*string.ascii_uppercase, *string.digits, *_NAMED_KEYS.split(), *_OTHER_KEYS.split()]
)

MOUSE = Model("Plain Mouse", "1209:0001", _MOUSE)
KEYBOARD = Model("Plain Keyboard", "1209:0002", _KEYS)
KEYBOARD_WITH_MOUSE = Model("Couch Keyboard", "1209:0003", f"{_KEYS} {_MOUSE}")
TRACKBALL = Model("Arcade Trackball", "1209:0004", "REL_X REL_Y BTN_LEFT BTN_RIGHT")
SPINNER = Model("Arcade Spinner", "1209:0005", "REL_X")
HDMI_CEC = Model("vc4-hdmi-0", "0000:0000", "REL_X REL_Y KEY_OK KEY_UP INPUT_PROP_POINTING_STICK")
LIGHT_GUN = Model("Light Gun", "1209:0006", "ABS_X=0:32767 ABS_Y=0:32767 BTN_LEFT BTN_RIGHT")
JOYSTICK_GUN = Model("Joystick Gun", "1209:0007", "ABS_X=175:720 ABS_Y=20:240 BTN_TRIGGER")
TOUCH_AS_MOUSE = Model("Resistive Panel", "1209:0008", "ABS_X=0:4095 ABS_Y=0:4095 BTN_LEFT")
TOUCH_PANEL = Model(
    "Touch Panel",
    "1209:0009",
    "INPUT_PROP_DIRECT BTN_TOUCH ABS_X=0:4095 ABS_Y=0:4095 ABS_MT_SLOT=0:9"
    " ABS_MT_TRACKING_ID=0:65535 ABS_MT_POSITION_X=0:4095 ABS_MT_POSITION_Y=0:4095",
)
ONE_FINGER_PANEL = Model("Old Panel", "1209:000b", "BTN_TOUCH ABS_X=0:4095 ABS_Y=0:4095")
PEN = Model(
    "Pen",
    "1209:000c",
    "INPUT_PROP_DIRECT BTN_TOOL_PEN BTN_TOUCH BTN_STYLUS ABS_X=0:4095:20 ABS_Y=0:4095:20",
)
TOUCHPAD = Model(
    "Touchpad",
    "1209:000d",
    "INPUT_PROP_POINTER BTN_TOOL_FINGER BTN_TOUCH BTN_LEFT BTN_RIGHT"
    " ABS_X=0:4095:40 ABS_Y=0:4095:40",
)
GAMEPAD = Model(
    "Gamepad Encoder",
    "1209:000a",
    "ABS_X=-32768:32767 ABS_Y=-32768:32767 ABS_HAT0X=-1:1 ABS_HAT0Y=-1:1"
    " BTN_SOUTH BTN_EAST BTN_NORTH BTN_WEST BTN_SELECT BTN_START",
)


def frame(**events):
    """One frame, in the words of tools/play-input.c."""
    return " ".join([*(f"{code}={value}" for code, value in events.items()), "SYN"])


class Device:
    """Plugged in, and known to udev, from now until unplug() or the end of the test.

    Programs open a new device in their own time: pass `ooze` to wait until the daemon has.
    """

    def __init__(self, machine, model, ooze=None):
        words = [f"name={model.name}", f"id={model.id}", f"port={model.port}"]
        self.machine = machine
        self.model = model
        self.lines = 0
        self.fingers = set()
        self.process = machine.spawn(["play-input", *words, *model.codes.split()])
        self.node = self.process.wait_for_output(r"^ready (\S+)\n")[1]
        machine.run(["udevadm", "wait", self.node])
        if ooze:
            self.wait_until_listed(ooze)

    def wait_until_listed(self, ooze):
        """Return the device's row of `device list`, once the daemon has decided about it."""

        def row():
            rows = [row for row in ooze.json("device list") if row["node"] == self.node]
            return rows and rows[0]["state"] != "opening" and rows[0]

        return self.machine.wait_for(row, f"the daemon to open {self.model.name}")

    def _send(self, words):
        self.process.write(" ".join(words) + "\n")
        self.lines += 1

    def play(self, *words):
        """Returns when the kernel has the events."""
        self._send(words)

        def finished():
            assert self.process.running, self.process.output
            return self.process.stdout.count("done\n") == self.lines

        self.machine.wait_for(finished, f"{self.model.name} to play", interval=0.005)

    def move(self, right, down):
        self.play(frame(REL_X=right, REL_Y=down))

    def aim(self, x, y):
        self.play(frame(ABS_X=x, ABS_Y=y))

    def press(self, *codes):
        """Press and release each key or button in turn: press("KEY_5"), press("BTN_LEFT")."""
        self.play(*(f"{code}=1 SYN +40 {code}=0 SYN +40" for code in codes))

    def touch(self, x, y, finger=0):
        """Put a finger down, or move it."""
        landing = {} if finger in self.fingers else {"ABS_MT_TRACKING_ID": self.lines}
        self.fingers.add(finger)
        place = {"ABS_MT_POSITION_X": x, "ABS_MT_POSITION_Y": y, "ABS_X": x, "ABS_Y": y}
        self.play(frame(ABS_MT_SLOT=finger, **landing, **place, BTN_TOUCH=1))

    def lift(self, finger=0):
        self.fingers.remove(finger)
        touching = int(bool(self.fingers))
        self.play(frame(ABS_MT_SLOT=finger, ABS_MT_TRACKING_ID=-1, BTN_TOUCH=touching))

    def start_circling(self, rate=1000):
        """Move round and round, `rate` reports a second, until stop_circling()."""
        self._send([f"circle={rate}"])

    def stop_circling(self):
        """Returns the number of reports."""
        self.play()
        return int(re.findall(r"circled (\d+)", self.process.stdout)[-1])

    def unplug(self):
        self.process.close_input()
        self.process.wait()
