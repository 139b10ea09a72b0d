"""One scene on two monitors of a session, each through its own ooze-window."""

import signal

import sessions  # noqa: F401 (it puts the harness on the path)
from harness import wait_for

MAGENTA, CYAN = (255, 0, 255), (0, 255, 255)


def colors(sway):
    return [tuple(sway.capture(f"HEADLESS-{number}")[40, 60]) for number in (1, 2)]


def screens(daemon):
    return [(row["visible"], row.get("connector")) for row in daemon.ok("screen list").rows]


def test_each_monitor_shows_its_screen_and_a_stalled_one_holds_up_no_other(sway, make_daemon):
    sway.command("create_output")
    daemon = make_daemon(sway, config="[screen marquee]\n").start()
    daemon.ok("box set a style=plain color=ff00ff at=60,40 size=40")
    daemon.ok("box set b style=plain color=00ffff at=60,40 size=40 screen=marquee")
    sway.window(daemon, "--connector", "HEADLESS-1")
    marquee = sway.window(daemon, "--screen", "marquee", "--connector", "HEADLESS-2")
    wait_for(lambda: screens(daemon) == [("yes", "HEADLESS-1"), ("yes", "HEADLESS-2")])
    wait_for(lambda: colors(sway) == [MAGENTA, CYAN])

    marquee.send_signal(signal.SIGSTOP)
    daemon.ok("box set b color=ff00ff", "box set a color=00ffff")
    wait_for(lambda: colors(sway) == [CYAN, CYAN])
    wait_for(lambda: [visible for visible, _ in screens(daemon)] == ["yes", "no"])
    marquee.send_signal(signal.SIGCONT)
    wait_for(lambda: colors(sway) == [CYAN, MAGENTA])


def test_a_wrong_screen_gets_the_right_names(sway, make_daemon):
    window = sway.window(make_daemon(sway, config="[screen marquee]\n").start(), "--screen", "top")
    wait_for(lambda: "the screens are: main, marquee" in window.log.read_text())
