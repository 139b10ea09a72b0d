"""The reference sections of the manual pages. A line such as @REQUESTS@ stands for one."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from description import Description, Field, Request, Table, sentence, usage
from help_pages import grouped, option_usage
from library import Call


def _escape(text: str) -> str:
    return re.sub(r"[*_\\]", r"\\\g<0>", text)


def _entry(term: str, words: str, indent: str = "") -> str:
    return f"{indent}*{_escape(term)}*\n{indent}\t{_escape(sentence(words))}\n"


def _literal(lines: str) -> str:
    """Even in a literal block, scdoc takes a backslash for an escape."""
    return textwrap.indent("```\n" + lines.replace("\\", "\\\\") + "```\n", "\t")


def _options(description: Description, table: Table, wire: bool, indent: str) -> Iterator[str]:
    for group, fields in grouped(description, table):
        if group != "general":
            yield f"{indent}_{description.groups[group]}_\n"
        for field in fields:
            more = "; not on the draw socket" if field.rights == "full" else ""
            yield _entry(option_usage(description, field, wire), field.help + more, indent)


def _requests(description: Description, requests: list[Request], wire: bool) -> Iterator[str]:
    for request in requests:
        more = "; not on the draw socket" if request.rights == "full" else ""
        yield _entry(usage(request), request.help + more)
        if not wire:
            yield _literal(request.example)
        if request.options:
            first = next((r for r in description.requests if r.options is request.options), request)
            if first.name == request.name:
                yield from _options(description, request.options, wire, "\t")
            else:
                yield f"\tIt takes the options of *{first.name}*.\n"


def _field(field: Field) -> str:
    remarks = [field.help or ", ".join(field.choices)]
    remarks += ["not on the draw socket"] if field.rights == "full" else []
    remark = "; ".join(filter(None, remarks))
    return f"*{field.name}*" + (f" ({_escape(remark)})" if remark else "")


def _fields(fields: tuple[Field, ...]) -> str:
    always = ", ".join(_field(field) for field in fields if not field.optional)
    sometimes = ", ".join(_field(field) for field in fields if field.optional)
    return "; and ".join(
        filter(None, [always and f"has {always}", sometimes and f"may have {sometimes}"])
    )


def _answers(description: Description) -> Iterator[str]:
    """Requests that answer alike share an entry."""
    entries: dict[str, list[str]] = {}
    for request in description.requests:
        if "internal" in request.flags or not request.answers:
            continue
        parts = [f"Each item {_fields(request.items.fields)}."] if request.items else []
        parts += [f"The reply {_fields(request.reply.fields)}."] if request.reply else []
        for other in description.requests:
            if request.items and not request.reply and other.reply is request.items:
                parts = [f"Each item is like the reply to *{other.name}*."]
                break
        entries.setdefault(" ".join([*parts, _escape(request.note)]), []).append(request.name)
    for words, names in entries.items():
        yield ", ".join(f"*{name}*" for name in names) + f"\n\t{words.strip()}\n"


def _events(description: Description) -> Iterator[str]:
    for event in description.events:
        if not event.internal:
            more = f" It {_fields(event.fields)}." if event.fields else ""
            yield f"*{event.name}*\n\t{_escape(sentence(event.help))}{more}\n"


def _calls(calls: list[Call]) -> Iterator[str]:
    for call in calls:
        yield f"int *{call.name}*({_escape(', '.join(call.parameters))})"
        yield f"\t{_escape(call.comment)}\n"


def page(description: Description, calls: list[Call], template: str) -> Iterator[str]:
    sections: dict[str, Iterable[str]] = {
        "@ANSWERS@": _answers(description),
        "@CALLS@": _calls(calls),
        "@CAUSES@": (_entry(f"{c.name} ({c.error})", c.help) for c in description.causes),
        "@COMMANDS@": _requests(description, description.commands, False),
        "@ERRORS@": (_entry(error.name, error.help) for error in description.errors),
        "@EVENTS@": _events(description),
        "@OPTIONS@": _options(description, description.global_options, False, ""),
        "@REQUESTS@": _requests(description, description.requests, True),
    }
    for line in template.splitlines():
        yield from sections.get(line, [line])
