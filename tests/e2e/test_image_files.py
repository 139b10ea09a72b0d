"""Still PNG and JPEG files of every kind, from oozectl's decoder to the screen."""

import io
import os
import struct
import subprocess
import zlib

import numpy
import png
import pytest
from animations import chunk
from harness import OOZECTL, PATIENCE, Daemon, is_sanitized
from PIL import Image, ImageOps

# Odd, so that rows of a few bits end inside a byte, and every pass of an interlace is ragged.
WIDTH, HEIGHT = 19, 13
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {
    GREY: [1, 2, 4, 8, 16],
    RGB: [8, 16],
    PALETTE: [1, 2, 4, 8],
    GREY_ALPHA: [8, 16],
    RGBA: [8, 16],
}
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
ADAM7.append((0, 1, 1, 2))


@pytest.fixture(scope="module")
def screen(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("d"), size="64x64").start()
    yield daemon
    daemon.stop()


def show(daemon, data):
    place = ["--at", "0,0", "--align", "top-left"]
    done = daemon.ctl("picture", "set", "p", "-", *place, input=data, text=False)
    assert done.returncode == 0, done.stderr
    image = daemon.ok("picture get p")
    return daemon.snapshot()[: int(image["height"]), : int(image["width"])]


def premultiplied(rgba):
    """The screen keeps colours this way, so a faint pixel's colour is not kept to 8 bits."""
    rgba = numpy.asarray(rgba, float)
    return numpy.dstack([rgba[..., :3] * rgba[..., 3:] / 255, rgba[..., 3]])


def header(width, height, depth=8, colour=RGB, interlaced=False):
    fields = struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", fields)


def pack_row(samples, depth):
    bits = numpy.unpackbits(samples.astype(">u2").view(numpy.uint8)).reshape(-1, 16)
    return b"\0" + numpy.packbits(bits[:, 16 - depth :]).tobytes()


def make_png(colour, depth, interlaced, transparent):
    random = numpy.random.default_rng(colour * 100 + depth)
    samples = random.integers(0, 2**depth, (HEIGHT, WIDTH, CHANNELS[colour]))
    data = header(WIDTH, HEIGHT, depth, colour, interlaced)
    if colour == PALETTE:
        data += chunk(b"PLTE", random.bytes(3 * 2**depth))
    if colour in (GREY_ALPHA, RGBA) and not transparent:
        samples[..., -1] = 2**depth - 1
    elif colour == PALETTE and transparent:
        data += chunk(b"tRNS", random.bytes(2**depth - 1))
    elif colour in (GREY, RGB) and transparent:
        data += chunk(b"tRNS", samples[5, 7].astype(">u2").tobytes())
    passes = ADAM7 if interlaced else [(0, 0, 1, 1)]
    rows = [row.ravel() for x, y, dx, dy in passes for row in samples[y::dy, x::dx]]
    pixels = zlib.compress(b"".join(pack_row(row, depth) for row in rows))
    return data + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


@pytest.mark.parametrize("transparent", [False, True], ids=["opaque", "transparent"])
@pytest.mark.parametrize(
    ("colour", "depth"), [(colour, depth) for colour in DEPTHS for depth in DEPTHS[colour]]
)
def test_a_png_shows_what_another_decoder_reads_interlaced_or_not(
    screen, colour, depth, transparent
):
    pictures = []
    for interlaced in False, True:
        data = make_png(colour, depth, interlaced, transparent)
        _, _, rows, about = png.Reader(bytes=data).asRGBA()
        samples = numpy.array([list(row) for row in rows]).reshape(HEIGHT, WIDTH, 4)
        expected = (samples * 255 / (2 ** about["bitdepth"] - 1)).round()
        assert (expected[..., 3].min() < 255) == transparent

        pictures.append(show(screen, data))
        difference = abs(premultiplied(pictures[-1]) - premultiplied(expected))
        assert difference.max() <= (1 if transparent else 0)
    assert (pictures[0] == pictures[1]).all()


def photograph():
    """Smooth, so that JPEG keeps it well, and different under each turn and mirror."""
    y, x = numpy.mgrid[:24, :40]
    return Image.fromarray(numpy.dstack([x * 6, y * 10, 255 - x * 3 - y * 2]).astype("u1"))


def saved(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, quality=95, **options)
    return file.getvalue()


@pytest.mark.parametrize("progressive", [False, True], ids=["baseline", "progressive"])
@pytest.mark.parametrize(("mode", "subsampling"), [("RGB", 0), ("RGB", 2), ("L", 0), ("CMYK", 0)])
def test_a_jpeg_shows_what_another_program_reads(screen, mode, subsampling, progressive):
    source = photograph().convert(mode)
    data = saved(source, progressive=progressive, subsampling=subsampling)
    shown = show(screen, data).astype(int)
    assert abs(shown - numpy.asarray(Image.open(io.BytesIO(data)).convert("RGBA"))).max() <= 1
    # Pillow uses libjpeg too, so the picture that went in is the check on both.
    assert abs(shown - numpy.asarray(source.convert("RGBA"))).max() <= 12


@pytest.mark.parametrize(("kind", "order"), [("JPEG", "<"), ("JPEG", ">"), ("PNG", ">")])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_is_turned_upright(screen, orientation, kind, order):
    entries = struct.pack(f"{order}HHII", 0x100, 4, 1, 40)
    entries += struct.pack(f"{order}HHIHH", 0x112, 3, 1, orientation, 0)
    start = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HIH", 42, 8, 2)
    data = saved(photograph(), kind, exif=b"Exif\0\0" + start + entries + bytes(4))
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    assert upright.size == ((24, 40) if orientation > 4 else (40, 24))
    assert abs(show(screen, data).astype(int) - numpy.asarray(upright.convert("RGBA"))).max() <= 1


@pytest.mark.parametrize("exif", [b"", b"MM", b"II*\0\xff\xff\xff\xff", b"MM\0*\0\0\0\x08\xff\xff"])
def test_broken_exif_data_leaves_a_photograph_as_it_is(screen, exif):
    assert show(screen, saved(photograph(), exif=b"Exif\0\0" + exif)).shape == (24, 40, 4)


def test_a_1080p_png_keeps_every_pixel(start_daemon):
    daemon = start_daemon(size="1920x1080")
    noise = numpy.random.default_rng(1).integers(0, 256, (1080, 1920, 3), "u1")
    assert (
        show(daemon, saved(Image.fromarray(noise), "PNG", compress_level=0))[..., :3] == noise
    ).all()


def with_flipped_byte(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 0xFF]) + data[middle + 1 :]


def claiming_size(jpeg, width, height):
    at = jpeg.index(b"\xff\xc0") + 5
    return jpeg[:at] + struct.pack(">HH", height, width) + jpeg[at + 4 :]


PNG = make_png(RGBA, 8, False, True)
JPEG = saved(Image.effect_noise((64, 64), 60))
NO_PIXELS = chunk(b"IDAT", b"") + chunk(b"IEND", b"")
BAD_FILES = {
    "empty": (b"", 2, "is empty"),
    "words": (b"hello\n", 2, "is not a PNG, JPEG, GIF, WebP or SVG"),
    "bmp": (saved(photograph(), "BMP"), 2, "is a BMP, not a PNG, JPEG, GIF, WebP or SVG; convert"),
    "video": (b"\0\0\0\x20ftypisom", 2, "is a video"),
    "download": (b"<!doctype html><html><svg/>", 2, "is a web page"),
    "short png": (PNG[:-40], 2, "is a damaged PNG: the file is cut short"),
    "damaged png": (with_flipped_byte(PNG), 2, "is a damaged PNG"),
    "short jpeg": (JPEG[:-400], 2, "is a damaged JPEG: the file is cut short"),
    "jpeg with a hole": (JPEG[:900] + JPEG[-400:], 2, "is a damaged JPEG"),
    # These have no pixels to speak of, so only a check before decoding gives this message.
    "vast png": (header(2**31 - 1, 2**31 - 1) + NO_PIXELS, 5, "is 2147483647x2147483647"),
    "vast jpeg": (claiming_size(JPEG, 60000, 50000), 5, "is 60000x50000"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_bad_file_is_explained_and_the_screen_stays_as_it_was(screen, tmp_path, case):
    data, status, message = BAD_FILES[case]
    show(screen, PNG)
    before = screen.snapshot()
    path = tmp_path / "picture.png"
    path.write_bytes(data)
    for command in (
        ["picture", "set", "p", path, "--size", "full"],
        ["image", "set", "i", path],
        ["timer", "start", "t", "5", "--icon", path],
    ):
        done = screen.ctl(*command)
        assert done.returncode == status
        assert f"{path} {message}" in done.stderr
    assert (screen.snapshot() == before).all()


def test_a_picture_past_the_limit_needs_a_size(daemon):
    done = daemon.ctl("picture", "set", "p", "-", input=header(4097, 1) + NO_PIXELS, text=False)
    assert done.returncode == 5
    assert b"is 4097x1, and the limit is 4096x4096; a picture that is given a size" in done.stderr


def test_endless_input_that_is_no_picture_is_refused():
    command = [OOZECTL, "picture", "set", "p", "/dev/zero"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert "/dev/zero is not a PNG, JPEG" in done.stderr


def test_the_largest_images_fit_twice_and_no_more(daemon):
    pixels = bytes(4096 * 4096 * 4)
    for name in b"a", b"b":
        daemon.ok(b"image set " + name + b" 4096x4096\n" + pixels)
    refusal = daemon.ask(b"image set c 1x1\nrgba")
    assert (refusal.code, "128 MiB" in refusal.message) == ("limit", True)


def test_a_4k_picture_is_shown_and_the_daemon_keeps_only_its_pixels(daemon, tmp_path):
    def resident_mib():
        with open(f"/proc/{daemon.process.pid}/statm") as statm:
            return int(statm.read().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20

    before = resident_mib()
    Image.new("RGB", (3840, 2160), "red").save(tmp_path / "4k.jpg")
    assert daemon.ctl("picture", "set", "p", tmp_path / "4k.jpg").returncode == 0
    assert daemon.ok("picture get p")["width"] == "3840"
    assert daemon.snapshot()[..., 0].min() > 250
    assert is_sanitized() or resident_mib() - before < 48


def test_a_large_image_on_its_way_holds_up_no_other_client(daemon):
    slow = daemon.connect()
    slow.send(b"image set a 4096x4096\n" + bytes(2**22))
    other = b"image set b 4096x1025\n" + bytes(4096 * 1025 * 4)
    daemon.ok(other)
    assert daemon.batch("timer start credit 5", b"image set c 1x1\nrgba").code == "ok"


def test_the_daemon_loads_no_decoder_until_its_configuration_names_a_file(daemon):
    def libraries():
        with open(f"/proc/{daemon.process.pid}/maps") as maps:
            text = maps.read()
        return "libpng" in text, "libjpeg" in text

    assert daemon.ctl("picture", "set", "p", "-", input=JPEG, text=False).returncode == 0
    assert libraries() == (False, False)
    (daemon.config.parent / "a.jpg").write_bytes(JPEG)
    daemon.config.write_text("[picture a]\nfile = a.jpg")
    daemon.ok("reload")
    assert libraries() == (False, True)


def test_no_damage_to_a_file_does_worse_than_a_refusal(screen):
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"
    files = [PNG, saved(photograph(), exif=exif), saved(photograph(), progressive=True)]
    random = numpy.random.default_rng(1)
    statuses = set()
    for trial in range(90):
        data = bytearray(files[trial % 3])
        for at in random.integers(4, min(len(data), 60 + trial * 8), 3):
            data[at] = random.integers(256)
        done = screen.ctl("image", "set", "i", "-", input=bytes(data), text=False)
        assert done.returncode in (0, 2, 5), done.stderr
        assert done.stderr.count(b"oozectl: ") == (done.returncode != 0), done.stderr
        statuses.add(done.returncode)
    assert statuses >= {0, 2}
