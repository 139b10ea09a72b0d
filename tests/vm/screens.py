"""What the display tests look for, in pictures and in the daemon's process."""

import flipper
import numpy

MAGENTA = (255, 0, 255)
MARK = "timer start mark 1h paused style=plain shape=rect color=ff00ff at=60,40 size=80x40"
MARK_BOX = (20, 20, 100, 60)


def tell(ooze, *lines):
    replies = ooze.request(*lines)
    assert [reply.split()[0] for reply in replies] == ["ok"] * len(lines), replies


def show_mark(ooze):
    """A magenta rectangle, at MARK_BOX as the viewer sees it."""
    tell(ooze, MARK)


def where(picture, color):
    return (picture == color).all(axis=2)


def box_of(picture, color=MAGENTA):
    """Left, top, right and bottom of the pixels that have exactly this colour; or None."""
    ys, xs = numpy.nonzero(where(picture, color))
    return (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1) if len(xs) else None


def has_mark(picture):
    return box_of(picture) == MARK_BOX


def has_mark_above_flipper(picture):
    return has_mark(picture) and tuple(picture[-1, -1]) == flipper.COLOR


def wait_for_status(ooze, **expected):
    seen = {}

    def matches():
        seen.update(ooze.json("status"))
        return expected.items() <= seen.items()

    ooze.machine.wait_for(matches, (expected, seen))
    return seen


def count_wake_ups(machine, pid):
    text = machine.run(f"grep -h ctxt_switches /proc/{pid}/task/*/status").stdout
    return sum(map(int, text.split()[1::2]))


def wait_until_asleep(machine, pid):
    """Returns the wake-ups so far, once a second has passed without any."""
    counts = [count_wake_ups(machine, pid)]

    def settled():
        machine.run("sleep 1")
        counts.append(count_wake_ups(machine, pid))
        return counts[-1] == counts[-2]

    machine.wait_for(settled, ("the daemon to sleep", counts))
    return counts[-1]


def count_planes_of(machine, name):
    """Unlike a capture, this does not open the card, and so cannot upset a starting program."""
    state = machine.run("cat /sys/kernel/debug/dri/0/state").stdout
    return state.count(f"allocated by = {name}")
