"""Fonts of the configuration, fallbacks, hyphens, locales, and large words."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy
import pytest
from animations import difference
from pictures import FONTS, drawn, font_environment, needs_fonts
from PIL import Image, ImageDraw, ImageFont

TRUETYPE = Path("/usr/share/fonts/truetype")
SERIF = TRUETYPE / "freefont/FreeSerif.ttf"
THAI = [TRUETYPE / f"noto/Noto{style}Thai-Regular.ttf" for style in ("Sans", "Serif", "Looped")]
NON_LATIN = "/usr/share/fontconfig/conf.avail/65-nonlatin.conf"


@pytest.fixture
def with_fonts(make_daemon, tmp_path):
    needs_fonts()
    if not all(font.exists() for font in (SERIF, *THAI)):
        pytest.skip("needs Debian's fonts-freefont-ttf and fonts-noto-core")

    def make(fonts=FONTS, **options):
        environment = font_environment(tmp_path, fonts)
        config = Path(environment["FONTCONFIG_FILE"])
        rules = f"<include>{NON_LATIN}</include></fontconfig>"
        config.write_text(config.read_text().replace("</fontconfig>", rules))
        return make_daemon(env=environment, **options)

    return make


def look_of(daemon, request):
    daemon.ok("clear *", request)
    snapshot = daemon.snapshot()
    left, top, right, bottom = drawn(snapshot)
    return snapshot[top:bottom, left:right]


def same(first, second):
    return first.shape == second.shape and (first == second).all()


def test_a_wrapped_address_gains_no_hyphen(with_fonts):
    daemon = with_fonts().start()
    text = "text set t style=plain size=20 justify=left"
    wrapped = look_of(
        daemon, f"{text} width=170 text=https://arcade.example/pay/cabinetnumberseven"
    )
    ends = ["cabinetnumberseven"[:at] + "\\n" + "cabinetnumberseven"[at:] for at in range(9, 17)]
    word = look_of(daemon, f"{text} width=170 text=cabinetnumberseven")
    assert any(same(word, look_of(daemon, f'{text} text="{end}"')) for end in ends)
    assert same(wrapped[-len(word) :, : word.shape[1]], word)


def test_a_soft_hyphen_is_shown_where_the_line_breaks(with_fonts):
    daemon = with_fonts().start()
    text = "text set t style=plain size=20 justify=left"
    broken = look_of(daemon, f"{text} width=130 text=Sonder\xadausste")
    plain = look_of(daemon, f'{text} text="Sonder\\nausste"')
    assert broken.shape[1] > plain.shape[1]


def test_thai_falls_back_on_the_sans_font_that_is_made_for_it(with_fonts):
    daemon = with_fonts([*FONTS[:2], SERIF, *THAI]).start()
    text = "text set t text=ที่นี่น้ำ size=40 style=plain"
    fallback = look_of(daemon, f'{text} font="DejaVu Sans"')
    assert same(fallback, look_of(daemon, f'{text} font="Noto Sans Thai"'))
    assert not same(fallback, look_of(daemon, f"{text} font=FreeSerif"))


def test_a_month_has_its_name_under_a_latin_1_locale(start_daemon, tmp_path):
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("needs Debian's locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    # glibc itself leaks a copy of LOCPATH.
    variables = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE", "ASAN_OPTIONS": "detect_leaks=0"}
    daemon = start_daemon(env=os.environ | variables)
    daemon.ok('text set t clock text="→ %B"')
    months = set()
    for _ in range(14):
        months.add(daemon.ok("clock advance 27d", "text get t")["text"])
    assert "→ März" in months and len(months) == 12


def test_the_configuration_adds_fonts_and_a_reload_finds_new_ones(with_fonts):
    config = "[fonts]\nfile = own.ttf\nfolder = more\n[text title]\ntext = Hi\nfont = FreeSerif"
    daemon = with_fonts(config=config)
    folder = daemon.config.parent
    (folder / "more").mkdir()
    shutil.copy(SERIF, folder / "own.ttf")
    serif = daemon.start().snapshot()
    assert "configuration" not in daemon.log()
    daemon.ok('text set title font="DejaVu Sans"')
    assert not same(serif, daemon.snapshot())

    request = 'text set t text=ก font="Noto Sans Thai"'
    assert "unknown font" in daemon.ask(request).message
    shutil.copy(THAI[0], folder / "more")
    daemon.ok("reload", request)

    daemon.config.write_text("[fonts]\nfile = ooze.conf")
    assert f"{daemon.config} is not a font" in daemon.ask("reload").message
    daemon.ok(request)


def test_a_reload_draws_words_again_in_a_font_that_has_been_installed(with_fonts, tmp_path):
    daemon = with_fonts(FONTS[:2]).start()
    assert "oozectl reload" in daemon.ok("text set t text=ที่ size=120")["warning"]
    boxes = daemon.snapshot()
    shutil.copy(THAI[0], tmp_path)
    daemon.ok("reload")
    assert not same(boxes, daemon.snapshot())
    assert "warning" not in daemon.ok("text set t text=ที่")


@pytest.mark.parametrize("size", [60, 400])
def test_a_timers_digits_take_its_font_and_stay_inside_it(with_fonts, size):
    daemon = with_fonts([*FONTS[:2], SERIF]).start()
    timer = f"timer start t 59:07 size={size} shape=rect color=0000 background=0000 edge=0000"
    looks = [look_of(daemon, timer + font) for font in ("", " font=FreeSerif", " font=sans-serif")]
    assert not same(looks[0], looks[1]) and not same(looks[1], looks[2])
    assert all(0.7 * size < look.shape[1] < 0.85 * size for look in looks)


@pytest.mark.parametrize("size", [95, 96, 200])
def test_large_words_have_the_ink_that_another_renderer_gives(with_fonts, size):
    daemon = with_fonts().start()
    ink = look_of(daemon, f'text set t text=5Vj:7 size={size} style=plain font="DejaVu Sans"')
    other = Image.new("L", (640, 480))
    ImageDraw.Draw(other).text((9, 9), "5Vj:7", 255, ImageFont.truetype(str(FONTS[1]), size))
    expected = numpy.asarray(other.crop(other.getbbox()))
    assert abs(numpy.subtract(ink.shape[:2], expected.shape)).max() <= 3
    assert int(ink[..., 3].sum()) == pytest.approx(int(expected.sum()), rel=0.03)


def test_large_words_look_the_same_glyph_by_glyph_as_drawn_whole(with_fonts):
    """An emoji on a line of its own makes the whole block be drawn at once."""
    daemon = with_fonts().start()
    text = "text set t size=110 justify=left color=ff8000c0 outline-color=0000ffc0 at=0,0"
    lines = []
    for last in "", "\\n😀":
        daemon.ok("clear *", f'{text} align=top-left text="AVj7:سلام{last}"')
        lines.append(daemon.snapshot()[:135])
    assert lines[0].any() and difference(*lines) <= 2
