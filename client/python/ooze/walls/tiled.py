"""Tiled's maps: layers, groups, templates, and the collision shapes of tiles."""

import math
from pathlib import Path
from typing import NamedTuple

from .cells import CELLS_MAX, count_cells, layer_walls
from .document import MapError, Node, blaming, find_beside, load
from .grid import Grid, Isometric, grid_of
from .level import Builder
from .selection import Selection
from .shapes import Outline, Point, is_point, outline_of, placing, tidy

_FLIPPED_ACROSS, _FLIPPED_DOWN, _FLIPPED_DIAGONALLY = 1 << 31, 1 << 30, 1 << 29
_TURNED_60, _TURNED_120 = 1 << 29, 1 << 28  # on a hexagonal map
_CHUNK_SIDE = 16
_TILE_BITS = (1 << 28) - 1
_SHAPE_KEYS = {"polygon", "polyline", "ellipse", "capsule", "point", "text"}


class _Reference(NamedTuple):
    """A tileset is read only when one of its tiles is needed."""

    first_gid: int
    node: Node
    file: Path


class _Tileset(NamedTuple):
    node: Node
    file: Path
    tiles: dict[int, Node]


class _Tile(NamedTuple):
    tileset: Node
    gid: int
    size: Point
    outlines: list[Outline]

    def drawn(self, size: Point, grid: Grid) -> list[Outline]:
        """Its shapes when it is drawn at this size, from the bottom left."""
        scale_x, scale_y = size[0] / self.size[0], size[1] / self.size[1]
        if self.tileset.word("fillmode") == "preserve-aspect-fit":
            scale_x = scale_y = min(scale_x, scale_y)
        diagonal = self.gid & _FLIPPED_DIAGONALLY and not grid.turns_by_sixths
        sixths = bool(self.gid & _TURNED_60) + 2 * bool(self.gid & _TURNED_120)
        angle = sixths * math.pi / 3 if grid.turns_by_sixths else 0
        cos, sin = math.cos(angle), math.sin(angle)
        width, height = size[::-1] if diagonal else size
        offset = self.tileset.child("tileoffset")
        centre_x = width / 2 + offset.number("x", 0) * scale_x
        centre_y = -height / 2 + offset.number("y", 0) * scale_y
        across = -1 if self.gid & _FLIPPED_ACROSS else 1
        down = -1 if self.gid & _FLIPPED_DOWN else 1

        def move(x: float, y: float) -> Point:
            x, y = (x - self.size[0] / 2) * scale_x, (y - self.size[1] / 2) * scale_y
            if diagonal:
                x, y = y, x
            x, y = x * across, y * down
            return centre_x + x * cos - y * sin, centre_y + x * sin + y * cos

        return [outline.mapped(move) for outline in self.outlines]

    def anchor(self, grid: Grid) -> Point:
        """Which point of it a tile object's position gives, in shares from its bottom left."""
        alignment = self.tileset.word("objectalignment", "unspecified")
        if alignment == "unspecified":
            alignment = grid.alignment
        x = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        return x, -1 if "top" in alignment else 0 if "bottom" in alignment else -0.5


def _place(thing: Node, outlines: list[Outline], grid: Grid, offset: Point) -> list[Outline]:
    x, y = grid.locate(thing.number("x", 0), thing.number("y", 0))
    move = placing(thing, (x + offset[0], y + offset[1]))
    return [outline.mapped(move) for outline in outlines]


def _shape(thing: Node, grid: Grid) -> list[Outline]:
    outline = outline_of(thing)
    return [outline.mapped(grid.project)] if outline else []


def _collision_grid(tileset: Node, tile_height: float) -> tuple[Grid, Point]:
    """An isometric tileset's shapes lie on the ground: one cell at the foot of the tile."""
    grid = tileset.child("grid")
    if grid.word("orientation") != "isometric":
        return Grid(1, 1), (0, 0)
    width, height = grid.positive("width"), grid.positive("height")
    return Isometric(width, height, 1), (0, tile_height - height)


def _references(nodes: list[Node], file: Path) -> list[_Reference]:
    return [_Reference(int(node.positive("firstgid")), node, file) for node in nodes]


class _Map:
    def __init__(self, document: Node, selection: Selection, builder: Builder) -> None:
        self._selection, self._builder = selection, builder
        self._file = document.file
        self._grid = grid_of(document)
        self._cell = document.positive("tilewidth"), document.positive("tileheight")
        self._cell_count = 0
        self._files: dict[tuple[Path, str], Node] = {}
        self._read_tilesets: dict[int, _Tileset] = {}
        self._tilesets = _references(document.children("tilesets"), self._file)
        self._chunks: list[Node] = []
        self._least_offset: Point = 0, 0

    def _load(self, file: Path, reference: str, what: str) -> Node:
        if (file, reference) not in self._files:
            path = find_beside(file, reference, what)
            with blaming(path):
                self._files[file, reference] = node = load(path)
                if node.word("type", what) != what:
                    raise MapError(f"it is not a {what}")
        return self._files[file, reference]

    def _tileset(self, reference: _Reference) -> _Tileset:
        _, node, file = reference
        if id(reference.node) not in self._read_tilesets:
            if "source" in node:
                node = self._load(file, node.text("source"), "tileset")
                file = node.file
            with blaming(f"tileset '{node.text('name')}'"):
                tiles = {int(tile.number("id")): tile for tile in node.children("tiles")}
            self._read_tilesets[id(reference.node)] = _Tileset(node, file, tiles)
        return self._read_tilesets[id(reference.node)]

    def _resolve(self, thing: Node, file: Path) -> tuple[Node, list[_Reference]]:
        """An object with its template filled in, and the tilesets that its gid counts in."""
        if not thing.get("template"):
            return thing, self._tilesets
        template = self._load(file, thing.text("template"), "template")
        base = template.child("object")
        if _SHAPE_KEYS & thing.keys():
            base = Node({key: base[key] for key in base.keys() - _SHAPE_KEYS})
        if "gid" in thing or "tileset" not in template:
            return Node(base | thing), self._tilesets
        return Node(base | thing), _references([template.child("tileset")], template.file)

    def _tile(self, gid: int, tilesets: list[_Reference]) -> _Tile:
        owners = [tileset for tileset in tilesets if tileset.first_gid <= gid & _TILE_BITS]
        if not owners or not 0 <= gid < 1 << 32:
            raise MapError(f"the tile {gid} is in no tileset")
        reference = max(owners, key=lambda owner: owner.first_gid)
        tileset = self._tileset(reference)
        tile = tileset.tiles.get((gid & _TILE_BITS) - reference.first_gid, Node())
        with blaming(f"tileset '{tileset.node.text('name')}'"):
            width, height = (
                tile.number(side, 0)
                or tile.number(f"image{side}", 0)
                or tileset.node.positive(f"tile{side}")
                for side in ("width", "height")
            )
            grid, offset = _collision_grid(tileset.node, height)
            outlines = []
            for entry in tile.child("objectgroup").children("objects"):
                thing = self._resolve(entry, tileset.file)[0]
                outlines += _place(thing, _shape(thing, grid), grid, offset)
        return _Tile(tileset.node, gid, (width, height), outlines)

    def _object_outlines(self, thing: Node, tilesets: list[_Reference]) -> list[Outline]:
        if not thing.number("gid", 0):
            return _shape(thing, self._grid)
        tile = self._tile(int(thing.number("gid")), tilesets)
        size = thing.number("width", 0) or tile.size[0], thing.number("height", 0) or tile.size[1]
        across, down = tile.anchor(self._grid)
        left, top = -across * size[0], -down * size[1]
        drawn = tile.drawn(size, self._grid)
        return [outline.mapped(lambda x, y: (x + left, y + top)) for outline in drawn]

    def _read_object(self, entry: Node, offset: Point) -> None:
        thing, tilesets = self._resolve(entry, self._file)
        if not thing.flag("visible", True):
            return
        title = thing.text("name").strip()
        if not title and "door" in (thing.word("type"), thing.word("class")):
            title = self._builder.door_title()
        if is_point(thing):
            x, y = self._grid.locate(thing.number("x", 0), thing.number("y", 0))
            self._builder.add_point(tidy(x + offset[0], y + offset[1]), title)
        outlines = _place(thing, self._object_outlines(thing, tilesets), self._grid, offset)
        self._builder.add_walls((wall for each in outlines for wall in each.walls()), title)

    def _cell_outlines(self, gid: int) -> list[Outline]:
        tile = self._tile(gid, self._tilesets)
        size = self._cell if tile.tileset.word("tilerendersize") == "grid" else tile.size
        drawn = tile.drawn(size, self._grid)
        return [outline.mapped(lambda x, y: (x, y + self._grid.cell[1])) for outline in drawn]

    def _read_tiles(self, layer: Node, names: list[str], offset: Point) -> None:
        self._cell_count += count_cells(layer)
        if self._cell_count > CELLS_MAX:
            raise MapError(f"the map has over {CELLS_MAX:,} cells; choose layers with --layer")
        solid = self._selection.is_solid(names)
        outlines_of = (lambda _: [self._grid.block()]) if solid else self._cell_outlines
        if not self._builder.add_walls(layer_walls(layer, self._grid, offset, outlines_of)):
            self._selection.bare.append(names[-1])

    def read(self, group: Node, path: list[str], origin: Point, shown: bool) -> None:
        """A group's layers; the map is the outermost group."""
        for layer in group.children("layers"):
            kind, names = layer.word("type"), [*path, layer.text("name")]
            with blaming(f"layer '{names[-1]}'"):
                visible = shown and layer.flag("visible", True)
                x, y = layer.number("offsetx", 0), layer.number("offsety", 0)
                offset = origin[0] + x, origin[1] + y
                if kind == "group":
                    self.read(layer, names, offset, visible)
                    continue
                least = self._least_offset
                self._least_offset = min(least[0], offset[0]), min(least[1], offset[1])
                self._chunks += layer.children("chunks")
                if kind == "objectgroup" and self._selection.takes(names, visible):
                    for entry in layer.children("objects"):
                        with blaming(f"object {entry.text('id', '?')}"):
                            self._read_object(entry, offset)
                elif kind == "tilelayer" and self._selection.takes(names, visible, True):
                    self._read_tiles(layer, names, offset)

    def picture_origin(self) -> Point:
        """Tiled's picture takes in whole chunks, and makes room for the layers' offsets."""
        x = y = 0.0
        if self._chunks:
            left = min(chunk.number("x", 0) for chunk in self._chunks)
            top = min(chunk.number("y", 0) for chunk in self._chunks)
            bottom = max(chunk.number("y", 0) + chunk.number("height") for chunk in self._chunks)
            x, y = self._grid.corner(
                left - left % _CHUNK_SIDE, top - top % _CHUNK_SIDE, bottom + -bottom % _CHUNK_SIDE
            )
        return x + self._least_offset[0] // 1, y + self._least_offset[1] // 1


def read(document: Node, selection: Selection, builder: Builder) -> Point:
    """Returns the point at which the map's picture begins."""
    kind = document.word("type", "map")
    if kind != "map" or not document.word("orientation"):
        known = kind in ("tileset", "template", "world")
        raise MapError(
            f"it is a {kind}, not a map" if known else "it is not a Tiled or Universal VTT map"
        )
    reader = _Map(document, selection, builder)
    reader.read(document, [], (0, 0), True)
    return reader.picture_origin()
