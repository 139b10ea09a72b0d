"""ooze/calls.py: a method for each request."""

import json
import keyword
import textwrap
from collections.abc import Iterator

from description import NOTICE, Description, Field, Request, identifier, parameter_name, sentence

TYPES = {"integer": "int", "number": "float", "duration": "Duration"}
TYPES |= dict.fromkeys(["point", "subject", "dimensions", "size", "span", "place"], "Pair")

# The connections make these, in watch() and batch().
OF_CONNECTIONS = ("watch", "begin", "commit")


def _keyword(field: Field) -> str:
    name = identifier(field.name)
    return f"{name}_" if keyword.iskeyword(name) else name


def _docstring(request: Request) -> str:
    lists = {
        "Options": [_keyword(field) for field in request.options.fields] if request.options else [],
        "Fields": [field.name for field in request.reply.fields] if request.reply else [],
        "Rows": [field.name for field in request.items.fields] if request.items else [],
    }
    more = [f"{title}: {', '.join(names)}." for title, names in lists.items() if names]
    lines = [line for words in more for line in textwrap.wrap(words, 92, break_on_hyphens=False)]
    text = "\n".join([sentence(request.help), *(["", *lines, ""] if lines else [])])
    return textwrap.indent(f'"""{text}"""', " " * 8)


def _method(description: Description, request: Request) -> Iterator[str]:
    parameters, values, rest = ["self"], [], []
    for argument in request.arguments:
        name = parameter_name(argument)
        typed = f"{name}: {TYPES.get(argument.type, 'str')}"
        separator = description.types[argument.type].separator
        last = argument is request.arguments[-1]
        if last and "repeats" in request.flags:
            rest.append(f"*{typed}")
            values.append(f"*{name}")
        elif last and "optional" in request.flags:
            parameters.append(f"{typed} | None = None")
            values.append(f"*_given({name})")
        else:
            parameters.append(typed)
            values.append(name if separator == "," else f'spell({name}, "{separator}")')
    call = f'self._call("{request.name}", [{", ".join(values)}], options)'
    if "descriptor" in request.flags:
        parameters.insert(len(parameters) - ("optional" in request.flags), "fd: int")
        call = f"{call[:-1]}, fd)"
    parameters += [*(["/"] if len(parameters) > 1 else []), *rest, "**options: Value"]
    yield f"\n    def {identifier(request.name)}({', '.join(parameters)}) -> Result:"
    yield _docstring(request)
    yield f"        return {call}"


def module(description: Description, by_hand: str) -> Iterator[str]:
    yield f'"""A method for each request. {NOTICE}"""\n\n# fmt: off'
    yield "from .requests import Duration, Pair, Requester, Result, Value, spell\n\n"
    yield "def _given(argument: object) -> list[object]:"
    yield "    return [] if argument is None else [argument]\n\n"
    yield "class Calls(Requester[Result]):"
    yield '    """Options are those of `oozectl REQUEST --help`, with _ for a dash."""'
    for request in description.requests:
        skipped = "internal" in request.flags or request.name in OF_CONNECTIONS
        if not skipped and f"def {identifier(request.name)}(" not in by_hand:
            yield from _method(description, request)


def separators(description: Description) -> Iterator[str]:
    by_keyword = {identifier(key): word for key, word in description.separators().items()}
    yield f"_PAIR_SEPARATORS = {json.dumps(by_keyword)}  # fmt: skip"
