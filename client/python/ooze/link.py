"""Finding the daemon's socket, for both kinds of connection."""

import os
import socket
import struct
from typing import TypeAlias

from .errors import Denied, Unreachable

Path: TypeAlias = str | os.PathLike[str] | None

DEFAULT_SOCKET = "/run/ooze/ooze.sock"
DRAW_SOCKET = "/run/ooze/draw.sock"
RETRY_SECONDS = 0.1
READ_BYTES = 65536


def _open(path: str, patience: float) -> socket.socket:
    link = socket.socket(socket.AF_UNIX)
    try:
        # A full backlog is all that can delay it, and only the kernel's own timeout waits that out.
        seconds, microseconds = divmod(max(round(patience * 1e6), 1), 1_000_000)
        link.setsockopt(
            socket.SOL_SOCKET, socket.SO_SNDTIMEO, struct.pack("ll", seconds, microseconds)
        )
        link.connect(path)
    except BaseException:
        link.close()
        raise
    return link


def send(link: socket.socket, data: bytes, fd: int | None) -> int:
    """Returns how many bytes went. The descriptor goes with the first of them."""
    if fd is None:
        return link.send(data, socket.MSG_NOSIGNAL)
    rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", fd))
    return link.sendmsg([data], [rights], socket.MSG_NOSIGNAL)


def open_socket(path: Path, patience: float) -> socket.socket:
    """Connect. Whoever may not use the default socket gets the draw socket, if that is allowed."""
    chosen = os.fspath(path or os.environ.get("OOZE_SOCKET") or DEFAULT_SOCKET)
    denied = False
    for candidate in (chosen, DRAW_SOCKET) if chosen == DEFAULT_SOCKET else (chosen,):
        try:
            return _open(candidate, patience)
        except PermissionError:
            denied = True
        except OSError as error:
            if not denied:
                cause = error.strerror or error
                raise Unreachable(f"cannot reach the daemon at {chosen}: {cause}") from error
    raise Denied(f"no permission on {chosen}: join the group 'ooze', then log in again")
