"""A kiosk under cage, with the overlay on a plane; and a game that the meter has frozen."""

import re

from cabinet import Cabinet
from devices import KEYBOARD, TOUCH_PANEL, TRACKBALL, frame
from service import SOCKET
from test_window import RUNTIME, SEATED

KIOSK = """
[display]
output=drm
[device panel]
match=Touch Panel
forward
[device ball]
match=*Trackball
pointer=none
[timer idle]
duration=1h
hidden
reset-on-input
[box warning]
size=full
color=#00000080
modal
timer=idle
when=expired
[box home]
at=top-left
size=25%
color=red
pressable
[button coin]
code=KEY_5
request=timer add credit 1h
[timer credit]
duration=0
persist
metered
"""

# Its library prints each event that it gets from the compositor.
PAGE = "env WAYLAND_DEBUG=client weston-eventdemo --no-border"


def start_cage(boot, ooze_on, command):
    machine = boot()
    machine.run("install -d -m 700 -o game /run/home")
    ooze = ooze_on(machine)
    ooze.allow_uinput()
    machine.run("usermod -aG ooze game")
    cabinet = Cabinet(ooze, KIOSK, display="")
    devices = [cabinet.plug(model) for model in (TOUCH_PANEL, KEYBOARD, TRACKBALL)]
    cabinet.row(devices[0], forward="yes")
    cabinet.ask("timer add credit 1h")
    # With that variable, wlroots sees no device until one sends an event.
    seated = SEATED.replace("WLR_LIBINPUT_NO_DEVICES=1", "")
    cage = machine.spawn(f"{seated} oozectl run -- cage -- {command}", env=RUNTIME)
    cage.wait_for_output(r"wl_keyboard@\d+\.enter", timeout=60)
    ooze.wait_until_visible()
    assert cabinet.field("output", "status") == "drm"
    return cabinet, cage, devices


def test_under_cage_the_page_gets_only_what_is_meant_for_it(staged_build, boot, ooze_on):
    cabinet, cage, (panel, keyboard, ball) = start_cage(
        boot, ooze_on, f"oozectl meter credit --continue 1h -- {PAGE}"
    )
    machine = cabinet.machine
    watcher = machine.spawn(["socat", "-", f"UNIX:{SOCKET}"], "member")
    watcher.write("watch home\n")
    watcher.wait_for_output("^ok")

    def touches():
        places = re.findall(r"wl_touch@\d+\.down\(.*, ([\d.]+), ([\d.]+)\)", cage.stderr)
        return [(round(float(x)), round(float(y))) for x, y in places]

    # The touch that ends the warning
    cabinet.ask("timer add idle -1h")
    machine.wait_for(lambda: cabinet.field("shown", "box get warning") == "yes")
    panel.touch(2048, 2048)
    panel.lift()
    machine.wait_for(lambda: cabinet.field("shown", "box get warning") == "no")

    # Home, and a second finger at the same time
    assert cabinet.field("shown", "box get home") == "yes"
    panel.touch(200, 200)
    panel.touch(3072, 1024, finger=1)
    panel.lift(1)
    panel.lift()
    watcher.wait_for_output("^event press name=home", timeout=20)
    cage.wait_for_output(r"wl_touch@\d+\.up")
    status = cabinet.ask("status")[-1]
    assert touches() == [(int(status["width"]) * 3 // 4, int(status["height"]) // 4)]

    # While the game is frozen: a key, and enough motion to fill its socket three times over
    ball.move(5, 5)
    cage.wait_for_output(r"wl_pointer@\d+\.(enter|motion)")
    cabinet.ask("timer add credit -2h force")
    cabinet.row(ball, grabbed="yes")
    keyboard.press("KEY_A")
    ball.play(*[f"{frame(REL_X=step)} +1" for step in (3, -3)] * 750)
    keyboard.press("KEY_5")
    cabinet.row(keyboard, grabbed="no")
    keyboard.press("KEY_B")
    cage.wait_for_output(r"wl_keyboard@\d+\.key\(.*, 48, 0\)")
    assert re.findall(r"wl_keyboard@\d+\.key\(.*, (\d+), 1\)", cage.stderr) == ["48"]
    assert len(re.findall(r"wl_pointer@\d+\.motion", cage.stderr)) < 5
