"""A map's walls, with its named objects and its doors kept apart."""

import re
import unicodedata
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from itertools import count, islice

from .document import MapError
from .shapes import Point, Wall

WALLS_MAX = 1_000_000
TOO_MANY = f"it has more than {WALLS_MAX:,} walls; choose layers with --layer"
COORDINATE_MAX = 1e7


@dataclass
class Level:
    """The names are fit for the daemon."""

    walls: list[Wall] = field(default_factory=list)
    """Those that have no name."""
    named: dict[str, list[Wall]] = field(default_factory=dict)
    open: set[str] = field(default_factory=set)
    """The names of the doors that are open at the start."""
    points: dict[str, Point] = field(default_factory=dict)


class Builder:
    """Unless it is to split, it puts all walls together, and leaves out points and open doors."""

    def __init__(self, split: bool) -> None:
        self.level = Level()
        self.wall_count = 0
        self._split = split
        self._names: dict[str, str] = {}
        self._numbers: dict[str, count[int]] = {}

    def _unused(self, title: str, used: Container[str]) -> str:
        letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", title))
        stem = name = re.sub(r"[^A-Za-z0-9_.]+", "-", letters)[:32].strip("-") or "object"
        while name in used:
            name = f"{stem}-{next(self._numbers.setdefault(stem, count(2)))}"
        return name

    def door_title(self) -> str:
        """For a door that has none."""
        return f"door{next(self._numbers.setdefault('', count(1)))}"

    def add_walls(self, found: Iterable[Wall], title: str = "", is_open: bool = False) -> int:
        """Objects with the same title share a name. Returns how many walls were taken."""
        room = WALLS_MAX - self.wall_count
        walls = list(islice((wall for wall in found if wall[0] != wall[1]), room + 1))
        if len(walls) > room:
            raise MapError(TOO_MANY)
        if not all(abs(a) + abs(b) + abs(c) + abs(d) <= COORDINATE_MAX for (a, b), (c, d) in walls):
            raise MapError("it has a wall that is millions of pixels away")
        if not walls or (is_open and not self._split):
            return 0
        self.wall_count += len(walls)
        if not (title and self._split):
            self.level.walls += walls
            return len(walls)
        if title not in self._names:
            self._names[title] = self._unused(title, self.level.named)
        self.level.named.setdefault(self._names[title], []).extend(walls)
        if is_open:
            self.level.open.add(self._names[title])
        return len(walls)

    def add_point(self, point: Point, title: str) -> None:
        """Points with the same title are numbered."""
        if title and self._split:
            if not abs(point[0]) + abs(point[1]) <= COORDINATE_MAX:
                raise MapError("it has a point that is millions of pixels away")
            self.level.points[self._unused(title, self.level.points)] = point
