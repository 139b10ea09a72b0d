"""Writing animated files byte by byte, since Pillow cannot write every way of disposing."""

import io
import struct
import zlib
from dataclasses import dataclass

import numpy
from PIL import Image, ImageSequence

KEEP, CLEAR, RESTORE = range(3)


@dataclass
class Patch:
    pixels: numpy.ndarray  # indices for a GIF, and otherwise RGBA
    left: int = 0
    top: int = 0
    delay_ms: int = 50
    disposal: int = KEEP
    blend: bool = True
    transparent: int | None = None
    palette: bytes | None = None
    interlaced: bool = False

    @property
    def size(self):
        return self.pixels.shape[1], self.pixels.shape[0]


def gif_pixels(indices):
    """LZW that never compresses: a clear code comes before the codes could grow past 9 bits."""
    codes = []
    for start in range(0, len(indices), 250):
        codes += [256, *indices[start : start + 250]]
    bits = (numpy.array([*codes, 257])[:, None] >> numpy.arange(9)) & 1
    data = numpy.packbits(bits.astype("u1"), bitorder="little").tobytes()
    blocks = (data[at : at + 255] for at in range(0, len(data), 255))
    return b"\x08" + b"".join(bytes([len(block)]) + block for block in blocks) + b"\0"


def gif(size, palette, patches, repeats=0, background=0):
    data = b"GIF89a" + struct.pack("<HHBBB", *size, 0xF7, background, 0) + palette
    if repeats is not None:
        data += b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<H", repeats) + b"\0"
    for patch in patches:
        flags = (patch.disposal + 1) << 2 | (patch.transparent is not None)
        control = struct.pack("<BHB", flags, patch.delay_ms // 10, patch.transparent or 0)
        flags = (0x87 if patch.palette else 0) | (0x40 if patch.interlaced else 0)
        rows = patch.pixels
        if patch.interlaced:
            rows = numpy.vstack([rows[0::8], rows[4::8], rows[2::4], rows[1::2]])
        data += b"!\xf9\x04" + control + b"\0,"
        data += struct.pack("<4HB", patch.left, patch.top, *patch.size, flags)
        data += (patch.palette or b"") + gif_pixels(rows.ravel().tolist())
    return data + b";"


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def deflated(pixels):
    return zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels.astype("u1")))


def apng(size, patches, plays=0, poster=None):
    """A poster is shown by programs that know no APNG, and is not a frame."""
    data = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">II5B", *size, 8, 6, 0, 0, 0))
    data += chunk(b"acTL", struct.pack(">II", len(patches), plays))
    if poster is not None:
        data += chunk(b"IDAT", deflated(poster))
    numbers = (struct.pack(">I", number) for number in range(2**31))
    for patch in patches:
        place = (*patch.size, patch.left, patch.top, patch.delay_ms, 1000)
        control = struct.pack(">4I2H2B", *place, patch.disposal, patch.blend)
        data += chunk(b"fcTL", next(numbers) + control)
        pixels = deflated(patch.pixels)
        for part in pixels[:9], pixels[9:]:
            if patch is patches[0] and poster is None:
                data += chunk(b"IDAT", part)
            else:
                data += chunk(b"fdAT", next(numbers) + part)
    return data + chunk(b"IEND", b"")


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def riff(kind, data):
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def three_bytes(*numbers):
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def webp(size, patches, plays=0):
    data = riff(b"VP8X", b"\x12\0\0\0" + three_bytes(size[0] - 1, size[1] - 1))
    data += riff(b"ANIM", struct.pack("<IH", 0, plays))
    for patch in patches:
        still = saved(Image.fromarray(patch.pixels.astype("u1")), "WEBP", lossless=True)
        width, height = patch.size
        place = three_bytes(patch.left // 2, patch.top // 2, width - 1, height - 1, patch.delay_ms)
        flags = (not patch.blend) << 1 | (patch.disposal == CLEAR)
        data += riff(b"ANMF", place + bytes([flags]) + still[still.index(b"VP8L") :])
    return riff(b"RIFF", b"WEBP" + data)


def pillows_frames(data):
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(data)))
    return [numpy.asarray(frame.convert("RGBA")) for frame in frames]


def flat(color, size=(8, 8)):
    return numpy.asarray(Image.new("RGBA", size, color))


def colors(*names, size=(8, 8), delay_ms=100, plays=0):
    return apng(size, [Patch(flat(name, size), delay_ms=delay_ms) for name in names], plays)


def difference(actual, expected):
    """As it would be seen: the colour of a faint pixel counts for little."""
    pair = [numpy.asarray(rgba, float) for rgba in (actual, expected)]
    seen = [numpy.dstack([each[..., :3] * each[..., 3:] / 255, each[..., 3]]) for each in pair]
    return abs(seen[0] - seen[1]).max()
