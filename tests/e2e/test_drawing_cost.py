"""Heavy scenes and large snapshots cost frames, and hold up nobody."""

import select
from contextlib import suppress
from pathlib import Path

import heavy_scenes
import numpy
import pytest
from harness import is_sanitized, wait_for

CREDIT = "[timer credit]\nduration = 0\npersist = yes\npaused = yes\nhidden = yes\n"


@pytest.fixture
def cabinet(start_daemon):
    return start_daemon(clock="real", size="1920x1080", config=CREDIT)


def work_of(daemon, thread):
    """The processor time of the thread with that name, which tells only whether it has run."""
    for task in Path(f"/proc/{daemon.process.pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):
            if (task / "comm").read_text().strip() == thread:
                return int((task / "schedstat").read_text().split()[0])
    return 0


def serves_within_one_frame(daemon):
    """Whether a coin was stored, and a timer expired, while one and the same frame was painted."""
    before = daemon.ok("status")
    work = [work_of(daemon, "oozed-paint")]
    daemon.ok("timer add credit 1", "timer start brief 5ms hidden")
    daemon.ok("timer wait brief until=expired")
    work.append(work_of(daemon, "oozed-paint"))
    after = daemon.ok("status")
    same_frame = all(before[key] == after[key] for key in ("frames", "dropped"))
    return same_frame and work[0] < work[1] and before["drawing"] == "slow"


@pytest.mark.parametrize("scene", ["timers_with_icons", "shown_cones", "screen_high_timers"])
def test_a_heavy_scene_loses_frames_and_says_so_but_holds_up_no_coin(cabinet, scene):
    assert cabinet.ok("status")["drawing"] == "ok"
    getattr(heavy_scenes, scene)(cabinet.client)
    wait_for(lambda: serves_within_one_frame(cabinet), "a coin in the middle of a frame")


@pytest.mark.parametrize("scene", ["timers_with_icons", "screen_high_timers"])
def test_a_heavy_scene_that_is_persistent_holds_up_no_start(cabinet, scene):
    getattr(heavy_scenes, scene)(cabinet.client, "persist")
    cabinet.restart()
    wait_for(lambda: serves_within_one_frame(cabinet), "a coin in the middle of a frame")


def test_dropped_frames_are_counted_and_logged_once_and_end_with_the_scene(cabinet):
    heavy_scenes.screen_high_timers(cabinet.client)
    first = wait_for(lambda: int(cabinet.ok("status")["dropped"]), "a slow frame")
    wait_for(lambda: int(cabinet.ok("status")["dropped"]) > first, "another")
    assert cabinet.log().count("frames are dropped") == 1
    cabinet.ok("timer cancel t*")
    wait_for(lambda: cabinet.ok("status")["drawing"] == "ok", "drawing to recover")


def test_the_manual_clock_drops_no_frame(start_daemon):
    daemon = start_daemon(size="1920x1080")
    heavy_scenes.screen_high_timers(daemon.client)
    before = int(daemon.ok("clock step", "status")["frames"])
    status = daemon.ok("clock step", "clock step", "status")
    assert (int(status["frames"]), status["dropped"], status["drawing"]) == (before + 2, "0", "ok")


def test_a_snapshot_of_a_16k_screen_is_refused_before_it_takes_memory(start_daemon):
    daemon = start_daemon(size="16384x16384", config="[limits]\nmemory = 256M\n")
    reply = daemon.ask("snapshot")
    assert (reply.code, "[limits] memory" in reply.message) == ("limit", True)
    daemon.ok("timer start t 1m")
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    assert is_sanitized() or int(status.split("VmHWM:")[1].split()[0]) < 256 * 1024


def test_a_snapshot_that_is_painted_in_bands_has_no_seam(start_daemon):
    daemon = start_daemon(size="3008x2000")
    daemon.ok("box set b size=full color=#204060 radius=0 opacity=0.6")
    snapshot = daemon.snapshot()
    assert snapshot[0, 0, 3] == 153 and (snapshot == snapshot[0, 0]).all()


def has_answer(client):
    return bool(select.select([client.socket], [], [], 0)[0])


def begin_snapshot(daemon):
    camera = daemon.connect()
    camera.send("snapshot")
    wait_for(lambda: has_answer(camera) or work_of(daemon, "oozed-snapshot"), "the painting")
    return camera


def test_a_slow_snapshot_holds_up_no_coin(cabinet):
    heavy_scenes.shown_cones(cabinet.client)
    camera = begin_snapshot(cabinet)
    cabinet.ok("timer add credit 1")
    assert not has_answer(camera)


def test_a_snapshot_shows_the_scene_that_it_began_with(cabinet):
    heavy_scenes.set_image(cabinet.client, "bezel", 1920, 1080)
    heavy_scenes.commit(cabinet.client, [f"picture set p{n} image=bezel" for n in range(20)])
    camera = begin_snapshot(cabinet)
    cabinet.ok("picture remove *", "image remove bezel")
    pixels = numpy.frombuffer(camera.file.read(int(camera.reply()["bytes"])), numpy.uint8)
    assert pixels[3::4].min() > 240


def test_a_picture_with_no_room_is_left_out_and_status_says_so(start_daemon):
    daemon = start_daemon(size="4096x4096", config="[limits]\nmemory = 32M\n")
    heavy_scenes.set_image(daemon.client, "dot", 64, 64)
    daemon.ok("picture set p image=dot size=full", "clock step")
    wait_for(lambda: daemon.ok("clock step", "status")["drawing"] == "incomplete", "the report")
    assert daemon.log().count("left out") == 1
    assert (
        daemon.ok("picture set p size=64", "clock advance 3s", "clock advance 3s", "status")[
            "drawing"
        ]
        == "ok"
    )
