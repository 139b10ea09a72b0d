"""The rows that need a real kernel: the guest of tests/vm, under the shipped units."""

import json
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "vm"))

import screens
from devices import MOUSE, Device
from flipper import Flipper
from machine import Machine
from service import Service, installed_tree

MOVES = 300
HANDOVERS = 100
IDLE_SECONDS = 60
FLIP_ROUNDS = 5
FLIP_SECONDS = 4
MODE = "640x480"


def report(work, ours, unit, target=None, met=None, **peer):
    row = {"work": work, "ours": ours, "unit": unit, "target": target, "met": met, **peer}
    print(json.dumps(row), flush=True)


def numbers(text, key):
    return [int(word.split("=")[1]) for word in text.split() if word.startswith(f"{key}=")]


def measure_wake_ups(machine, ooze):
    Flipper(machine, mode=MODE)
    pid = ooze.start().pid
    ooze.wait_until_visible()
    before = screens.wait_until_asleep(machine, pid)
    machine.run(f"sleep {IDLE_SECONDS}", timeout=2 * IDLE_SECONDS)
    count = screens.count_wake_ups(machine, pid) - before
    report(f"Nothing shown, for {IDLE_SECONDS} s", count, "wake-ups", "0", count == 0)


def measure_latency(machine, ooze):
    Flipper(machine, mode=MODE)
    ooze.start("[device all]\nmatch=*\naccel=flat\n")
    mouse = Device(machine, MOUSE, ooze)
    mouse.move(1, 0)
    machine.wait_for(lambda: screens.count_planes_of(machine, "oozed"))
    machine.run("sleep 2")
    text = machine.run(["latency", MOVES, mouse.node], timeout=600).stdout
    share = 100 * sum(count <= 1 for count in numbers(text, "vblanks")) / MOVES
    work = "Pointer motion to pixels, in the VM"
    report(f"{work}: by the next vblank", share, "in 100", "99 in 100", share >= 99)
    report(f"{work}: median", statistics.median(numbers(text, "us")) / 1000, "ms")


def show_busy_scene(ooze):
    spots = [(index * 97 % 620, index * 61 % 460) for index in range(200)]
    screens.tell(
        ooze,
        *(f"wall set w{index} {x},{y} {x + 12},{y + 9}" for index, (x, y) in enumerate(spots)),
        *(f"timer start t{i} 3s repeat size=40 at={20 + 40 * i},30" for i in range(16)),
        *(
            f"cone set c{i} at={80 + 160 * i},300 facing=90 fov=60 range=130 show"
            " sweep=-90:90 period=4s"
            for i in range(4)
        ),
    )
    return ooze.machine.spawn(
        "for ((n = 0; ; n++)); do for i in 0 1 2 3; do"
        " echo pointer move p$i $((n * 9 % 640)),$((120 + i * 90)); done; read -t 0.016;"
        " done | oozectl relay >/dev/null"
    )


def measure_lost_frames(machine, ooze):
    """The two cases take turns, since the host's load drifts."""
    game = Flipper(machine, mode=MODE)

    def count_lost():
        game.counts()
        machine.run(f"sleep {FLIP_SECONDS}")
        counts = game.counts()
        return counts.missed + counts.busy

    alone, beside = [], []
    for _ in range(FLIP_ROUNDS):
        alone.append(count_lost())
        ooze.start()
        mover = show_busy_scene(ooze)
        machine.wait_for(lambda: screens.count_planes_of(machine, "oozed"))
        machine.run("sleep 2")
        beside.append(count_lost())
        mover.kill()
        ooze.stop()
    ours, peer = statistics.median(beside), statistics.median(alone)
    work = f"Frames of {60 * FLIP_SECONDS} that a flipper loses to the busy scene, in the VM"
    report(work, ours, "frames", "no more", ours <= peer, peer=peer, peer_name="no daemon")


def time_handovers(machine, case, new_mode_every):
    text = machine.run(["handovers", HANDOVERS, 1, new_mode_every], timeout=1200).stdout
    times = sorted(numbers(text, "back_ms"))
    assert len(times) == HANDOVERS, text
    ours = times[HANDOVERS * 95 // 100 - 1]
    work = f"Overlay back after a handover to {case}, 95 in 100, in the VM"
    report(work, ours, "ms", "500 ms", ours <= 500)


def measure_handovers(machine, ooze):
    """A new mode needs a new lease. The last row leaves out systemd's start of the helper."""
    ooze.start()
    screens.show_mark(ooze)
    time_handovers(machine, "the same mode", HANDOVERS)
    time_handovers(machine, "a new mode", 1)
    machine.run("systemctl stop ooze-lease.socket")
    ooze.listen_for_leases()
    time_handovers(machine, "a new mode, with `ooze-lease --listen`", 1)


def main():
    """Arguments choose among the measurements: latency, lost_frames, handovers, wake_ups."""
    installed_tree()
    machine = Machine()
    try:
        ooze = Service(machine)
        for measure in measure_latency, measure_lost_frames, measure_handovers, measure_wake_ups:
            if not sys.argv[1:] or measure.__name__.removeprefix("measure_") in sys.argv[1:]:
                measure(machine, ooze)
                machine.call("end_jobs")
                ooze.clean_up()
    finally:
        machine.close()


main()
