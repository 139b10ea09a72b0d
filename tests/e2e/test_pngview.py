"""ooze-pngview, as the scripts that were written for pngview use it."""

import os
import subprocess
from contextlib import ExitStack

import pytest
from harness import BUILD, PATIENCE, wait_for
from pictures import bounds
from PIL import Image

PNGVIEW = BUILD / "client" / "ooze-pngview"
RED = (255, 0, 0, 255)


@pytest.fixture
def daemon(start_daemon):
    return start_daemon("--set", "display.safe-area=5%", size="160x120")


@pytest.fixture
def red(tmp_path):
    Image.new("RGBA", (20, 10), RED).save(tmp_path / "red.png")
    return tmp_path / "red.png"


@pytest.fixture
def view(daemon):
    with ExitStack() as stack:

        def start(*arguments, wrapper=(), **options):
            count = len(daemon.ok("picture list").rows)
            options = {"stdin": subprocess.DEVNULL, "env": daemon.environment, **options}
            process = subprocess.Popen([*wrapper, PNGVIEW, *arguments], **options)
            stack.enter_context(process)
            stack.callback(process.kill)
            wait_for(lambda: len(daemon.ok("picture list").rows) > count, "the picture")
            return process

        yield start


def red_part(daemon):
    return bounds((daemon.snapshot() == RED).all(axis=2))


@pytest.mark.parametrize(
    ("flags", "place", "background"),
    [
        ("", (70, 55, 90, 65), (0, 0, 0, 255)),
        ("-b 0 -l 3000 -x 5 -y 7 -n -d 0", (5, 7, 25, 17), (0, 0, 0, 0)),
        ("-b0x0000 -x -4", (0, 55, 16, 65), (0, 0, 0, 0)),
        ("-b 00FF -y 100.0 -l -99999999", (70, 100, 90, 110), (0, 0, 255, 255)),
        ("-b 0xFFF8", (70, 55, 90, 65), (255, 255, 255, 136)),
    ],
)
def test_its_flags_place_the_picture_and_fill_the_rest(daemon, view, red, flags, place, background):
    view(*flags.split(), red)
    assert red_part(daemon) == place
    snapshot = daemon.snapshot()
    assert tuple(snapshot[0, 0]) == tuple(snapshot[-1, -1]) == background


def test_layers_stack_and_sigkill_takes_all_of_one_away(daemon, view, red, tmp_path):
    Image.new("RGB", (20, 10), "blue").save(tmp_path / "blue.png")
    with (tmp_path / "blue.png").open("rb") as file:
        upper = view("-l", "20000", "-", stdin=file)
    lower = view("-b", "0", "-l", "15000", red)
    assert red_part(daemon) is None
    upper.kill()
    wait_for(lambda: red_part(daemon), "the lower picture")
    lower.terminate()
    assert lower.wait(PATIENCE) == 0
    wait_for(lambda: not daemon.ok("image list").rows, "the images to go")
    assert not daemon.snapshot().any()


def test_the_picture_comes_back_after_the_daemon_restarts(daemon, view, red):
    view(red)
    daemon.restart()
    wait_for(lambda: red_part(daemon), "the picture")


def test_keys_move_it_and_escape_quits(daemon, view, red):
    keys, terminal = os.openpty()
    process = view("-x", "10", "-y", "10", red, wrapper=["setsid", "--ctty"], stdin=terminal)
    os.write(keys, b"ddw+S")
    wait_for(lambda: red_part(daemon) == (12, 14, 32, 24), "the move")
    os.write(keys, b"\x1b")
    assert process.wait(PATIENCE) == 0
    os.close(keys)
    os.close(terminal)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("-n -t 20 red.png", 0, ""),
        ("", 2, "give one file"),
        ("-b black red.png", 2, "four hex digits"),
        ("-x left red.png", 2, "-x: 'left' is not a number"),
        ("none.png", 2, "cannot read none.png"),
    ],
)
def test_it_ends_by_itself_after_its_timeout_or_a_mistake(daemon, red, arguments, status, message):
    options = {"cwd": red.parent, "env": daemon.environment, "timeout": PATIENCE, "text": True}
    done = subprocess.run(
        [PNGVIEW, *arguments.split()], capture_output=True, check=False, **options
    )
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr
    assert done.stderr.endswith("\nTry: ooze-pngview --help\n") == (status == 2)


def test_it_says_so_when_there_is_no_daemon(make_daemon, red):
    options = {"env": make_daemon().environment, "timeout": PATIENCE, "text": True}
    done = subprocess.run([PNGVIEW, red], capture_output=True, check=False, **options)
    assert (done.returncode, "daemon" in done.stderr) == (4, True), done.stderr
    assert done.stderr.endswith("\nTry: oozectl doctor\n")


@pytest.mark.parametrize(
    ("words", "color"),
    [
        ("-a 128 FILE", (255, 0, 0, 128)),
        ("-c 0x00FF80 FILE", (0, 255, 128, 255)),
        ("-c 0xFF0000 -a 255 FILE &", RED),
    ],
)
def test_it_takes_an_alpha_a_colour_and_a_word_after_the_file(daemon, view, red, words, color):
    view("-b", "0", *(red if word == "FILE" else word for word in words.split()))
    assert tuple(daemon.snapshot()[60, 80]) == color
