"""What was drawn gives its memory back, also if the picture then stays still."""

import random
from pathlib import Path

import pytest
from harness import is_sanitized, wait_for

MIB = 1 << 20
STILL = "[timer still]\nduration = 1h\npaused\n"


def anonymous_bytes(daemon):
    """After a frame."""
    daemon.ok("clock step 1")
    words = Path(f"/proc/{daemon.process.pid}/smaps_rollup").read_text().split()
    return int(words[words.index("Anonymous:") + 1]) << 10


def used_bytes(daemon):
    return int(daemon.ok("status")["memory"])


@pytest.mark.parametrize("question", ["text list", "snapshot"])
def test_words_that_were_asked_about_just_before_their_removal_are_freed(start_daemon, question):
    daemon = start_daemon(clock="real", config=STILL)
    for number in range(40):
        daemon.ok(f'text set t{number} size=40 at=center text="{"many words " * 20}{number}"')
    daemon.snapshot()
    wait_for(lambda: used_bytes(daemon) > 16 * MIB, "the words")
    if question == "snapshot":
        daemon.snapshot()
    else:
        daemon.ok(question)
    daemon.ok("text remove *")
    wait_for(lambda: used_bytes(daemon) < 4 * MIB, "the memory")


@pytest.mark.skipif(is_sanitized(), reason="a sanitizer keeps freed memory")
def test_a_full_screen_picture_leaves_no_pixels_behind_while_something_else_stays(start_daemon):
    daemon = start_daemon(size="3840x2160", config=STILL)
    before = anonymous_bytes(daemon)
    daemon.client.send(b"image set i 640x360\n" + random.Random(1).randbytes(640 * 360 * 4))
    assert daemon.client.reply().code == "ok"
    daemon.ok("picture set p image=i size=full fit=cover z=-1")
    wait_for(lambda: anonymous_bytes(daemon) > before + 48 * MIB)
    daemon.ok("picture remove p")
    wait_for(lambda: anonymous_bytes(daemon) < before + 8 * MIB)
