"""Reads the walls of a Tiled or Universal VTT map, in the pixels of the map's picture.

walls = ooze.walls.read("level.tmx")
overlay.wall_set("level", [point for wall in walls for point in wall], segments=True)
"""

import os
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from . import tiled, vtt
from .document import MapError, blaming, load
from .selection import Selection
from .shapes import Wall

__all__ = ["MapError", "Wall", "read"]

WALLS_MAX = 1_000_000
COORDINATE_MAX = 1e7


def read(
    path: str | os.PathLike[str],
    layers: Iterable[str] = (),
    solid: Iterable[str] = (),
    warn: Callable[[str], object] = lambda _: None,
) -> list[Wall]:
    """The walls of the named layers, or with no names of every visible one. Raises MapError.

    In a tile layer named in `solid`, each cell that has a tile is a block.
    """
    selection = Selection(layers, solid)
    with blaming(Path(path)):
        document = load(Path(path))
        is_vtt = "resolution" in document or "line_of_sight" in document
        found = vtt.walls(document, selection) if is_vtt else tiled.walls(document, selection)
        walls = list(islice((wall for wall in found if wall[0] != wall[1]), WALLS_MAX + 1))
        if len(walls) > WALLS_MAX:
            raise MapError(f"it has more than {WALLS_MAX:,} walls; choose layers with --layer")
        selection.check(bool(walls))
        if not all(abs(a) + abs(b) + abs(c) + abs(d) <= COORDINATE_MAX for (a, b), (c, d) in walls):
            raise MapError("it has a wall that is millions of pixels away")
    for name in selection.hidden:
        warn(f"{path}: the layer '{name}' is hidden, and is left out unless --layer names it")
    if selection.bare and not selection.has_solid:
        names = ", ".join(f"'{name}'" for name in selection.bare)
        warn(f"{path}: no tile of {names} has a collision shape; --solid NAME makes blocks of them")
    return walls
