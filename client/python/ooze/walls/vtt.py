"""Universal VTT maps, whose coordinates count squares of the grid from a larger map's corner."""

import math

from .document import MapError, Node, nodes
from .level import Builder
from .selection import Selection
from .shapes import Outline

# An outline that ends this near to its start, in pixels or in squares, is meant to be closed.
_GAP_PIXELS, _GAP_SQUARES = 2, 0.05


def _lines(document: Node, key: str) -> list[list[Node]]:
    lines = document.get(key) or []
    if not isinstance(lines, list):
        raise MapError(f"'{key}' is not a list")
    return [nodes(line, key) for line in lines]


def read(document: Node, selection: Selection, builder: Builder) -> None:
    """The format has no layers, so its three lists stand for them."""
    resolution = document.child("resolution")
    scale, origin = resolution.positive("pixels_per_grid"), resolution.child("map_origin")
    left, top = origin.number("x", 0), origin.number("y", 0)

    def outline(line: list[Node]) -> Outline:
        points = [((p.number("x") - left) * scale, (p.number("y") - top) * scale) for p in line]
        gap = math.dist(points[0], points[-1]) if len(points) > 3 else 0
        if 0 < gap <= max(_GAP_PIXELS, _GAP_SQUARES * scale):
            points.append(points[0])
        return Outline(points, False)

    for name, key in ("walls", "line_of_sight"), ("objects", "objects_line_of_sight"):
        for line in _lines(document, key) if selection.takes([name], True) else []:
            builder.add_walls(outline(line).walls())
    for door in document.children("portals") if selection.takes(["doors"], True) else []:
        walls = outline(door.children("bounds")).walls()
        builder.add_walls(walls, builder.door_title(), not door.flag("closed", True))
