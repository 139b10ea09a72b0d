"""Tiled's maps: layers, groups, templates, and the collision shapes of tiles."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .cells import CELLS_MAX, Edges, count_cells
from .document import MapError, Node, blaming, find_beside, load
from .selection import Selection
from .shapes import Outline, Point, Wall, outline_of, placing, rectangle

_FLIPPED_ACROSS, _FLIPPED_DOWN, _FLIPPED_DIAGONALLY = 1 << 31, 1 << 30, 1 << 29
_TILE_BITS = (1 << 28) - 1
_SHAPE_KEYS = {"polygon", "polyline", "ellipse", "capsule", "point", "text"}


class _Tileset(NamedTuple):
    first_gid: int
    node: Node
    file: Path
    tiles: dict[int, Node]


class _Tile(NamedTuple):
    tileset: Node
    gid: int
    size: Point
    outlines: list[Outline]

    def drawn(self, size: Point) -> list[Outline]:
        """Its shapes when it is drawn at this size, from the bottom left."""
        scale_x, scale_y = size[0] / self.size[0], size[1] / self.size[1]
        if self.tileset.word("fillmode") == "preserve-aspect-fit":
            scale_x = scale_y = min(scale_x, scale_y)
        diagonal = self.gid & _FLIPPED_DIAGONALLY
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
            return centre_x + x * across, centre_y + y * down

        return [outline.mapped(move) for outline in self.outlines]

    def anchor(self) -> Point:
        """Which point of it a tile object's position gives, in shares from its bottom left."""
        alignment = self.tileset.word("objectalignment", "unspecified")
        if alignment == "unspecified":
            return 0, 0
        x = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        return x, -1 if "top" in alignment else 0 if "bottom" in alignment else -0.5


class _Map:
    def __init__(self, document: Node, selection: Selection) -> None:
        self._selection = selection
        self._file = document.file
        self._cell = document.positive("tilewidth"), document.positive("tileheight")
        self._cell_count = 0
        self._files: dict[tuple[Path, str], Node] = {}
        self._template_tilesets: dict[Path, list[_Tileset]] = {}
        self._tilesets = [self._tileset(node, self._file) for node in document.children("tilesets")]

    def _load(self, file: Path, reference: str, what: str) -> Node:
        if (file, reference) not in self._files:
            path = find_beside(file, reference, what)
            with blaming(path):
                self._files[file, reference] = node = load(path)
                if node.word("type", what) != what:
                    raise MapError(f"it is not a {what}")
        return self._files[file, reference]

    def _tileset(self, node: Node, file: Path) -> _Tileset:
        first_gid = int(node.positive("firstgid"))
        if "source" in node:
            node = self._load(file, node.text("source"), "tileset")
            file = node.file
        with blaming(f"tileset '{node.text('name')}'"):
            tiles = {int(tile.number("id")): tile for tile in node.children("tiles")}
        return _Tileset(first_gid, node, file, tiles)

    def _resolve(self, thing: Node, file: Path) -> tuple[Node, list[_Tileset]]:
        """An object with its template filled in, and the tilesets that its gid counts in."""
        if not thing.get("template"):
            return thing, self._tilesets
        template = self._load(file, thing.text("template"), "template")
        base = template.child("object")
        if _SHAPE_KEYS & thing.keys():
            base = Node({key: base[key] for key in base.keys() - _SHAPE_KEYS})
        if "gid" in thing or "tileset" not in template:
            return Node(base | thing), self._tilesets
        if template.file not in self._template_tilesets:
            tileset = self._tileset(template.child("tileset"), template.file)
            self._template_tilesets[template.file] = [tileset]
        return Node(base | thing), self._template_tilesets[template.file]

    def _tile(self, gid: int, tilesets: list[_Tileset]) -> _Tile:
        owners = [tileset for tileset in tilesets if tileset.first_gid <= gid & _TILE_BITS]
        if not owners or not 0 <= gid < 1 << 32:
            raise MapError(f"the tile {gid} is in no tileset")
        tileset = max(owners, key=lambda owner: owner.first_gid)
        tile = tileset.tiles.get((gid & _TILE_BITS) - tileset.first_gid, Node())
        with blaming(f"tileset '{tileset.node.text('name')}'"):
            width, height = (
                tile.number(side, 0)
                or tile.number(f"image{side}", 0)
                or tileset.node.positive(f"tile{side}")
                for side in ("width", "height")
            )
            outlines = []
            for entry in tile.child("objectgroup").children("objects"):
                thing = self._resolve(entry, tileset.file)[0]
                if outline := outline_of(thing):
                    outlines.append(outline.mapped(placing(thing)))
        return _Tile(tileset.node, gid, (width, height), outlines)

    def _object_outlines(self, thing: Node, tilesets: list[_Tileset]) -> list[Outline]:
        if not thing.number("gid", 0):
            outline = outline_of(thing)
            return [outline] if outline else []
        tile = self._tile(int(thing.number("gid")), tilesets)
        size = thing.number("width", 0) or tile.size[0], thing.number("height", 0) or tile.size[1]
        left, top = (-share * side for share, side in zip(tile.anchor(), size, strict=True))
        return [outline.mapped(lambda x, y: (x + left, y + top)) for outline in tile.drawn(size)]

    def _object_walls(self, layer: Node, offset: Point) -> Iterator[Wall]:
        for entry in layer.children("objects"):
            with blaming(f"object {entry.text('id', '?')}"):
                thing, tilesets = self._resolve(entry, self._file)
                if thing.flag("visible", True):
                    for outline in self._object_outlines(thing, tilesets):
                        yield from outline.mapped(placing(thing, offset)).walls()

    def _cell_outlines(self, gid: int) -> list[Outline]:
        tile = self._tile(gid, self._tilesets)
        size = self._cell if tile.tileset.word("tilerendersize") == "grid" else tile.size
        return [outline.mapped(lambda x, y: (x, y + self._cell[1])) for outline in tile.drawn(size)]

    def _tile_walls(self, layer: Node, offset: Point, solid: bool) -> Iterator[Wall]:
        self._cell_count += count_cells(layer)
        if self._cell_count > CELLS_MAX:
            raise MapError(f"the map has over {CELLS_MAX:,} cells; choose layers with --layer")
        block = [rectangle(*self._cell)]
        edges = Edges(layer, self._cell, offset)
        return edges.walls((lambda _: block) if solid else self._cell_outlines)

    def walls(self, group: Node, path: list[str], origin: Point, shown: bool) -> Iterator[Wall]:
        """Of a group's layers; the map is the outermost group."""
        for layer in group.children("layers"):
            kind, names = layer.word("type"), [*path, layer.text("name")]
            with blaming(f"layer '{names[-1]}'"):
                visible = shown and layer.flag("visible", True)
                x, y = layer.number("offsetx", 0), layer.number("offsety", 0)
                offset = origin[0] + x, origin[1] + y
                if kind == "group":
                    yield from self.walls(layer, names, offset, visible)
                elif kind == "objectgroup" and self._selection.takes(names, visible):
                    yield from self._object_walls(layer, offset)
                elif kind == "tilelayer" and self._selection.takes(names, visible, True):
                    found = iter(self._tile_walls(layer, offset, self._selection.is_solid(names)))
                    if first := next(found, None):
                        yield first
                        yield from found
                    else:
                        self._selection.bare.append(names[-1])


def walls(document: Node, selection: Selection) -> Iterator[Wall]:
    """Of an orthogonal map."""
    kind, orientation = document.word("type", "map"), document.word("orientation")
    if kind != "map" or not orientation:
        known = kind in ("tileset", "template", "world")
        raise MapError(
            f"it is a {kind}, not a map" if known else "it is not a Tiled or Universal VTT map"
        )
    if orientation != "orthogonal":
        raise MapError(f"its orientation is {orientation:.20}, and only orthogonal is supported")
    return _Map(document, selection).walls(document, [], (0, 0), True)
