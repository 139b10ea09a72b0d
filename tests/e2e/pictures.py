"""Looking at snapshots, and choosing the fonts that a daemon finds."""

import os
from pathlib import Path

import numpy
import pytest
from harness import BUILD, OOZED
from PIL import Image

FONTS = [
    Path("/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf"),
    Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"),
    Path("/usr/share/fonts/opentype/ipafont-gothic/ipag.ttf"),
    Path("/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"),
]

# Without this rule of fontconfig's, emoji are drawn at the one size that their font has.
SCALE_BITMAP_FONTS = "/usr/share/fontconfig/conf.avail/10-scale-bitmap-fonts.conf"


def needs_fonts():
    if b"libpangocairo-1.0.so" not in OOZED.read_bytes():
        pytest.skip("oozed was built without Pango")
    if not all(font.exists() for font in FONTS):
        pytest.skip("needs Debian's fonts-dejavu-core, -ipafont-gothic and -noto-color-emoji")


def font_environment(folder, fonts=FONTS):
    """An environment in which fontconfig knows these fonts and no others."""
    for font in fonts:
        (folder / font.name).symlink_to(font)
    config = folder / "fonts.conf"
    config.write_text(
        f"<fontconfig><dir>{folder}</dir><cachedir>{folder}</cachedir>"
        "<alias><family>sans-serif</family><prefer><family>DejaVu Sans</family></prefer></alias>"
        f"<include ignore_missing='yes'>{SCALE_BITMAP_FONTS}</include></fontconfig>"
    )
    return os.environ | {"FONTCONFIG_FILE": str(config)}


def bounds(mask):
    """Left, top, right and bottom of what is true; the last two are just outside."""
    return Image.fromarray(mask).getbbox()


def drawn(snapshot):
    return bounds(snapshot[..., 3] > 0)


def assert_same_picture(actual, expected, name):
    """Allows for rounding, but not for one pixel that an eye could tell apart."""
    size = (max(actual.width, expected.width), max(actual.height, expected.height))
    padded = [numpy.asarray(picture.crop((0, 0, *size)), int) for picture in (expected, actual)]
    difference = abs(padded[0] - padded[1])
    if actual.size == expected.size and difference.max() <= 6:
        return
    path = BUILD / "picture-diffs" / f"{name}.png"
    path.parent.mkdir(exist_ok=True)
    sheet = numpy.hstack([*padded, numpy.minimum(difference * 8, 255)])
    Image.fromarray(sheet.astype(numpy.uint8)).save(path)
    pytest.fail(f"{name} differs by up to {difference.max()} of 255; see {path}")
