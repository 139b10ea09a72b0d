"""Universal VTT maps, whose coordinates count squares of the grid from a larger map's corner."""

from collections.abc import Iterator

from .document import MapError, Node, nodes
from .selection import Selection
from .shapes import Outline, Wall


def _lines(document: Node, key: str) -> list[list[Node]]:
    lines = document.get(key) or []
    if not isinstance(lines, list):
        raise MapError(f"'{key}' is not a list")
    return [nodes(line, key) for line in lines]


def walls(document: Node, selection: Selection) -> Iterator[Wall]:
    """The format has no layers, so its three lists stand for them."""
    resolution = document.child("resolution")
    scale, origin = resolution.positive("pixels_per_grid"), resolution.child("map_origin")
    left, top = origin.number("x", 0), origin.number("y", 0)
    doors = [door for door in document.children("portals") if door.flag("closed", True)]
    layers = {
        "walls": _lines(document, "line_of_sight"),
        "objects": _lines(document, "objects_line_of_sight"),
        "doors": [door.children("bounds") for door in doors],
    }
    for name, lines in layers.items():
        for line in lines if selection.takes([name], True) else []:
            points = [((p.number("x") - left) * scale, (p.number("y") - top) * scale) for p in line]
            yield from Outline(points, False).walls()
