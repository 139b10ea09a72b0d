"""Any bytes are a front end's words, and a gamelist.xml, and the marquee recipe finds a game."""

import os
import sys
from pathlib import Path

RECIPE = str(Path(__file__).resolve().parents[2] / "recipes/marquee")
sys.path.insert(0, RECIPE)
import marquee  # noqa: E402


def find_art(choice):
    game = marquee.Game(choice)
    assert isinstance(game.name, str)
    assert list(game.marquees())[-1].stem == list(game.bezels())[-1].stem == "default"


def make_target(folder):
    top = folder / "roms/snes"
    top.mkdir(parents=True)

    def target(data):
        # No argument holds a zero byte. In the seeds, a bar ends each.
        words = os.fsdecode(data.replace(b"\0", b"")).split("|")
        find_art(marquee.read_words(str(folder), words)[1])

        marquee.lists.clear()
        (top / "gamelist.xml").write_bytes(data)
        find_art(marquee.Choice("snes", top / "a.sfc"))

    return target
