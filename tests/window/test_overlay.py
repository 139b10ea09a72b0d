"""ooze-window above a full-screen program, in real sessions."""

import re
import signal
import subprocess
import time

import numpy
import pytest
from checks import (
    MAGENTA,
    MARK,
    draw_the_words,
    pointer_of,
    show_everything,
    wait_for_overlay,
    wait_for_picture,
    wait_for_status,
)
from harness import PATIENCE, wait_for
from sessions import OOZE_WINDOW, Sway, Xvfb, end
from Xlib import X

# Hides the game, whose own picture changes with the output.
COVER = "timer start cover 1h paused style=plain shape=rect color=204060 at=center size=2000 z=-1"


@pytest.fixture
def attach(make_daemon):
    """Starts the game, a daemon and its window; returns the last two, and the game's picture."""

    def attach_to(session, *arguments, env=None, **options):
        session.start_game()
        beneath = session.capture()
        daemon = make_daemon(session, size="100x100", **options).start()
        window = session.window(daemon, *arguments, env=env)
        wait_for_status(daemon, output=session.kind, visible="yes")
        return daemon, window, beneath

    return attach_to


def test_the_screen_is_the_snapshot_above_the_game_frame_after_frame(session, attach):
    daemon, window, beneath = attach(session)
    wait_for_status(daemon, width=session.size[0], height=session.size[1])
    show_everything(daemon)
    wait_for_overlay(session, daemon, beneath)
    for step in range(5):
        daemon.ok(f"pointer move main {600 - 90 * step},400", "clock advance 0.1s")
        wait_for_overlay(session, daemon, beneath)
    daemon.ok("clear *")
    wait_for_picture(session.capture, beneath.astype(int), 0)
    window.terminate()
    assert window.wait(PATIENCE) == 0
    wait_for_status(daemon, output="none", visible="no", reason="no-window")


def test_clicks_and_keys_reach_the_game_through_what_is_drawn(session, attach):
    daemon, _, beneath = attach(session, "--no-pointer")
    daemon.ok(MARK.replace("80x40", "400x400"))
    wait_for_overlay(session, daemon, beneath)

    def clicked():
        session.move_mouse(60, 40)
        session.press_mouse(True)
        session.press_mouse(False)
        return "click" in session.game_input()

    wait_for(lambda: session.type_a() or "key" in session.game_input(), "the key")
    wait_for(clicked, "the click")
    assert tuple(session.capture()[200, 200]) == MAGENTA
    assert not pointer_of(daemon)


def test_it_follows_the_outputs_scale_rotation_and_mode(any_sway, attach):
    sway = any_sway
    daemon, _, _ = attach(sway)
    for change, width, height, rotate in [
        ("scale 2", 640, 480, 0),
        ("transform 90", 480, 640, 90),
        ("scale 1 transform 270", 480, 640, 270),
        ("transform 180", 640, 480, 180),
        ("transform 0 mode --custom 800x600", 800, 600, 0),
        ("scale 1.25", 800, 600, 0),
    ]:
        daemon.ok("clear *", MARK)
        sway.command(f"output HEADLESS-1 {change}")
        wait_for_status(daemon, visible="yes", width=width, height=height, rotate=rotate)
        daemon.ok(COVER)
        show_everything(daemon)
        wait_for_overlay(sway, daemon, 0)


@pytest.mark.parametrize("setup", ["scale 2", "transform 90"])
def test_it_starts_on_a_scaled_or_rotated_output_and_is_not_turned_twice(sway, attach, setup):
    sway.command(f"output HEADLESS-1 {setup}")
    config = "[display]\nrotate=90\n" if "transform" in setup else ""
    daemon, _, beneath = attach(sway, config=config)
    show_everything(daemon)
    wait_for_overlay(sway, daemon, beneath)


def test_rotate_turns_the_picture_and_the_cursor_in_a_session_that_does_not(enter, attach):
    x11 = enter(Xvfb(composited=True))
    daemon, _, beneath = attach(x11, config="[display]\nrotate=90\n")
    wait_for_status(daemon, width=480, height=640, rotate=90)
    daemon.ok(MARK)
    expected = beneath.astype(int)
    expected[20:100, 640 - 60 : 640 - 20] = MAGENTA
    wait_for_picture(x11.capture, expected)
    x11.move_mouse(639 - 30, 200)
    wait_for(lambda: pointer_of(daemon) == (200, 30, False))


def test_it_follows_a_change_of_mode_on_x11(x11, attach):
    daemon, _, beneath = attach(x11)
    show_everything(daemon)
    x11.run("xrandr", "--newmode", "small", "10", *["400"] * 4, *["300"] * 4)
    x11.run("xrandr", "--addmode", "screen", "small")
    x11.run("xrandr", "--output", "screen", "--mode", "small")
    wait_for_status(daemon, width=400, height=300)
    draw_the_words(daemon)
    wait_for_overlay(x11, daemon, beneath[:300, :400])


def test_it_follows_a_compositing_manager_that_comes_and_goes(x11, attach):
    daemon, _, beneath = attach(x11)
    show_everything(daemon)
    wait_for_overlay(x11, daemon, beneath)
    x11.start_compositor()
    wait_for_overlay(x11, daemon, beneath)
    end(x11.compositor)
    x11.compositor = None
    wait_for_overlay(x11, daemon, beneath)


def test_it_comes_back_above_a_window_that_takes_the_top(x11, attach):
    daemon, _, beneath = attach(x11)
    show_everything(daemon)
    wait_for_overlay(x11, daemon, beneath)
    rival = x11.open_window((200, 10, 10), override_redirect=True)
    rival.map()
    wait_for_overlay(x11, daemon, numpy.array((200, 10, 10)))
    rival.configure(stack_mode=X.Above)
    wait_for_overlay(x11, daemon, numpy.array((200, 10, 10)))


def test_it_is_above_a_bezel_that_maps_before_it_and_each_that_maps_later(compositor, attach):
    def rests():
        before = window.log.stat().st_size
        time.sleep(0.3)
        return window.log.stat().st_size == before

    daemon, window, beneath = attach(compositor, env={"WAYLAND_DEBUG": "client"})
    bezel = compositor.open_bezel((10, 10, 200))
    show_everything(daemon)
    wait_for_overlay(compositor, daemon, numpy.array((10, 10, 200)))
    for color in (200, 10, 10), (10, 200, 10):
        bezel.close()
        wait_for_overlay(compositor, daemon, beneath)
        wait_for(rests, "the window to rest")
        bezel = compositor.open_bezel(color)
        wait_for_overlay(compositor, daemon, numpy.array(color))


def test_a_server_that_cannot_share_memory_shows_the_same(enter, attach):
    x11 = enter(Xvfb(server_options=["-extension", "MIT-SHM"]))
    daemon, _, beneath = attach(x11)
    show_everything(daemon)
    wait_for_overlay(x11, daemon, beneath)


def test_the_goo_lies_at_the_x_cursor_and_is_pressed_with_it(x11, attach):
    daemon, _, beneath = attach(x11, "--hide-cursor")
    assert not pointer_of(daemon), "a mouse that has not moved has no goo"
    x11.move_mouse(123, 321)
    wait_for(lambda: pointer_of(daemon) == (123, 321, False))
    daemon.ok(MARK)
    wait_for_overlay(x11, daemon, beneath)
    x11.press_mouse(True)
    x11.move_mouse(400, 100)  # the game has the pointer grabbed now
    wait_for(lambda: pointer_of(daemon) == (400, 100, True))
    x11.press_mouse(False)
    x11.root.warp_pointer(10, 20)
    x11.x.sync()
    wait_for(lambda: daemon.ok("status") and pointer_of(daemon) == (10, 20, False))


def test_with_nothing_shown_there_is_no_x_window(x11, attach):
    daemon, _, _ = attach(x11)
    assert not x11.has_overlay_window()
    daemon.ok(MARK)
    wait_for(x11.has_overlay_window)
    daemon.ok("clear *")
    wait_for(lambda: not x11.has_overlay_window())
    wait_for_status(daemon, output="x11", visible="yes")


def test_wayland_gets_only_damage_and_no_surface_with_nothing_shown(sway, attach):
    daemon, window, beneath = attach(sway, env={"WAYLAND_DEBUG": "client"})

    def surfaces():
        log = window.log.read_text()
        return log.count(".get_layer_surface(") - len(re.findall(r"surface_v1.\d+\.destroy", log))

    wait_for(lambda: surfaces() == 0)
    daemon.ok(MARK, "pointer move main 300,300")
    wait_for_overlay(sway, daemon, beneath)
    assert surfaces() == 1

    start = len(window.log.read_text())
    daemon.ok("pointer move main 310,300")
    wait_for_overlay(sway, daemon, beneath)
    calls = re.findall(r"damage_buffer\((.*)\)", window.log.read_text()[start:])
    boxes = [tuple(map(int, call.split(","))) for call in calls]
    assert boxes
    assert all(x > 200 and y > 200 and x + w < 400 and y + h < 400 for x, y, w, h in boxes), boxes

    daemon.ok("clear *")
    wait_for(lambda: surfaces() == 0)
    wait_for_status(daemon, output="wayland", visible="yes")


def test_it_waits_for_the_daemon_and_outlives_it(desktop, make_daemon):
    desktop.start_game()
    beneath = desktop.capture()
    daemon = make_daemon(desktop)
    window = desktop.window(daemon)
    wait_for(lambda: "no daemon listens at" in window.log.read_text())
    for ending in (daemon.kill, daemon.stop):
        daemon.start().ok(MARK)
        wait_for_overlay(desktop, daemon, beneath)
        ending()
        wait_for_picture(desktop.capture, beneath.astype(int), 0)
    assert window.poll() is None


@pytest.mark.parametrize("who", ["window", "server"])
def test_a_stopped_window_or_session_is_not_visible_and_catches_up(desktop, attach, who):
    daemon, window, beneath = attach(desktop)
    daemon.ok(MARK)
    wait_for_overlay(desktop, daemon, beneath)
    stopped = window if who == "window" else desktop.server
    stopped.send_signal(signal.SIGSTOP)
    try:
        wait_for_status(daemon, visible="no", reason="window-stalled")
        show_everything(daemon)
    finally:
        stopped.send_signal(signal.SIGCONT)
    wait_for_status(daemon, visible="yes")
    wait_for_overlay(desktop, daemon, beneath)


def test_it_ends_with_its_session(desktop, attach):
    daemon, window, _ = attach(desktop)
    daemon.ok(MARK)
    desktop.server.terminate()
    assert window.wait(PATIENCE) == 0
    wait_for_status(daemon, reason="no-window")


def test_a_blanked_x_screen_is_not_visible(x11, attach):
    daemon, _, beneath = attach(x11)
    daemon.ok(MARK)
    x11.run("xset", "s", "activate")
    wait_for_status(daemon, visible="no", reason="screen-off")
    x11.run("xset", "s", "reset")
    wait_for_status(daemon, visible="yes")
    wait_for_overlay(x11, daemon, beneath)


def test_a_sleeping_wayland_monitor_is_not_visible_with_nothing_shown(enter, attach):
    sway = enter(Sway(debian_13=True))  # sway 1.7 leaves a headless output on
    daemon, window, beneath = attach(sway, env={"WAYLAND_DEBUG": "client"})
    wait_for(lambda: daemon.ok("status") and "get_output_power" in window.log.read_text())
    sway.command("output HEADLESS-1 power off")
    status = daemon.ok("status")
    assert (status["visible"], status["reason"]) == ("no", "screen-off")
    sway.command("output HEADLESS-1 power on")
    wait_for_status(daemon, visible="yes")
    daemon.ok(MARK)
    wait_for_overlay(sway, daemon, beneath)


def test_a_stopped_session_is_not_visible_with_nothing_shown(desktop, attach):
    daemon, _, _ = attach(desktop)
    desktop.server.send_signal(signal.SIGSTOP)
    try:
        wait_for_status(daemon, visible="no", reason="window-stalled")
    finally:
        desktop.server.send_signal(signal.SIGCONT)
    wait_for_status(daemon, visible="yes")


def test_it_waits_for_the_monitor_that_it_was_given(sway, make_daemon):
    daemon = make_daemon(sway).start()
    daemon.ok(MARK)
    window = sway.window(daemon, "--connector", "headless-2")
    wait_for(lambda: "waiting for a monitor" in window.log.read_text())
    wait_for_status(daemon, visible="no")
    sway.command("create_output")
    wait_for_status(daemon, visible="yes", connector="HEADLESS-2")
    wait_for(lambda: tuple(sway.capture("HEADLESS-2")[40, 60]) == MAGENTA)
    assert tuple(sway.capture()[40, 60]) != MAGENTA


def test_a_wrong_connector_gets_the_right_names(desktop, make_daemon):
    window = desktop.window(make_daemon(desktop), "--connector", "VGA-9")
    name = "HEADLESS-1" if desktop.kind == "wayland" else "screen"
    wait_for(lambda: f"the session has {name}" in window.log.read_text())
    assert "waiting for a monitor called VGA-9" in window.log.read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("", 1, "neither WAYLAND_DISPLAY nor DISPLAY"),
        ("--previw", 2, "did you mean '--preview'"),
        ("--size 640x480", 2, "need --preview"),
        ("--preview --size 0x5", 2, "--size"),
        ("--preview --size 8192x8192", 2, "pixels at most"),
        ("--preview --backdrop /nonexistent.png", 2, "/nonexistent.png"),
        ("--connector", 2, "needs a value"),
        ("stray", 2, "'stray'"),
    ],
)
def test_mistakes_are_named(arguments, status, words):
    command = [OOZE_WINDOW, *arguments.split()]
    result = subprocess.run(command, env={}, capture_output=True, text=True, check=False)
    assert (result.returncode, words in result.stderr) == (status, True), result.stderr
