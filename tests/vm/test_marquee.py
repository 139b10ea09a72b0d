"""A second screen on a real kernel: of the game's card, of another card, and a framebuffer."""

import os

import numpy
import pytest
from flipper import COLOR, Flipper
from screens import MAGENTA, MARK, MARK_BOX, box_of, has_mark_above_flipper, show_mark, tell, where
from test_programs import RETROARCH
from test_run import AS_PLAYER, YAMA

LAUNCHES = int(os.environ.get("OOZE_VM_MARQUEE_LAUNCHES", "5"))
EVERY_PROGRAM = os.environ.get("OOZE_VM_SLOW_PROGRAMS") or "OOZE_VM_MARQUEE_LAUNCHES" in os.environ
STATUS = "/sys/class/drm/card0-Virtual-2/status"
GAME = "flipper --mode=320x240"
PROGRAMS = {
    "kmscube": "kmscube",
    "mpv": "mpv --no-config --vo=drm --ao=null --really-quiet --no-terminal"
    " av://lavfi:testsrc=size=320x240:rate=2",
    "retroarch": "retroarch -c /run/retroarch.cfg -L /opt/test/bin/core.so",
}

# Prints the second CRTC's framebuffer whenever that changes. It must start under a master.
WATCHER = """
import ctypes as c, os, time
drm = c.CDLL("libdrm.so.2")
drm.drmModeGetResources.restype = c.POINTER(c.POINTER(c.c_uint32))
drm.drmModeGetCrtc.restype = c.POINTER(c.c_uint32)
card = os.open("/dev/dri/card0", os.O_RDWR)
crtc, last = drm.drmModeGetResources(card)[3][1], None
while True:
    now = drm.drmModeGetCrtc(card, crtc)[1]
    if now != last:
        print(last := now, flush=True)
    time.sleep(0.02)
"""


def wait_for_screen(ooze, **expected):
    seen = {}

    def matches():
        seen.update(ooze.json("screen list marquee")[0])
        return expected.items() <= seen.items()

    ooze.machine.wait_for(matches, (expected, seen))
    return seen


def has_mark_on_black(picture):
    return box_of(picture) == MARK_BOX and not picture[~where(picture, MAGENTA)].any()


class Cabinet:
    """One card with two monitors. The mark is in the configuration, so it outlives a restart."""

    def __init__(self, machine, ooze):
        self.machine = machine
        machine.put(YAMA, "1", None)
        mark = "[box mark]\nscreen=marquee\nstyle=plain\ncolor=ff00ff\nat=60,40\nsize=80x40\n"
        ooze.start("[screen marquee]\nconnector=Virtual-2\n" + mark, lease=False)

    def shows(self, accept=has_mark_on_black, head=1):
        self.machine.wait_for_picture(accept, take=lambda: self.machine.screendump("card", head))

    def open_front_end(self):
        """A shell under one `oozectl run`, as an ordinary user."""
        self.machine.run("install -d -o game /run/home")
        self.shell = self.machine.spawn(f"HOME=/run/home {AS_PLAYER} oozectl run -- bash")

    def play(self, command):
        self.shell.write(f"sleep 999 | {command} >/dev/null 2>&1 &\n")

    def quit(self):
        before = self.shell.stdout.count("ended")
        self.shell.write("kill -KILL %%; wait; echo ended\n")
        self.machine.wait_for(lambda: self.shell.stdout.count("ended") > before, "the game's end")


@pytest.fixture
def two_monitors(boot, ooze_on):
    device = "virtio-gpu-pci,id=card,max_outputs=2,xres=640,yres=480"
    machine = boot(modules=[], devices=[device], kernel_options="video=Virtual-2:800x600e")
    return machine, ooze_on(machine)


def test_it_is_lit_through_every_launch_and_returns_after_each_upset(two_monitors):
    machine, ooze = two_monitors
    cabinet = Cabinet(machine, ooze)
    wait_for_screen(ooze, visible=False, reason="console")
    cabinet.open_front_end()
    cabinet.play(GAME)
    cabinet.shows()
    cabinet.shows(lambda seen: (seen == COLOR).all(), head=0)
    wait_for_screen(ooze, visible=True, authority="lent")

    watcher = machine.spawn(["python3", "-c", WATCHER])
    watcher.wait_for_output(r"^\d+")
    cabinet.quit()
    launch = f"{GAME} --lifetime-ms=$((RANDOM % 400)) >/dev/null || echo failed"
    cabinet.shell.write(f"RANDOM=1; for _ in $(seq {LAUNCHES}); do {launch}; done; echo played\n")
    machine.wait_for(lambda: "played" in cabinet.shell.stdout, "the launches", 60 + 3 * LAUNCHES)
    cabinet.play(GAME)
    wait_for_screen(ooze, visible=True, authority="lent")
    assert "failed" not in cabinet.shell.stdout
    assert len(watcher.stdout.split()) == 1
    watcher.kill()
    cabinet.shows()

    machine.run(f"echo off >{STATUS}")
    wait_for_screen(ooze, visible=False, reason="no-screen")
    machine.run(f"echo on >{STATUS}")
    wait_for_screen(ooze, visible=True, width=800)
    cabinet.shows()

    ooze.restart()
    wait_for_screen(ooze, visible=True)
    cabinet.shows()

    # This driver must be told of new pixels, and between two games nobody can tell it.
    cabinet.quit()
    tell(ooze, "box set mark at=160,40")
    machine.wait_for(lambda: not ooze.json("screen list marquee")[0]["visible"], "visible=no")
    machine.run("chvt 2; chvt 1")
    wait_for_screen(ooze, visible=False, reason="console")
    assert "the console has this screen" in ooze.ctl("doctor", check=False).stdout
    cabinet.play(GAME)
    cabinet.shows(lambda seen: box_of(seen) == (120, 20, 200, 60))


def test_it_shows_beside_real_programs_under_one_run(two_monitors):
    machine, ooze = two_monitors
    machine.put("/run/retroarch.cfg", RETROARCH)
    cabinet = Cabinet(machine, ooze)
    cabinet.open_front_end()
    for place, name in enumerate(PROGRAMS if EVERY_PROGRAM else ["kmscube"]):
        cabinet.play(PROGRAMS[name])
        tell(ooze, f"box set mark at={60 + place},40")
        cabinet.shows(lambda seen, place=place: box_of(seen) == (20 + place, 20, 100 + place, 60))
        wait_for_screen(ooze, visible=True, authority="lent")
        cabinet.shows(lambda seen: seen.any(axis=2).mean() > 0.3, head=0)
        cabinet.quit()


def test_a_program_or_the_helper_lends_it_but_never_a_screen_that_is_in_use(two_monitors):
    machine, ooze = two_monitors
    cabinet = Cabinet(machine, ooze)
    game = Flipper(machine, "root", mode="320x240", lend=1, terminal="/dev/tty1")
    game.process.wait_for_output("lent result=0")
    cabinet.shows()
    machine.run("chvt 2")
    wait_for_screen(ooze, visible=False, reason="console")
    machine.run("chvt 1")
    cabinet.shows()
    game.process.kill()

    machine.run("systemctl start ooze-lease.socket; chvt 2")
    game = Flipper(machine, mode="320x240")
    wait_for_screen(ooze, visible=True, authority="leased")
    cabinet.shows()
    game.process.kill()

    Flipper(machine, connector=1, mode="320x240")
    wait_for_screen(ooze, visible=False, reason="no-plane")
    cabinet.shows(lambda seen: (seen == COLOR).all())

    ooze.reload("[display]\nconnector=Virtual-2\n[screen marquee]\nconnector=Virtual-1\n")
    wait_for_screen(ooze, connector="Virtual-1")
    assert "comes before the game's screen" in ooze.ctl("doctor", check=False).stdout
    ooze.reload("[screen marquee]\nconnector=HDMI-A-2\n")
    assert "Virtual-1, Virtual-2" in wait_for_screen(ooze, reason="no-device")["detail"]


def test_one_scene_shows_on_a_second_card_and_a_framebuffer(boot, ooze_on):
    machine = boot(modules=["vkms", "vfb vfb_enable=1"], devices=["bochs-display"])
    machine.run(r"fbset -fb /dev/fb2 -g 320 240 320 240 32; printf '\e[41m\e[2J' >/dev/tty1")
    config = "[screen marquee]\ncard=bochs-drm\n[screen panel]\nframebuffer=/dev/fb2\n"
    ooze = ooze_on(machine).start(config)
    Flipper(machine, card="/dev/dri/card1", mode="640x480")
    show_mark(ooze)
    tell(ooze, *(f"{MARK.replace('mark', name)} screen={name}" for name in ("marquee", "panel")))
    machine.wait_for_picture(has_mark_above_flipper)
    machine.wait_for_picture(has_mark_on_black, take=machine.screendump)

    def panel():
        machine.run("head -c 307200 /dev/fb2 >/run/picture")
        return numpy.frombuffer(machine.get("/run/picture"), "u1").reshape(240, 320, 4)[..., :3]

    machine.wait_for_picture(has_mark_on_black, take=panel)
    assert [screen["visible"] for screen in ooze.json("screen list")] == [True] * 3

    tell(ooze, "box set art style=plain color=00ff00 size=full screen=marquee z=1")
    machine.wait_for_picture(lambda seen: (seen == (0, 255, 0)).all(), take=machine.screendump)
