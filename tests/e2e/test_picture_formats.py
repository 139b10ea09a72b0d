"""SVG, colour profiles, large photographs, and the bad files of each format."""

import base64
import io
import resource
import socket
import struct

import numpy
import pytest
from animations import Patch, apng, chunk, colors, difference, flat, gif, saved, webp
from harness import Daemon, is_sanitized
from PIL import Image, ImageCms, ImageOps

CORNER = ["--at", "0,0", "--align", "top-left"]


@pytest.fixture(scope="module")
def shared_screen(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("d"), size="320x240").start()
    yield daemon
    daemon.stop()


@pytest.fixture
def screen(shared_screen):
    shared_screen.ok("clear *")
    return shared_screen


def set_picture(daemon, data, *words, **options):
    return daemon.ctl("picture", "set", "p", "-", *words, input=data, text=False, **options)


def show(daemon, data, *words, **options):
    done = set_picture(daemon, data, *CORNER, *words, **options)
    assert done.returncode == 0, done.stderr
    box = daemon.ok("picture get p")
    return daemon.snapshot()[: int(box["height"]), : int(box["width"])]


def kept_size(daemon):
    (image,) = daemon.ok("image list").rows
    return int(image["width"]), int(image["height"])


def svg(body, attributes='viewBox="0 0 4 2"', before=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{before}<svg {spaces} {attributes}>{body}</svg>".encode()


HALVES = '<rect width="2" height="2" fill="red"/><rect x="2" width="2" height="2" fill="#00f8"/>'


@pytest.mark.parametrize(
    ("attributes", "words", "size"),
    [
        ('viewBox="0 0 4 2" width="40" height="20"', [], (40, 20)),
        ('viewBox="0 0 4 2" width="1in" height="0.5in"', [], (96, 48)),
        ('viewBox="0 0 4 2" width="100%" height="100%"', [], (4, 2)),
        ('width="4" height="2"', ["--size", "200"], (200, 100)),
        ('viewBox="0 0 4 2"', ["--size", "50%"], (120, 60)),
        ('viewBox="0 0 4 2"', ["--size", "full"], (320, 160)),
        ('viewBox="0 0 4 2" width="90000" height="45000"', ["--size", "full"], (320, 160)),
    ],
)
def test_an_svg_is_drawn_at_the_size_that_it_is_shown(screen, attributes, words, size):
    expected = flat("red", size).copy()
    expected[:, size[0] // 2 :] = (0, 0, 255, 0x88)
    assert difference(show(screen, svg(HALVES, attributes), *words), expected) == 0
    assert kept_size(screen) == size


def test_an_svg_takes_the_size_fit_and_space_that_its_picture_has_already(screen):
    screen.ok("space set game 80x60")
    show(screen, colors("red"), "--size", "20", "--fit", "cover", "--space", "game")
    show(screen, svg(HALVES))
    assert kept_size(screen) == (80, 80)


@pytest.mark.parametrize("size", ["40x100", "100x10"])
def test_a_slide_that_covers_its_size_is_cropped_to_what_a_still_would_show(screen, tmp_path, size):
    y, x = numpy.mgrid[:200, :400]
    Image.fromarray(numpy.dstack([x // 2, y, x * 0]).astype("u1")).save(tmp_path / "a.png")
    looks = []
    for count in 1, 2:
        files = [tmp_path / "a.png"] * count
        screen.ctl("picture", "set", "p", *files, "--size", size, "--fit", "cover")
        looks.append(screen.snapshot())
    assert looks[0].any() and difference(*looks) <= 1
    assert {f"{row['width']}x{row['height']}" for row in screen.ok("image list").rows} == {size}


def test_a_configured_svg_is_drawn_for_the_screen(make_daemon):
    daemon = make_daemon(size="600x400", config="[picture p]\nfile = a.svg\nsize = full")
    (daemon.config.parent / "a.svg").write_bytes(svg(HALVES))
    assert kept_size(daemon.start()) == (600, 300)
    daemon.ok("reload")
    assert kept_size(daemon) == (600, 300)
    assert tuple(daemon.snapshot()[200, 299]) == (255, 0, 0, 255)


def test_an_svg_loads_no_file_and_no_address_but_shows_what_it_embeds(screen, tmp_path):
    png = saved(Image.new("RGB", (1, 1), "lime"), "PNG")
    (tmp_path / "other.png").write_bytes(png)
    (tmp_path / "other.svg").write_bytes(svg('<rect id="r" width="4" height="2"/>'))
    (tmp_path / "other.xml").write_text('<rect width="4" height="2"/>')
    (tmp_path / "other.css").write_text("rect { fill: lime }")

    def drawn(body, before=""):
        (tmp_path / "a.svg").write_bytes(svg(body, before=before))
        screen.ok("clear *")
        screen.ctl("picture", "set", "p", "a.svg", "--size", "64", cwd=tmp_path)
        return screen.snapshot().any()

    image = '<image width="4" height="2" xlink:href="{}"/>'.format
    include = '<include xmlns="http://www.w3.org/2001/XInclude" href="{}"/>'.format
    assert drawn(image("data:image/png;base64," + base64.b64encode(png).decode()))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/"
        for folder in "", f"file://{tmp_path}/", address:
            others = image(f"{folder}other.png") + f'<use xlink:href="{folder}other.svg#r"/>'
            style = f'<style>@import url("{folder}other.css");</style>'
            assert not drawn(others + style + '<g fill="none"><rect width="4" height="2"/></g>')
            assert not drawn(include(f"{folder}other.svg"))
            assert not drawn("&x;", f'<!DOCTYPE svg [<!ENTITY x SYSTEM "{folder}other.xml">]>')
        with pytest.raises(BlockingIOError):
            server.accept()


def icc(space, tags):
    def fixed(*numbers):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(each * 65536) for each in numbers))

    white = fixed(0.9642, 1, 0.8249)
    tags = {b"wtpt": white} | {
        name: fixed(*value)
        if isinstance(value, tuple)
        else b"curv" + struct.pack(">IIHH", 0, 1, round(value * 256), 0)
        for name, value in tags.items()
    }
    table, data, start = b"", b"", 132 + 12 * len(tags)
    for name, value in tags.items():
        table += name + struct.pack(">II", start + len(data), len(value))
        data += value
    head = struct.pack(">III", start + len(data), 0, 0x02100000) + b"mntr" + space + b"XYZ "
    head = (head + bytes(12) + b"acsp").ljust(68, b"\0") + white[8:]
    return head.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + data


ADOBE_RGB = icc(
    b"RGB ",
    {
        b"rXYZ": (0.60974, 0.31111, 0.01947),
        b"gXYZ": (0.20528, 0.62567, 0.06087),
        b"bXYZ": (0.14919, 0.06322, 0.74457),
        **dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], 563 / 256),
    },
)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_picture_in_adobe_rgb_is_shown_in_its_true_colour(screen, kind):
    profiles = ImageCms.createProfile("sRGB"), io.BytesIO(ADOBE_RGB)
    stored = ImageCms.profileToProfile(Image.new("RGB", (16, 16), (200, 60, 40)), *profiles)
    assert abs(numpy.asarray(stored, int) - (173, 62, 45)).max() <= 1
    data = saved(stored, kind, icc_profile=ADOBE_RGB, quality=100, lossless=True)
    assert difference(show(screen, data), flat((200, 60, 40), (16, 16))) <= 2


def test_a_grey_profile_is_applied_and_transparency_is_kept(screen):
    linear = icc(b"GRAY", {b"kTRC": 1.0})
    data = saved(Image.new("LA", (8, 8), (128, 200)), "PNG", icc_profile=linear)
    assert difference(show(screen, data), flat((188, 188, 188, 200))) <= 1


@pytest.mark.parametrize("profile", [ADOBE_RGB[:150], b"words", icc(b"GRAY", {b"kTRC": 1.0})])
def test_a_profile_that_cannot_be_used_leaves_the_colours_alone(screen, profile):
    data = saved(Image.new("RGB", (8, 8), (173, 62, 45)), "JPEG", icc_profile=profile, quality=100)
    assert difference(show(screen, data), flat((173, 62, 45))) <= 1


def under_a_cap(mib):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (mib << 20, mib << 20))

    return {} if is_sanitized() else {"preexec_fn": cap}


@pytest.mark.parametrize(("kind", "size"), [("JPEG", 6000), ("PNG", 4200), ("WEBP", 4200)])
def test_a_large_photograph_is_scaled_as_it_is_decoded_and_turned_upright(screen, kind, size):
    y, x = numpy.mgrid[:40, :60]
    small = Image.fromarray(numpy.dstack([x * 4, y * 6, 255 - x * 4]).astype("u1"))
    tags = Image.Exif()
    tags[0x112] = 6
    large = small.resize((size, size * 2 // 3), Image.NEAREST)
    data = saved(large, kind, exif=tags.tobytes(), quality=90, compress_level=1, method=0)
    shown = show(screen, data, "--size", "full", **under_a_cap(32))
    assert kept_size(screen) == (160, 240)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    assert difference(shown, upright.resize((160, 240), Image.BOX).convert("RGBA")) <= 4


def test_what_is_transparent_gives_no_colour_to_a_shrunken_picture(screen):
    stripes = numpy.tile(numpy.array([[[255, 0, 0, 255], [0, 255, 0, 0]]], "u1"), (50, 2500, 1))
    shown = show(screen, saved(Image.fromarray(stripes), "PNG"), "--size", "100")
    assert difference(shown, flat((255, 0, 0, 128), (100, 1))) <= 1


NOISE = numpy.random.default_rng(1).integers(0, 256, (2, 32, 32, 4)).astype("u1")
GIF = gif((32, 32), bytes(768), [Patch(frame[..., 0]) for frame in NOISE])
APNG = apng((32, 32), [Patch(frame) for frame in NOISE])
WEBP = webp((32, 32), [Patch(frame) for frame in NOISE])
DOT = Patch(numpy.zeros((1, 1), int))
RGBA_DOT = Patch(flat("red", (1, 1)))


def overwritten(data, at, new):
    return data[:at] + new + data[at + len(new) :]


def with_bad_second_frame(data):
    at = data.rindex(b"fdAT") - 4
    return data[:at] + chunk(b"fdAT", bytes(40)) + chunk(b"IEND", b"")


def nested(first, next_one):
    return first + "".join(next_one(level) for level in range(1, 12))


LAUGHS = nested('<!ENTITY e0 "ha">', lambda n: f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">')
USE = '<use xlink:href="#u{}"/>'.format
USES = nested('<g id="u0"/>', lambda n: f'<g id="u{n}">{USE(n - 1) * 10}</g>')
FLOODS = "".join(f'<feFlood flood-color="red" result="r{number}"/>' for number in range(400))
HUNGRY = f'<filter id="f">{FLOODS}</filter><rect width="4" height="2" filter="url(#f)"/>'
BAD_FILES = {
    "short gif": (GIF[:-300], 2, "is a damaged GIF: the file is cut short"),
    "damaged gif": (overwritten(GIF, len(GIF) - 200, b"\xff" * 9), 2, "is a damaged GIF"),
    "empty gif": (gif((8, 8), bytes(768), []), 2, "is a damaged GIF: it has no pixels"),
    "long gif": (gif((1, 1), bytes(768), [DOT] * 4097), 5, "has more than 4096 frames"),
    "vast gif": (gif((60000, 60000), bytes(768), [DOT]), 5, "is 60000x60000, and the limit"),
    "heavy gif": (gif((4000, 4000), bytes(768), [DOT] * 200), 5, "has 200 frames of 4000x4000"),
    "short apng": (APNG[:-300], 2, "is a damaged PNG: the file is cut short"),
    "damaged apng": (overwritten(APNG, len(APNG) - 99, b"x"), 2, "is a damaged PNG: a chunk"),
    "bad second frame": (with_bad_second_frame(APNG), 2, "is a damaged PNG"),
    "lost frames": (
        APNG[: APNG.rindex(b"fcTL") - 4] + chunk(b"IEND", b""),
        2,
        "is a damaged PNG: it has not as many frames as it says",
    ),
    "stray frame": (apng((1, 1), [RGBA_DOT, Patch(NOISE[0])]), 2, "is a damaged PNG: a frame's"),
    "long apng": (apng((1, 1), [RGBA_DOT] * 4097), 5, "has more than 4096 frames"),
    "short webp": (WEBP[:-300], 2, "is a damaged WebP: the file is cut short"),
    "damaged webp": (overwritten(WEBP, WEBP.rindex(b"VP8L") + 13, b"\xff" * 40), 2, "is a damaged"),
    "vast webp": (webp((16000, 16000), [RGBA_DOT] * 2), 5, "is 16000x16000, and the limit"),
    "short svg": (svg(HALVES)[:-20], 2, "is an SVG that cannot be drawn"),
    "flat svg": (svg("", 'width="0" height="5"'), 2, "is a damaged SVG: it has no pixels"),
    "entities": (svg("<text>&e11;</text>", before=f"<!DOCTYPE svg [{LAUGHS}]>"), 2, "is an SVG"),
    "references": (svg(USES), None, "is an SVG that"),
    "filters": (svg(HUNGRY), 5, "is an SVG that needs more than 320 MiB or 5 s to draw"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_bad_file_is_explained_under_a_cap_and_the_screen_stays_as_it_was(screen, case):
    data, status, message = BAD_FILES[case]
    if case == "filters" and is_sanitized():
        pytest.skip("a sanitizer hangs when it can map no more memory")
    before = show(screen, colors("red")).copy(), screen.ok("image list").rows
    cap = {} if case == "filters" else under_a_cap(200)
    done = set_picture(screen, data, "--size", "2000", **cap)
    assert done.returncode in ([status] if status else [2, 5])
    assert f"standard input {message}" in done.stderr.decode()
    assert (screen.snapshot()[:8, :8] == before[0]).all()
    assert screen.ok("image list").rows == before[1]


def test_damage_in_a_later_frame_leaves_a_named_image_as_it_was(screen):
    screen.ok(b"image set i 1x1\nrgba")
    done = screen.ctl("image", "set", "i", "-", input=with_bad_second_frame(APNG), text=False)
    assert (done.returncode, kept_size(screen)) == (2, (1, 1))


def test_a_gif_needs_no_trailer_and_grows_to_hold_its_frames(screen):
    data = gif((4, 4), b"\xff" * 768, [Patch(numpy.zeros((8, 8), int))])
    assert difference(show(screen, data[:-1]), flat("white")) == 0


@pytest.mark.parametrize(
    ("library", "package", "data"),
    [
        ("libgif.so.7", "libgif7", GIF),
        ("libwebpdemux.so.2", "libwebpdemux2", WEBP),
        ("librsvg-2.so.2", "librsvg2-2", svg(HALVES)),
        (
            "liblcms2.so.2",
            "liblcms2-2",
            saved(Image.new("RGB", (1, 1)), "PNG", icc_profile=ADOBE_RGB),
        ),
    ],
    ids=["gif", "webp", "svg", "profile"],
)
def test_a_library_that_cannot_be_loaded_is_named_by_its_package(
    screen, tmp_path, library, package, data
):
    (tmp_path / library).write_bytes(b"")
    environment = screen.environment | {"LD_LIBRARY_PATH": str(tmp_path)}
    done = set_picture(screen, data, env=environment)
    assert (done.returncode, f"install the package {package}" in done.stderr.decode()) == (2, True)
    assert set_picture(screen, colors("red"), env=environment).returncode == 0
