"""Runs the commands of docs/gallery.md, and compares what they draw with the page's pictures."""

import glob
import os
import re
import shlex

import numpy
import pictures
import pytest
from harness import SOURCE
from PIL import Image, ImageColor, ImageSequence

PAGE = (SOURCE / "docs" / "gallery.md").read_text()
FOLDER = SOURCE / "docs" / "gallery"
PICTURE = (
    r'!\[.*?\]\(gallery/(.+?)\.png "after (\S+?)(?: for (\S+?))?(?: on (\S+))?(?: over (\S+))?"\)'
)
LOOKS = {
    name: (wait, frames, screen, backdrop, row or block)
    for name, wait, frames, screen, backdrop, row, block in re.findall(
        PICTURE + r"(?: \| (.+)|\n\n```sh\n([^`]+))", PAGE
    )
}
INPUTS = {"bezel", "bolt", "dawn", "exhibit", "game", "heart"}


def crop_box(snapshots):
    left, top, right, bottom = pictures.drawn(numpy.max(snapshots, axis=0))
    margin = max(12, (200 - (right - left)) // 2)
    return left - margin, top - 12, right + margin, bottom + 12


def busy(size):
    """Slanting stripes of light, dark and strong colours."""
    colors = ["#f7f3e8", "#1c2340", "#e8553d", "#ffd24a", "#1f9e89", "#6fb7f0", "#7a3fa0"]
    palette = numpy.array([ImageColor.getrgb(color) for color in colors], numpy.uint8)
    y, x = numpy.indices(size[::-1])
    return Image.fromarray(palette[(x + abs(y % 56 - 28)) // 14 % len(colors)]).convert("RGBA")


def on_three_backgrounds(picture):
    plain = [Image.new("RGBA", picture.size, color) for color in ("#f7f4ed", "#10131a")]
    sheet = Image.new("RGB", (3 * picture.width, picture.height))
    for index, background in enumerate([*plain, busy(picture.size)]):
        sheet.paste(Image.alpha_composite(background, picture), (index * picture.width, 0))
    return sheet


def words_of(command):
    """As a shell would give them."""
    words = shlex.split(command)
    found = (sorted(glob.glob(word, root_dir=FOLDER)) if "*." in word else [word] for word in words)
    return [word for some in found for word in some]


def presented(snapshot, box, backdrop):
    picture = Image.fromarray(snapshot)
    if backdrop:
        beneath = Image.open(FOLDER / backdrop).convert("RGBA")
        return Image.alpha_composite(beneath, picture).convert("RGB")
    return on_three_backgrounds(picture.crop(box))


def frames_in(path, step_ms):
    """Frames that are the same are stored as one."""
    for frame in ImageSequence.Iterator(Image.open(path)):
        yield from [frame.convert("RGB")] * round(frame.info.get("duration", step_ms) / step_ms)


@pytest.mark.parametrize("name", LOOKS)
def test_a_look_is_drawn_as_the_gallery_shows_it(start_daemon, tmp_path, name):
    wait, frames, screen, backdrop, commands = LOOKS[name]
    if "label " in commands or "text set" in commands:
        pictures.needs_fonts()
    daemon = start_daemon(size=screen or "1280x720", env=pictures.font_environment(tmp_path))
    for command in re.findall(r"oozectl ([^`\n]+)", commands.replace("\\\n", "")):
        result = daemon.ctl(*words_of(command), cwd=FOLDER)
        assert result.returncode == 0, result.stderr

    # The last second is apart, so that what a timer has brought on by then has faded in.
    seconds = float(wait.removesuffix("s"))
    daemon.ok(f"clock advance {max(seconds - 1, 0):.1f}s", f"clock advance {min(seconds, 1)}s")

    count, step_ms = map(int, (frames or "1x1ms").removesuffix("ms").split("x"))
    snapshots = []
    for _ in range(count):
        snapshots.append(daemon.snapshot())
        daemon.ok(f"clock advance {step_ms}ms")
    box = None if screen or backdrop else crop_box(snapshots)
    first, *rest = shown = [presented(snapshot, box, backdrop) for snapshot in snapshots]

    path = FOLDER / f"{name}.png"
    if os.environ.get("OOZE_UPDATE_GALLERY"):
        path.parent.mkdir(exist_ok=True)
        moving = {"save_all": True, "append_images": rest, "duration": [step_ms] * count}
        first.save(path, optimize=True, **moving if rest else {})
    for picture, expected in zip(shown, frames_in(path, step_ms), strict=True):
        pictures.assert_same_picture(picture, expected, path.stem)


def test_every_picture_of_the_gallery_is_pinned():
    assert len(LOOKS) == PAGE.count("![")
    files = {str(path.relative_to(FOLDER).with_suffix("")) for path in FOLDER.rglob("*.png")}
    assert files == {*LOOKS, *INPUTS}
