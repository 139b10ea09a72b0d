"""Where Tiled draws a map's cells and objects, in each orientation.

In all four, the top left corners of the cells lie on a rectangular lattice. An orthogonal map uses
each of its points, and the others every second one.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .document import MapError, Node
from .shapes import Outline, Point, rectangle


class Line(NamedTuple):
    """Those of a chunk's cells that are side by side in one row of the lattice."""

    row: int
    columns: range
    gids: Sequence[int]


class Grid:
    """An orthogonal map's."""

    turns_by_sixths = False  # the meaning of a tile's flags
    alignment = "bottomleft"  # of a tile object, unless its tileset says

    def __init__(self, width: float, height: float) -> None:
        self.cell = width, height
        self.step = width, height  # of the lattice
        self.origin: Point = 0, 0

    def block(self) -> Outline:
        """A cell's outline, from its top left."""
        return rectangle(*self.cell)

    def project(self, x: float, y: float) -> Point:
        """From a step in the coordinates of objects to one in the picture."""
        return x, y

    def locate(self, x: float, y: float) -> Point:
        """The same for a point."""
        return x, y

    def corner(self, left: float, top: float, _bottom: float) -> Point:
        """The top left of the picture of a rectangle of cells."""
        return left * self.cell[0], top * self.cell[1]

    def lines(self, gids: Sequence[int], width: int, left: int, top: int) -> Iterator[Line]:
        """Of a chunk."""
        for row, start in enumerate(range(0, len(gids), width), top):
            yield Line(row, range(left, left + width), gids[start : start + width])


class Isometric(Grid):
    """Columns run down to the right, and rows down to the left."""

    alignment = "bottom"

    def __init__(self, width: float, height: float, rows: float) -> None:
        super().__init__(width, height)
        self.step = width / 2, height / 2
        self.origin = rows * width // 2 - width / 2, 0

    def block(self) -> Outline:
        x, y = self.step
        return Outline([(x, 0), (2 * x, y), (x, 2 * y), (0, y)], True)

    def project(self, x: float, y: float) -> Point:
        return (x - y) * self.step[0] / self.cell[1], (x + y) / 2

    def locate(self, x: float, y: float) -> Point:
        x, y = self.project(x, y)
        return x + self.origin[0] + self.step[0], y

    def corner(self, left: float, top: float, bottom: float) -> Point:
        return self.origin[0] + (left - bottom + 1) * self.step[0], (left + top) * self.step[1]

    def lines(self, gids: Sequence[int], width: int, left: int, top: int) -> Iterator[Line]:
        height = len(gids) // width
        for total in range(width + height - 1):
            xs = range(max(total - height + 1, 0), min(total + 1, width))
            shift = left - top - total
            columns = range(2 * xs.start + shift, 2 * xs.stop + shift, 2)
            yield Line(left + top + total, columns, [gids[(total - x) * width + x] for x in xs])


class Staggered(Grid):
    """Every second row or column is set off by half a cell. A diamond is a hexagon of side 0."""

    def __init__(self, width: float, height: float, document: Node) -> None:
        super().__init__(width // 2 * 2, height // 2 * 2)  # as Tiled rounds them
        self.turns_by_sixths = document.word("orientation") == "hexagonal"
        self._by_column = document.word("staggeraxis") == "x"
        self._parity = 0 if document.word("staggerindex") == "even" else 1
        along, across = self.cell if self._by_column else self.cell[::-1]
        side = document.number("hexsidelength", 0) if self.turns_by_sixths else 0
        if not 0 <= side <= along or min(self.cell) <= 0:
            raise MapError("its tiles are too small for their shape")
        tip = (along - side) // 2
        pitch, middle = tip + side, across / 2
        self.step = (pitch, middle) if self._by_column else (middle, pitch)
        self._corners = [
            *((0, middle), (tip, 0), (pitch, 0)),
            *((pitch + tip, middle), (pitch, across), (tip, across)),
        ]

    def block(self) -> Outline:
        corners = dict.fromkeys(self._corners)
        return Outline([(a, b) if self._by_column else (b, a) for a, b in corners], True)

    def corner(self, left: float, top: float, _bottom: float) -> Point:
        if self._by_column:
            return left * self.step[0], top * self.cell[1]
        return left * self.cell[0], top * self.step[1]

    def lines(self, gids: Sequence[int], width: int, left: int, top: int) -> Iterator[Line]:
        for row, columns, cells in super().lines(gids, width, left, top):
            if self._by_column:
                for first in 0, 1:
                    lower = (left + first) % 2 == self._parity
                    yield Line(2 * row + lower, columns[first::2], cells[first::2])
            else:
                start = 2 * left + (row % 2 == self._parity)
                yield Line(row, range(start, start + 2 * width, 2), cells)


def grid_of(document: Node) -> Grid:
    """Of a map."""
    orientation = document.word("orientation")
    width, height = document.positive("tilewidth"), document.positive("tileheight")
    if orientation == "orthogonal":
        return Grid(width, height)
    if orientation == "isometric":
        return Isometric(width, height, document.number("height"))
    if orientation in ("staggered", "hexagonal"):
        return Staggered(width, height, document)
    raise MapError(f"its orientation, {orientation:.20}, is not supported")
