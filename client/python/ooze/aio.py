"""The same calls for asyncio.

async with ooze.aio.connect() as overlay:
    await overlay.timer_start("dash", 2.5)
"""

import asyncio
import socket
import weakref
from collections.abc import AsyncIterator, Coroutine, Generator
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from .batch import Batch
from .calls import Calls
from .errors import ConnectionLost, Error, Unreachable
from .link import READ_BYTES, RETRY_SECONDS, Path, open_socket, send
from .replies import Decoder, Event, Reply, make_event
from .requests import RESTRICT, Request, compose

__all__ = ["Connection", "Watch", "connect"]

_Self = TypeVar("_Self", bound="_Opening")


class _Opening:
    """What is opened by `await`, or by `async with`, which closes it too."""

    async def _open(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    async def __aenter__(self: _Self) -> _Self:
        await self._open()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def __await__(self: _Self) -> Generator[Any, None, _Self]:
        return self.__aenter__().__await__()


class _Link:
    """One socket, from its connect to its first failure."""

    def __init__(self, path: Path) -> None:
        self._socket = open_socket(path, 0)
        self._socket.setblocking(False)
        weakref.finalize(self, self._socket.close)
        self.decoder = Decoder()

    def close(self) -> None:
        """Whoever waits for it wakes."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    async def read(self, timeout: float | None) -> None:
        try:
            async with asyncio.timeout(timeout):
                data = await asyncio.get_running_loop().sock_recv(self._socket, READ_BYTES)
        except TimeoutError:
            raise ConnectionLost(f"the daemon was silent for {timeout} s") from None
        except OSError:
            data = b""
        if not data:
            raise ConnectionLost("the daemon closed the connection")
        self.decoder.feed(data)

    async def _write(self, data: bytes) -> None:
        with suppress(OSError):  # the reader sees it too
            await asyncio.get_running_loop().sock_sendall(self._socket, data)

    async def exchange(self, request: Request, timeout: float | None) -> Reply | Error:
        """Raises Unreachable if the daemon had gone before a byte was sent."""
        try:
            rest = request.data[send(self._socket, request.data, request.fd) :]
        except OSError as error:
            with suppress(ConnectionLost):
                await self.read(timeout)
            last_words = self.decoder.reply(False)
            if isinstance(last_words, Error):
                raise last_words from None
            raise Unreachable("the daemon has closed the connection") from error

        # The daemon stops reading from a client that does not read.
        writing = asyncio.create_task(self._write(rest)) if rest else None
        due, cause = request.lines, None
        try:
            while True:
                answer = self.decoder.reply(request.has_pixels)
                if answer is None:
                    await self.read(None if request.waits else timeout)
                elif (due := due - 1) == 0:
                    answer = cause or answer
                    break
                elif request.in_parts and isinstance(answer, Error):
                    cause = cause or answer
        except BaseException:
            self.close()
            raise
        finally:
            if writing:
                await writing  # a refused image is answered before its pixels have gone
        return answer


class Watch(_Opening):
    """Events, on a connection of its own, from when it is opened or first read."""

    def __init__(
        self, path: Path, requests: list[Request], timeout: float | None, reconnect: bool
    ) -> None:
        self._path, self._timeout, self._reconnect = path, timeout, reconnect
        self._requests = requests
        self._link: _Link | None = None
        self._opened = self._closed = False

    async def _subscribe(self) -> None:
        link = _Link(self._path)
        for request in self._requests:
            if isinstance(answer := await link.exchange(request, self._timeout), Error):
                raise answer
        self._link = link

    async def _open(self) -> None:
        try:
            if not self._opened:
                await self._subscribe()
        except ConnectionError:
            if not self._reconnect:
                raise
        self._opened = True

    def __aiter__(self) -> AsyncIterator[Event]:
        return self

    async def __anext__(self) -> Event:
        await self._open()
        while not self._closed:
            try:
                if self._link is None:
                    await self._subscribe()
                    return make_event("reconnected")
                if (event := self._link.decoder.event()) is not None:
                    return event
                await self._link.read(None)
            except ConnectionError:
                self._link = None
                if not self._reconnect and not self._closed:
                    self._closed = True
                    raise
                await asyncio.sleep(0 if self._closed else RETRY_SECONDS)
        raise StopAsyncIteration

    def close(self) -> None:
        """End it; a loop over the events then finishes."""
        self._closed = True
        if self._link is not None:
            self._link.close()


class Connection(Calls[Coroutine[Any, Any, Reply]], _Opening):
    """See connect(). Tasks may share one, and take turns."""

    def __init__(self, path: Path, timeout: float | None, reconnect: bool) -> None:
        self._path, self._timeout, self._reconnect = path, timeout, reconnect
        self._lock = asyncio.Lock()
        self._is_restricted = False
        self._helpers: weakref.WeakSet[Watch | _Link] = weakref.WeakSet()
        self._link: _Link | None = None

    async def _open(self) -> None:
        try:
            self._link = self._link or _Link(self._path)
        except Unreachable:
            if not self._reconnect:
                raise

    async def _exchange(self, request: Request) -> Reply | Error:
        if self._link is None:
            if not self._reconnect:
                raise Unreachable("the connection is not open")
            self._link = _Link(self._path)
            if self._is_restricted and isinstance(answer := await self._exchange(RESTRICT), Error):
                self._link = None
                return answer
        self._is_restricted |= request.data.strip().lower() == b"restrict"
        try:
            return await self._link.exchange(request, self._timeout)
        except BaseException:
            self._link = None
            raise

    async def _finish_turn(self, request: Request) -> Reply | Error:
        may_be_stale = self._reconnect and self._link is not None
        try:
            try:
                return await self._exchange(request)
            except Unreachable:
                if not may_be_stale:
                    raise
            return await self._exchange(request)
        except Error as error:
            return error
        finally:
            self._lock.release()

    async def _submit(self, request: Request) -> Reply:
        if request.waits and (self._link or self._reconnect):
            # On a connection of its own it holds up no other task, and can be cancelled.
            link = _Link(self._path)
            self._helpers.add(link)
            if self._is_restricted:
                answer = await link.exchange(RESTRICT, self._timeout)
                if isinstance(answer, Error):
                    raise answer
            answer = await link.exchange(request, self._timeout)
        else:
            # Once it is sent, its reply must be read, even if the caller is cancelled.
            await self._lock.acquire()
            answer = await asyncio.shield(self._finish_turn(request))
        if isinstance(answer, Error):
            raise answer
        return answer

    @asynccontextmanager
    async def batch(self) -> AsyncIterator[Batch]:
        """Its calls, which are not awaited, are made all or none at the end of the block."""
        batch = Batch()
        yield batch
        batch.results = (await self._submit(batch.seal())).rows

    def watch(self, pattern: str = "*") -> Watch:
        """The events whose names match."""
        requests = [RESTRICT] if self._is_restricted else []
        requests.append(compose("watch", (pattern,), {}))
        watch = Watch(self._path, requests, self._timeout, self._reconnect)
        self._helpers.add(watch)
        return watch

    def close(self) -> None:
        """End it, and with it its watches, its waits, its holds and what it owns."""
        self._reconnect = False
        for helper in list(self._helpers):
            helper.close()
        if self._link is not None:
            self._link.close()
        self._link = None


def connect(path: Path = None, *, timeout: float | None = 5, reconnect: bool = False) -> Connection:
    """As ooze.connect(), for `async with` or `await`."""
    return Connection(path, timeout, reconnect)
