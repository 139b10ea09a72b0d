#!/usr/bin/env python3
"""A client with no binding: shows a countdown and waits for it. Usage: countdown.py TIME [LABEL]"""

import os
import re
import socket
import sys

FIELD = re.compile(r'([^\s=]+)=(?:"((?:[^"\\]|\\.)*)"|([^ ]*))')
ESCAPE = re.compile(r"\\(.)")


class OozeError(Exception):
    """The daemon's `error CODE message`."""


def quote(text: str) -> str:
    """Keep any text one word."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def unescape(escape: re.Match[str]) -> str:
    """Give the character that a backslash and its follower stand for."""
    return "\n" if escape[1] == "n" else escape[1]


def parse_fields(text: str) -> dict[str, str]:
    """Read `key=value` words."""
    return {key: bare or ESCAPE.sub(unescape, quoted) for key, quoted, bare in FIELD.findall(text)}


class Ooze:
    """One connection, making one request at a time."""

    def __init__(self) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(os.environ.get("OOZE_SOCKET") or "/run/ooze/ooze.sock")
        self.replies = self.socket.makefile("r", encoding="utf-8", newline="\n")

    def request(self, *words: str) -> list[dict[str, str]]:
        """Return the fields of each item, and then those of the closing line."""
        self.socket.sendall(" ".join(map(quote, words)).encode() + b"\n")
        records = []
        for line in self.replies:
            kind, _, rest = line.removesuffix("\n").partition(" ")
            if kind == "error":
                raise OozeError(rest)
            if kind in {"item", "ok"}:
                records.append(parse_fields(rest))
            if kind == "ok":
                return records
        raise ConnectionResetError


def main(duration: str = "5s", label: str = "") -> None:
    """Run the countdown. It is owned, so it goes when this program does."""
    ooze = Ooze()
    ooze.request("timer", "start", "countdown", duration, "shape=ring", "owned", f"label={label}")
    timer = ooze.request("timer", "wait", "countdown")[-1]
    print(timer.get("label", timer["name"]), "has", timer["state"])


if __name__ == "__main__":
    try:
        main(*sys.argv[1:3])
    except (OozeError, OSError) as error:
        sys.exit(f"countdown.py: {error}")
