"""Runs in the guest: random_input.py SEED COUNT. test_random_input.py says what it checks."""

import itertools
import json
import random
import socket
import subprocess
import sys
import time
from pathlib import Path

from evdev import AbsInfo, UInput, ecodes

SLOTS = 4
KEYS = [ecodes.KEY_A, ecodes.KEY_B, ecodes.KEY_C, ecodes.KEY_D]
HOME_BELOW = 2048  # Home is the left half of the screen, which is 1024x768
LOG = Path("/run/program.log")


def wait_for(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"waited for {what}"
        time.sleep(0.02)


class Daemon:
    def __init__(self):
        link = socket.socket(socket.AF_UNIX)
        link.connect("/run/ooze/ooze.sock")
        self.file = link.makefile("rw")
        self.modal, self.home, self.frozen = "no", False, False

    def ask(self, request):
        print(request, file=self.file, flush=True)
        lines = [self.file.readline()]
        while lines[-1].startswith("item"):
            lines.append(self.file.readline())
        assert lines[-1].startswith("ok"), lines
        return lines

    def keeps(self, device):
        return self.frozen or self.modal == "all" or (self.modal == "yes" and device.points)

    def has_settled(self, devices):
        rows = self.ask("device list")

        def settled(device):
            state = "yes" if device.forwarded or self.keeps(device) else "no"
            words = [f"node={device.node} ", "state=active", f"grabbed={state}"]
            words += ["forward=yes"] * device.forwarded
            return any(all(word in row for word in words) for row in rows)

        copies = [row.split("node=/dev/input/")[1].split()[0] for row in rows if "ooze/" in row]
        log = LOG.read_text()
        return all(map(settled, devices)) and all(
            log.count(f"{node} added") > log.count(f"{node} removed") for node in copies
        )


class Device:
    def __init__(self, name, events, **options):
        self.device = UInput(events, name, vendor=0x1209, **options)
        self.node = self.device.device.path
        self.forwarded = name.startswith("Forwarded")
        self.points = ecodes.EV_ABS in events
        self.down = {}

    def send(self, *events):
        for event in events:
            self.device.write(*event)
        self.device.syn()
        time.sleep(0.003)


class Panel(Device):
    """Each contact begins at a point of its own, which often shares X or Y with the one before."""

    used = set()  # noqa: RUF012

    def __init__(self, name):
        axes = [ecodes.ABS_X, ecodes.ABS_Y, ecodes.ABS_MT_POSITION_X, ecodes.ABS_MT_POSITION_Y]
        ranges = dict.fromkeys(axes, 4095)
        ranges |= {ecodes.ABS_MT_SLOT: SLOTS - 1, ecodes.ABS_MT_TRACKING_ID: 65535}
        events = {
            ecodes.EV_KEY: [ecodes.BTN_TOUCH],
            ecodes.EV_ABS: [(code, AbsInfo(0, 0, top, 0, 0, 0)) for code, top in ranges.items()],
        }
        super().__init__(name, events, input_props=[ecodes.INPUT_PROP_DIRECT])
        self.last = dict.fromkeys(range(SLOTS), (1, 1))
        self.ids = itertools.count()

    def put(self, slot, *events):
        self.send(
            *((ecodes.EV_ABS, *event) for event in [(ecodes.ABS_MT_SLOT, slot), *events]),
            (ecodes.EV_KEY, ecodes.BTN_TOUCH, int(bool(self.down))),
        )

    def go(self, chance, slot, *events):
        point = self.last[slot]
        while point in self.used or abs(point[0] - HOME_BELOW) < 16 or point == self.last[slot]:
            x, y = chance.randrange(16, 4080), chance.randrange(16, 4080)
            point = chance.choice([(x, y), (self.last[slot][0], y), (x, self.last[slot][1])])
        self.used.add(point)
        self.last[slot] = point
        self.down[slot]["path"].append(point)
        axes = ecodes.ABS_MT_POSITION_X, ecodes.ABS_MT_POSITION_Y
        self.put(slot, *events, *zip(axes, point, strict=True))

    def step(self, chance):
        slot = chance.randrange(SLOTS)
        if slot not in self.down:
            self.down[slot] = {"path": []}
            self.go(chance, slot, (ecodes.ABS_MT_TRACKING_ID, next(self.ids) % 65536))
            return self.down[slot]
        if chance.random() < 0.3:
            self.go(chance, slot)
        else:
            self.lift(slot)
        return None

    def lift(self, slot):
        del self.down[slot]
        self.put(slot, (ecodes.ABS_MT_TRACKING_ID, -1))


class Keyboard(Device):
    """Keys cannot be told apart by a point, so each round is followed by a count."""

    def __init__(self):
        super().__init__("Keyboard", {ecodes.EV_KEY: range(1, 60)})

    def step(self, chance, keys=KEYS):
        key = chance.choice(keys)
        if key in self.down:
            self.lift(key)
            return None
        self.down[key] = {"key": key}
        self.send((ecodes.EV_KEY, key, 1))
        return self.down[key]

    def lift(self, key):
        del self.down[key]
        self.send((ecodes.EV_KEY, key, 0))


def change_something(chance, daemon, devices, kill):
    """Returns the daemon. A kill or a freeze may end a contact early."""
    endings = ["modal"] * (daemon.modal != "no") + ["freeze"] * daemon.frozen
    actions = ["modal", "modal", "home", "home", "freeze", *endings * 10]
    action = "kill" if kill else chance.choice(actions)
    if action == "kill" or (action == "freeze" and not daemon.frozen):
        for device in devices:
            for contact in device.down.values():
                contact["may_be_cut"] = True
    if action == "kill":
        pid = subprocess.check_output(["systemctl", "show", "-P", "MainPID", "oozed"], text=True)
        subprocess.run(["kill", "-KILL", pid.strip()], check=True)
        return None
    if action == "modal":
        daemon.modal = chance.choice(["yes", "all"]) if daemon.modal == "no" else "no"
        daemon.ask(f"box set warning size=50 color=blue modal={daemon.modal}")
    elif action == "home":
        daemon.home = not daemon.home
        hidden = "no" if daemon.home else "yes"
        daemon.ask(f"box set home at=256,384 size=512x768 color=red pressable hidden={hidden}")
    else:
        daemon.frozen = not daemon.frozen
        daemon.ask("input keep" if daemon.frozen else "input release")
    return daemon


def main(seed, count):
    chance = random.Random(seed)
    keyboard = Keyboard()
    devices = [Panel("Forwarded Panel"), Panel("Plain Panel"), keyboard]
    for device in devices:
        wait_for(lambda node=device.node: f"{Path(node).name} added" in LOG.read_text(), "libinput")
    daemon = Daemon()
    played = []

    def play(device, *arguments):
        if contact := device.step(chance, *arguments):
            played.append(contact)
        return contact

    def lift_all():
        for device in devices:
            for which in list(device.down):
                device.lift(which)

    def settle():
        daemon.ask("box list")  # which lays them out, as the next frame will
        wait_for(lambda: daemon.has_settled(devices), "the grabs")

    for number in itertools.count(1):
        settle()
        # With nothing changing, what must become of a contact is known.
        for device in devices:
            contact = play(device) if device.points else play(device, [ecodes.KEY_Z])
            on_home = device.forwarded and daemon.home and contact["path"][0][0] < HOME_BELOW
            contact["arrives"] = not daemon.keeps(device) and not on_home
        lift_all()
        settle()
        if len(played) >= count:
            break

        for _ in range(chance.randrange(16)):
            play(chance.choice(devices))
        changed = change_something(chance, daemon, devices, kill=number % 12 == 6)
        for _ in range(chance.randrange(24)):
            if (contact := play(chance.choice(devices))) and (not changed or daemon.frozen):
                contact["may_be_cut"] = True
        lift_all()
        daemon = changed or Daemon()

    daemon.ask("clear *")
    print(json.dumps(played), flush=True)
    input()


main(*map(int, sys.argv[1:]))
