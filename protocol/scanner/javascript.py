"""The generated parts of ooze.js and ooze.d.ts: a method for each request, and their types."""

import json
import re
from collections.abc import Iterable, Iterator

from description import Description, Field, Request, Table, parameter_name, sentence

TYPES = {"boolean": "boolean", "integer": "number", "number": "number"}
TYPES |= dict.fromkeys(["duration", "distance", "angle", "text"], "number | string")
TYPES |= dict.fromkeys(["point", "subject", "dimensions", "span", "place"], "Pair")
TYPES |= {"size": "Pair | number"}

# The class Ooze makes these in its own way, or cannot.
NOT_METHODS = ("begin", "commit", "watch", "snapshot", "timer hold", "timer release")


def _camel(name: str) -> str:
    return re.sub(r"[ -](.)", lambda match: match[1].upper(), name)


def _type_name(table: Table, suffix: str) -> str:
    return _camel(f" {table.name}") + suffix


def _type(field: Field) -> str:
    choices = " | ".join(map(json.dumps, field.choices))
    if field.is_flag and choices:
        return f"boolean | {choices}"
    if field.type == "choices":
        return f"({choices})[] | string"
    return choices or TYPES.get(field.type, "string")


def _needs_more_than_a_line(request: Request) -> bool:
    return bool({"payload", "descriptor"} & set(request.flags)) or request.name == "snapshot"


def _methods(description: Description, by_hand: str) -> Iterator[Request]:
    for request in description.requests:
        skipped = "internal" in request.flags or request.name in NOT_METHODS
        written = f"async {_camel(request.name)}(" in by_hand
        if not (skipped or written or _needs_more_than_a_line(request)):
            yield request


def _parameters(request: Request) -> dict[str, str]:
    """Each name, with a ? if it may be left out, and its type. What repeats is one array."""
    parameters = {}
    for argument in request.arguments:
        name, kind = parameter_name(argument), _type(argument)
        if "repeats" in request.flags and argument == request.arguments[-1]:
            name, kind = name.removesuffix("s") + "s", f"({kind})[]"
        elif "optional" in request.flags and argument is request.arguments[-1]:
            name += "?"
        parameters[name] = kind
    return parameters


def code(description: Description, by_hand: str) -> Iterator[str]:
    operands = {
        request.name: separators
        for request in description.requests
        if set(separators := [description.types[a.type].separator for a in request.arguments])
        - {","}
    }
    yield "/** @type {Record<string, string>} What joins an array's numbers, if not a comma. */"
    yield f"const OPTION_SEPARATORS = {json.dumps(description.separators())};"
    yield "/** @type {Record<string, string[]>} */"
    yield f"const OPERAND_SEPARATORS = {json.dumps(operands)};"
    names = [request.name for request in description.requests if _needs_more_than_a_line(request)]
    yield f"const MORE_THAN_A_LINE = {json.dumps(names)};\n"
    row_type = "[request: string, operands: number, repeats: boolean, items: boolean]"
    yield f"/** @type {{Record<string, {row_type}>}} */"
    yield "const METHODS = {"
    for request in _methods(description, by_hand):
        count = len(_parameters(request))
        row = [request.name, count, "repeats" in request.flags, bool(request.items)]
        yield f"  {_camel(request.name)}: {json.dumps(row)},"
    yield "};"


def _record(fields: Iterable[Field]) -> str:
    members = (f"{json.dumps(f.name)}{'?' if f.optional else ''}: string" for f in fields)
    return f"Fields & {{ {'; '.join(members)} }}"


def _answer(description: Description, table: Table | None) -> str:
    if table in description.records.values() and table:
        return _type_name(table, "Fields")
    return _record(table.fields) if table else "Fields"


def types(description: Description, by_hand: str) -> Iterator[str]:
    for table in description.tables.values():
        if any(request.options is table for request in description.requests):
            yield f"export type {_type_name(table, 'Options')} = {{"
            for field in table.fields:
                yield f"  /** {sentence(field.help).replace('*/', '* /')} */"
                yield f"  {_camel(field.name)}?: {_type(field)} | null;"
            yield "};"
    for record in description.records.values():
        yield f"export type {_type_name(record, 'Fields')} = {_record(record.fields)};"
    yield "/** The fields of each type of event. */\nexport type Events = {"
    yield from (f'  "{e.name}": {_record(e.fields)};' for e in description.events if not e.internal)
    yield "};"
    codes = " | ".join(json.dumps(error.name) for error in description.errors)
    yield f'export type ErrorCode = {codes} | "disconnected";'

    yield "export interface Ooze {"
    for request in _methods(description, by_hand):
        parameters = _parameters(request)
        if request.options:
            parameters["options?"] = _type_name(request.options, "Options")
        result = _answer(description, request.reply)
        if request.items:
            result = f"{{ fields: {result}; items: ({_answer(description, request.items)})[] }}"
        listed = ", ".join(f"{name}: {kind}" for name, kind in parameters.items())
        yield f"  /** {sentence(request.help)} */"
        yield f"  {_camel(request.name)}({listed}): Promise<{result}>;"
    yield "}"
