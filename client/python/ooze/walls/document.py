"""Map files, as people save them. XML is given the shape of Tiled's JSON."""

import codecs
import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.parsers import expat

FILE_BYTES_MAX = 256 << 20

_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
_PLURALS = {"tile": "tiles", "object": "objects", "chunk": "chunks"}


class MapError(ValueError):
    """A map cannot be read. The message names the file and the cause."""


@contextmanager
def blaming(culprit: object) -> Iterator[None]:
    """Put a file's or a layer's name before the message of any fault within."""
    try:
        yield
    except MapError as error:
        raise MapError(f"{culprit}: {error}") from None
    except RecursionError:
        raise MapError(f"{culprit}: it is nested too deeply") from None


class Node(dict[str, Any]):
    """An object or an element, with its keys in lower case. Each reader checks the type."""

    file = Path()

    def number(self, key: str, default: float | None = None) -> float:
        """A finite number; without a default, it must be there."""
        value = self.get(key, default)
        if value is None:
            raise MapError(f"'{key}' is missing")
        try:
            if math.isfinite(number := float(value)):
                return number
        except (TypeError, ValueError, OverflowError):
            pass
        raise MapError(f"'{key}' is {value!r:.40}, which is not a number")

    def positive(self, key: str, default: float | None = None) -> float:
        """A number above 0."""
        if (number := self.number(key, default)) <= 0:
            raise MapError(f"'{key}' is {number:g}, and must be above 0")
        return number

    def text(self, key: str, default: str = "") -> str:
        """As it is written."""
        return str(self.get(key, default))

    def word(self, key: str, default: str = "") -> str:
        """One of a few choices, in lower case."""
        return self.text(key, default).strip().lower()

    def flag(self, key: str, default: bool = False) -> bool:
        """XML writes 0 and 1."""
        return self.word(key, str(default)) not in ("0", "false", "none")

    def child(self, key: str) -> "Node":
        """Empty if it is missing."""
        value = self.get(key) or Node()
        if not isinstance(value, Node):
            raise MapError(f"'{key}' is {value!r:.40}, which is not an object")
        return value

    def children(self, key: str) -> list["Node"]:
        """Empty if it is missing."""
        return nodes(self.get(key) or [], key)


def nodes(value: object, key: str) -> list[Node]:
    """Check that it is a list of objects."""
    if not isinstance(value, list) or not all(isinstance(item, Node) for item in value):
        raise MapError(f"'{key}' is {value!r:.40}, which is not a list of objects")
    return value


def _points(text: str) -> list[Node]:
    pairs = (word.partition(",") for word in text.split())
    return [Node(x=x, y=y) for x, _, y in pairs]


class _XmlReader:
    def __init__(self) -> None:
        self.stack = [("", Node())]
        self.pieces: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.lower()
        parent_tag, parent = self.stack[-1]
        if tag == "tile" and parent_tag in ("data", "chunk"):
            gid = next(iter(attributes.values()), "0")
            self.pieces.append(f"{gid},")
            self.stack.append(("cell", parent))
            return
        if len(self.stack) > 200:
            raise MapError("it is nested too deeply")
        self.pieces.clear()
        self.stack.append((tag, Node({key.lower(): text for key, text in attributes.items()})))

    def end(self, _: str) -> None:
        tag, node = self.stack.pop()
        parent_tag, parent = self.stack[-1]
        if tag == "cell":
            return
        if tag in ("data", "chunk"):
            node["data"] = "".join(self.pieces)
        if not parent_tag:
            parent.update(node, type=tag)
        elif tag in _LAYER_TYPES and parent_tag != "tile":
            self._append(parent, "layers", Node(node, type=_LAYER_TYPES[tag]))
        elif tag == "tileset" and parent_tag == "map":
            self._append(parent, "tilesets", node)
        elif tag in _PLURALS and parent_tag != "template":
            self._append(parent, _PLURALS[tag], node)
        elif tag == "data":
            parent.update(node)
        elif tag in ("polygon", "polyline"):
            parent[tag] = _points(node.text("points"))
        elif tag == "image":
            parent.update({f"image{key}": node[key] for key in ("width", "height") if key in node})
        else:
            parent[tag] = node

    @staticmethod
    def _append(parent: Node, key: str, node: Node) -> None:
        if not isinstance(parent.setdefault(key, []), list):
            raise MapError(f"'{key}' cannot be an attribute")
        parent[key].append(node)


def _refuse_entity(name: str, *_: object) -> None:
    raise MapError(f"it defines the XML entity '{name:.40}', which no map needs")


def _parse_xml(text: str) -> Node:
    reader = _XmlReader()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = reader.start
    parser.EndElementHandler = reader.end
    parser.CharacterDataHandler = reader.pieces.append
    parser.EntityDeclHandler = _refuse_entity
    try:
        # The text is decoded already, and expat allows no blank line before a declaration.
        parser.Parse(re.sub(r"\A(\s*)<\?xml[^>]*>", r"\1", text, flags=re.IGNORECASE), True)
    except expat.ExpatError as error:
        raise MapError(f"it is not well-formed XML: {error}") from None
    return reader.stack[0][1]


def _parse_json(text: str) -> Node:
    try:
        node: Node = json.loads(
            text, object_pairs_hook=lambda pairs: Node((k.lower(), v) for k, v in pairs)
        )
    except ValueError as error:
        raise MapError(f"it is not well-formed JSON: {error}") from None
    return node


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def load(path: Path) -> Node:
    """The format goes by what the file holds, not by its name."""
    try:
        with path.open("rb") as file:
            data = file.read(FILE_BYTES_MAX + 1)
    except (OSError, ValueError) as error:
        raise MapError(f"it cannot be read: {getattr(error, 'strerror', error)}") from None
    if len(data) > FILE_BYTES_MAX:
        raise MapError(f"it is larger than {FILE_BYTES_MAX >> 20} MiB")
    text = _decode(data)
    first = text.lstrip()[:1]
    if first not in ("<", "{"):
        raise MapError("it is neither XML nor JSON" if first else "it is empty")
    node = _parse_xml(text) if first == "<" else _parse_json(text)
    node.file = path
    return node


def find_beside(file: Path, reference: str, what: str) -> Path:
    """A map saved on Windows may name a file with backslashes, or in another letter case."""
    path = file.parent
    try:
        for part in Path(reference.replace("\\", "/")).parts:
            others = (other for other in path.glob("*") if other.name.casefold() == part.casefold())
            path = path / part if (path / part).exists() else next(others, path / part)
        if path.is_file():
            return path
    except (OSError, ValueError):
        pass
    raise MapError(f"the {what} '{reference}' is missing; it should be at {path}")
