"""The overlay above real programs, unmodified. docs/display.md has the table."""

import dataclasses
import os
import signal

import pytest
from devices import KEYBOARD, Device
from screens import box_of, count_planes_of, has_mark, show_mark, wait_for_status

SDL = """
import ctypes
sdl = ctypes.CDLL("libSDL2-2.0.so.0")
sdl.SDL_CreateWindow.restype = sdl.SDL_CreateRenderer.restype = ctypes.c_void_p
assert sdl.SDL_Init(0x20) == 0
window = ctypes.c_void_p(sdl.SDL_CreateWindow(b"", 0, 0, 640, 480, 1))
renderer = ctypes.c_void_p(sdl.SDL_CreateRenderer(window, -1, 0))
for frame in range(1 << 30):
    sdl.SDL_PumpEvents()
    sdl.SDL_SetRenderDrawColor(renderer, 0, 200, frame % 256, 255)
    sdl.SDL_RenderClear(renderer)
    sdl.SDL_RenderPresent(renderer)
    sdl.SDL_Delay(100)
"""
RETROARCH = """
video_driver = "gl"
video_context_driver = "kms"
video_fullscreen_x = "640"
video_fullscreen_y = "480"
audio_driver = "null"
input_driver = "udev"
menu_driver = "rgui"
menu_enable_widgets = "false"
framecount_show = "true"
fps_update_interval = "1"
"""
XORG = """
Section "ServerFlags"
    Option "AutoAddGPU" "off"
EndSection
Section "Device"
    Identifier "card"
    Driver "modesetting"
    Option "kmsdev" "/dev/dri/card0"
    Option "AccelMethod" "none"
EndSection
"""
X_CLIENT = "while :; do xsetroot -solid '#00c0'$((RANDOM % 90 + 10)); sleep 0.5; done"
QML = """
import QtQuick 2.0
Rectangle { color: "green"; ColorAnimation on color { to: "blue"; duration: 7000; loops: -1 } }
"""


@dataclasses.dataclass
class Program:
    command: str
    user: str = "game"
    file: str = ""
    key: str = ""  # what makes a still picture move


PROGRAMS = {
    "sdl2": Program("SDL_VIDEODRIVER=kmsdrm python3 /run/file", file=SDL),
    "retroarch": Program("$RUN retroarch -c /run/file -L /opt/test/bin/core.so", file=RETROARCH),
    "mpv": Program(
        "$RUN mpv --no-config --vo=drm --drm-mode=640x480 --ao=null --really-quiet"
        " av://lavfi:testsrc=size=640x480:rate=2,hue=s=0"
    ),
    "kmscube": Program("$RUN kmscube"),
    "weston": Program(
        "(until weston-simple-shm; do sleep 1; done) & chvt 2;"
        " weston --tty=2 --use-pixman --socket=wayland-0 --shell=kiosk-shell.so",
        "root",
    ),
    "cage": Program(
        "seatd -g video & until [ -S /run/seatd.sock ]; do sleep 0.1; done;"
        " chown game $XDG_RUNTIME_DIR; WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1"
        " WLR_XWAYLAND=/bin/false"  # cage insists that there is one, and never starts it
        " exec setpriv --reuid game --regid game --init-groups $RUN cage weston-simple-shm",
        "root",
    ),
    "xorg": Program(
        'xinit /bin/bash -c "$X_CLIENT" -- /usr/lib/xorg/Xorg -config /run/file -extension GLX vt2',
        "root",
        XORG,
    ),
}
# A login on the second VT, as a display manager makes it. The session needs no user manager.
SWAY = Program(
    "systemctl unmask --no-reload dbus.socket dbus.service systemd-logind.service;"
    " systemctl mask user@.service getty@.service autovt@.service;"
    " systemctl start dbus.socket systemd-logind; chvt 2;"
    " exec systemd-run --wait --uid=game -p PAMName=login -p TTYPath=/dev/tty2 -p StandardInput=tty"
    " -p StandardOutput=journal -E XDG_SEAT=seat0 -E XDG_VTNR=2 -E LIBSEAT_BACKEND=logind"
    " -E WLR_RENDERER=pixman -E WLR_LIBINPUT_NO_DEVICES=1 $RUN sway -c /run/file",
    "root",
    "xwayland disable\noutput * mode 640x480\nexec weston-simple-shm\n",
)
UNDER_RUN = ["kmscube", "mpv", "retroarch", "cage"]

# Each program takes up to a minute under emulation. So it is usually tried one way, and these not.
EVERY_WAY = os.environ.get("OOZE_VM_SLOW_PROGRAMS")
if EVERY_WAY:
    PROGRAMS["qt"] = Program("QT_QPA_PLATFORM=eglfs qmlscene /run/file", file=QML)
    PROGRAMS["mame"] = Program(
        "SDL_VIDEODRIVER=kmsdrm /usr/games/mame -noreadconfig -video accel -sound none",
        key="KEY_DOWN",
    )


@pytest.fixture
def machine(staged_build, boot):
    """A guest for one test, since a compositor that is killed leaves its VT unusable."""
    return boot()


def launch(machine, program, run=""):
    machine.put("/run/file", program.file)
    machine.run(f"install -d -m 700 -o {program.user} /run/home")
    env = {"HOME": "/run/home", "XDG_RUNTIME_DIR": "/run/home", "X_CLIENT": X_CLIENT, "RUN": run}
    return machine.spawn(program.command, program.user, env)


def has_program(picture):
    """The console is black."""
    return picture[100:].any(axis=2).mean() > 0.02


def wait_for_both(machine, process):
    def is_placed():
        assert process.running
        return count_planes_of(machine, "oozed")

    try:
        machine.wait_for(is_placed, "the plane", timeout=120, interval=0.5)
        machine.wait_for_picture(lambda seen: has_mark(seen) and has_program(seen), timeout=120)
    except AssertionError:
        print(process.output)
        raise


@pytest.mark.parametrize("name", [name for name in PROGRAMS if EVERY_WAY or name not in UNDER_RUN])
def test_the_overlay_shows_whichever_starts_first_and_the_program_outlives_it(
    machine, ooze_on, name
):
    ooze = ooze_on(machine).start()
    show_mark(ooze)
    program = PROGRAMS[name]
    keyboard = program.key and Device(machine, KEYBOARD)
    process = launch(machine, program)
    wait_for_both(machine, process)

    ooze.signal(signal.SIGKILL)
    alone = machine.wait_for_picture(lambda seen: has_program(seen) and not box_of(seen))
    if keyboard:
        keyboard.play(f"{program.key}=1 SYN")
    machine.wait_for_picture(lambda seen: has_program(seen) and (seen != alone).any(), "motion")

    show_mark(ooze)
    wait_for_both(machine, process)
    assert process.running


def test_the_overlay_returns_from_another_vt_with_no_input(machine, ooze_on):
    ooze = ooze_on(machine).start()
    show_mark(ooze)
    process = launch(machine, PROGRAMS["weston"])
    wait_for_both(machine, process)
    # With slow calls, weston often leaves in the middle of the daemon's look at the card.
    slow = "-P /dev/dri/card0 -e trace=ioctl -e inject=ioctl:delay_exit=40ms"
    machine.spawn(f"exec strace -f {slow} -o /dev/null -p {ooze.pid}").wait_for_output("attached")
    for _ in range(8 if EVERY_WAY else 3):
        machine.run("chvt 1")
        machine.wait_for_picture(lambda seen: has_mark(seen) and not has_program(seen))
        machine.run("chvt 2")
        wait_for_both(machine, process)
    assert ooze.journal().count("Started ooze-lease@") == 1


def start_under_run(machine, ooze_on, program):
    machine.run("sysctl kernel.yama.ptrace_scope=1")
    ooze = ooze_on(machine).start(lease=False)
    machine.run("usermod -aG ooze game")
    show_mark(ooze)
    process = launch(machine, program, "oozectl run --")
    wait_for_both(machine, process)
    wait_for_status(ooze, visible=True, authority="lent")
    run = machine.run("grep -E '^(Uid|CapEff)' /proc/$(pgrep -x oozectl-run)/status").stdout
    assert run.split() == ["Uid:", *["1000"] * 4, "CapEff:", "0" * 16]
    return ooze, process


@pytest.mark.parametrize("name", UNDER_RUN)
def test_run_puts_the_overlay_above_a_program_with_no_privilege(machine, ooze_on, name):
    _, process = start_under_run(machine, ooze_on, PROGRAMS[name])
    assert "oozectl:" not in process.output


def test_run_follows_a_compositor_under_logind_across_vts_and_restarts(machine, ooze_on):
    ooze, process = start_under_run(machine, ooze_on, SWAY)
    for restart in False, True:
        machine.run("chvt 1")
        wait_for_status(ooze, output="fbdev", visible=True)
        if restart:
            ooze.restart()
            show_mark(ooze)
        machine.run("chvt 2")
        wait_for_both(machine, process)
        wait_for_status(ooze, visible=True, authority="lent")
