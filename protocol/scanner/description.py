"""Reads protocol/ooze.toml into typed rows, and refuses a row that makes no sense."""

import dataclasses
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Row = dict[str, Any]
T = TypeVar("T")

# Each type of value, and the member of C's `struct value` that holds it.
VALUE_MEMBERS = {
    "boolean": "boolean",
    "integer": "integer",
    "number": "number",
    "distance": "length",
    "angle": "number",
    "span": "span",
    "duration": "duration_ns",
    "point": "point",
    "place": "place",
    "size": "size",
    "dimensions": "dimensions",
    "color": "color",
    "choice": "choice",
    "choices": "chosen",
    "name": "text",
    "pattern": "text",
    "text": "text",
    "subject": "text",
}
RIGHTS = ("draw", "full")
FLAGS = (
    "question",
    "listing",
    "control",
    "shows",
    "optional",
    "repeats",
    "internal",
    "durable",
    "payload",
    "descriptor",
)


class DescriptionError(Exception):
    pass


@dataclass(frozen=True)
class Field:
    """An argument, an option, or a field of a reply or an event."""

    name: str
    type: str
    help: str = ""
    min: float = 0
    max: float = 0
    choices: tuple[str, ...] = ()
    placeholder: str = ""
    enum: str = ""
    prefix: str = ""
    group: str = "general"
    look: bool = False
    rights: str = "draw"
    slot: str = ""
    optional: bool = False


@dataclass(frozen=True)
class Table:
    """Options. Those of the table that it extends come first, and so keep their indices."""

    name: str
    fields: tuple[Field, ...]
    own: tuple[Field, ...]


@dataclass(frozen=True)
class Request:
    name: str
    help: str
    rights: str
    handler: str
    flags: tuple[str, ...] = ()
    arguments: tuple[Field, ...] = ()
    options: Table | None = None
    example: str = ""

    @property
    def noun(self) -> str:
        return self.name.split()[0]


@dataclass(frozen=True)
class Event:
    name: str
    help: str
    fields: tuple[Field, ...] = ()
    internal: bool = False


def identifier(name: str) -> str:
    """`timer start`, `if-ready` or `timer.added` as a name in a program."""
    return name.translate(str.maketrans(" -.", "___"))


def _make(kind: type[T], where: str, row: Row) -> T:
    try:
        return kind(**{
            identifier(key): tuple(value) if isinstance(value, list) else value
            for key, value in row.items()
        })  # fmt: skip
    except TypeError as error:
        raise DescriptionError(f"{where}: {str(error).partition('() ')[2]}") from None


def _check(where: str, what: str, word: str, known: Collection[str]) -> str:
    if word not in known:
        raise DescriptionError(f"{where}: the {what} '{word}' is not one of {', '.join(known)}")
    return word


class Description:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            rows = tomllib.load(file)
        self.limits: dict[str, float] = rows.pop("limits")
        self.groups: dict[str, str] = rows.pop("groups")
        self.tables: dict[str, Table] = {}
        for name, row in rows.pop("options").items():
            self.tables[name] = self._table(name, row)
        self.requests = [self._request(*item) for item in rows.pop("request").items()]
        self.events = [self._event(*item) for item in rows.pop("event").items()]
        if rows:
            raise DescriptionError(f"there is no kind of row called '{next(iter(rows))}'")

    def _field(self, where: str, row: Row) -> Field:
        where = f"{where}, {row.get('name')}"
        if isinstance(row.get("max"), str):
            row = row | {"max": self.limits[_check(where, "limit", row["max"], self.limits)]}
        field = _make(Field, where, row)
        _check(where, "type", field.type, VALUE_MEMBERS)
        _check(where, "group", field.group, self.groups)
        _check(where, "right", field.rights, RIGHTS)
        if field.type.startswith("choice") != bool(field.choices):
            raise DescriptionError(f"{where}: choices go with the types choice and choices")
        return field

    def _input(self, where: str, row: Row) -> Field:
        """An argument or an option, which the daemon must be able to check and help to explain."""
        field = self._field(where, row)
        if not field.help:
            raise DescriptionError(f"{where}, {field.name}: it needs help")
        if field.type in ("integer", "number", "text", "dimensions") and field.max <= field.min:
            raise DescriptionError(f"{where}, {field.name}: it needs a max")
        return field

    def _fields_of(self, where: str, table: str) -> dict[str, Field]:
        _check(where, "earlier table", table, self.tables)
        return {field.name: field for field in self.tables[table].fields}

    def _table(self, name: str, rows: Row) -> Table:
        where = f"options.{name}"
        inherited = self._fields_of(where, rows.pop("extends")) if "extends" in rows else {}
        fields = dict(inherited)
        for other in rows.pop("looks-of", []):
            for key, field in self._fields_of(where, other).items():
                if field.look:
                    fields.setdefault(key, dataclasses.replace(field, slot="", enum=""))
        for key, row in rows.items():
            base: Row = vars(inherited[key]) if key in inherited else {"name": key}
            if "like" in row:
                others = self._fields_of(where, row.pop("like"))
                base = vars(others[_check(where, "option", key, others)]) | {"slot": "", "enum": ""}
            fields[key] = self._input(where, base | row)
        every = tuple(fields.values())
        return Table(name, every, every[len(inherited) :])

    def _request(self, name: str, row: Row) -> Request:
        where = f"request '{name}'"
        row["arguments"] = [self._input(where, argument) for argument in row.get("arguments", [])]
        if "options" in row:
            row["options"] = self.tables[_check(where, "table", row["options"], self.tables)]
        request = _make(Request, where, {"name": name, "handler": f"handle_{identifier(name)}"} | row)
        _check(where, "right", request.rights, RIGHTS)
        for flag in request.flags:
            _check(where, "flag", flag, FLAGS)
        return request

    def _event(self, name: str, row: Row) -> Event:
        where = f"event '{name}'"
        fields = [self._field(where, {"name": k} | v) for k, v in row.get("fields", {}).items()]
        return _make(Event, where, row | {"name": name, "fields": fields})
