"""Coin doors, keyboards, and what is said about devices."""

import json
import random
import signal
from pathlib import Path

from cabinet import Cabinet
from devices import GAMEPAD, KEYBOARD, MOUSE, TOUCH_PANEL, Device, frame

BATOCERA = Path(__file__).parents[2] / "recipes/pay-to-play/pay-to-play-batocera.conf"


def coin_box(*codes, timer="", button=""):
    """A coin is worth a second, on a timer that stands still."""
    return f"[timer credit]\nduration=0\npaused\nhidden\n{timer}\n" + "".join(
        f"[button {code}]\ncode={code}\nrequest=timer add credit 1\n{button}\n" for code in codes
    )


def credit(cabinet):
    return float(cabinet.field("remaining", "timer get credit"))


def bouncing_coin(code, chance, step_ms):
    """The switch chatters as it closes and as it opens, an edge every `step_ms`.

    The edges are dated and sent in one write, so that a busy machine cannot stretch a bounce.
    """
    values = [1, *[0, 1] * chance.randint(1, 2), 0, *[1, 0] * chance.randint(1, 2)]
    words = [f"+{step_ms * len(values)}"]
    for index, value in enumerate(values):
        words += [f"@{step_ms * (len(values) - index)}", frame(**{code: value})]
    return words


def test_500_bouncing_coins_give_500_credits_across_a_replug(vm, ooze):
    # A fifth of the default debounce, and of a real switch's times, to keep the test short.
    cabinet = Cabinet(ooze, coin_box("BTN_SELECT", timer="persist", button="debounce=5ms"))
    chance = random.Random(500)
    for _ in range(2):
        encoder = cabinet.plug(GAMEPAD)
        for _ in range(25):
            coins = (["+6", *bouncing_coin("BTN_SELECT", chance, 0.5)] for _ in range(10))
            encoder.play(*(word for coin in coins for word in coin))
            cabinet.row(encoder)
        encoder.unplug()
    vm.wait_for(lambda: credit(cabinet) >= 500)
    ooze.restart()
    cabinet.connect()
    assert credit(cabinet) == 500


def test_a_chord_across_two_devices_counts_once_it_has_been_held(vm, ooze):
    service = "[button service]\ncode=KEY_1+BTN_START\nhold=1s\nrequest=timer add credit 1\n"
    cabinet = Cabinet(ooze, coin_box() + service)
    keyboard, pad = cabinet.plug(KEYBOARD), cabinet.plug(GAMEPAD)
    assert cabinet.row(pad)["buttons"] == "service"
    pad.play(frame(BTN_START=1))
    keyboard.play(frame(KEY_1=1), frame(KEY_1=0), "+1100")
    assert credit(cabinet) == 0
    keyboard.play(frame(KEY_1=1))
    vm.wait_for(lambda: credit(cabinet) == 1, "the hold, with the keys still down")


def test_a_held_key_or_a_bouncing_switch_is_one_coin_and_no_key_is_published(vm, ooze):
    cabinet = Cabinet(ooze, coin_box("KEY_5", "BTN_RIGHT"))
    keyboard, mouse = cabinet.plug(KEYBOARD), cabinet.plug(MOUSE)
    watcher = vm.spawn("oozectl watch", "member")
    assert cabinet.row(keyboard)["buttons"] == "KEY_5"

    keyboard.play(frame(KEY_5=1), *["+33", frame(KEY_5=2)] * 10, frame(KEY_5=0), "+30")
    assert credit(cabinet) == 1
    keyboard.play(*bouncing_coin("KEY_5", random.Random(1), 4))
    assert credit(cabinet) == 2
    mouse.play(*bouncing_coin("BTN_RIGHT", random.Random(2), 1), "+60")
    assert credit(cabinet) == 3

    keyboard.play(frame(KEY_Q=1))
    cabinet.arm()
    keyboard.play(frame(KEY_Q=2), frame(KEY_Q=0))
    assert not cabinet.saw_input()
    keyboard.press("KEY_W")
    assert cabinet.saw_input()
    assert credit(cabinet) == 3
    assert "KEY_" not in (ooze.journal() + watcher.output).replace("button:KEY_5", "")


def test_a_virtual_copy_of_the_coin_key_gives_no_credit_with_virtual_no(
    staged_build, boot, ooze_on
):
    machine = boot()
    machine.qemu.monitor("device_add", driver="virtio-keyboard-pci")
    config = coin_box("KEY_5")
    cabinet = Cabinet(ooze_on(machine), config)
    copy = cabinet.plug(KEYBOARD)

    def buttons():
        return {row["name"]: row["buttons"] for row in cabinet.rows() if row["buttons"]}

    def insert_coin_and_copy():
        before = credit(cabinet)
        machine.qemu.monitor("send-key", keys=[{"type": "qcode", "data": "5"}])
        machine.wait_for(lambda: credit(cabinet) > before, "the real coin")
        copy.press("KEY_5")
        return credit(cabinet) - before

    machine.wait_for(lambda: len(buttons()) == 2, "both keyboards")
    assert insert_coin_and_copy() == 2
    cabinet.reload(config + BATOCERA.read_text().replace("[button coin]", "[button KEY_5]"))
    machine.wait_for(lambda: buttons() == {"QEMU Virtio Keyboard": "KEY_5"}, "the reload")
    assert insert_coin_and_copy() == 1


def test_presses_survive_a_flooded_queue(ooze):
    cabinet = Cabinet(ooze, coin_box("BTN_SELECT", "KEY_5"))
    gamepad, keyboard = cabinet.plug(GAMEPAD), cabinet.plug(KEYBOARD)
    jitter = [frame(ABS_X=100), frame(ABS_X=-100)] * 500
    typing = [frame(KEY_A=1), frame(KEY_A=0)] * 500

    ooze.signal(signal.SIGSTOP)
    gamepad.press("BTN_SELECT", "BTN_SELECT")
    gamepad.play(*jitter)
    keyboard.play(frame(KEY_5=1), *typing)
    ooze.signal(signal.SIGCONT)
    assert credit(cabinet) == 3
    assert "events of 'Plain Keyboard' were dropped" in ooze.journal()

    keyboard.play(frame(KEY_5=0), "+30")
    keyboard.press("KEY_5")
    assert credit(cabinet) == 4


def test_a_forbidden_device_names_the_group_and_does_not_stop_the_rest(vm, ooze):
    keyboard, gamepad = Device(vm, KEYBOARD), Device(vm, GAMEPAD)
    vm.run(["chgrp", "games", keyboard.node])
    config = coin_box("KEY_5", "BTN_SELECT")
    cabinet = Cabinet(ooze, config)
    row = cabinet.row(keyboard)
    assert row["state"] == "failed"
    assert "add oozed to the group 'games'" in row["reason"]
    assert row["reason"] in ooze.journal()
    assert cabinet.row(gamepad)["state"] == "active"
    gamepad.press("BTN_SELECT")
    assert credit(cabinet) == 1

    vm.run(["chgrp", "input", keyboard.node])
    cabinet.reload(config)
    cabinet.row(keyboard, state="active")
    keyboard.press("KEY_5")
    assert credit(cabinet) == 2


def test_idle_devices_wake_nothing_and_unplugged_ones_leave_nothing_open(vm, ooze):
    cabinet = Cabinet(ooze, "[device all]\nmatch=*\npointer=none\n")
    process = f"/proc/{ooze.pid}"

    def open_nodes():
        return vm.run(f"ls -l {process}/fd").stdout.count("/dev/input/")

    def switches_in_a_second():
        count = f"cat {process}/task/*/status | grep ctxt_switches"
        return vm.run(f"diff <({count}) <(sleep 1; {count})", check=False).stdout

    vm.wait_for(lambda: all(row["state"] != "opening" for row in cabinet.rows()))
    before = open_nodes()
    devices = [cabinet.plug(model) for model in (MOUSE, GAMEPAD, TOUCH_PANEL)]
    devices[0].press("BTN_LEFT")
    assert open_nodes() > before
    vm.wait_for(lambda: not switches_in_a_second(), "a second with no wake-up", timeout=15)
    for device in devices:
        device.unplug()
    vm.wait_for(lambda: open_nodes() == before, "the nodes to be closed")
    assert not [row for row in cabinet.rows() if row["id"].startswith("1209:")]


def test_device_watch_prints_codes_with_its_callers_rights_and_no_daemon(vm, ooze):
    keyboard = Device(vm, KEYBOARD.but(name='Odd "$name"', port="usb-1/input0"))
    refused = ooze.ctl("device watch", check=False)
    assert refused.returncode == 5
    assert "group 'input'" in refused.stderr

    watcher = vm.spawn("oozectl --json device watch", "game")
    watcher.wait_for_output("watching")
    keyboard.play(frame(KEY_5=1), frame(KEY_5=2), frame(KEY_5=0))
    watcher.wait_for_output("KEY_5")
    keyboard.unplug()
    gamepad = Device(vm, GAMEPAD)
    vm.wait_for(lambda: gamepad.press("BTN_START") or "BTN_START" in watcher.stdout)
    first, second = map(json.loads, watcher.stdout.splitlines()[:2])
    assert first == {
        "code": "KEY_5",
        "name": 'Odd "$name"',
        "id": KEYBOARD.id,
        "port": "usb-1/input0",
        "node": keyboard.node,
    }
    assert second["code"] == "BTN_START"
