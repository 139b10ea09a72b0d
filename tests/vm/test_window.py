"""ooze-window in sessions on a real display, beside the plane."""

import pytest
from devices import MOUSE, Device
from screens import count_planes_of, has_mark, show_mark, wait_for_status
from test_programs import XORG

RUNTIME = {"HOME": "/run/home", "XDG_RUNTIME_DIR": "/run/home"}
WAYLAND = RUNTIME | {"WAYLAND_DISPLAY": "wayland-1"}
SEATED = (
    "chvt 2; seatd -g video & until [ -S /run/seatd.sock ]; do sleep 0.1; done;"
    " WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 WLR_XWAYLAND=/bin/false"
    " exec setpriv --reuid game --regid game --init-groups "
)
SWAY = "xwayland disable\nswaybg_command -\noutput * mode 640x480\n"
SWAY_GREY = (63, 63, 63)


@pytest.fixture
def machine(staged_build, boot):
    """A guest for one test, since a compositor that is killed leaves its VT unusable."""
    machine = boot()
    machine.run("install -d -m 700 -o game /run/home")
    return machine


@pytest.fixture
def ooze(machine, ooze_on):
    service = ooze_on(machine).start()
    machine.run("usermod -aG ooze-draw game")
    show_mark(service)
    return service


def planes(machine):
    return count_planes_of(machine, "oozed")


def test_a_wayland_window_takes_over_from_the_plane_and_gives_it_back(machine, ooze):
    def has_mark_above_sway(picture):
        return has_mark(picture) and tuple(picture[-1, -1]) == SWAY_GREY

    machine.put("/run/sway.conf", SWAY)
    machine.spawn(SEATED + "sway -c /run/sway.conf", env=RUNTIME)
    machine.wait_for(lambda: planes(machine), "the plane", timeout=120, interval=0.5)
    wait_for_status(ooze, output="drm", visible=True)
    assert ooze.ctl("--field session doctor", "game").stdout == "sway (Wayland)\n"

    preview = machine.spawn("exec ooze-window --preview --size 200x200", "game", WAYLAND)
    preview.wait_for_output("this preview stays empty")
    assert ooze.field("output", "status") == "drm"
    preview.terminate()

    window = machine.spawn("exec ooze-window", "game", WAYLAND | {"WAYLAND_DEBUG": "client"})
    wait_for_status(ooze, output="wayland", visible=True, width=640, connector="Virtual-1")
    machine.wait_for(lambda: not planes(machine), "the plane to go", interval=0.5)
    machine.wait_for_picture(has_mark_above_sway)

    machine.run("chvt 1")
    wait_for_status(ooze, output="fbdev", visible=True)
    ooze.reload("[display]\noutput=window\n")
    wait_for_status(ooze, output="wayland", visible=False, reason="window-hidden")
    machine.run("chvt 2")
    wait_for_status(ooze, output="wayland", visible=True)

    # With nothing shown there is no surface, and a sleeping monitor is noticed all the same.
    ooze.ctl("clear '*'")
    asked = window.stderr.count("get_output_power")
    machine.wait_for(lambda: ooze.ctl("status") and window.stderr.count("get_output_power") > asked)
    machine.run("swaymsg -s /run/home/sway-ipc.* output Virtual-1 dpms off")
    wait_for_status(ooze, output="wayland", visible=False, reason="screen-off")
    machine.run("swaymsg -s /run/home/sway-ipc.* output Virtual-1 dpms on")
    wait_for_status(ooze, output="wayland", visible=True)
    show_mark(ooze)
    ooze.reload("")

    window.kill()
    wait_for_status(ooze, output="drm", visible=True)
    assert planes(machine) == 1
    machine.wait_for_picture(has_mark_above_sway)


def test_under_xorg_the_goo_is_at_the_cursor_and_another_vt_is_not_visible(machine, ooze):
    ooze.reload("[display]\noutput=window\n")
    mouse = Device(machine, MOUSE, ooze)
    machine.put("/run/xorg.conf", XORG)
    client = "xsetroot -solid '#00c010'; exec ooze-window --hide-cursor"
    server = "/usr/lib/xorg/Xorg -config /run/xorg.conf -extension GLX vt2"
    machine.spawn(f'xinit /bin/bash -c "{client}" -- {server}', env=RUNTIME)
    machine.wait_for(lambda: ooze.field("output", "status") == "x11", "Xorg", timeout=120)
    status = wait_for_status(ooze, visible=True)

    # Only the session knows where its cursor stops, once its monitor has been turned.
    x11 = RUNTIME | {"DISPLAY": ":0"}
    machine.run("xrandr --output Virtual-1 --rotate right", env=x11)
    wait_for_status(ooze, rotate=90, width=status["height"], height=status["width"])

    def reaches_the_corner():
        mouse.move(2000, -2000)
        reply = ooze.request("pointer get main")[0]
        return f"x={status['height'] - 1} y=0 " in reply

    machine.wait_for(reaches_the_corner, "the goo")
    machine.run("xrandr --output Virtual-1 --rotate normal", env=x11)
    ooze.ctl("pointer set main --hidden")

    def has_only_the_mark(picture):
        others = (picture != (0, 0xC0, 0x10)).any(axis=2).sum()
        return has_mark(picture) and others == 80 * 40

    machine.wait_for_picture(has_only_the_mark, "the mark, and no cursor")
    machine.run("chvt 1")
    wait_for_status(ooze, output="x11", visible=False, reason="window-hidden")
    machine.run("chvt 2")
    wait_for_status(ooze, output="x11", visible=True)


def test_under_xorg_with_no_compositing_manager_a_plane_is_preferred_if_there_is_one(machine, ooze):
    def has_mark_above_x(picture):
        return has_mark(picture) and tuple(picture[-1, -1]) == (0, 0xC0, 0x10)

    mouse = Device(machine, MOUSE, ooze)
    machine.put("/run/xorg.conf", XORG)
    client = "xsetroot -solid '#00c010'; exec ooze-window --hide-cursor"
    server = "/usr/lib/xorg/Xorg -config /run/xorg.conf -extension GLX vt2"
    machine.run("systemctl stop ooze-lease.socket")
    machine.spawn(f'xinit /bin/bash -c "{client}" -- {server}', env=RUNTIME)
    machine.wait_for(lambda: ooze.field("output", "status") == "x11", "Xorg", timeout=120)
    machine.wait_for(lambda: "no compositing manager" in ooze.journal(), "the log", interval=0.5)
    wait_for_status(ooze, output="x11", visible=True)

    machine.run("systemctl start ooze-lease.socket; chvt 1")
    wait_for_status(ooze, output="fbdev")
    machine.run("chvt 2")
    wait_for_status(ooze, output="drm", visible=True)
    machine.wait_for_picture(has_mark_above_x)
    x11 = RUNTIME | {"DISPLAY": ":0"}

    # The plane knows nothing of a turned monitor, so the window must take over.
    machine.run("xrandr --output Virtual-1 --rotate inverted", env=x11)
    wait_for_status(ooze, output="x11", rotate=180, visible=True)
    machine.run("xrandr --output Virtual-1 --rotate normal", env=x11)
    status = wait_for_status(ooze, output="drm", visible=True)

    def reaches_the_corner():
        mouse.move(2000, -2000)
        return f"x={status['width'] - 1} y=0 " in ooze.request("pointer get main")[0]

    machine.wait_for(reaches_the_corner, "the goo, which only X's cursor moves")


def test_without_layer_shell_it_names_the_way_that_works(machine, ooze):
    cage = machine.spawn(SEATED + "cage -- sh -c 'ooze-window; echo status $?'", env=RUNTIME)
    cage.wait_for_output("status 3")
    assert "no layer-shell" in cage.output
    assert "oozectl run" in cage.output


def test_sways_own_configuration_starts_it_before_the_daemon(machine, ooze):
    ooze.stop()
    ooze.configure("[display]\noutput=window\n")
    machine.put("/run/sway.conf", SWAY + "exec ooze-window\n")
    sway = machine.spawn(SEATED + "sway -c /run/sway.conf", env=RUNTIME)
    sway.wait_for_output("no daemon listens")
    ooze.start(lease=False)
    wait_for_status(ooze, output="wayland", visible=True)
    verify = "systemd-analyze --user --man=no verify ooze-window.service"
    assert machine.run(verify, "game", RUNTIME).stderr == ""
