"""PNG files in and out of oozectl, and its demo."""

import io
import signal
import subprocess

import numpy
import pytest
from harness import OOZECTL, PATIENCE, wait_for
from PIL import Image, ImageSequence

BARE_ICON = ["--size", "64", "--progress", "0", "--color", "0000", "--edge", "0000", "--no-digits"]


@pytest.mark.parametrize(("mode", "size"), [("RGBA", 8), ("P", 8), ("L", 8), ("RGB", 1500)])
def test_an_icon_file_of_any_kind_is_shown(daemon, tmp_path, mode, size):
    path = tmp_path / "an icon, with a path that is no name.PNG"
    Image.new("RGB", (size, size), (204, 204, 204)).convert(mode).save(path, compress_level=1)
    for name in "ab":
        assert (
            daemon.ctl(
                "timer", "start", name, "1", "--at=50,50", "--icon", path, *BARE_ICON
            ).returncode
            == 0
        )
    assert tuple(daemon.snapshot()[50, 50]) == (204, 204, 204, 255)
    assert len(daemon.ok("image list").rows) == 1


def test_image_set_takes_a_file_or_bytes(daemon, tmp_path):
    Image.new("RGB", (2050, 10), "blue").save(tmp_path / "wide.png")
    assert daemon.ctl("image", "set", "wide", tmp_path / "wide.png").returncode == 0
    assert daemon.ctl("image", "set", "raw", "2x1", input="rgbargba").returncode == 0
    assert daemon.ctl("image", "set", "short", "2x1", input="rgba").returncode == 2
    assert [(row["width"], row["height"]) for row in daemon.ok("image list").rows] == [
        ("2", "1"),
        ("2050", "10"),
    ]
    assert daemon.ctl("timer", "start", "a", "1", "--icon", "wide").returncode == 0


@pytest.mark.parametrize("length", [None, 0, 60])
def test_a_bad_icon_file_is_named_and_starts_nothing(daemon, tmp_path, length):
    path = tmp_path / "icon.png"
    if length is not None:
        Image.effect_noise((32, 32), 50).save(path)
        path.write_bytes(path.read_bytes()[:length])
    done = daemon.ctl("timer", "start", "a", "1", "--icon", path)
    assert (done.returncode, str(path) in done.stderr) == (2, True)
    assert daemon.ok("timer list").rows == []


def test_a_snapshot_has_the_daemons_very_pixels(daemon, tmp_path):
    daemon.ok("timer start a 9 shape=ring", "pointer move p 99,99")
    assert daemon.ctl("snapshot", tmp_path / "a.png").returncode == 0
    assert (numpy.asarray(Image.open(tmp_path / "a.png")) == daemon.snapshot()).all()
    assert daemon.ctl("snapshot", "-", text=False).stdout == (tmp_path / "a.png").read_bytes()
    assert daemon.ctl("snapshot", "/dev/full").returncode == 5


def pam(pixels):
    height, width, _ = pixels.shape
    header = (
        f"P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n"
    )
    return header.encode() + pixels.tobytes()


def test_a_recording_plays_back_what_it_was_given_above_the_backdrop(make_daemon):
    clear = numpy.zeros((18, 32, 4), numpy.uint8)
    patch = clear.copy()
    patch[3:9, 20:] = numpy.random.default_rng(1).integers(0, 256, (6, 12, 4))
    stream = b"".join(map(pam, [clear, patch, patch, patch, clear]))
    done = make_daemon().ctl("record", "-", "--fps", "10", input=stream, text=False)

    played = [
        (frame.convert("RGBA"), frame.info["duration"])
        for frame in ImageSequence.Iterator(Image.open(io.BytesIO(done.stdout)))
    ]
    assert [duration for _, duration in played] == [100, 300, 100]
    backdrop, middle, last = (picture for picture, _ in played)
    expected = numpy.asarray(Image.alpha_composite(backdrop, Image.fromarray(patch)), int)
    assert abs(numpy.asarray(middle) - expected).max() <= 1
    assert last.tobytes() == backdrop.tobytes()


@pytest.mark.parametrize(
    "stream", [b"", b"P6\n1 1\n255\nrgb", pam(numpy.zeros((2, 2, 4), "u1"))[:-1]]
)
def test_a_bad_stream_records_nothing(make_daemon, tmp_path, stream):
    assert make_daemon().ctl("record", tmp_path / "a.png", input=stream, text=False).returncode == 2
    assert not (tmp_path / "a.png").exists()


def leftovers(daemon):
    nouns = ["timer", "cone", "wall", "image", "space", "pointer"]
    return [
        row["name"]
        for noun in nouns
        for row in daemon.ok(f"{noun} list").rows
        if row["name"] != "main"
    ]


def test_the_demo_records_a_moving_scene_and_leaves_only_what_it_found(start_daemon, tmp_path):
    daemon = start_daemon(size="160x90")
    daemon.ok("timer start mine 1h hidden")
    watcher = daemon.watch()
    done = daemon.ctl("demo", "--record", tmp_path / "demo.png")
    assert (done.returncode, done.stderr) == (0, "")
    assert Image.open(tmp_path / "demo.png").n_frames > 250
    assert {"sight.enter", "sight.leave", "timer.expired"} <= {
        event.split()[0] for event in watcher.events()
    }
    assert leftovers(daemon) == ["mine"]


def test_the_demo_cleans_up_when_interrupted(start_daemon):
    daemon = start_daemon(clock="real")
    assert "--clock manual" in daemon.ctl("demo", "--record", "-").stderr
    with subprocess.Popen([OOZECTL, "demo"], env=daemon.environment) as demo:
        wait_for(lambda: daemon.ok("timer list").rows, "the scene")
        demo.terminate()
        assert demo.wait(PATIENCE) == -signal.SIGTERM
    assert leftovers(daemon) == []
