"""oozectl's table of commands, and the pages of its --help."""

import textwrap
from collections.abc import Iterator

from c_tables import constant, macro, spec_initializer, string, table_declarations, table_definition
from description import (
    NOTICE,
    PROGRAM_ARGUMENT,
    Description,
    Field,
    Request,
    Table,
    sentence,
    usage,
)

TERM_COLUMNS = 32
PAGE_COLUMNS = 80


def option_usage(description: Description, option: Field, wire: bool) -> str:
    """`--size SIZE`, or on the wire `size=SIZE`. Only oozectl takes a file for a name."""
    key = option.name if wire else f"--{option.name}"
    if option.is_flag:
        return key + (f"[={'|'.join(option.choices[2:])}]" if option.choices else "")
    choices = "|".join(option.choices) + ("[,...]" if option.type == "choices" else "")
    own = "" if wire and option.type == "name" else option.placeholder
    return (
        f"{key}{'=' if wire else ' '}{own or choices or description.types[option.type].placeholder}"
    )


def grouped(description: Description, table: Table) -> Iterator[tuple[str, list[Field]]]:
    for group in description.groups:
        if fields := [field for field in table.fields if field.group == group]:
            yield group, fields


def _entry(term: str, words: str) -> str:
    term, indent = f"  {term}", " " * TERM_COLUMNS
    fits = len(term) + 2 <= TERM_COLUMNS
    text = textwrap.fill(
        words,
        PAGE_COLUMNS - 1,
        initial_indent=term.ljust(TERM_COLUMNS) if fits else indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )
    return text if fits else f"{term}\n{text}"


def _example(lines: str) -> str:
    return "\nExample:\n" + textwrap.indent(lines.rstrip("\n"), "  ")


def _options(description: Description, table: Table) -> Iterator[str]:
    for group, fields in grouped(description, table):
        yield f"\n{description.groups[group]}:"
        yield from (_entry(option_usage(description, f, False), f.help) for f in fields)


def _values(description: Description, table: Table) -> Iterator[str]:
    used = {field.type for field in table.fields}
    if types := [kind for name, kind in description.types.items() if name in used and kind.help]:
        yield "\nValues:"
        yield from (_entry(kind.placeholder, kind.help) for kind in types)
    if "boolean" in used:
        yield "\nTo switch a flag off: --FLAG=no, or --no-FLAG."


def _commands(description: Description, nouns: list[str]) -> Iterator[str]:
    for noun in nouns:
        yield from (_entry(usage(c), c.help) for c in description.commands if c.noun == noun)


def _overview(description: Description) -> Iterator[str]:
    yield "Usage: oozectl [OPTION]... COMMAND..."
    yield "Show timers, text, pictures and more above a full-screen program."
    yield _example(description.overview_example)
    yield "\nCommands: for an example and the options of one, type oozectl COMMAND --help"
    listed = {noun for nouns in description.topics.values() for noun in nouns}
    others = list(dict.fromkeys(c.noun for c in description.commands if c.noun not in listed))
    for heading, nouns in (description.topics | {"More": others}).items():
        if nouns:
            yield f"\n{heading}:"
            yield from _commands(description, nouns)
    yield from _options(description, description.global_options)
    yield "\nExit status: 0 done, or yes; 1 no; 2 bad request; 3 no such object;"
    yield "4 the daemon is unreachable; 5 refused; 6 a wait timed out."
    yield "\nThe whole manual: man oozectl"


def _noun_page(description: Description, first: Request) -> Iterator[str]:
    yield f"Usage: oozectl {first.noun} VERB..."
    yield _example(first.example)
    yield "\nCommands:"
    yield from _commands(description, [first.noun])
    yield f"\nFor the options of one: oozectl {first.noun} VERB --help"


def _command_page(description: Description, command: Request) -> Iterator[str]:
    arguments = {a.name: a.help for a in (*command.arguments, command.short_form) if a}
    more = " [OPTION]..." if command.options and PROGRAM_ARGUMENT not in arguments else ""
    yield f"Usage: oozectl {usage(command)}{more}"
    yield sentence(command.help)
    yield _example(command.example)
    if arguments:
        yield "\nArguments:"
        yield from (_entry(name, words) for name, words in arguments.items())
    if command.options:
        yield from _options(description, command.options)
        yield from _values(description, command.options)


def header(description: Description) -> Iterator[str]:
    yield f"/* {NOTICE} */\n#pragma once\n"
    yield from table_declarations(description, description.global_options)
    own = (c for c in description.commands if c.function)
    rows = (f"ROW({string(c.name)}, {c.function}, {int(c.is_request)})" for c in own)
    yield macro("COMMAND_FUNCTIONS(ROW)", rows)


def source(description: Description) -> Iterator[str]:
    yield f'/* {NOTICE} */\n#include "client/ctl/catalogue.h"\n'
    yield table_definition(description.global_options)
    yield "const struct request_spec *const catalogue[] = {"
    for command in description.commands:
        if command.is_request:
            yield f"&request_table[{constant('request', command.name)}],"
        else:
            yield f"&(const struct request_spec){spec_initializer(description, command)},"
    yield "NULL};\n"

    pages = {"": _overview(description)}
    pages |= {c.name: _command_page(description, c) for c in description.commands}
    for command in description.commands:
        pages.setdefault(command.noun, _noun_page(description, command))
    yield "const struct help_page help_pages[] = {"
    for name, lines in pages.items():
        yield f"{{{string(name)},"
        yield from ("\t" + string(f"{line}\n") for line in lines)
        yield "},"
    yield "{NULL, NULL}};"
