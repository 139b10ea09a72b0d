"""A reload reads and decodes off the loop. The child that draws an SVG is stopped to hold it up."""

import os
import signal
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from harness import PATIENCE, wait_for
from test_windows import Window

CREDIT = "[storage]\nvolatile\n[timer credit]\nduration = 0\npersist\n"
PICTURE = "[picture p]\nfile = slow.svg\nsize = full\n"

# Its filter takes long enough for the child to be caught.
SLOW = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2">
<filter id="f"><feTurbulence baseFrequency="9" numOctaves="4"/></filter>
<rect width="2" height="2" filter="url(#f)"/><rect width="4" height="2" fill="red"/></svg>"""


@pytest.fixture
def daemon(make_daemon):
    daemon = make_daemon(size="600x400", config=CREDIT)
    (daemon.config.parent / "slow.svg").write_text(SLOW)
    return daemon.start()


@contextmanager
def decoding_held(daemon):
    def children():
        found = []
        for listing in Path(f"/proc/{daemon.process.pid}/task").glob("*/children"):
            with suppress(OSError):  # a thread may have ended
                found += listing.read_text().split()
        return found

    child = int(wait_for(children, "the child that draws the SVG")[0])
    # Until it has closed them, it holds the daemon's connections open too.
    wait_for(lambda: len(list(Path(f"/proc/{child}/fd").iterdir())) < 8, "its descriptors to close")
    os.kill(child, signal.SIGSTOP)
    try:
        yield child
    finally:
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGCONT)


def begin_reload(daemon, config):
    daemon.config.write_text(CREDIT + config)
    client = daemon.connect()
    client.send("reload\n")
    return client


def kept_sizes(daemon):
    return [(int(row["width"]), int(row["height"])) for row in daemon.ok("image list").rows]


def test_coins_count_and_the_old_settings_stay_until_the_pictures_are_decoded(daemon):
    reloading = begin_reload(daemon, PICTURE + "[timer new]\nduration = 5\n")
    with decoding_held(daemon):
        daemon.ok("timer add credit 1m value=1")
        assert daemon.ask("timer get new").code != "ok"
    assert reloading.reply().code == "ok"
    assert kept_sizes(daemon) == [(600, 300)]
    daemon.ok("timer get new")
    assert daemon.ok("timer get credit")["remaining"] == "60.000"


def test_each_reload_is_answered_for_the_files_as_they_were_when_it_came(daemon):
    first = begin_reload(daemon, PICTURE)
    with decoding_held(daemon) as child:
        second = begin_reload(daemon, "[timer new]\nduration = 5\n")
        begin_reload(daemon, "[timer new]\nduration = 5\n").close()
        os.kill(child, signal.SIGKILL)
    assert "slow.svg" in first.reply().line
    assert second.reply().code == "ok"
    daemon.ok("timer get new")


def test_a_stop_during_a_reload_is_clean(daemon):
    begin_reload(daemon, PICTURE)
    with decoding_held(daemon):
        daemon.process.terminate()
        wait_for(lambda: daemon.client.socket.recv(1) == b"", "the hang-up")
    assert daemon.process.wait(PATIENCE) == 0
    assert "is reloaded" not in daemon.log()


def test_pictures_follow_a_screen_that_the_same_reload_turns(daemon):
    assert begin_reload(daemon, PICTURE + "[display]\nrotate = 90\n").reply().code == "ok"
    assert kept_sizes(daemon) == [(400, 200)]


def test_coins_count_while_pictures_are_decoded_for_a_new_size_of_screen(daemon):
    assert begin_reload(daemon, PICTURE).reply().code == "ok"
    with closing(Window(daemon, "preview", size=(1920, 1080))):
        with decoding_held(daemon):
            daemon.ok("timer add credit 1m value=1")
            assert kept_sizes(daemon) == [(600, 300)]
        wait_for(lambda: kept_sizes(daemon) == [(1920, 960)], "the larger picture")
