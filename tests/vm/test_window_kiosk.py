"""The kiosk's recipe with a touch panel, through ooze-window. No device is grabbed."""

import io
import os
import re
import subprocess
import tarfile
from pathlib import Path

import pytest
from cabinet import Cabinet
from devices import TOUCH_PANEL
from test_cage_kiosk import PAGE
from test_programs import XORG
from test_window import RUNTIME, SEATED, SWAY

SOURCE = Path(__file__).parents[2]
CONFIG = (
    (SOURCE / "recipes/kiosk/kiosk.conf").read_text()
    + """
[timer idle]
duration=1h
show-last=30m
[box idle/dim]
fade=0
[box idle/panel]
fade=0
[box carry-on]
timer=idle
when=shown
at=top-left
size=25%
pressable
[pointer main]
hidden
"""
)
LABWC = """<labwc_config><windowRules><windowRule identifier="*" serverDecoration="no">
<action name="ToggleFullscreen"/></windowRule></windowRules></labwc_config>"""

# It prints its touches in the words of libwayland's log.
X11_PAGE = """
import ctypes, sys, sdl2
sdl2.SDL_Init(sdl2.SDL_INIT_VIDEO)
mode, event = sdl2.SDL_DisplayMode(), sdl2.SDL_Event()
sdl2.SDL_GetDesktopDisplayMode(0, mode)
sdl2.SDL_CreateWindow(b"page", 0, 0, mode.w, mode.h, sdl2.SDL_WINDOW_BORDERLESS)
print("wl_surface@1.enter", file=sys.stderr)
while sdl2.SDL_WaitEvent(ctypes.byref(event)):
    if event.type == sdl2.SDL_FINGERDOWN:
        x, y = event.tfinger.x * mode.w, event.tfinger.y * mode.h
        print(f"wl_touch@1.down(0, {x}, {y})", file=sys.stderr)
    elif event.type == sdl2.SDL_FINGERUP:
        print("wl_touch@1.up", file=sys.stderr)
"""


def start_sway(machine):
    rule = 'default_border none\nfor_window [title=".*"] fullscreen enable\n'
    machine.put("/run/sway.conf", SWAY + rule)
    seated = SEATED.replace("WLR_LIBINPUT_NO_DEVICES=1", "")
    machine.spawn(seated + "sway -c /run/sway.conf", env=RUNTIME)
    return "/run/home/wayland-1", {"WAYLAND_DISPLAY": "wayland-1"}, PAGE


def start_labwc(machine):
    """Debian 13's, with the libraries that it links."""
    command = [SOURCE / "build-aux/debian-13", "unpack", "labwc", "sway"]
    root = Path(subprocess.check_output(command, text=True).strip())
    (loader,) = root.glob("usr/lib/*-linux-*/ld-linux*")
    program = root / "usr/bin/labwc"
    listing = [loader, "--library-path", loader.parent, "--list", program]
    libraries = re.findall(r"=> (\S+)", subprocess.check_output(listing, text=True))
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", dereference=True) as files:
        for path in {program, loader, *map(Path, libraries)}:
            files.add(path, path.name)
    machine.put("/var/tmp/labwc/rc.xml", LABWC)
    machine.put("/var/tmp/labwc/files.tar", archive.getvalue())
    machine.spawn(
        "cd /var/tmp/labwc && tar xf files.tar && rm files.tar && chvt 2 && LIBSEAT_BACKEND=noop"
        f" WLR_RENDERER=pixman WLR_XWAYLAND=/bin/false exec ./{loader.name} --library-path ."
        " ./labwc -C .",
        env=RUNTIME,
    )
    return "/run/home/wayland-0", {"WAYLAND_DISPLAY": "wayland-0"}, PAGE


def start_xorg(machine):
    machine.put("/run/xorg.conf", XORG)
    machine.put("/run/page.py", X11_PAGE)
    server = "/usr/lib/xorg/Xorg -config /run/xorg.conf -extension GLX -noreset vt2"
    machine.spawn(f"exec {server}", env=RUNTIME)
    return "/tmp/.X11-unix/X0", {"DISPLAY": ":0"}, "python3 /run/page.py"


# Copying labwc into the guest is slow. tests/window always runs it, with a mouse.
SESSIONS = [start_sway, start_xorg] + ([start_labwc] if os.environ.get("OOZE_VM_LABWC") else [])


@pytest.mark.parametrize("start", SESSIONS)
def test_the_page_gets_only_the_touches_that_are_meant_for_it(staged_build, boot, ooze_on, start):
    machine = boot()
    machine.run("install -d -m 700 -o game /run/home")
    cabinet = Cabinet(ooze_on(machine), "[display]\noutput=window\n" + CONFIG)
    panel = cabinet.plug(TOUCH_PANEL)
    socket, variables, command = start(machine)
    machine.wait_for(lambda: machine.succeeds(f"test -S {socket}"), "the session", interval=0.3)
    page = machine.spawn(f"exec {command}", env=RUNTIME | variables)
    machine.spawn("exec ooze-window", env=RUNTIME | variables)
    kiosk = machine.spawn("exec /usr/local/share/ooze/recipes/kiosk/kiosk on-idle echo reset")
    watcher = machine.spawn("exec oozectl watch carry-on")
    page.wait_for_output(r"wl_surface@\d+\.enter")

    def wait_until_shown(thing, shown):
        """Each `status` waits for a frame, and the window has the input region by the third."""
        machine.wait_for(lambda: cabinet.field("shown", thing) == shown, interval=0.2)
        for _ in range(3):
            machine.wait_for(lambda: cabinet.field("visible", "status") == "yes", interval=0.2)

    machine.wait_for(lambda: cabinet.field("text", "text get idle/label"), interval=0.3)
    cabinet.ask("activity")

    # The touch that ends the warning: on the page, and then on a button that goes with it
    for place in (3000, 2000), (300, 300):
        cabinet.ask("timer add idle -40m")
        wait_until_shown("box get idle/dim", "yes")
        panel.touch(*place)
        wait_until_shown("box get idle/dim", "no")
        panel.lift()
    watcher.wait_for_output("press.*carry-on")

    # Home, and a second finger at the same time
    status, home = cabinet.ask("status")[-1], cabinet.ask("text get kiosk/home")[-1]
    width, height = int(status["width"]), int(status["height"])
    x = float(home["x"]) + float(home["width"]) / 2
    y = float(home["y"]) + float(home["height"]) / 2
    panel.touch(round(x * 4096 / width), round(y * 4096 / height))
    panel.touch(3072, 1024, finger=1)
    panel.lift(1)
    panel.lift()
    kiosk.wait_for_output("reset")
    page.wait_for_output(r"wl_touch@\d+\.up")
    (touch,) = re.findall(r"wl_touch@\d+\.down\(.*, ([\d.]+), ([\d.]+)\)", page.stderr)
    assert [float(value) for value in touch] == pytest.approx([width * 3 / 4, height / 4], abs=1.5)
    cabinet.row(panel, grabbed="no")
