"""Outlines of Tiled's objects. The y axis points down, so angles run clockwise."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from .document import Node

Point: TypeAlias = tuple[float, float]
Wall: TypeAlias = tuple[Point, Point]

_CURVE_ERROR = 0.25  # pixels between a curve and the walls that stand for it
_QUARTER_STEPS_MAX = 128


def tidy(x: float, y: float) -> Point:
    """To a ten-thousandth of a pixel, so that a quarter turn is exact; and never -0."""
    return round(x, 4) + 0.0, round(y, 4) + 0.0


class Outline(NamedTuple):
    """A polygon, or with `closed` false a polyline."""

    points: list[Point]
    closed: bool

    def mapped(self, move: Callable[[float, float], Point]) -> "Outline":
        """The same with each point moved."""
        return Outline([move(x, y) for x, y in self.points], self.closed)

    def walls(self) -> Iterator[Wall]:
        """A polygon's walls run clockwise."""
        points = [tidy(x, y) for x, y in self.points]
        if self.closed and len(points) > 2:
            points.append(points[0])
            if sum(ax * by - bx * ay for (ax, ay), (bx, by) in pairwise(points)) < 0:
                points.reverse()
        return pairwise(points)


def rectangle(width: float, height: float) -> Outline:
    """One with no width or no height is a line."""
    if width == 0 or height == 0:
        return Outline([(0, 0), (width, height)], False)
    return Outline([(0, 0), (width, 0), (width, height), (0, height)], True)


def _rounded(width: float, height: float, radius_x: float, radius_y: float) -> Outline:
    radius = max(abs(radius_x), abs(radius_y), 1)
    step = 2 * math.acos(1 - _CURVE_ERROR / min(radius, 1e6))
    steps = min(max(math.ceil(math.pi / 2 / step), 3), _QUARTER_STEPS_MAX)
    right, bottom = width - radius_x, height - radius_y
    centres = [(right, bottom), (radius_x, bottom), (radius_x, radius_y), (right, radius_y)]
    points = []
    for quarter, (x, y) in enumerate(centres):
        for index in range(steps + 1):
            angle = (quarter + index / steps) * math.pi / 2
            points.append((x + radius_x * math.cos(angle), y + radius_y * math.sin(angle)))
    return Outline(points, True)


def _has(thing: Node, key: str) -> bool:
    return key in thing and thing[key] is not False


def outline_of(thing: Node) -> Outline | None:
    """About the object's own origin. Points and text have none."""
    for key in "polygon", "polyline":
        if key in thing:
            points = [(point.number("x"), point.number("y")) for point in thing.children(key)]
            return Outline(points, key == "polygon")
    if _has(thing, "point") or _has(thing, "text"):
        return None
    width, height = thing.number("width", 0), thing.number("height", 0)
    if width and height and _has(thing, "ellipse"):
        return _rounded(width, height, width / 2, height / 2)
    if width and height and _has(thing, "capsule"):
        radius = min(width, height) / 2
        return _rounded(width, height, radius, radius)
    return rectangle(width, height)


def is_point(thing: Node) -> bool:
    """Rather than a shape."""
    return _has(thing, "point")


def placing(thing: Node, position: Point) -> Callable[[float, float], Point]:
    """From steps in the picture, before the object is turned, to points there."""
    left, top = position
    angle = math.radians(thing.number("rotation", 0))
    cos, sin = math.cos(angle), math.sin(angle)
    return lambda x, y: (left + x * cos - y * sin, top + x * sin + y * cos)
