"""How words are set: scripts, wrapping, outlines, and fonts that are slow, unknown or missing."""

import os
from contextlib import contextmanager
from pathlib import Path

import numpy
import pictures
import pytest
from harness import quote, wait_for
from pictures import bounds, drawn

WHITE = (255, 255, 255, 255)


@pytest.fixture
def daemon(start_daemon, tmp_path):
    pictures.needs_fonts()
    return start_daemon(env=pictures.font_environment(tmp_path))


def trimmed(mask):
    left, top, right, bottom = bounds(mask)
    return mask[top:bottom, left:right]


def label_ink(daemon, words, options=""):
    """The label's white pixels."""
    daemon.ok("clear *", f"timer start t 1m size=200 at=320,120 label={quote(words)} {options}")
    return trimmed((daemon.snapshot()[222:] > 200).all(axis=2))


def text_ink(daemon, words, options=""):
    daemon.ok("clear *", f"text set t text={quote(words)} style=plain {options}")
    return trimmed(daemon.snapshot()[..., 3] > 128)


def runs(flags):
    """The start and the end of each run of true values."""
    edges = numpy.flatnonzero(numpy.diff(numpy.r_[False, flags, False]))
    return list(zip(edges[::2], edges[1::2], strict=True))


def shapes(ink):
    """What stands apart in a line, from left to right, in a form that can be compared."""
    return [trimmed(ink[:, start:end]).tolist() for start, end in runs(ink.any(axis=0))]


def contains(whole, part):
    return any(whole[i : i + len(part)] == part for i in range(len(whole)))


@pytest.fixture(params=[label_ink, text_ink])
def ink(request, daemon):
    return lambda words, options="": request.param(daemon, words, options)


def test_arabic_is_joined_and_runs_from_right_to_left(ink):
    word = shapes(ink("سلم"))
    assert len(word) == 1
    assert shapes(ink("سلم و 12"))[-1:] == word


def test_arabic_digits_read_from_left_to_right(ink):
    one, five = shapes(ink("\u0661")), shapes(ink("\u0665"))
    line = shapes(ink("بقي \u0661\u0665 ثانية"))
    assert contains(line, one + five) and not contains(line, five + one)


def test_an_arabic_question_mark_ends_the_line_and_a_tatweel_joins(ink):
    assert shapes(ink("سلم ؟")) == shapes(ink("؟")) + shapes(ink("سلم"))
    stretched = ink("سـلم")
    assert len(shapes(stretched)) == 1 and stretched.shape[1] > ink("سلم").shape[1] + 4


@pytest.mark.parametrize(("marked", "bare"), [("שָׁלוֹם", "שלום"), ("xq\u0308x", "xqx")])
def test_marks_lie_on_their_letters(ink, marked, bare):
    with_marks, without = ink(marked), ink(bare)
    assert abs(with_marks.shape[1] - without.shape[1]) <= 4
    assert with_marks.shape[0] > without.shape[0]
    assert without.sum() < with_marks.sum() < 1.2 * without.sum()
    assert numpy.array_equal(ink(marked), with_marks)


def test_a_combining_accent_is_the_accented_letter(ink):
    assert numpy.array_equal(ink("cafe\u0301"), ink("caf\u00e9"))


def test_words_are_never_markup(ink):
    assert len(shapes(ink("< b > x"))) == 4
    assert ink("<b>x</b> &amp;").shape[1] > 5 * ink("x &").shape[1] / 2


def test_a_font_can_be_chosen_in_any_letter_case(ink):
    regular = ink("Hello", 'font="DejaVu Sans"')
    assert regular.sum() < 0.7 * ink("Hello").sum()
    assert numpy.array_equal(ink("Hello", 'font="dejavu sans, BOLD"'), ink("Hello"))


def test_words_wider_than_the_screen_wrap_and_keep_their_size(ink):
    word = ink("HIM")
    block = ink("HIM " * 30)
    lines = runs(block.any(axis=1))
    assert len(lines) >= 3 and {end - start for start, end in lines} == {word.shape[0]}
    assert 500 < block.shape[1] <= 620
    assert block.sum() == 30 * word.sum()


def test_a_word_too_long_for_a_line_is_broken(daemon):
    daemon.ok(f"timer start t 1m at=right label={'W' * 90}")
    left, _, right, _ = drawn(daemon.snapshot())
    assert 0 < left < 30 and 610 < right < 640


@pytest.mark.parametrize(
    ("options", "least", "most"),
    [
        ("width=50%", 160, 480),
        ("width=200 at=left", 10, 210),
        ("at=400,240 align=left", 400, 640),
        ("at=100,240", 0, 200),
    ],
)
def test_text_wraps_at_its_width_or_else_at_the_edge_of_the_screen(daemon, options, least, most):
    daemon.ok(f"text set t size=20 text={quote('I ' * 70)} {options}")
    snapshot = daemon.snapshot()
    left, _, right, _ = drawn(snapshot)
    assert least <= left < least + 16 and most - 16 < right <= most
    assert (snapshot == WHITE).all(axis=2).sum() == 70 * white_of_one_letter(daemon)


def white_of_one_letter(daemon):
    daemon.ok("clear *", "text set t size=20 text=I")
    return (daemon.snapshot() == WHITE).all(axis=2).sum()


def test_words_too_many_for_the_screen_are_cut_at_its_foot(daemon):
    daemon.ok(f"text set t size=40 at=top text={quote('word ' * 800)}")
    _, top, _, bottom = drawn(daemon.snapshot())
    assert top >= 10 and 420 < bottom <= 470


@pytest.mark.parametrize("words", ["HHHHHHHH\nH", "חחחחחחחח\nח"])
@pytest.mark.parametrize(("justify", "share"), [("left", 0), ("center", 0.5), ("right", 1)])
def test_justify_means_the_same_in_every_script(daemon, words, justify, share):
    block = text_ink(daemon, words, f"justify={justify}")
    start, end = runs(block.any(axis=1))[1]
    left, _, right, _ = bounds(block[start:end])
    assert abs(left - (block.shape[1] - (right - left)) * share) <= 1


def test_emoji_keep_their_colours_and_the_size_of_the_words(daemon):
    daemon.ok("text set t text=🍎 size=40 color=blue style=plain")
    snapshot = daemon.snapshot()
    red, _, blue, _ = snapshot[snapshot[..., 3] == 255].mean(axis=0)
    left, top, right, bottom = drawn(snapshot)
    assert red > 2 * blue and 36 < right - left < 56 and 36 < bottom - top < 56


def test_an_outline_surrounds_the_letters_and_does_not_show_through_them(daemon):
    daemon.ok("text set t text=I size=200 color=#ff000080 outline-color=blue")
    snapshot = daemon.snapshot()
    letter = bounds((snapshot == (255, 0, 0, 128)).all(axis=2))
    outline = bounds((snapshot == (0, 0, 255, 255)).all(axis=2))
    assert numpy.subtract(outline, letter).tolist() == [-13, -13, 13, 13]


@pytest.mark.parametrize("options", ["", "color=black", "background=white", "background=navy"])
def test_text_stands_out_from_whatever_is_beside_it(daemon, options):
    daemon.ok(f"text set t text=Hello {options}")
    snapshot = daemon.snapshot()
    green = snapshot[snapshot[..., 3] > 230][:, 1]
    assert (green < 40).sum() > 300 and (green > 230).sum() > 300


def test_wide_pixels_change_neither_the_wrapping_nor_the_size(start_daemon, tmp_path):
    pictures.needs_fonts()
    environment = pictures.font_environment(tmp_path)
    square = start_daemon(size="320x240", env=environment)
    wide = start_daemon("--set", "display.aspect=4:3", size="2560x240", env=environment)
    boxes = []
    for daemon in square, wide:
        daemon.ok(f"text set t text={quote('Insert a coin to play ' * 3)}")
        boxes.append(daemon.ok("text get t").line)
    assert boxes[0] == boxes[1] and "height=" in boxes[0]


@pytest.mark.parametrize(
    ("font", "advice"),
    [("DejaVu Snas", "'DejaVu Sans'"), ("DejaVu Sans Blod", "unknown font"), ("Sans 12", "size=")],
)
@pytest.mark.parametrize("request_", ["text set t text=New", "timer start u 1m label=New"])
def test_an_unknown_font_is_refused_and_nothing_changes(daemon, font, advice, request_):
    reply = daemon.ask(f"{request_} font={quote(font)}")
    assert reply.code == "invalid" and font in reply.message and advice in reply.message
    daemon.ok("text set t text=Old")
    before = daemon.snapshot()
    assert daemon.batch("clear *", f"{request_} font={quote(font)}").code == "invalid"
    assert (daemon.snapshot() == before).all()


def test_an_unknown_font_in_the_configuration_is_logged_and_replaced(start_daemon, tmp_path):
    pictures.needs_fonts()
    config = "[text t]\ntext = Hello\nfont = Nonesuch\n"
    daemon = start_daemon(config=config, env=pictures.font_environment(tmp_path))
    fallback = daemon.snapshot()
    assert "unknown font 'Nonesuch'" in daemon.log()
    daemon.ok("clear *", "text set u text=Hello")
    assert (daemon.snapshot() == fallback).all()


@pytest.mark.parametrize(
    ("words", "package"),
    [("残り", "fonts-noto-cjk"), ("🎮", "fonts-noto-color-emoji"), ("समय", "fonts-noto-core")],
)
def test_a_script_with_no_font_gets_a_warning_that_names_the_package(
    start_daemon, tmp_path, words, package
):
    pictures.needs_fonts()
    daemon = start_daemon(env=pictures.font_environment(tmp_path, pictures.FONTS[:1]))
    assert "warning" not in daemon.ok('text set t text="a\u200d\ufe0f\\n\u00a0é"')
    for command in ["text", "set", "t", words], ["timer", "start", "t", "1m", "--label", words]:
        result = daemon.ctl(*command)
        assert result.returncode == 0 and f"install {package}" in result.stderr
    daemon.snapshot()
    assert daemon.log().count(f"install {package}") == 1


def test_with_no_font_words_are_built_in_capitals_and_the_package_is_named(start_daemon, tmp_path):
    pictures.needs_fonts()
    daemon = start_daemon(env=pictures.font_environment(tmp_path, fonts=[]))
    capitals = label_ink(daemon, "GRUSSE")
    assert "install fonts-dejavu-core" in daemon.log()
    assert "install fonts-dejavu-core" in daemon.ok("text set t text=x")["warning"]
    assert numpy.array_equal(label_ink(daemon, "Grüße"), capitals)
    assert not numpy.array_equal(label_ink(daemon, "GRASSE"), capitals)
    block = text_ink(daemon, "HIM " * 30)
    assert len(runs(block.any(axis=1))) >= 3 and 500 < block.shape[1] <= 640


def test_fonts_are_loaded_only_for_words(daemon):
    maps = Path(f"/proc/{daemon.process.pid}/maps")
    daemon.ok("timer start t 1m charges=20", "gauge set g value=1", "box set b", "box get b")
    daemon.snapshot()
    assert not any(name in maps.read_text() for name in ("libpango", "libcairo", "libfontconfig"))
    label_ink(daemon, "Now")
    assert "libpango" in maps.read_text()


@pytest.fixture
def slow_fonts(start_daemon, tmp_path):
    """A daemon, and a block during which its fontconfig is stuck reading its configuration."""
    pictures.needs_fonts()
    environment = pictures.font_environment(tmp_path)
    config = Path(environment["FONTCONFIG_FILE"])
    real = config.rename(tmp_path / "real.conf")
    os.mkfifo(config)

    @contextmanager
    def stuck():
        with config.open("w") as pipe:  # opens when fontconfig does
            try:
                yield
            finally:
                pipe.write(real.replace(config).read_text())

    return start_daemon(clock="real", env=environment), stuck


def test_fonts_that_are_slow_to_load_hold_up_only_the_label(slow_fonts):
    daemon, stuck = slow_fonts

    def frames():
        return int(daemon.ok("status")["frames"])

    daemon.ok("timer start credit 1m paused label=Credit")
    with stuck():
        before = frames()
        daemon.batch("timer add credit 1m", "pointer move p 9,9")
        wait_for(lambda: frames() > before, "a frame without the label")
        before = frames()
    wait_for(lambda: frames() > before, "the label")


def test_requests_that_need_slow_fonts_hold_up_no_other_client(slow_fonts):
    daemon, stuck = slow_fonts
    writer, camera, leaver = daemon.connect(), daemon.connect(), daemon.connect()
    writer.send("text set t text=Hi font=Nonesuch\ntext set t text=Hi\ntext get t")
    with stuck():
        camera.send("snapshot")
        leaver.send("text set left text=Bye")
        leaver.close()
        for _ in range(20):
            daemon.ok("timer start credit 1m")
        assert daemon.ok("text list").rows == []
    assert [writer.reply().code for _ in range(2)] == ["invalid", "ok"]
    assert float(writer.reply()["width"]) > 20
    assert camera.reply().code == "ok"
    wait_for(lambda: daemon.ask("text get left").code == "ok", "the request that was left behind")
