"""The overlay plane above a KMS program, under the shipped units."""

import math
import os
import re
import signal

import flipper
import numpy
import pytest
from devices import MOUSE, Device
from flipper import Flipper
from screens import (
    MAGENTA,
    box_of,
    count_planes_of,
    count_wake_ups,
    has_mark,
    has_mark_above_flipper,
    show_mark,
    tell,
    wait_for_status,
    wait_until_asleep,
    where,
)

HANDOVERS = int(os.environ.get("OOZE_VM_HANDOVERS", "60"))
FLAT_MOUSE = "[device all]\nmatch=*\naccel=flat\n"
CUBE_BACKGROUND = 128


def pause_midway(ooze, name):
    def attempt():
        reply = ooze.request(f"timer resume {name}", f"timer pause {name}", f"timer get {name}")
        progress = float(re.search(r"progress=(\S+)", reply[-1])[1])
        if 0.2 < progress < 0.8:
            return progress
        tell(ooze, f"timer resume {name}")
        return None

    return ooze.machine.wait_for(attempt, "the sweep to be part of the way round")


@pytest.mark.parametrize("first", ["kmscube", "daemon"])
def test_goo_sweep_and_cone_are_composed_above_kmscube(vm, ooze, first):
    if first == "daemon":
        ooze.start(FLAT_MOUSE)
    cube = vm.spawn(["kmscube"], "game")
    vm.wait_for(lambda: count_planes_of(vm, "kmscube"), interval=0.5)
    if first == "kmscube":
        ooze.start(FLAT_MOUSE)

    mouse = Device(vm, MOUSE, ooze)
    mouse.move(400, -280)
    ooze.ctl("cone set guard --at 20,700 --facing 0 --fov 30 --range 200 --show --color ff0000")
    ooze.ctl("wall set fence 120,700 120,600")
    ooze.ctl("timer start dash 5s --at 100,100 --repeat --style classic")
    progress = pause_midway(ooze, "dash")

    def is_background(pixel):
        return abs(pixel - [CUBE_BACKGROUND]).max() <= 1

    def on_dial(picture, turn):
        x, y = math.sin(turn * math.tau), -math.cos(turn * math.tau)
        return picture[100 + round(62 * y), 100 + round(62 * x)].astype(int)

    def has_all_three(picture):
        goo = (picture[104, 912] == 0).all() and (picture[104, 912 + 19] == 255).all()
        spent = on_dial(picture, progress - 0.04)
        left = on_dial(picture, progress + 0.04)
        sweep = (
            abs(spent - left).max() > 20
            and abs(spent - on_dial(picture, 0.04)).max() <= 2
            and abs(left - on_dial(picture, 0.96)).max() <= 2
        )
        before, behind, past = picture[690, 100], picture[690, 160], picture[715, 160]
        cone = all(int(red) > green + 50 for red, green, _ in (before, past))
        return goo and sweep and cone and is_background(behind) and is_background(picture[0, -1])

    vm.wait_for_picture(has_all_three, "the goo, the sweep and the cone")
    assert cube.running


def wait_for_smooth_play(game, is_under_way=lambda: True):
    """A commit for each frame costs half the game's frames, all the time; the emulator costs
    some, now and then. So this waits for one stretch of play that loses under a tenth."""
    stretches = []

    def is_smooth():
        assert game.counts().busy == 0
        game.machine.run("sleep 1")
        stretches.append(counts := game.counts())
        assert counts.busy == 0
        return is_under_way() and counts.frames >= 30 and counts.missed < counts.frames / 10

    game.machine.wait_for(is_smooth, ("the game to keep its frames", stretches))


def test_the_game_loses_nothing_to_a_busy_stopped_or_killed_daemon(vm, ooze):
    game = Flipper(vm, mode="640x480")
    ooze.start()
    mouse = Device(vm, MOUSE, ooze)
    ooze.ctl("timer start dash 5s --repeat")
    vm.wait_for(lambda: count_planes_of(vm, "oozed"))
    ooze.wait_until_visible()

    pid = ooze.pid
    tracer = vm.spawn(f"exec strace -f -e trace=ioctl -e verbose=none -o /run/trace -p {pid}")
    tracer.wait_for_output("attached")
    frames = ooze.json("status")["frames"]
    mouse.start_circling(1000)
    vm.wait_for(lambda: ooze.json("status")["frames"] > frames + 60, interval=0.5)
    assert mouse.stop_circling() > 500
    tracer.terminate()
    calls = set(re.findall(r"DRM_IOCTL_(\w+)", vm.get("/run/trace").decode()))
    assert "MODE_GETPLANE" in calls
    assert not calls & {"MODE_ATOMIC", "MODE_SETPLANE", "MODE_RMFB", "MODE_DIRTYFB", "SET_MASTER"}

    drawn = [ooze.json("status")["frames"]]

    def has_drawn():
        drawn.append(ooze.json("status")["frames"])
        return drawn[-1] >= drawn[-2] + 30

    wait_for_smooth_play(game, has_drawn)
    for number in signal.SIGSTOP, signal.SIGKILL:
        vm.run(f"kill -{int(number)} {pid}")
        wait_for_smooth_play(game)
    vm.wait_for_picture(lambda seen: (seen == flipper.COLOR).all(), "the game alone")


def test_no_launch_fails_in_many_handovers_and_the_overlay_returns(vm, ooze):
    # Under emulation systemd starts the helper too slowly to meet the shortest lives.
    ooze.start(lease=False)
    ooze.listen_for_leases()
    show_mark(ooze)
    pid = ooze.pid

    def count_descriptors():
        wait_for_status(ooze, output="fbdev", visible=True)
        return len(vm.run(f"ls /proc/{pid}/fd").stdout.split())

    before = count_descriptors()
    results = vm.run(f"handovers {HANDOVERS} 3 2", timeout=600).stdout.split()
    assert [result.split("=")[0] for result in results] == ["back_ms"] * (HANDOVERS // 3)
    vm.wait_for(lambda: count_descriptors() == before, "every descriptor to be closed")
    assert ooze.pid == pid
    assert ooze.json("timer get mark")["remaining"] == 3600


def test_a_crt_game_that_changes_mode_keeps_round_rings_and_legible_digits(vm, ooze):
    game = Flipper(vm, mode="640x480", second_mode="2560x240")
    ooze.start("[display]\naspect=4:3\n")
    show_mark(ooze)
    vm.wait_for_picture(has_mark_above_flipper)

    game.change_mode()
    tell(
        ooze,
        "timer start ring 1h paused style=plain shape=ring color=00ff00 at=200,60 size=80",
        "timer start digits 8s paused color=0000 background=0000 edge=0000 at=100,170",
    )

    def is_stretched(picture):
        assert picture.shape[1] == 2560 and box_of(picture, (0, 255, 0)) and box_of(picture)
        assert box_of(picture) == pytest.approx((160, 20, 800, 60), abs=4)
        left, top, right, bottom = box_of(picture, (0, 255, 0))
        assert (right - left) / (bottom - top) == pytest.approx(8, rel=0.03)
        ink = picture[130:210, 600:1000].min(axis=2) > 200
        assert ink.any(axis=1).sum() >= 12
        # Down its middle, an 8 is three strokes.
        assert (numpy.diff(ink[:, 200].astype(int)) == 1).sum() == 3

    vm.wait_until_picture_passes(is_stretched)
    wait_for_status(ooze, width=320, height=240, columns=2560, visible=True)


def test_a_turned_monitor_sweeps_from_the_viewers_top_and_has_four_corners(vm, ooze):
    Flipper(vm, mode="640x480")
    ooze.start(FLAT_MOUSE)
    mouse = Device(vm, MOUSE, ooze)
    tell(
        ooze,
        "timer start mark 1h style=plain shape=rect fill=grow color=ff00ff at=240,320 size=100",
        "timer set mark progress=0.25",
    )
    for degrees in 90, 270:
        ooze.reload(f"{FLAT_MOUSE}[display]\nrotate={degrees}\n")
        wait_for_status(ooze, width=480, height=640, rotate=degrees)
        for x, y in (0, 0), (-1, 0), (-1, -1), (0, -1):
            mouse.move(2000 if x else -2000, 2000 if y else -2000)

            def is_right(picture, x=x, y=y, degrees=degrees):
                upright = numpy.rot90(picture, degrees // 90)
                return box_of(upright) == (240, 270, 290, 320) and not upright[y, x].any()

            vm.wait_for_picture(is_right)


def test_crop_confines_the_plane_and_the_safe_area_moves_anchors(vm, ooze):
    Flipper(vm, mode="640x480")
    ooze.start("[display]\ncrop=50%,0 100%,120\nsafe-area=10%\n")
    tell(
        ooze,
        "timer start a 1h paused style=plain shape=rect color=ff00ff at=center size=640x480",
        "timer start b 1h paused style=plain shape=rect color=00ff00 at=top-right size=20 z=1",
    )

    def is_confined(picture):
        assert box_of(picture) == (320, 0, 640, 120) and box_of(picture, (0, 255, 0))
        _, top, right, _ = box_of(picture, (0, 255, 0))
        assert 48 <= top < 70
        assert 550 < right <= 576

    vm.wait_until_picture_passes(is_confined)
    assert "size=320x120" in vm.run("cat /sys/kernel/debug/dri/0/state").stdout


def test_crop_auto_grows_with_what_is_shown_even_above_a_frozen_game(vm, ooze):
    game = Flipper(vm, mode="640x480")
    ooze.start("[display]\ncrop=auto\n")

    def wait_for_plane(geometry):
        vm.wait_for(lambda: vm.succeeds(f"grep crtc-pos={geometry} /sys/kernel/debug/dri/0/state"))

    tell(ooze, "timer start far 1h paused style=plain shape=rect color=00ff00 at=560,420 size=40")
    wait_for_plane("160x120+480+360")
    vm.wait_for_picture(lambda seen: box_of(seen, (0, 255, 0)) == (540, 400, 580, 440))
    game.process.signal(signal.SIGSTOP)
    tell(ooze, "timer set far at=240,300")
    wait_for_plane("480x240+160+240")
    picture = vm.wait_for_picture(lambda seen: box_of(seen, (0, 255, 0)) == (220, 280, 260, 320))
    assert tuple(picture[420, 560]) == flipper.COLOR
    game.process.signal(signal.SIGCONT)
    assert game.counts().busy == 0
    vm.wait_for(lambda: game.counts().frames)


def test_with_nothing_shown_the_plane_is_off_and_the_daemon_never_wakes(vm, ooze):
    Flipper(vm, mode="640x480")
    pid = ooze.start().pid
    show_mark(ooze)
    vm.wait_for(lambda: count_planes_of(vm, "oozed"))
    tell(ooze, "timer cancel mark")
    vm.wait_for(lambda: not count_planes_of(vm, "oozed"), interval=0.5)
    before = wait_until_asleep(vm, pid)
    vm.run("sleep 3")
    assert count_wake_ups(vm, pid) == before


def test_a_program_starts_across_restarts_and_the_console_returns_after_its_crash(vm, ooze):
    ooze.start()
    for _ in range(2):
        Flipper(vm, mode="640x480", lifetime_ms=0).process.wait()
        ooze.restart()
    game = Flipper(vm, mode="640x480")
    vm.run(r"printf '\e[41m\e[2J' >/dev/tty1")
    game.process.kill()
    vm.wait_for(lambda: count_planes_of(vm, "[fbcon]"))
    picture = vm.capture()
    vm.run(r"printf '\ec' >/dev/tty1")
    assert tuple(picture[100, 100]) == (170, 0, 0)


def test_without_the_helper_only_a_program_that_lends_gets_the_overlay(vm, ooze):
    ooze.start(lease=False)
    game = Flipper(vm, mode="640x480")
    assert "no-lease" in ooze.ctl("timer start other 1h --at bottom").stderr
    wait_for_status(ooze, visible=False, reason="no-lease")
    doctor = ooze.ctl("doctor", "root", check=False)
    assert doctor.returncode == 1
    assert f"flipper (process {game.process.pid}, user game)" in doctor.stdout
    assert re.search(r"planes +overlay( \d+,){7} \d+; primary \d+; cursor \d+", doctor.stdout)
    remedy = re.search(r"next +oozectl run -- .* sudo ([^,]*)", doctor.stdout)[1]

    game.process.kill()
    game = Flipper(vm, "root", mode="640x480", lend=1)
    assert game.process.wait_for_output("^lent result=(.*)\n")[1].strip() == "0"
    show_mark(ooze)
    vm.wait_for_picture(has_mark_above_flipper)
    wait_for_status(ooze, visible=True, authority="lent")

    game.process.kill()
    Flipper(vm, mode="800x600")
    wait_for_status(ooze, visible=False, reason="no-lease")
    try:
        vm.run(remedy)
        wait_for_status(ooze, visible=True, authority="leased")
    finally:
        vm.run("systemctl disable --no-reload ooze-lease.socket")
    assert ooze.ctl("doctor").returncode == 0


def test_the_doctor_works_with_no_daemon_and_never_opens_an_idle_card(vm, ooze):
    traced = "strace -f -e trace=openat -o /run/trace oozectl doctor"
    assert "no KMS program" in vm.run(traced, check=False).stdout
    assert b"/dev/fb0" in vm.get("/run/trace")
    assert b"/dev/dri/card" not in vm.get("/run/trace")
    Flipper(vm, mode="640x480")
    text = ooze.ctl("doctor", "game", check=False).stdout
    assert re.search(r"not running.*owner +flipper.*overlay \d+.*enable --now oozed", text, re.S)


def test_take_master_puts_the_plane_above_the_console_and_gives_master_back(vm, ooze):
    ooze.start("[display]\ntake-master=yes\n", lease=False)
    show_mark(ooze)
    wait_for_status(ooze, visible=True, output="drm", authority="taken")
    vm.wait_for_picture(has_mark)
    Flipper(vm)
    vm.wait_for_picture(has_mark_above_flipper)


def test_output_primary_waits_for_the_display_and_then_keeps_it(vm, ooze):
    game = Flipper(vm, mode="640x480")
    ooze.start("[display]\noutput=primary\n", lease=False)
    show_mark(ooze)
    wait_for_status(ooze, visible=False, reason="occupied")
    game.process.kill()
    wait_for_status(ooze, visible=True)
    picture = vm.wait_for_picture(has_mark)
    assert not picture[~where(picture, MAGENTA)].any()
    assert "cannot set the mode" in vm.run("flipper", "game", check=False).stderr
    ooze.reload("")
    wait_for_status(ooze, output="fbdev", visible=True)
    Flipper(vm)


LEND_THE_MASTER = """
import os, socket
card = os.open("/dev/dri/card0", os.O_RDWR)
daemon = socket.socket(socket.AF_UNIX)
daemon.connect("/run/ooze/ooze.sock")
for descriptor in card, 0:
    socket.send_fds(daemon, [b"display lend\\n"], [descriptor])
    print(daemon.recv(999).split()[1].decode())
"""
ASK_FOR_PLANES = """
import socket, struct, sys
connector, crtc, *planes = map(int, sys.argv[1:])
for plane in planes:
    helper = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    helper.connect("/run/ooze/lease.sock")
    helper.send(struct.pack("5I", 1, 0, connector, crtc, plane))
    print(len(socket.recv_fds(helper, 4, 1)[1]))
"""


def test_the_daemon_keeps_only_leases_and_the_helper_gives_only_overlay_planes(vm, ooze):
    ooze.start(lease=False)
    assert vm.run(["python3", "-c", LEND_THE_MASTER]).stdout.split() == ["invalid", "invalid"]
    Flipper(vm, mode="640x480")

    wait_for_status(ooze, reason="no-lease")
    _, connector, crtc, overlay, *_ = re.findall(r"=(\d+)", ooze.request("display objects")[0])
    primary = re.search(r"primary (\d+)", ooze.ctl("doctor", "root", check=False).stdout)[1]
    vm.run("systemctl start ooze-lease.socket")
    asking = ["python3", "-c", ASK_FOR_PLANES, connector, crtc, primary, overlay]
    assert vm.run(asking, "oozed").stdout.split() == ["0", "1"]


LEND_AT_ONCE = """
import array, fcntl, os, signal, socket, struct, sys
CREATE_LEASE = 0xC01864C6
daemon, *ids = map(int, sys.argv[1:])
card = os.open("/dev/dri/card0", os.O_RDWR)
objects = array.array("I", ids)
request = struct.pack("Q4I", *objects.buffer_info(), 0, 0, 0)
lease = struct.unpack("Q4I", fcntl.ioctl(card, CREATE_LEASE, request))[-1]
lenders = [socket.socket(socket.AF_UNIX) for _ in range(2)]
for lender in lenders:
    lender.connect("/run/ooze/ooze.sock")
for descriptors in (lease, 0), (0, lease):
    os.kill(daemon, signal.SIGSTOP)
    for lender, descriptor in zip(lenders, descriptors):
        socket.send_fds(lender, [b"display lend\\n"], [descriptor])
    os.kill(daemon, signal.SIGCONT)
    print(*(lender.recv(999).split()[0].decode() for lender in lenders))
"""


def test_two_programs_that_lend_at_once_each_get_their_own_result(vm, ooze):
    ooze.start(lease=False)
    _, *objects = re.findall(r"=(\d+)", ooze.request("display objects")[0])
    results = vm.run(["python3", "-c", LEND_AT_ONCE, ooze.pid, *objects]).stdout
    assert results.splitlines() == ["ok error", "error ok"]
