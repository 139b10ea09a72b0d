"""Connections whose calls wait for their replies."""

import select
import socket
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from .batch import Batch
from .calls import Calls
from .errors import ConnectionLost, Error, Unreachable
from .link import READ_BYTES, RETRY_SECONDS, Path, open_socket, send
from .replies import Decoder, Event, Reply, make_event
from .requests import RESTRICT, Request, compose

_Self = TypeVar("_Self", bound="_Closing")


class _Closing:
    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Link:
    """One socket, from its connect to its first failure."""

    def __init__(self, path: Path, timeout: float | None) -> None:
        self.socket = open_socket(path, 5 if timeout is None else timeout)
        self.socket.setblocking(False)
        self.close = weakref.finalize(self, self.socket.close)
        self.decoder = Decoder()
        self._poll = select.poll()
        self._poll.register(self.socket, select.POLLIN)

    def read(self, timeout: float | None) -> bool:
        """Returns False if nothing came in time."""
        if not self._poll.poll(None if timeout is None else timeout * 1000):
            return False
        try:
            data = self.socket.recv(READ_BYTES)
        except BlockingIOError:
            return True
        except OSError:
            data = b""
        if not data:
            raise ConnectionLost("the daemon closed the connection")
        self.decoder.feed(data)
        return True

    def _hear(self, timeout: float | None) -> None:
        if not self.read(timeout):
            raise ConnectionLost(f"the daemon was silent for {timeout} s")

    def _write_the_rest(self, rest: memoryview, timeout: float | None) -> None:
        """The daemon stops reading from a client that does not read."""
        self._poll.modify(self.socket, select.POLLIN | select.POLLOUT)
        while rest:
            self._hear(timeout)
            try:
                with suppress(BlockingIOError):
                    rest = rest[self.socket.send(rest, socket.MSG_NOSIGNAL) :]
            except OSError as error:
                raise ConnectionLost("the daemon closed the connection") from error
        self._poll.modify(self.socket, select.POLLIN)

    def exchange(self, request: Request, timeout: float | None) -> Reply | Error:
        """Raises Unreachable if the daemon had gone before a byte was sent."""
        try:
            sent = send(self.socket, request.data, request.fd)
        except OSError as error:
            with suppress(ConnectionLost):
                self.read(0)
            last_words = self.decoder.reply(False)
            if isinstance(last_words, Error):
                raise last_words from None
            raise Unreachable("the daemon has closed the connection") from error
        if sent < len(request.data):
            self._write_the_rest(memoryview(request.data)[sent:], timeout)
        else:
            self._hear(None if request.waits else timeout)

        due, cause = request.lines, None
        while True:
            answer = self.decoder.reply(request.has_pixels)
            if answer is None:
                self._hear(timeout)
            elif (due := due - 1) == 0:
                return cause or answer
            elif request.in_parts and isinstance(answer, Error):
                cause = cause or answer


class Watch(_Closing):
    """Events from now on, on a connection of its own. Iterate over it, or call get()."""

    def __init__(
        self, path: Path, requests: list[Request], timeout: float | None, reconnect: bool
    ) -> None:
        self._path, self._timeout, self._reconnect = path, timeout, reconnect
        self._requests = requests
        self._link: _Link | None = None
        self._closed = False
        try:
            self._subscribe()
        except ConnectionError:
            if not reconnect:
                raise

    def _subscribe(self) -> None:
        link = _Link(self._path, self._timeout)
        for request in self._requests:
            if isinstance(answer := link.exchange(request, self._timeout), Error):
                raise answer
        self._link = link

    def _try_to_get(self, patience: float | None) -> Event | None:
        link = self._link
        if link is None:
            self._subscribe()
            return make_event("reconnected")
        event = link.decoder.event()
        return link.decoder.event() if event is None and link.read(patience) else event

    def get(self, timeout: float | None = None) -> Event | None:
        """The next event; None if the timeout passes, or the watch is closed. 0 only looks."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while not self._closed:
            left = None if deadline is None else max(deadline - time.monotonic(), 0)
            try:
                if (event := self._try_to_get(left)) is not None:
                    return event
            except ConnectionError:
                self._link = None
                if not self._reconnect and not self._closed:
                    self._closed = True
                    raise
                time.sleep(RETRY_SECONDS if left is None else min(left, RETRY_SECONDS))
            if left == 0:
                break
        return None

    def __iter__(self) -> Iterator[Event]:
        return self

    def __next__(self) -> Event:
        event = self.get()
        if event is None:
            raise StopIteration
        return event

    def close(self) -> None:
        """End it. Any thread may, and a loop over the events then finishes."""
        self._closed = True
        link, self._link = self._link, None
        if link is not None:
            with suppress(OSError):
                link.socket.shutdown(socket.SHUT_RDWR)


class Connection(Calls[Reply], _Closing):
    """See connect(). Threads may share one, and take turns."""

    def __init__(self, path: Path, timeout: float | None, reconnect: bool) -> None:
        self._path, self._timeout, self._reconnect = path, timeout, reconnect
        self._lock = threading.Lock()
        self._is_restricted = False
        self._watches: weakref.WeakSet[Watch] = weakref.WeakSet()
        self._link: _Link | None = None
        try:
            self._link = _Link(path, timeout)
        except Unreachable:
            if not reconnect:
                raise

    def _exchange(self, request: Request) -> Reply | Error:
        if self._link is None:
            if not self._reconnect:
                raise Unreachable("the connection has ended")
            self._link = _Link(self._path, self._timeout)
            if self._is_restricted and isinstance(answer := self._exchange(RESTRICT), Error):
                self._link = None
                return answer
        self._is_restricted |= request.data.strip().lower() == b"restrict"
        link = self._link
        try:
            return link.exchange(request, self._timeout)
        except BaseException:
            # After Ctrl-C too: the reply that is still due would answer the next request.
            link.close()
            self._link = None
            raise

    def _submit(self, request: Request) -> Reply:
        with self._lock:
            may_be_stale = self._reconnect and self._link is not None
            try:
                answer = self._exchange(request)
            except Unreachable:
                if not may_be_stale:
                    raise
                answer = self._exchange(request)
        if isinstance(answer, Error):
            raise answer
        return answer

    @contextmanager
    def batch(self) -> Iterator[Batch]:
        """The calls on the batch are made all or none, in one frame, at the end of the block."""
        batch = Batch()
        yield batch
        batch.results = self._submit(batch.seal()).rows

    def watch(self, pattern: str = "*") -> Watch:
        """The events whose names match."""
        requests = [RESTRICT] if self._is_restricted else []
        requests.append(compose("watch", (pattern,), {}))
        watch = Watch(self._path, requests, self._timeout, self._reconnect)
        self._watches.add(watch)
        return watch

    def close(self) -> None:
        """End it, and with it its watches, its holds and what it owns."""
        self._reconnect = False
        for watch in list(self._watches):
            watch.close()
        link, self._link = self._link, None
        if link is not None:
            with suppress(OSError):
                link.socket.shutdown(socket.SHUT_RDWR)


def connect(path: Path = None, *, timeout: float | None = 5, reconnect: bool = False) -> Connection:
    """Connect to the daemon at `path`, or $OOZE_SOCKET, or its usual socket.

    `timeout` is how many seconds it may stay silent. With `reconnect` it need not be running, now
    or later: each call connects if it has to. No request is ever sent twice.
    """
    return Connection(path, timeout, reconnect)
