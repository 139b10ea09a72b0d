"""The pixels of pictures, boxes and gauges, of opacity, and of the default looks."""

import numpy
import pictures
import pytest
from pictures import bounds, drawn
from PIL import Image

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
CLEAR = (0, 0, 0, 0)


def where(snapshot, color):
    return bounds((snapshot == color).all(axis=2))


def upload(daemon, name, pixels):
    pixels = numpy.asarray(pixels, numpy.uint8)
    height, width, _ = pixels.shape
    daemon.ok(f"image set {name} {width}x{height}\n".encode() + pixels.tobytes())


def noise(width, height):
    pixels = numpy.random.default_rng(1).integers(0, 256, (height, width, 4), numpy.uint8)
    pixels[..., 3] = 255
    return pixels


def filled(width, height, color):
    return numpy.full((height, width, 4), color, numpy.uint8)


@pytest.mark.parametrize("options", ["", "size=full", "at=top-left", "at=0,0 align=top-left"])
def test_a_picture_as_large_as_the_screen_keeps_every_pixel(start_daemon, options):
    daemon = start_daemon("--set", "display.safe-area=5%", size="1920x1080")
    pixels = noise(1920, 1080)
    upload(daemon, "i", pixels)
    daemon.ok(f"picture set p image=i {options}")
    assert numpy.array_equal(daemon.snapshot(), pixels)


def test_a_picture_larger_than_the_screen_is_not_shrunk(daemon):
    pixels = noise(2000, 1000)
    upload(daemon, "i", pixels)
    daemon.ok("picture set p image=i")
    assert numpy.array_equal(daemon.snapshot(), pixels[260:740, 680:1320])


@pytest.mark.parametrize(
    ("fit", "box", "green"),
    [
        ("contain", (260, 220, 380, 260), (300, 220, 340, 260)),
        ("cover", (260, 180, 380, 300), (260, 180, 380, 300)),
        ("stretch", (260, 180, 380, 300), (300, 180, 340, 300)),
    ],
)
def test_a_picture_fits_its_size(daemon, fit, box, green):
    upload(daemon, "i", [[RED, GREEN, BLUE]])
    daemon.ok(f"picture set p image=i size=120 fit={fit}")
    snapshot = daemon.snapshot()
    assert drawn(snapshot) == box
    assert numpy.abs(numpy.subtract(where(snapshot, GREEN), green)).max() <= 1


@pytest.mark.parametrize(("size", "smooth"), [(400, "yes"), (400, "no"), (37, "yes"), (900, "yes")])
def test_a_scaled_picture_is_what_another_library_makes_of_it(start_daemon, size, smooth):
    daemon = start_daemon(size="900x900")
    side = 2000 if size < 100 else 100
    source = Image.fromarray(noise(20, 20)).resize((side, side), Image.BICUBIC)
    upload(daemon, "i", source)
    daemon.ok(f"picture set p image=i size={size} smooth={smooth} at=0,0 align=top-left")
    method = Image.BOX if size < side else Image.BILINEAR if smooth == "yes" else Image.NEAREST
    ours = daemon.snapshot()[:size, :size].astype(int)
    assert ours[..., 3].min() == 255
    assert abs(ours - numpy.asarray(source.resize((size, size), method))).mean() < 1.5


def test_the_colour_of_a_clear_pixel_never_shows(daemon):
    upload(daemon, "i", [[RED, (0, 255, 0, 0)]])
    daemon.ok("picture set p image=i size=200 smooth")
    snapshot = daemon.snapshot()
    assert snapshot[..., 1].max() == 0 and len(numpy.unique(snapshot[..., 3])) > 50


def test_a_border_lies_inside_its_box(daemon):
    daemon.ok("box set b at=10,20 align=top-left size=100x50 color=red border=4 border-color=blue")
    snapshot = daemon.snapshot()
    assert drawn(snapshot) == where(snapshot, BLUE) == (10, 20, 110, 70)
    assert where(snapshot, RED) == (14, 24, 106, 66)
    daemon.ok("box set b radius=20")
    snapshot = daemon.snapshot()
    assert [tuple(snapshot[20 + i, 10 + i]) for i in (3, 7, 12)] == [CLEAR, BLUE, RED]
    assert snapshot[snapshot[..., 3] < 255][:, 0].max() == 0


def test_a_full_box_with_only_a_border_is_a_frame_round_the_screen(start_daemon):
    daemon = start_daemon("--set", "display.safe-area=10%")
    daemon.ok("box set b size=full border=2%")
    snapshot = daemon.snapshot()
    assert where(snapshot, (255, 255, 255, 255)) == (0, 0, 640, 480)
    assert where(snapshot, CLEAR) == (10, 10, 630, 470)


@pytest.mark.parametrize(
    ("value", "red", "blue"), [(0, 0, 0), (40, 80, 0), (100, 200, 0), (130, 140, 60), (900, 0, 200)]
)
def test_a_gauge_fills_to_its_value_and_then_shows_the_overflow(daemon, value, red, blue):
    daemon.ok(f"gauge set v value={value} size=200x20 style=plain color=red overflow-color=blue")
    row = [tuple(pixel) for pixel in daemon.snapshot()[240, 220:420]]
    assert row == [BLUE] * blue + [RED] * red + [CLEAR] * (200 - red - blue)


def test_a_default_gauge_is_full_at_its_maximum_and_warm_beyond_it(daemon):
    def track(value):
        daemon.ok(f"gauge set v value={value} size=400x40")
        red, _, blue, _ = daemon.snapshot()[240, 120:450].astype(int).T
        return (blue - red > 80).sum(), (red - blue > 80).sum()

    full, _ = track(100)
    assert full > 300 and track(100)[1] == 0 and track(0) == (0, 0)
    assert track(50) == (pytest.approx(full / 2, abs=4), 0)
    assert track(130) == pytest.approx((0.7 * full, 0.3 * full), abs=4)


KINDS = {
    "box": "box set {} size=60 color=red",
    "picture": "picture set {} image=green",
    "gauge": "gauge set {} value=100 size=60 style=plain color=blue",
    "timer": "timer start {} 1m paused size=60 style=plain color=white",
    "text": "text set {} text=I size=150 style=plain color=black",
}
COLORS = dict(zip(KINDS, [RED, GREEN, BLUE, (255,) * 4, (0, 0, 0, 255)], strict=True))


def show(daemon, kind, name, options):
    upload(daemon, "green", filled(60, 60, GREEN))
    daemon.ok(f"{KINDS[kind].format(name)} {options}")


def test_at_equal_z_the_kinds_have_an_order_and_z_overrides_it(daemon):
    for name, kind in zip("edcba", KINDS, strict=True):
        show(daemon, kind, name, "at=320,240")
        assert tuple(daemon.snapshot()[240, 320]) == COLORS[kind]
    for z, (name, kind) in enumerate(reversed(list(zip("edcba", KINDS, strict=True)))):
        daemon.ok(f"{kind} set {name} z={z}")
        assert tuple(daemon.snapshot()[240, 320]) == COLORS[kind]
    daemon.ok("cone set c at=320,240 fov=360 show color=blue", "box set e z=1000")
    assert tuple(daemon.snapshot()[240, 320]) == RED
    daemon.ok("pointer move p 320,240 color=blue")
    assert tuple(daemon.snapshot()[240, 320]) == BLUE


@pytest.mark.parametrize("kind", ["box", "picture", "gauge", "timer"])
def test_align_says_which_point_lies_on_the_place(daemon, kind):
    for align, corner in [("top-left", (100, 200)), ("right", (40, 170)), ("bottom", (70, 140))]:
        show(daemon, kind, "a", f"at=100,200 align={align}")
        assert drawn(daemon.snapshot()) == (*corner, corner[0] + 60, corner[1] + 60)


@pytest.mark.parametrize("kind", ["box", "picture", "gauge", "text"])
@pytest.mark.parametrize("options", ["at=bottom-right", "at=90,300 align=left", "follow=p"])
def test_get_gives_the_box_that_is_drawn_even_while_it_is_hidden(daemon, kind, options):
    daemon.ok("pointer move p 200,250 hidden")
    show(daemon, kind, "a", f"{options} hidden" + " background=red" * (kind == "text"))
    hidden = daemon.ok(f"{kind} get a")
    daemon.ok(f"{kind} set a hidden=no")
    for reply in hidden, daemon.ok(f"{kind} get a"), daemon.ok(f"{kind} list").rows[0]:
        x, y, width, height = (float(reply[key]) for key in ("x", "y", "width", "height"))
        assert drawn(daemon.snapshot()) == (x, y, x + width, y + height)


def test_gauges_line_up_with_timers_and_the_other_kinds_lie_on_the_anchor(daemon):
    for kind, name in ("timer", "a"), ("gauge", "b"), ("box", "c"), ("picture", "d"):
        show(daemon, kind, name, "at=top-left style=plain")
    places = [daemon.ok(f"{what}")["x"] for what in ("gauge get b", "box get c", "picture get d")]
    assert [float(x) for x in places] == [68, 0, 0]
    assert where(daemon.snapshot(), BLUE) == (68, 0, 128, 60)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_translucent_fades_and_blinks(daemon, kind):
    def alphas(*waits):
        for wait in waits:
            daemon.ok(f"clock advance {wait}")
            yield int(daemon.snapshot()[240, 320, 3])

    show(daemon, kind, "a", "opacity=0.8 fade=1s")
    assert list(alphas("250ms", "250ms", "1s")) == pytest.approx([51, 102, 204], abs=1)
    daemon.ok(f"{kind} set a hidden")
    assert list(alphas("500ms", "500ms")) == pytest.approx([102, 0], abs=1)
    daemon.ok(f"{kind} set a hidden=no fade=0 opacity=1 blink=1s")
    assert list(alphas("499ms", "2ms", "498ms", "2ms")) == [255, 0, 0, 255]


def test_a_translucent_timer_is_one_picture_whose_parts_do_not_show_through(daemon):
    daemon.ok("timer start t 1m size=200 charges=3 progress=0.3")
    solid = daemon.snapshot().astype(int)
    daemon.ok("timer set t opacity=0.5")
    faint = daemon.snapshot().astype(int)
    assert abs(faint[..., 3] - solid[..., 3] / 2).max() <= 1.5
    assert abs(faint - solid)[solid[..., 3] > 200][:, :3].max() <= 4


def test_a_blinking_timer_keeps_its_place_in_the_line(daemon):
    show(daemon, "timer", "a", "at=top-left blink=1s")
    show(daemon, "gauge", "b", "at=top-left")
    daemon.ok("clock advance 600ms")
    assert drawn(daemon.snapshot()) == (68, 0, 128, 60)


@pytest.mark.parametrize("style", ["", "style=classic", "color=red"])
@pytest.mark.parametrize("duration", ["1h24m", "400d", "9s"])
def test_digits_stay_inside_the_box(daemon, style, duration):
    for shape in "rect", "circle", "ring", "bar":
        for width, height in (20, 20), (8, 8), (12, 40), (30, 30), (60, 10), (44, 44):
            daemon.ok(f"timer start t {duration} size={width}x{height} shape={shape} {style}")
            left, top, right, bottom = drawn(daemon.snapshot())
            assert (right - left, bottom - top) == (width, height), shape


def test_a_small_timer_still_has_digits(daemon):
    daemon.ok("timer start t 1h24m size=20")
    with_digits = daemon.snapshot()
    daemon.ok("timer start t 2h24m size=20")
    assert (with_digits != daemon.snapshot()).any()


@pytest.mark.parametrize("shape", ["rect", "circle", "ring", "bar"])
def test_digits_leave_an_icon_whole(daemon, shape):
    upload(daemon, "i", filled(64, 64, GREEN))
    counts, pictures_ = [], []
    for digits in "no", "yes":
        daemon.ok(f"timer start t 88s icon=i shape={shape} at=320,200 fill=grow digits={digits}")
        pictures_.append(daemon.snapshot())
        counts.append((pictures_[-1] == GREEN).all(axis=2).sum())
    assert counts[0] == counts[1] > 400 and (pictures_[0] != pictures_[1]).any()


@pytest.mark.parametrize("size", ["320x240", "3840x2160"])
def test_a_default_timer_has_light_and_dark_parts_at_any_size(start_daemon, size):
    daemon = start_daemon(size=size)
    daemon.ok("timer start t 1m", "clock advance 22s")
    snapshot = daemon.snapshot()
    green = snapshot[snapshot[..., 3] > 200][:, 1]
    assert (green < 70).mean() > 0.25 and (green > 150).mean() > 0.2


def test_a_colour_that_was_given_fills_the_sweep_exactly(daemon):
    daemon.ok("timer start t 1m size=100 shape=rect color=red digits=no progress=0.5")
    snapshot = daemon.snapshot()
    assert where(snapshot, RED) == (274, 194, 320, 286)
    assert (snapshot[194:286, 274:320] == RED).all()


def test_the_classic_style_is_the_flat_square_unless_the_user_has_one_so_named(start_daemon):
    request = "timer start t 1m size=100 style=classic digits=no"
    built_in, own = start_daemon(), start_daemon(config="[style classic]\ncolor = red\n")
    built_in.ok(request)
    own.ok(request)
    assert (built_in.snapshot()[194:286, 274:366] == (0x2B, 0x8C, 0xF2, 255)).all()
    assert tuple(own.snapshot()[240, 320]) == RED


@pytest.mark.parametrize(
    ("size", "options", "across"),
    [
        ("320x240", "", 42),
        ("1920x1080", "", 42),
        ("3840x2160", "", 84),
        ("3840x2160", "radius=18", 42),
        ("3840x2160", "outline=1", 74),
    ],
)
def test_a_goo_that_was_given_no_size_grows_beyond_1080_lines(start_daemon, size, options, across):
    daemon = start_daemon(size=size)
    daemon.ok(f"pointer move p 100,100 {options}")
    left, _, right, _ = pictures.bounds(daemon.snapshot()[..., 3] > 127)
    assert right - left == across


def test_a_cone_glows_inside_its_region_unless_it_was_given_a_colour(daemon):
    def alpha(options):
        daemon.ok(f"cone set c {options}")
        return daemon.snapshot()[..., 3].astype(int)

    daemon.ok("wall set w 300,260 300,330")
    lit = alpha("at=100,240 facing=0 fov=60 range=400 show")
    eye, middle, far, rim = lit[238, [110, 160, 450, 498]]
    assert eye > middle > far > 0 and rim > 2 * far
    flat = alpha("color=#ffd24a59")
    assert flat.max() == flat[238, 110] == flat[238, 450] == 0x59
    assert lit[flat == 0].max() <= 2 and lit[flat == 0x59].min() > 0
    assert numpy.array_equal(alpha("glow"), lit)
