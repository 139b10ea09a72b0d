"""Tile layers: reading their cells, and merging the outlines of neighbours.

A million cells cannot be gone through edge by edge in Python. So each edge that a tile can have
gets one integer for each row, with a bit for each column. Outlines all run clockwise, so an edge
that two neighbours share is there once in each direction, and an exclusive-or removes it.
"""

import base64
import ctypes
import math
import re
import struct
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from .document import MapError, Node
from .grid import Grid, Line
from .level import COORDINATE_MAX, TOO_MANY, WALLS_MAX
from .shapes import Outline, Point, Wall, tidy

CELLS_MAX = 4096 * 4096
SPAN_MAX = 16384


def _unzstd(data: bytes, size: int) -> bytes:
    try:
        zstd = ctypes.CDLL("libzstd.so.1")
    except OSError:
        raise MapError("its compression, zstd, needs the library libzstd1") from None
    zstd.ZSTD_decompress.restype = ctypes.c_size_t
    zstd.ZSTD_getErrorName.restype = ctypes.c_char_p
    cells = ctypes.create_string_buffer(size)
    length = zstd.ZSTD_decompress(cells, ctypes.c_size_t(size), data, ctypes.c_size_t(len(data)))
    if length > size:
        raise ValueError(zstd.ZSTD_getErrorName(ctypes.c_size_t(length)).decode())
    return cells.raw[:length]


def _unpack(text: str, compression: str, count: int) -> Sequence[int]:
    if compression not in ("", "zlib", "gzip", "zstd"):
        raise MapError(
            f"its compression, {compression:.20}, is not supported; in Tiled's Map Properties, "
            "choose another Tile Layer Format"
        )
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
        if compression == "zstd":
            data = _unzstd(data, 4 * count + 4)
        elif compression:
            data = inflater.decompress(data, 4 * count + 4)
    except (ValueError, zlib.error) as error:
        raise MapError(f"its data is damaged: {error}") from None
    if len(data) > 4 * count:
        raise MapError(f"its data expands to more than its {count:,} cells")
    if compression in ("zlib", "gzip") and not inflater.eof:
        raise MapError("its data is damaged: it stops short")
    return struct.unpack_from(f"<{len(data) // 4}I", data)


def _read_gids(layer: Node, chunk: Node, count: int) -> Sequence[int]:
    data = chunk.get("data", [])
    encoding = layer.word("encoding", "csv")
    if encoding not in ("csv", "base64"):
        raise MapError(f"its encoding, {encoding:.20}, is not supported")
    gids: Sequence[int]
    if encoding == "base64":
        gids = _unpack(str(data), layer.word("compression"), count)
    else:
        try:
            gids = list(map(int, data.replace(",", " ").split() if isinstance(data, str) else data))
        except (TypeError, ValueError, OverflowError) as error:
            raise MapError(f"its data is damaged: {error!s:.80}") from None
    if len(gids) != count:
        raise MapError(f"its data has {len(gids):,} cells, and its size says {count:,}")
    return gids


def chunks_of(layer: Node) -> list[Node]:
    """An infinite map's layer is in pieces; any other is one."""
    data = layer.get("data")
    is_empty = not data or (isinstance(data, str) and data.isspace())
    return layer.children("chunks") or ([] if is_empty else [layer])


def count_cells(layer: Node) -> int:
    """Without reading them."""
    return sum(int(c.positive("width")) * int(c.positive("height")) for c in chunks_of(layer))


def _runs(mask: int) -> Iterator[tuple[int, int]]:
    return (run.span() for run in re.finditer("1+", f"{mask:b}"[::-1]))


def _bits(mask: int) -> Iterator[int]:
    return (bit.start() for bit in re.finditer("1", f"{mask:b}"[::-1]))


class _Slot(NamedTuple):
    """One edge of a tile, in the square of the lattice where it begins."""

    edge: Wall
    direction: int  # backward, forward, or part of no polygon
    right: int
    down: int


def _slots(outlines: Iterable[Outline], step: Point) -> Iterator[_Slot]:
    width, height = step
    for outline in outlines:
        joins = outline.closed and len(outline.points) > 2
        for start, end in outline.walls():
            first, last = sorted((start, end))
            if not all(abs(x / width) < 1024 > abs(y / height) for x, y in (first, last)):
                raise MapError("a collision shape lies hundreds of cells from its tile")
            column, row = math.floor(first[0] / width), math.floor(first[1] / height)
            left, top = column * width, row * height
            edge = tidy(first[0] - left, first[1] - top), tidy(last[0] - left, last[1] - top)
            if start != end:
                yield _Slot(edge, start < end if joins else 2, column, row)


def _stride(edge: Wall, step: Point) -> tuple[int, int] | None:
    """The columns and rows to the same edge in line with it, if that would touch it."""
    (x1, y1), (x2, y2) = edge
    for columns, rows in (1, 0), (0, 1), (1, 1), (1, -1):
        if (x2 - x1, y2 - y1) == (columns * step[0], rows * step[1]):
            return columns, rows
    return None


def _spans(edge: Wall, step: Point, rows: dict[int, int]) -> Iterator[tuple[int, int, int, int]]:
    """The column and row of a wall's first cell, and of its last."""
    stride = _stride(edge, step)
    if stride is None:
        for row, mask in rows.items():
            yield from ((column, row, column, row) for column in _bits(mask))
    elif stride == (1, 0):
        for row, mask in rows.items():
            yield from ((start, row, end - 1, row) for start, end in _runs(mask))
    else:
        slant = stride[0] * stride[1]
        tops: dict[int, tuple[int, int]] = {}
        for row, mask in rows.items():
            for column in _bits(mask & ~(rows.get(row - 1, 0) << 1 + slant >> 1)):
                tops[column - slant * row] = column, row
            for column in _bits(mask & ~(rows.get(row + 1, 0) << 1 - slant >> 1)):
                top = tops[column - slant * row]
                yield (*top, column, row) if slant >= 0 else (column, row, *top)


def _check_count(slots: dict[int, set[_Slot]], uses: Counter[int], step: Point) -> None:
    """An edge that can be neither joined nor cancelled is a wall wherever its tile is."""
    ways = {(slot.edge, slot.direction) for tile in slots.values() for slot in tile}
    certain = (
        uses[gid]
        for gid, tile in slots.items()
        for edge, direction, _, _ in tile
        if (edge, 1 - direction) not in ways and not _stride(edge, step)
    )
    if sum(certain) > WALLS_MAX:
        raise MapError(TOO_MANY)


def _read_lines(layer: Node, grid: Grid) -> list[Line]:
    lines: list[Line] = []
    for chunk in chunks_of(layer):
        width, height = int(chunk.positive("width")), int(chunk.positive("height"))
        left, top = int(chunk.number("x", 0)), int(chunk.number("y", 0))
        if max(abs(left), abs(top)) > COORDINATE_MAX:
            raise MapError("it has a chunk that is millions of pixels away")
        if gids := _read_gids(layer, chunk, width * height):
            lines += (line for line in grid.lines(gids, width, left, top) if any(line.gids))
    return lines


def layer_walls(
    layer: Node, grid: Grid, offset: Point, outlines_of: Callable[[int], Iterable[Outline]]
) -> Iterator[Wall]:
    """`outlines_of` gives a tile's shapes, from the top left of its cell."""
    width, height = grid.step
    lines = _read_lines(layer, grid)
    leftmost = min((line.columns[0] for line in lines), default=0)
    if any((line.columns[-1] - leftmost) * width >= SPAN_MAX * grid.cell[0] for line in lines):
        raise MapError(f"it is over {SPAN_MAX:,} tiles wide")
    uses = Counter(chain.from_iterable(line.gids for line in lines))
    slots = {gid: set(_slots(outlines_of(gid), grid.step)) if gid else set() for gid in uses}
    _check_count(slots, uses, grid.step)

    # For each edge, a mask for each direction and row. Bit 0 stands for the column `first`.
    masks: dict[Wall, list[dict[int, int]]] = defaultdict(lambda: [{}, {}, {}])
    first = leftmost + min((slot.right for tile in slots.values() for slot in tile), default=0)
    for row, columns, gids in lines:
        places: dict[int, int] = defaultdict(int)
        for bit, gid in zip(range(0, 2 * len(gids), columns.step), gids, strict=False):
            if slots[gid]:
                places[gid] |= 1 << bit
        for gid, mask in places.items():
            for edge, direction, right, down in slots[gid]:
                rows = masks[edge][direction]
                rows[row + down] = rows.get(row + down, 0) | mask << columns[0] + right - first

    left, top = offset[0] + grid.origin[0] + first * width, offset[1] + grid.origin[1]
    for edge, (backward, forward, unjoined) in sorted(masks.items()):
        rows = {
            row: backward.get(row, 0) ^ forward.get(row, 0) | unjoined.get(row, 0)
            for row in sorted({*backward, *forward, *unjoined})
        }
        (x1, y1), (x2, y2) = (tidy(x + left, y + top) for x, y in edge)
        for column, row, last_column, last_row in _spans(edge, grid.step, rows):
            yield (
                (x1 + column * width, y1 + row * height),
                (x2 + last_column * width, y2 + last_row * height),
            )
