"""What the daemon sends, and how its bytes are read. Nothing here touches a socket."""

import re
from collections.abc import Iterable, Sequence

from .errors import ConnectionLost, Error, from_code

_FIELD = re.compile(r'([^ =]+)=(?:"((?:[^"\\]|\\.)*)"|([^ ]*))')
_BYTE_COUNT = re.compile(r"[0-9]{1,18}")
_ESCAPE = re.compile(r"\\(.)")


class Fields(dict[str, str]):
    """A line's fields. Values are text, so that a timer named 42 stays "42"."""

    def number(self, key: str) -> float:
        """A count, a coordinate, or a time in seconds."""
        return float(self[key])

    def flag(self, key: str) -> bool:
        """Whether the field is there and says yes."""
        return self.get(key) in ("yes", "1")


class Reply(Fields):
    """The fields of an `ok`."""

    rows: Sequence[Fields] = ()
    """The items of a listing, or a batch's result for each request."""

    pixels: bytes = b""
    """A snapshot's rows of RGBA, not premultiplied."""


class Event(Fields):
    """Something that happened, with its fields."""

    type = ""
    """Such as "timer.expired"; or "reconnected", when events may have been missed."""

    def __repr__(self) -> str:
        return f"Event({self.type!r}, {super().__repr__()})"


def _unescape(escape: re.Match[str]) -> str:
    return "\n" if escape[1] == "n" else escape[1]


def _pairs(text: str) -> Iterable[tuple[str, str]]:
    if '"' not in text and text.count("=") == text.count(" ") + 1:
        words = iter(text.replace("=", " ").split(" "))
        return zip(words, words, strict=True)
    return [
        (key, bare or _ESCAPE.sub(_unescape, quoted)) for key, quoted, bare in _FIELD.findall(text)
    ]


def make_event(text: str) -> Event:
    """From what follows the word `event`."""
    kind, _, rest = text.partition(" ")
    event = Event(_pairs(rest))
    event.type = kind
    return event


class Decoder:
    """One connection's input. Each method returns None until it has been fed enough."""

    def __init__(self) -> None:
        self._input = bytearray()
        self._rows: list[Fields] = []
        self._awaiting_pixels: Reply | None = None
        self.feed = self._input.extend

    def _line(self) -> str | None:
        end = self._input.find(b"\n")
        if end < 0:
            return None
        line = self._input[:end].decode(errors="replace")
        del self._input[: end + 1]
        return line

    def _add_pixels(self, reply: Reply) -> Reply | None:
        if not _BYTE_COUNT.fullmatch(reply.get("bytes", "")):
            raise ConnectionLost("the daemon's snapshot does not say how long it is")
        size = int(reply["bytes"])
        if len(self._input) < size:
            self._awaiting_pixels = reply
            return None
        reply.pixels = bytes(self._input[:size])
        del self._input[:size]
        self._awaiting_pixels = None
        return reply

    def reply(self, with_pixels: bool) -> Reply | Error | None:
        """The next answer."""
        if self._awaiting_pixels is not None:
            return self._add_pixels(self._awaiting_pixels)
        while (line := self._line()) is not None:
            kind, _, rest = line.partition(" ")
            if kind == "ok":
                reply = Reply(_pairs(rest)) if rest else Reply()
                if self._rows:
                    reply.rows, self._rows = self._rows, []
                return self._add_pixels(reply) if with_pixels else reply
            if kind == "item":
                self._rows.append(Fields(_pairs(rest)))
            elif kind == "error":
                self._rows = []
                code, _, message = rest.partition(" ")
                return from_code(code, message)
            elif kind != "event":
                raise ConnectionLost(f"the daemon's answer makes no sense: {line!r:.80}")
        return None

    def event(self) -> Event | None:
        """The next event."""
        while (line := self._line()) is not None:
            if line.startswith("event "):
                return make_event(line.removeprefix("event "))
        return None
