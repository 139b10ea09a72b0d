"""The enums and tables that the daemon, libooze and oozectl share."""

import json
from collections.abc import Iterable, Iterator

from description import NOTICE, Description, Field, Request, Table, identifier, usage


def constant(*words: str) -> str:
    return identifier("_".join(words)).upper()


def string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def enum(name: str, members: Iterable[str]) -> str:
    return f"enum {identifier(name)} {{\n" + "".join(f"\t{m},\n" for m in members) + "};\n"


def macro(head: str, rows: Iterable[str]) -> str:
    return " \\\n\t".join([f"#define {head}", *rows]) + "\n"


def _counted_enum(name: str, prefix: str, words: Iterable[str]) -> str:
    return enum(name, (constant(prefix, word) for word in [*words, "count"]))


def _choice_enum(field: Field) -> str:
    names = [constant(field.prefix or field.enum, choice) for choice in field.choices]
    if field.type == "choices":
        names = [f"{name} = 1 << {bit}" for bit, name in enumerate(names)]
    return enum(field.enum, names)


def _slot(description: Description, table: Table, field: Field) -> str:
    member = description.types[field.type].member
    size = f"sizeof(((struct value *)0)->{member})"
    if member == "text":
        size = f"{int(field.max) or 'LIMIT_NAME_BYTES'} + 1"
    return f"OPTION_SLOT({constant(table.name, 'option', field.name)}, type, {field.slot}, {size}),"


def table_declarations(description: Description, table: Table) -> Iterator[str]:
    name = f"{table.name}_option"
    yield f"extern const struct option_table {identifier(name)}_table;"
    yield enum(name, (constant(name, field.name) for field in table.fields))
    yield f"#define {constant(name, 'count')} {len(table.fields)}\n"
    yield from (_choice_enum(field) for field in table.own if field.enum)
    if slots := [_slot(description, table, field) for field in table.own if field.slot]:
        yield macro(f"{constant(name)}_SLOTS(type)", slots)


def limits_header(description: Description) -> Iterator[str]:
    yield f"/* {NOTICE} */\n#pragma once\n"
    for name, value in description.limits.items():
        yield f"#define {constant('limit', name)} {value}"


def enums_header(description: Description) -> Iterator[str]:
    requests = description.requests
    every = [*requests, *description.commands]
    tables = [*description.tables.values(), *(r.options for r in every if r.options)]
    yield f"/* {NOTICE} */\n#pragma once\n"
    yield f"#define OPTIONS_MAX {max(len(table.fields) for table in tables)}"
    yield f"#define REQUEST_ARGUMENTS_MAX {max(len(r.arguments) for r in every)}\n"
    yield _counted_enum("noun", "noun", dict.fromkeys(request.noun for request in requests))
    yield _counted_enum("request_id", "request", (request.name for request in requests))
    yield _counted_enum("event_type", "event", (event.name for event in description.events))
    yield enum(
        "error_id", (constant("error", c) for c in ["other", *(c.name for c in description.causes)])
    )
    rows = (f"ROW({constant(request.name)}, {request.handler})" for request in requests)
    yield macro("REQUEST_HANDLERS(ROW)", rows)
    yield macro("ERROR_CODES(ROW)", (f'ROW(-{e.errno}, "{e.name}")' for e in description.errors))
    errnos = {error.name: error.errno for error in description.errors}
    rows = (f'ROW({constant(c.name)}, "{c.name}", -{errnos[c.error]})' for c in description.causes)
    yield macro("ERROR_IDS(ROW)", rows)
    rows = (f'ROW({constant(name)}, "{t.placeholder}")' for name, t in description.types.items())
    yield macro("VALUE_PLACEHOLDERS(ROW)", rows)
    for table in description.tables.values():
        yield from table_declarations(description, table)


def _field(field: Field) -> str:
    members = {
        "name": string(field.name),
        "type": constant("value", field.type),
        "help": string(field.help),
        "min": field.min,
        "max": field.max,
        "placeholder": field.placeholder and string(field.placeholder),
        "refers": field.refers and string(field.refers),
        "rights": constant("right", field.rights),
        "look": int(field.look),
        "or_time": int(field.or_time),
        "optional": int(field.optional),
        "list": int(field.list),
    }
    if field.choices:
        members["choices"] = f"(const char *const[]){{{', '.join(map(string, field.choices))}, 0}}"
    return "{" + ", ".join(f".{key} = {value}" for key, value in members.items() if value) + "}"


def _field_list(fields: tuple[Field, ...]) -> str:
    """A pointer to the fields, and their count."""
    rows = "".join(f"\t\t{_field(field)},\n" for field in fields)
    return f"(const struct field[]){{\n{rows}\t}}, {len(fields)}" if fields else "0, 0"


def table_definition(table: Table) -> str:
    name = f"{identifier(table.name)}_option_table"
    return f"const struct option_table {name} = {{\n\t{_field_list(table.fields)}\n}};\n"


def spec_initializer(description: Description, request: Request) -> str:
    members = {
        "name": string(request.name),
        "usage": string(usage(request)),
        "help": string(request.help),
        "argument_count": str(len(request.arguments)),
        "rights": constant("right", request.rights),
        "flags": " | ".join(constant("flag", flag) for flag in request.flags) or "0",
        "answers": f"{{{_field_list(description.answers_of(request))}}}",
    }
    if request in description.requests:
        members["noun"] = constant("noun", request.noun)
    if request.options and request.options in description.tables.values():
        members["options"] = f"&{identifier(request.options.name)}_option_table"
    elif request.options:
        members["options"] = (
            f"&(const struct option_table){{{_field_list(request.options.fields)}}}"
        )
    for index, argument in enumerate(request.arguments):
        members[f"arguments[{index}]"] = _field(argument)
    return "{\n" + "".join(f"\t.{key} = {value},\n" for key, value in members.items()) + "}"


def tables_source(description: Description) -> Iterator[str]:
    yield f'/* {NOTICE} */\n#include "protocol/event.h"\n#include "protocol/request.h"\n'
    yield from map(table_definition, description.tables.values())
    yield "const struct request_spec request_table[REQUEST_COUNT] = {"
    yield from (f"{spec_initializer(description, r)}," for r in description.requests)
    yield "};\n"
    yield "const struct event_spec event_table[EVENT_COUNT] = {"
    for event in description.events:
        yield f"\t{{{string(event.name)}, {int(event.internal)}, {_field_list(event.fields)}}},"
    yield "};"
