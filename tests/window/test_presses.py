"""Presses and modals through ooze-window, with a mouse. Fingers are in tests/vm."""

import os
import signal
from pathlib import Path

import pytest
from checks import MAGENTA, wait_for_status
from harness import OOZECTL, PATIENCE, wait_for

HOME = "box set home at=100,100 size=80x40 color=ff00ff pressable"
WARNING = "box set warning size=full color=00000080 modal timer=idle when=armed"
CLICK = [True, False]


class Kiosk:
    def __init__(self, session, daemon):
        self.session, self.daemon = session, daemon
        session.start_game()
        session.move_mouse(300, 300)
        self.window = session.window(daemon, "--no-pointer")
        wait_for_status(daemon, output=session.kind, visible="yes")
        self.watcher = daemon.watch("home")
        self.presses = 0

    def show(self, *requests):
        """Each `status` waits for a frame, and the window has the input region by the third."""
        for request in requests:
            self.daemon.ok(request)
        for _ in range(3):
            wait_for_status(self.daemon, visible="yes")

    def click(self, x, y):
        self.session.move_mouse(x, y)
        self.session.press_mouse(True)
        self.session.press_mouse(False)

    def wait_for_presses(self, count):
        def counted():
            self.presses += sum(event.startswith("press ") for event in self.watcher.events())
            return self.presses >= count

        wait_for(counted, "the press")
        assert self.presses == count

    def game_gets(self, buttons):
        wait_for(lambda: len(self.session.game_buttons()) >= len(buttons), "the game's click")
        assert self.session.game_buttons() == buttons


@pytest.fixture
def kiosk(session, make_daemon):
    return Kiosk(session, make_daemon(session).start())


def test_the_program_gets_each_click_whole_or_not_at_all(kiosk):
    session, daemon = kiosk.session, kiosk.daemon
    kiosk.show(HOME)
    kiosk.click(100, 100)
    kiosk.wait_for_presses(1)
    kiosk.show()
    kiosk.click(145, 100)
    kiosk.game_gets(CLICK)

    # It looks pressed meanwhile, and a click that slides off it presses nothing.
    session.move_mouse(100, 100)
    session.press_mouse(True)
    wait_for(lambda: tuple(session.capture()[90, 70]) != MAGENTA, "the pressed look")
    session.move_mouse(300, 300)
    session.press_mouse(False)
    wait_for(lambda: tuple(session.capture()[90, 70]) == MAGENTA, "the usual look")

    # The mouse rests while the modal comes, and stays down until it has gone.
    def stays_armed():
        """News of the move may come late, and would start the timer."""
        kiosk.show("timer start idle 1h hidden arm-on-input", WARNING)
        return daemon.ok("timer get idle")["state"] == "armed"

    session.move_mouse(301, 300)
    kiosk.show("box remove home")
    wait_for(stays_armed, "the modal")
    session.press_mouse(True)
    wait_for(lambda: daemon.ok("timer get idle")["state"] == "running", "the input")
    kiosk.show()
    session.press_mouse(False)
    kiosk.show()
    kiosk.click(100, 100)
    kiosk.game_gets(CLICK * 2)
    kiosk.wait_for_presses(1)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
def test_the_program_has_its_input_back_if_the_daemon(desktop, make_daemon, ending):
    kiosk = Kiosk(desktop, make_daemon(desktop).start())
    kiosk.show("box set warning size=full color=ff00ff modal")
    kiosk.daemon.process.send_signal(ending)
    try:
        wait_for(lambda: desktop.has_whole_game(desktop.capture()[:200]), "the modal to go")
        kiosk.click(100, 100)
        kiosk.game_gets(CLICK)
        if ending == signal.SIGSTOP:
            kiosk.daemon.process.send_signal(signal.SIGCONT)
            wait_for(lambda: tuple(desktop.capture()[10, 10]) == MAGENTA, "the modal to come back")
    finally:
        kiosk.daemon.kill()


def test_a_stopped_window_gives_the_input_back_and_takes_it_again_later(desktop, make_daemon):
    kiosk = Kiosk(desktop, make_daemon(desktop).start())
    kiosk.show("box set warning size=full color=ff00ff modal", HOME + " z=1")
    kiosk.window.send_signal(signal.SIGSTOP)
    wait_for(lambda: desktop.has_whole_game(desktop.capture()[:200]), "the modal to go")
    kiosk.click(200, 200)
    kiosk.game_gets(CLICK)

    kiosk.window.send_signal(signal.SIGCONT)
    wait_for(lambda: tuple(desktop.capture()[10, 10]) == MAGENTA, "the modal to come back")
    kiosk.show()
    kiosk.click(100, 100)
    kiosk.wait_for_presses(1)
    kiosk.game_gets(CLICK)


def test_a_watchdog_that_dies_is_replaced_and_none_outlives_a_killed_window(desktop, make_daemon):
    def watchdogs():
        return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()

    kiosk = Kiosk(desktop, make_daemon(desktop).start())
    pid = kiosk.window.pid
    (first,) = watchdogs()
    os.kill(int(first), signal.SIGKILL)
    wait_for(lambda: watchdogs() not in ([], [first]), "another watchdog")
    kiosk.show("box set warning size=full color=ff00ff modal")
    wait_for(lambda: tuple(desktop.capture()[10, 10]) == MAGENTA, "the modal")
    kiosk.window.kill()
    wait_for(lambda: desktop.has_whole_game(desktop.capture()[:200]), "the modal to go")


@pytest.mark.parametrize(
    ("output", "config", "at"),
    [("scale 2", "", (100, 100)), ("scale 1", "[display]\nrotate=90\n", (540, 100))],
    ids=["scaled", "rotated"],
)
def test_a_pressable_is_pressed_where_it_is_seen(sway, make_daemon, output, config, at):
    sway.command(f"output HEADLESS-1 {output}")
    kiosk = Kiosk(sway, make_daemon(sway, config=config).start())
    kiosk.show(HOME)
    assert tuple(sway.capture()[at[::-1]]) == MAGENTA
    kiosk.click(*at)
    kiosk.wait_for_presses(1)
    kiosk.show()
    kiosk.click(at[0] + 45, at[1])
    kiosk.game_gets(CLICK)


def test_a_trackball_that_spins_during_continue_does_not_end_the_game(compositor, make_daemon):
    config = "[storage]\nvolatile\n[timer credit]\nduration=0\npersist\nmetered\n"
    daemon = make_daemon(compositor, config=config).start()
    daemon.ok("timer add credit 1m")
    meter = (OOZECTL, "--socket", daemon.socket, "meter", "credit", "--continue", "1h", "--")
    compositor.game_launcher = meter
    kiosk = Kiosk(compositor, daemon)
    # A meter that is killed leaves its guard to carry on, so this one is asked to end first.
    compositor.callback(compositor.game.wait, PATIENCE)
    compositor.callback(compositor.game.terminate)
    daemon.ok("timer add credit -1h")
    wait_for(lambda: daemon.ask("timer get credit/continue").code == "ok", "the countdown")
    kiosk.show()
    for step in range(3000):
        compositor.move_mouse(300 + step % 2, 300)
        if step % 50 == 0:
            compositor.pointer.round_trip()
            # No mouse is as fast as this loop, and a compositor drops a window that falls behind.
            wait_for_status(daemon, visible="yes")
    kiosk.click(300, 300)
    compositor.pointer.round_trip()
    daemon.ok("timer add credit 1m")
    wait_for(lambda: daemon.ask("timer get credit/continue").code != "ok", "the game to go on")
    kiosk.show()
    kiosk.click(200, 200)
    kiosk.game_gets(CLICK)


@pytest.mark.parametrize("options", [(), ("--no-pointer",)])
def test_pointer_input_that_a_program_injects_resets_the_idle_timer(x11, make_daemon, options):
    daemon = make_daemon(x11).start()
    x11.window(daemon, *options)
    wait_for_status(daemon, output="x11")
    daemon.ok("timer start idle 1h arm-on-input")
    x11.move_mouse(10, 10)
    wait_for(lambda: daemon.ok("timer get idle")["state"] == "running", "the input")
