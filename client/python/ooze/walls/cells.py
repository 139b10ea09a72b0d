"""Tile layers: reading their cells, and merging the outlines of neighbours.

A million cells cannot be gone through edge by edge in Python. So each edge that a tile can have
gets one integer for each row, with a bit for each column. Outlines all run clockwise, so an edge
that two neighbours share is there once in each direction, and an exclusive-or removes it.
"""

import base64
import math
import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from .document import MapError, Node
from .shapes import Outline, Point, Wall, tidy

CELLS_MAX = 4096 * 4096
SPAN_MAX = 16384


def _unpack(text: str, compression: str, count: int) -> Sequence[int]:
    if compression not in ("", "zlib", "gzip"):
        raise MapError(
            f"its compression, {compression:.20}, is not supported; in Tiled's Map Properties, "
            "choose another Tile Layer Format"
        )
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
        if compression:
            data = inflater.decompress(data, 4 * count + 4)
    except (ValueError, zlib.error) as error:
        raise MapError(f"its data is damaged: {error}") from None
    if len(data) > 4 * count:
        raise MapError(f"its data expands to more than its {count:,} cells")
    if compression and not inflater.eof:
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


class Edges:
    """The walls of one layer, whose cells are `size` and whose cell 0,0 is at `offset`."""

    def __init__(self, layer: Node, size: Point, offset: Point) -> None:
        self._layer, self._size, self._offset = layer, size, offset
        # For each edge, in a cell's own coordinates: backward, forward and unjoined masks by row.
        self._masks: dict[Wall, tuple[dict[int, int], ...]] = {}

    def _slots(self, outlines: Iterable[Outline]) -> list[tuple[dict[int, int], int, int]]:
        """Each edge is put in the cell where it begins, which may be a neighbour."""
        width, height = self._size
        slots = []
        for outline in outlines:
            for start, end in outline.walls():
                first, last = sorted((start, end))
                if not all(abs(x / width) < 1024 > abs(y / height) for x, y in (first, last)):
                    raise MapError("a collision shape lies over 1,024 cells from its tile")
                column, row = math.floor(first[0] / width), math.floor(first[1] / height)
                left, top = column * width, row * height
                edge = tidy(first[0] - left, first[1] - top), tidy(last[0] - left, last[1] - top)
                masks = self._masks.setdefault(edge, tuple(defaultdict(int) for _ in range(3)))
                joins = outline.closed and len(outline.points) > 2
                slots.append((masks[start < end if joins else 2], column + 1024, row))
        return slots

    def _gather(self, outlines_of: Callable[[int], Iterable[Outline]]) -> int:
        """Returns the column that bit 0 stands for."""
        chunks = chunks_of(self._layer)
        lefts = [int(chunk.number("x", 0)) for chunk in chunks]
        leftmost = min(lefts, default=0)
        slots: dict[int, list[tuple[dict[int, int], int, int]]] = {0: []}
        for chunk, left in zip(chunks, lefts, strict=True):
            width, height = int(chunk.positive("width")), int(chunk.positive("height"))
            if left + width - leftmost > SPAN_MAX:
                raise MapError(f"it is over {SPAN_MAX:,} tiles wide")
            gids = _read_gids(self._layer, chunk, width * height)
            for gid in set(gids) - slots.keys():
                slots[gid] = self._slots(outlines_of(gid))
            for row, start in enumerate(range(0, len(gids), width or 1), int(chunk.number("y", 0))):
                columns: dict[int, int] = defaultdict(int)
                for column, gid in enumerate(gids[start : start + width]):
                    if slots[gid]:
                        columns[gid] |= 1 << column
                for gid, mask in columns.items():
                    for masks, right, down in slots[gid]:
                        masks[row + down] |= mask << (left - leftmost + right)
        return leftmost - 1024

    def _spans(self, edge: Wall, rows: dict[int, int]) -> Iterator[tuple[int, int, int, int]]:
        """The column and row of a wall's first cell, and of its last."""
        (x1, y1), (x2, y2) = edge
        if (x2 - x1, y2 - y1) == (self._size[0], 0):
            for row, mask in rows.items():
                yield from ((start, row, end - 1, row) for start, end in _runs(mask))
        elif (x2 - x1, y2 - y1) == (0, self._size[1]):
            tops: dict[int, int] = {}
            for row, mask in rows.items():
                tops.update(dict.fromkeys(_bits(mask & ~rows.get(row - 1, 0)), row))
                ends = _bits(mask & ~rows.get(row + 1, 0))
                yield from ((column, tops[column], column, row) for column in ends)
        else:
            for row, mask in rows.items():
                yield from ((column, row, column, row) for column in _bits(mask))

    def walls(self, outlines_of: Callable[[int], Iterable[Outline]]) -> Iterator[Wall]:
        """`outlines_of` gives a tile's shapes, from the top left of its cell."""
        width, height = self._size
        left, top = self._offset[0] + self._gather(outlines_of) * width, self._offset[1]
        for edge, (backward, forward, unjoined) in sorted(self._masks.items()):
            numbers = sorted({*backward, *forward, *unjoined})
            rows = {row: backward[row] ^ forward[row] | unjoined[row] for row in numbers}
            (x1, y1), (x2, y2) = (tidy(x + left, y + top) for x, y in edge)
            for column, row, last_column, last_row in self._spans(edge, rows):
                yield (
                    (x1 + column * width, y1 + row * height),
                    (x2 + last_column * width, y2 + last_row * height),
                )
