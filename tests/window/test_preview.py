"""ooze-window --preview: an ordinary window, with a daemon of its own if there is none."""

import re
from pathlib import Path

import numpy
from checks import (
    MAGENTA,
    MARK,
    blend,
    draw_the_words,
    pointer_of,
    show_everything,
    wait_for_picture,
    wait_for_status,
)
from harness import OOZECTL, PATIENCE, Client, wait_for
from PIL import Image

BACKDROP = (30, 90, 200)


def open_preview(desktop, daemon, *arguments):
    path = desktop.folder / "backdrop.png"
    Image.new("RGB", (400, 300), BACKDROP).save(path)
    return desktop.window(daemon, "--preview", "--backdrop", path, *arguments)


def inside(desktop):
    x, y, width, height = desktop.preview_place()
    return desktop.capture()[y : y + height, x : x + width]


def private_socket(window):
    line = wait_for(lambda: re.search(r"export OOZE_SOCKET='(.*)'", window.log.read_text()))
    return Path(line[1])


def test_the_goo_is_where_the_mouse_is(desktop, make_daemon):
    daemon = make_daemon(desktop).start()
    open_preview(desktop, daemon)
    wait_for_status(daemon, output="preview", visible="yes")
    daemon.ok("timer start idle 10s reset-on-input hidden", "clock advance 4s")
    left, top, _, _ = desktop.preview_place()

    def arrives(x, y):
        desktop.move_mouse(left + x + 1, top + y)
        desktop.move_mouse(left + x, top + y)
        return pointer_of(daemon) == (x, y, False)

    for x, y in [(100, 200), (350, 50)]:
        wait_for(lambda x=x, y=y: arrives(x + 5, y), "the pointer")
        # One last move to a new place: once that has arrived, no other is on its way.
        desktop.move_mouse(left + x, top + y)
        wait_for(lambda x=x, y=y: pointer_of(daemon) == (x, y, False), "the last move")
        daemon.ok("clock step 60")
        snapshot = daemon.snapshot()
        assert tuple(snapshot[y, x]) == (0, 0, 0, 255)
        wait_for_picture(lambda: inside(desktop), blend(snapshot, numpy.array(BACKDROP)))
    assert float(daemon.ok("timer get idle")["remaining"]) == 9, "the mouse counts as input"
    desktop.press_mouse(True)
    wait_for(lambda: pointer_of(daemon)[2])


def test_the_screen_is_as_large_as_the_window(desktop, make_daemon):
    daemon = make_daemon(desktop, config="[display]\nrotate=90\n").start()
    open_preview(desktop, daemon, "--no-pointer")
    wait_for_status(daemon, output="preview", visible="yes")
    show_everything(daemon)
    for width, height in [(320, 240), (440, 330)]:
        desktop.resize_preview(width, height)
        wait_for_status(daemon, width=width, height=height)
        draw_the_words(daemon)
        wait_for_picture(lambda: inside(desktop), blend(daemon.snapshot(), numpy.array(BACKDROP)))


def test_a_preview_has_the_real_pixels_of_a_scaled_output(sway, make_daemon):
    sway.command("output HEADLESS-1 scale 2")
    daemon = make_daemon(sway).start()
    open_preview(sway, daemon)
    wait_for_status(daemon, output="preview", width=640, height=480)
    show_everything(daemon)
    wait_for_picture(sway.capture, blend(daemon.snapshot(), numpy.array(BACKDROP)))


def test_a_backdrop_keeps_its_proportions(x11, make_daemon):
    open_preview(x11, make_daemon(x11).start(), "--size", "400x150", "--no-pointer")
    expected = numpy.zeros((150, 400, 3))
    expected[:, 100:300] = BACKDROP
    wait_for_picture(lambda: inside(x11), expected)


def test_with_no_daemon_it_starts_one_that_ends_with_it(desktop):
    window = desktop.window(None, "--preview", "--size", "400x300")
    path = private_socket(window)
    with Client(path) as client:
        wait_for_status(client, output="preview", visible="yes")
        client.ok(MARK)
        # The goo may lie on any part of the mark.
        wait_for(lambda: (inside(desktop)[20:60, 20:100] == MAGENTA).all(axis=2).any())
        desktop.close_preview()
        assert window.wait(PATIENCE) == 0
        assert client.file.read() == b""
    assert not path.parent.exists()


def test_a_killed_preview_leaves_no_daemon(x11):
    window = x11.window(None, "--preview")
    with Client(private_socket(window)) as client:
        client.ok("status")
        window.kill()
        assert client.file.read() == b""


def test_it_runs_a_command_against_its_configuration_and_exits_as_that_does(x11, make_daemon):
    running = make_daemon(x11).start()
    config = x11.folder / "ooze.conf"
    config.write_text("[timer tea]\nduration = 3m\n")
    script = '"$0" --field width status; "$0" --field duration timer get tea; exit 7'
    window = open_preview(x11, running, "--config", config, "--", "sh", "-c", script, OOZECTL)
    assert window.wait(PATIENCE) == 7
    assert re.search(r"^400\n180(\.0*)?$", window.log.read_text(), re.MULTILINE)
    wait_for_status(running, reason="no-window")


def test_a_bad_configuration_ends_it_with_the_daemons_words(x11):
    config = x11.folder / "ooze.conf"
    config.write_text("[dispaly]\nrotate = 90\n")
    window = x11.window(None, "--preview", "--config", config)
    assert window.wait(PATIENCE) == 1
    assert "dispaly" in window.log.read_text()


def test_it_reloads_when_its_configuration_is_saved(x11):
    config = x11.folder / "ooze.conf"
    config.write_text("[text note]\ntext = one\n")
    window = x11.window(None, "--preview", "--config", config)
    with Client(private_socket(window)) as client:

        def shows(words):
            wait_for(lambda: client.ok("text get note")["text"] == words, words)

        config.write_text("[text note]\ntext = two\n")
        shows("two")
        config.write_text("[txet note]\n")
        wait_for(lambda: "txet" in window.log.read_text(), "the daemon's complaint")
        shows("two")
        (x11.folder / "new").write_text("[text note]\ntext = three\n")
        (x11.folder / "new").replace(config)
        shows("three")
        (x11.folder / "ooze.conf.d").mkdir()
        for words in "four", "five":
            (x11.folder / "ooze.conf.d/more.conf").write_text(f"[text note]\ntext = {words}\n")
            shows(words)


def test_a_screen_larger_than_the_desktop_is_scaled_and_can_be_pressed(desktop, make_daemon):
    daemon = make_daemon(desktop).start()
    watcher = daemon.watch("corner")
    open_preview(desktop, daemon, "--size", "1080x1920", "--no-pointer")
    wait_for_status(daemon, output="preview", visible="yes", width=1080, height=1920)
    daemon.ok("box set corner at=810,1440 size=540x960 color=ff00ff pressable")
    left, top, width, height = desktop.preview_place()
    assert (width, height) == (230, 408)

    def has_the_corner():
        mark = Image.fromarray((inside(desktop) == MAGENTA).all(axis=2)).getbbox()
        return mark and abs(numpy.subtract(mark, (115, 204, 230, 408))).max() <= 2

    def presses():
        desktop.move_mouse(left + 121, top + 210)
        desktop.move_mouse(left + 120, top + 210)
        desktop.press_mouse(True)
        desktop.press_mouse(False)
        return any(event.startswith("press name=corner") for event in watcher.events())

    wait_for(has_the_corner, "the box")
    wait_for(presses, "the press")
    daemon.ok("box remove corner")
    desktop.move_mouse(639, 479)
    wait_for(lambda: not (inside(desktop)[..., 0] > BACKDROP[0] + 2).any(), "the box to go")


def test_a_preview_never_takes_the_overlay_from_a_session(x11, make_daemon):
    daemon = make_daemon(x11).start()
    overlay = x11.window(daemon)
    wait_for_status(daemon, output="x11")
    preview = open_preview(x11, daemon)
    wait_for(lambda: "this preview stays empty" in preview.log.read_text())
    wait_for_status(daemon, output="x11", width=640)
    overlay.terminate()
    wait_for_status(daemon, output="preview", width=400)
    x11.window(daemon)
    wait_for_status(daemon, output="x11", width=640)
