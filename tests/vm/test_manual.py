"""Types those commands of the manual that need a real kernel; tests/manual/pages.py says which.

The reader is the user `game`. The flipper stands for RetroArch, which test_programs.py runs, and a
small Wayland client for Chromium.
"""

import re
import sys
from pathlib import Path

import flipper
import pytest
from devices import KEYBOARD, TRACKBALL, Device
from screens import count_planes_of, wait_for_status

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "manual"))
from pages import DOCS, FOLLOWED, SOURCE, Command, steps_of

STAND_INS = {
    "sudo": 'exec /opt/setpriv --reuid 0 --regid 0 --init-groups "$@"',
    "retroarch": "exec flipper",
    "chromium": "exec weston-simple-shm",
}
# The build is configured for /usr/local, and the manual describes the packages.
AS_PACKAGED = """
install -m 4755 /usr/bin/setpriv /opt/setpriv
ln -s /usr/local/share/ooze /usr/share/ooze
"""
# The guest has no GPU and no Xwayland. cage starts before the test plugs a device in.
CAGE_IN_THE_GUEST = """[Service]
Environment=WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 WLR_XWAYLAND=/bin/false
"""
LOGIN = re.compile(r"(?<=log in again\n)")


class Reader:
    """A page names these methods in its comments."""

    def __init__(self, ooze, page):
        self.ooze = ooze
        self.machine = machine = ooze.machine
        self.jobs = []
        for name, text in STAND_INS.items():
            machine.put(f"/usr/local/bin/{name}", f"#!/bin/sh\n{text}\n", 0o755)
        machine.put("/run/systemd/system/kiosk.service.d/guest.conf", CAGE_IN_THE_GUEST)
        machine.run(f"set -e{AS_PACKAGED}")
        if page.stem == "stealth":
            self.copy(DOCS / "guides/stealth", "*.*")
            self.copy(SOURCE / "client/python", "ooze/**/*.py")
        if page.stem != "README":
            machine.run("usermod -aG ooze game")
        ooze.start(lease=False)

    def copy(self, folder, pattern):
        for path in folder.glob(pattern):
            self.machine.put(f"/tmp/{path.relative_to(folder)}", path)

    def type(self, command):
        *earlier, last = LOGIN.split(command.text)
        for text in earlier:
            self.machine.run(f"set -e\n{text}", "game")
        script = f"set -eo pipefail; exec 2>&1\n{last}"
        if command.background:
            self.jobs.append(self.machine.spawn(script, "game"))
        else:
            result = self.machine.run(script, "game", check=False)
            command.check(result.returncode, result.stdout)

    def _wait_for(self, key, request, value):
        def holds():
            return self.ooze.ctl(f"--field {key} {request}", check=False).stdout == f"{value}\n"

        self.machine.wait_for(holds, f"{key}={value} from {request}", interval=0.2)

    def wait_until_lent(self):
        wait_for_status(self.ooze, visible=True, output="drm", authority="lent")

    def see_the_timer_above_the_game(self):
        def shows_both(picture):
            is_game = (picture == flipper.COLOR).all(axis=2)
            return is_game[300:].all() and not is_game[:200, -200:].all()

        self.machine.wait_for_picture(shows_both)

    def visit_the_kiosk(self):
        def browser():
            return self.machine.run("pgrep -f ^weston-simple-shm", check=False).stdout

        first = self.machine.wait_for(browser, "the browser")
        self._wait_for("state", "timer get idle", "armed")
        Device(self.machine, KEYBOARD, self.ooze).press("KEY_A")
        self._wait_for("state", "timer get idle", "running")
        self.ooze.ctl("timer set idle --rate 30")
        self.machine.wait_for(lambda: browser() not in ("", first), "a new browser", interval=0.2)
        self.wait_until_lent()

    def wait_for_a_visitor(self):
        self._wait_for("state", "timer get idle", "armed")
        self.wait_until_lent()

    def drop_a_coin(self):
        Device(self.machine, KEYBOARD, self.ooze).press("KEY_5")
        self._wait_for("remaining", "timer get credit", "180.000")

    def spend_the_credit(self):
        self._wait_for("state", "timer get credit", "running")
        self.ooze.ctl("timer add credit -24h --force")
        self.jobs[-1].wait_for_output("the game is ended: 'credit' got no coin in time")
        self.jobs[-1].wait()
        assert not self.machine.succeeds("pgrep -x flipper")

    def press_dash(self):
        encoder = KEYBOARD.but(codes=f"{KEYBOARD.codes} KEY_RIGHTCTRL KEY_KP0")
        device = Device(self.machine, encoder, self.ooze)
        self._wait_for("state", "timer get p4/dash", "expired")
        self.ooze.ctl("timer set 'p*/dash' --rate 0.01")
        for player, key in enumerate(["KEY_LEFTCTRL", "KEY_A", "KEY_RIGHTCTRL", "KEY_KP0"], 1):
            assert self.ooze.field("state", f"timer get p{player}/dash") == "expired"
            device.press(key)
            self._wait_for("state", f"timer get p{player}/dash", "running")

    def roll_the_trackballs(self):
        for player in 1, 2:
            model = TRACKBALL.but(port=f"usb-0000:01:00.0-1.{player}/input0")
            device = Device(self.machine, model, self.ooze)
            assert self.ooze.field("visible", f"pointer get p{player}") == "no"
            device.move(20, 10)
            self._wait_for("visible", f"pointer get p{player}", "yes")

    def wait_for_the_guards(self):
        self._wait_for("visible", "pointer get thief", "yes")
        self.machine.wait_for(lambda: count_planes_of(self.machine, "oozed"), "the plane")


@pytest.mark.parametrize(
    "page", [page for page in FOLLOWED if steps_of(page, "guest")], ids=lambda page: page.stem
)
def test_a_page_does_what_it_says(boot, ooze_on, page):
    reader = Reader(ooze_on(boot()), page)
    try:
        for step in steps_of(page, "guest"):
            if isinstance(step, Command):
                reader.type(step)
            else:
                for name in step.text.split():
                    getattr(reader, name)()
    finally:
        print(*(job.output for job in reader.jobs))
