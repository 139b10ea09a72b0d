"""Turns calls into the bytes of requests. Every value is quoted, so text stays text."""

import datetime
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from .errors import Invalid

Duration: TypeAlias = float | str | datetime.timedelta
"""Seconds, or text such as "3m"."""
Pair: TypeAlias = Sequence[float | str] | str
"""A point or a size: (320, 240), ("50%", 10) or "320,240"."""
Value: TypeAlias = Duration | Pair | Decimal | datetime.date | None
"""An option's value. None leaves the option out."""

Result = TypeVar("Result")

_PAIR_SEPARATORS = {"size": "x", "sweep": ":"}
_POINTS_ON_A_LINE = 1024
_SPECIAL = re.compile(
    r'[\s"\ufeff]*(?:$|#|(?:begin|commit|watch|snapshot|image[\s"]+set|timer[\s"]+wait)\b)',
    re.IGNORECASE,
)


class Request(NamedTuple):
    """Several lines are made all or none, by whoever sends them."""

    data: bytes
    lines: int = 1
    waits: bool = False
    has_pixels: bool = False


def spell(value: object, separator: str = ",") -> str:
    """A value as the daemon reads it, before quoting."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return int.__repr__(value)
    if isinstance(value, float):
        text = float.__repr__(value)
        return format(Decimal(text), "f") if "e" in text else text
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, datetime.timedelta):
        return spell(value.total_seconds())
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray | Mapping):
        return separator.join(map(spell, value))
    if hasattr(value, "item"):  # one of NumPy's numbers
        return spell(value.item())
    raise TypeError(f"ooze takes no value of the type {type(value).__name__}")


def _quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _line(start: str, arguments: Iterable[object], options: Mapping[str, Value]) -> bytes:
    words = [start]
    for argument in arguments:
        text = spell(argument)
        if "=" in text:
            raise Invalid(f"{text!r:.80} has an '=', which only an option may have")
        words.append(_quote(text))
    for key, value in options.items():
        if value is not None:
            text = spell(value, _PAIR_SEPARATORS.get(key, ","))
            words.append(_quote(f"{key.rstrip('_').replace('_', '-')}={text}"))
    try:
        return (" ".join(words) + "\n").encode()
    except UnicodeEncodeError as error:
        raise Invalid(f"the request is not Unicode text: {error.reason}") from None


def compose(name: str, arguments: Iterable[object], options: Mapping[str, Value]) -> Request:
    """One request of the table."""
    return Request(_line(name, arguments, options), 1, name == "timer wait", name == "snapshot")


def as_batch(requests: Sequence[Request]) -> Request:
    """The last of its replies is the commit's."""
    data = b"".join([b"begin\n", *(request.data for request in requests), b"commit\n"])
    return Request(data, sum(request.lines for request in requests) + 2)


class Requester(ABC, Generic[Result]):
    """The calls that take more than a row of the request table says."""

    @abstractmethod
    def _submit(self, request: Request) -> Result:
        """Send it, or keep it for later."""

    def _submit_together(self, request: Request) -> Result:
        return self._submit(as_batch([request]))

    def _call(self, name: str, arguments: Iterable[object], options: Mapping[str, Value]) -> Result:
        return self._submit(compose(name, arguments, options))

    def request(self, line: str, /, **options: Value) -> Result:
        """Make one line of ooze-protocol(7) a request. Text from users belongs in the options."""
        line = line.removesuffix("\n")
        if "\n" in line:
            raise Invalid("a request is one line; use batch() for several")
        special = _SPECIAL.match(line)
        if special is None:
            return self._submit(Request(_line(line, (), options)))
        name = " ".join(special[0].replace('"', " ").replace("\ufeff", "").lower().split())
        if name in ("", "#"):
            raise Invalid("the line holds no request")
        if name not in ("timer wait", "snapshot"):
            raise Invalid(f"for '{name}', use batch(), watch() or image_set()")
        return self._submit(compose(name, (), {})._replace(data=_line(line, (), options)))

    def image_set(self, name: str, size: Sequence[int], rgba: Any, /, **options: Value) -> Result:
        """Store an image, from its width and height and any buffer of straight RGBA bytes."""
        width, height = map(int, size)
        pixels = memoryview(rgba).tobytes()
        if len(pixels) != width * height * 4 or not (0 < width < 32768 and 0 < height < 32768):
            raise Invalid(f"{len(pixels)} bytes are not an RGBA image of {width}x{height}")

        # After a line that it cannot read at all, the daemon would take the pixels for requests.
        line = _line("image set", (name, f"{width}x{height}"), options)
        if b"\0" in line or len(line) > 4096:
            raise Invalid(f"{name!r:.80} or its options cannot name an image")
        return self._submit(Request(line + pixels))

    def wall_set(self, name: str, points: Iterable[Pair], /, **options: Value) -> Result:
        """Replace a name's walls with a line through any number of points."""
        return self._put_walls("wall set", name, list(points), options)

    def wall_add(self, name: str, points: Iterable[Pair], /, **options: Value) -> Result:
        """Add a line through any number of points to a name's walls."""
        return self._put_walls("wall add", name, list(points), options)

    def _put_walls(
        self, verb: str, name: str, points: list[Pair], options: dict[str, Value]
    ) -> Result:
        if len(points) <= _POINTS_ON_A_LINE:
            return self._call(verb, (name, *points), options)
        overlap = 0 if options.get("segments") in (True, "yes") else 1
        if overlap and options.pop("closed", None) in (True, "yes"):
            points.append(points[0])
        lines = [
            _line(
                "wall add" if start else verb,
                (name, *points[start : start + _POINTS_ON_A_LINE + overlap]),
                options,
            )
            for start in range(0, len(points) - overlap, _POINTS_ON_A_LINE)
        ]
        return self._submit_together(Request(b"".join(lines), len(lines)))
