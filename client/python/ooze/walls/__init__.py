"""Reads the walls of a Tiled or Universal VTT map, in the pixels of the map's picture.

walls = ooze.walls.read("level.tmx")
overlay.wall_set("level", [point for wall in walls for point in wall], segments=True)
"""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from . import tiled, vtt
from .document import MapError, blaming, load
from .level import Builder, Level
from .selection import Selection
from .shapes import Wall

__all__ = ["Level", "MapError", "Wall", "read", "read_split"]


def read(
    path: str | os.PathLike[str],
    layers: Iterable[str] = (),
    solid: Iterable[str] = (),
    warn: Callable[[str], object] = lambda _: None,
) -> list[Wall]:
    """The walls of the named layers, or with no names of every visible one. Raises MapError.

    In a tile layer named in `solid`, each cell that has a tile is a block.
    """
    return _read(Path(path), Selection(layers, solid), Builder(split=False), warn).walls


def read_split(
    path: str | os.PathLike[str],
    layers: Iterable[str] = (),
    solid: Iterable[str] = (),
    warn: Callable[[str], object] = lambda _: None,
) -> Level:
    """The same, but named objects and doors are kept apart, and named points are given too."""
    return _read(Path(path), Selection(layers, solid), Builder(split=True), warn)


def _read(
    path: Path, selection: Selection, builder: Builder, warn: Callable[[str], object]
) -> Level:
    left = top = 0.0
    with blaming(path):
        document = load(path)
        if "resolution" in document or "line_of_sight" in document:
            vtt.read(document, selection, builder)
        else:
            left, top = tiled.read(document, selection, builder)
        selection.check(bool(builder.wall_count or builder.level.points))
    if left or top:
        warn(f"{path}: its picture begins at {left:.9g},{top:.9g}; give the space that --origin")
    for name in selection.hidden:
        warn(f"{path}: the layer '{name}' is hidden, and is left out unless --layer names it")
    if selection.bare and not selection.has_solid:
        names = ", ".join(f"'{name}'" for name in selection.bare)
        warn(f"{path}: no tile of {names} has a collision shape; --solid NAME makes blocks of them")
    return builder.level
