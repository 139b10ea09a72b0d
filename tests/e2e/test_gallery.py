"""Runs the commands of docs/gallery.md, and compares what they draw with the page's pictures."""

import os
import re
import shlex

import pictures
import pytest
from harness import SOURCE
from PIL import Image

PAGE = (SOURCE / "docs" / "gallery.md").read_text()
FOLDER = SOURCE / "docs" / "gallery"
ROW = re.compile(r'^\| !\[.*?\]\(gallery/(.+?)\.png "after (\S+?)(?: on (\S+))?"\) \| (.+)', re.M)
LOOKS = {name: rest for name, *rest in ROW.findall(PAGE)}
BACKGROUNDS = ["#f3efe6", "#1b1f2a"]


def cropped(snapshot):
    left, top, right, bottom = snapshot.getchannel("A").getbbox()
    margin = max(12, (220 - (right - left)) // 2)
    return snapshot.crop((left - margin, top - 12, right + margin, bottom + 12))


def on_light_and_dark(picture):
    sheet = Image.new("RGB", (2 * picture.width, picture.height))
    for index, color in enumerate(BACKGROUNDS):
        half = Image.alpha_composite(Image.new("RGBA", picture.size, color), picture)
        sheet.paste(half, (index * picture.width, 0))
    return sheet


@pytest.mark.parametrize("name", LOOKS)
def test_a_look_is_drawn_as_the_gallery_shows_it(start_daemon, tmp_path, name):
    wait, screen, commands = LOOKS[name]
    if "label " in commands:
        pictures.needs_fonts()
    daemon = start_daemon(size=screen or "1280x720", env=pictures.font_environment(tmp_path))
    for command in re.findall(r"`oozectl (.+?)`", commands):
        result = daemon.ctl(*shlex.split(command), cwd=FOLDER)
        assert result.returncode == 0, result.stderr
    daemon.ok(f"clock advance {wait}")

    snapshot = Image.fromarray(daemon.snapshot())
    picture = on_light_and_dark(snapshot if screen else cropped(snapshot))
    if os.environ.get("OOZE_UPDATE_GALLERY"):
        picture.save(FOLDER / f"{name}.png", optimize=True)
    pictures.assert_same_picture(picture, Image.open(FOLDER / f"{name}.png"), name)


def test_every_picture_of_the_gallery_is_pinned():
    assert len(LOOKS) == PAGE.count("![")
    assert {path.stem for path in FOLDER.iterdir()} == {*LOOKS, "bolt", "heart"}


def test_a_picture_that_differs_by_one_pixel_fails_with_a_diff(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "BUILD", tmp_path)
    expected = Image.open(FOLDER / "ring.png")
    actual = expected.copy()
    actual.putpixel((5, 5), (255, 0, 0))
    with pytest.raises(pytest.fail.Exception, match="see "):
        pictures.assert_same_picture(actual, expected, "ring")
    diff = Image.open(tmp_path / "picture-diffs" / "ring.png")
    assert diff.crop((2 * expected.width, 0, *diff.size)).getbbox() == (5, 5, 6, 6)
