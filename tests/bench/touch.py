"""What forwarding a touch costs, in the guest of tests/vm, whose processor may be emulated."""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "vm"))

from cabinet import Cabinet
from devices import TOUCH_PANEL
from machine import Machine
from service import Service, installed_tree

TOUCHES = 200
CONFIG = "[device panel]\nmatch=Touch Panel\nforward\n[box home]\nat=top-left\nsize=80\npressable\n"
HEAVY = [f"timer start t{n} {200 + n}ms repeat size=100% opacity=0.5" for n in range(150)]


def measure(machine, ooze, panel, copy, work):
    """From the write to the panel until the copy has it, by the clock of the loop's thread."""
    text = machine.run(["touch-delay", TOUCHES, ooze.pid, panel.node, copy], timeout=600).stdout
    delays = sorted(int(word) / 1000 for word in text.split())
    assert len(delays) == TOUCHES, text
    ours = delays[TOUCHES // 2]
    row = {"work": f"A forwarded touch, {work}: processor time, in the VM", "ours": ours}
    print(json.dumps(row | {"unit": "µs", "target": "1 ms", "met": ours < 1000}), flush=True)


def main():
    installed_tree()
    machine = Machine()
    try:
        ooze = Service(machine)
        ooze.allow_uinput()
        cabinet = Cabinet(ooze, CONFIG, display="[display]\noutput=fbdev\n")
        panel = cabinet.plug(TOUCH_PANEL)
        cabinet.row(panel, forward="yes")
        (copy,) = [row["node"] for row in cabinet.rows() if row["port"].startswith("ooze/")]
        measure(machine, ooze, panel, copy, "beside a Home button")
        ooze.request(*HEAVY)
        machine.wait_for(lambda: cabinet.field("drawing", "status") == "slow", "dropped frames")
        measure(machine, ooze, panel, copy, "under a scene too heavy to draw")
    finally:
        machine.close()


main()
