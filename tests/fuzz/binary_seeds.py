"""The seeds that are not text, by target."""

import io
import struct

import png
from PIL import Image, ImageCms


def exif(orientation):
    tags = Image.Exif()
    tags[0x112] = orientation
    return tags.tobytes()


def saved(mode, kind, **options):
    file = io.BytesIO()
    Image.radial_gradient("L").resize((9, 5)).convert(mode).save(file, kind, **options)
    return file.getvalue()


def animated(kind, mode, **options):
    rest = [
        Image.linear_gradient("L").rotate(turn).resize((9, 5)).convert(mode) for turn in (0, 90)
    ]
    return saved(mode, kind, save_all=True, append_images=rest, duration=20, loop=2, **options)


def pictures():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    deep = io.BytesIO()
    png.Writer(3, 2, greyscale=False, bitdepth=16, interlace=True).write(deep, [range(9)] * 2)
    return [
        deep.getvalue(),
        exif(6).removeprefix(b"Exif\0\0"),
        *(saved(mode, "PNG", exif=exif(8), compress_level=0) for mode in ("1", "P", "LA", "RGBA")),
        *(saved(mode, "JPEG", exif=exif(5), optimize=True) for mode in ("L", "RGB", "CMYK")),
        saved("RGB", "JPEG", progressive=True),
        *(saved("RGB", kind, icc_profile=profile) for kind in ("JPEG", "PNG", "WEBP")),
        saved("RGBA", "WEBP", exif=exif(6), lossless=True),
        *(animated("GIF", "P", disposal=way, transparency=0) for way in (2, 3)),
        animated("PNG", "P"),
        animated("PNG", "RGBA", disposal=[0, 1, 2], blend=1),
        animated("WEBP", "RGBA"),
    ]


def packets(*messages):
    return b"".join(bytes([len(message)]) + message for message in messages)


def window_messages():
    state, done, pointer = (
        struct.pack("6i32s", *words, b"HDMI-A-1")
        for words in [(1, 320, 200, 90, 0, 1), (2, 0, 0, 0, 0, 0), (3, 10, 20, 1, 0, 0)]
    )
    first = struct.pack("11i", 3, 320, 200, 0, 0, 8, 8, 4, 4, 32, 32)
    return [packets(state, done, pointer, state), packets(first, struct.pack("3i", 4, 0, 0))]


SEEDS = {
    "image-file": pictures(),
    "request": [struct.pack("5I", 1, 0, 35, 41, 53)],
    "window": window_messages(),
}
