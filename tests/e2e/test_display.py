"""What the display's settings and requests do where there is no display."""

import signal


def test_headless_never_claims_to_be_visible(daemon):
    status = daemon.ok("status")
    assert (status["output"], status["visible"], status["reason"]) == ("headless", "no", "headless")


def test_a_reload_turns_and_reshapes_the_screen_and_says_so(start_daemon):
    daemon = start_daemon(size="2560x240")
    watcher = daemon.watch()
    daemon.config.write_text("[display]\nrotate=90\naspect=4:3\n")
    daemon.process.send_signal(signal.SIGHUP)
    assert watcher.event().startswith("output.changed")
    status = daemon.ok("status")
    keys = "width", "height", "columns", "rows", "rotate"
    assert [int(status[key]) for key in keys] == [240, 320, 240, 2560, 90]


def test_timers_work_while_the_configured_card_is_missing(start_daemon):
    daemon = start_daemon("--output", "auto", config="[display]\ncard=no-such-driver\n")
    status = daemon.ok("timer start tea 3m", "status")
    assert (status["visible"], status["reason"], status["width"]) == ("no", "no-device", "640")
    assert daemon.ok("clock advance 1m", "timer get tea")["remaining"] == "120.000"


def test_lending_needs_a_display_and_a_descriptor(daemon):
    assert daemon.ask("display objects").code == "not-found"
    assert daemon.ask("display lend").code == "invalid"
