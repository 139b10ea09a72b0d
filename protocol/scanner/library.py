"""libooze's typed calls, the readers of its structs, and its list of symbols."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from c_tables import constant, string
from description import (
    NOTICE,
    Description,
    DescriptionError,
    Field,
    Request,
    Table,
    identifier,
    sentence,
)

# The version of the symbols that no release has had.
NEXT_VERSION = "OOZE_0.3"


@dataclass
class Call:
    name: str
    comment: str
    parameters: list[str]
    body: list[str] = field(default_factory=list)

    @property
    def prototype(self) -> str:
        return f"int {self.name}({', '.join(self.parameters)})"


def declared_in(headers: str) -> list[str]:
    code = re.sub(r"/\*.*?\*/|typedef .*?;", "", headers, flags=re.DOTALL)
    return re.findall(r"\b(ooze_\w+)\(", code)


def _add_argument(call: Call, argument: Field, optional: bool) -> None:
    name = "pattern" if argument.type == "pattern" else identifier(argument.name.lower())
    text = [f"const char *{name}"]
    parameters, statement = {
        "duration": (["double seconds"], "line_seconds(ooze, seconds);"),
        "point": (["double x", "double y"], "line_point(ooze, x, y);"),
        "dimensions": (["int width", "int height"], "line_dimensions(ooze, width, height);"),
        "integer": ([f"int {name}"], f"line_number(ooze, {name});"),
        "number": ([f"double {name}"], f"line_number(ooze, {name});"),
        "name": (text, f"line_name(ooze, {name});"),
        "pattern": (text, f"line_name(ooze, {name});"),
    }.get(argument.type, (text, f"line_word(ooze, {name});"))
    call.parameters += parameters
    call.body.append(
        f"if ({name})\n\t\t{statement}" if optional and parameters == text else statement
    )


def _add_option(call: Call, option: Field) -> None:
    name, key = identifier(option.name), string(option.name)
    parameters, value = {
        "number": ([f"double {name}"], f"OOZE_NUMBER({key}, {name})"),
        "place": (["double x", "double y"], f"OOZE_POINT({key}, x, y)"),
    }.get(option.type, ([f"const char *{name}"], f"OOZE_TEXT({name} ? {key} : NULL, {name})"))
    call.parameters += parameters
    call.body.append(f"line_options(ooze, (const struct ooze_option[]){{{value}, OOZE_END}});")


def _request_call(request: Request, name: str, comment: str, takes_options: bool) -> Call:
    call = Call(name, comment, ["struct ooze *ooze"])
    struct = request.reply.struct if request.reply and request.c.answer else ""
    call.body += ["if (!ooze)\n\t\treturn -EINVAL;"]
    call.body += [f"line_begin(ooze, {constant('request', request.name)});"]
    if struct:
        call.body.append(f"line_check_answer(ooze, {struct});")
    for argument in request.arguments:
        last = argument is request.arguments[-1]
        _add_argument(call, argument, last and "optional" in request.flags)
    for option in request.options.fields if request.options else ():
        if option.name == request.c.parameter:
            _add_option(call, option)

    options = "options" if takes_options else "NULL"
    send = f"line_send(ooze, {options})"
    if "descriptor" in request.flags:
        call.parameters.append("int fd")
        send = f"line_send_with_fd(ooze, {options}, fd)"
    if takes_options:
        call.parameters.append("const struct ooze_option *options")
    if struct:
        call.parameters.append(f"struct ooze_{struct} *{struct}")
        call.body += [f"int result = {send};", f"if (result < 0 || !{struct})\n\t\treturn result;"]
        send = f"request_decoded(ooze, ooze_fields_{struct}(&ooze->reply->fields, {struct}))"
    call.body.append(f"return {send};")
    return call


def _read_member(struct: str, source: Field) -> str:
    """The statement that fills a member, which is given as C declares it."""
    member, key = re.split(r"[ *]", source.member)[-1].partition("[")[0], string(source.name)
    if source.member.startswith("bool "):
        return f"read.{member} = ooze_fields_flag(fields, {key});"
    if source.member.startswith("enum "):
        choices = ", ".join(map(string, source.choices))
        return (
            f"read.{member} = (enum ooze_{struct}_{member})"
            f"read_choice(&reader, {key}, (const char *const[]){{{choices}, NULL}});"
        )
    if source.member.startswith("char "):
        return f"read_copy(&reader, {key}, read.{member}, sizeof(read.{member}));"
    if source.optional:
        return f"read.{member} = ooze_fields_text(fields, {key});"
    reads = {
        "const": f"read_text(&reader, {key})",
        "double": f"read_number(&reader, {key})",
        "int": f"(int)read_count(&reader, {key}, INT32_MAX)",
        "int64_t": f"read_count(&reader, {key}, INT64_C(1) << 53)",
    }
    return f"read.{member} = {reads[source.member.split()[0]]};"


def _reader(record: Table) -> Call:
    struct = record.struct
    return Call(
        f"ooze_fields_{struct}",
        f"Reads a reply or an item into a struct ooze_{struct}. -EPROTO for other fields.",
        ["const struct ooze_fields *fields", f"struct ooze_{struct} *{struct}"],
        [
            "struct reader reader = {.fields = fields};",
            f"struct ooze_{struct} read = {{0}};",
            f"if (!{struct})\n\t\treturn -EINVAL;",
            *(_read_member(struct, source) for source in record.fields if source.member),
            "if (reader.failed)\n\t\treturn -EPROTO;",
            f"*{struct} = read;",
            "return 0;",
        ],
    )


def calls(description: Description, headers: str) -> Iterator[Call]:
    """All but those that the headers declare, which are written by hand."""
    by_hand = declared_in(headers)
    for request in description.requests:
        name = f"ooze_{identifier(request.name)}"
        if name in by_hand or "internal" in request.flags:
            continue
        if {"payload", "repeats"} & set(request.flags):
            raise DescriptionError(f"'{request.name}' needs a call written by hand, in ooze.h")
        comment = f"{sentence(request.help)} {request.c.note}".strip()
        yield _request_call(request, name, comment, not request.c.bare)
        if request.c.bare and request.options:
            yield _request_call(request, f"{name}_with", "The same, with options.", True)
    for record in description.records.values():
        if any(source.member for source in record.own):
            yield _reader(record)


def header(every: list[Call]) -> Iterator[str]:
    yield f"/*\n * The typed calls of libooze. Include <ooze.h>, not this.\n * {NOTICE}\n */"
    for call in every:
        lines = textwrap.wrap(call.comment, 94)
        yield f"\n/* {lines[0]} */" if len(lines) == 1 else "\n * ".join(["\n/*", *lines]) + "\n */"
        yield f"{call.prototype};"


def source(every: list[Call]) -> Iterator[str]:
    yield f'/* {NOTICE} */\n#include "client/lib/internal.h"\n#include "client/lib/reader.h"'
    for call in every:
        yield "\n\t".join([f"\n{call.prototype}\n{{", *call.body]) + "\n}"


def symbols(every: list[Call], headers: str, released: str) -> Iterator[str]:
    """The released versions, and one more that has every other call."""
    names = {*declared_in(headers), *(call.name for call in every)}
    old = set(re.findall(r"(ooze_\w+);", released))
    if old - names:
        raise DescriptionError(f"released calls are missing: {', '.join(sorted(old - names))}")
    yield released
    if names - old:
        yield f"{NEXT_VERSION} {{\nglobal:"
        yield from (f"\t{name};" for name in sorted(names - old))
        yield "} " + re.findall(r"(OOZE_[0-9.]+) {", released)[-1] + ";"
