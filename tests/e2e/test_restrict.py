"""The request `restrict`."""

import asyncio
import ctypes
import sys

import pytest
from harness import BUILD, SOURCE, is_sanitized, pipeline

sys.path.insert(0, str(SOURCE / "client/python"))
import ooze
import ooze.aio

CREDIT = "[timer credit]\nduration = 0\npersist = yes\n"


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(config=CREDIT)


def test_it_holds_from_the_very_next_request_and_for_that_connection_alone(daemon):
    lines = ["timer add credit 1m", "restrict", "timer add credit 1m", "restrict", "takings total"]
    replies = pipeline(daemon.connect(), [*lines, "timer start tea 1m"])
    assert [reply.startswith("error denied") for reply in replies] == [0, 0, 1, 0, 1, 0]
    assert daemon.ok("timer add credit 1m", "timer get credit")["remaining"] == "120.000"


def test_a_watch_from_before_no_longer_sees_what_was_paid(daemon):
    restricted, full = daemon.watch(), daemon.watch()
    restricted.ok("restrict")
    daemon.ok("timer add credit 1m value=2")
    assert "value=2" in full.line()
    seen = restricted.line()
    assert "timer.added" in seen and "value=" not in seen


def test_libooze_renews_it_when_it_reconnects(daemon):
    if is_sanitized():
        pytest.skip("Python cannot load a library that needs a sanitizer's runtime")
    library = ctypes.CDLL(str(BUILD / "client/.libs/libooze.so"))
    connection, reconnect, denied = ctypes.c_void_p(), 2, -13
    assert library.ooze_connect(bytes(daemon.socket), reconnect, ctypes.byref(connection)) == 0
    assert library.ooze_restrict(connection, None) == 0
    daemon.restart()
    assert library.ooze_request(connection, b"timer add credit 1m", None) == denied
    library.ooze_destroy(connection)


def test_python_renews_it_when_it_reconnects(daemon):
    with ooze.connect(str(daemon.socket), reconnect=True) as connection:
        connection.restrict()
        daemon.restart()
        with pytest.raises(ooze.Denied):
            connection.timer_add("credit", 60)


def test_asyncio_renews_it_when_it_reconnects(daemon):
    async def main():
        async with ooze.aio.connect(str(daemon.socket), reconnect=True) as connection:
            await connection.restrict()
            await asyncio.to_thread(daemon.restart)
            with pytest.raises(ooze.Denied):
                await connection.timer_add("credit", 60)

    asyncio.run(main())


def test_a_python_watch_has_the_rights_of_its_connection(daemon):
    with ooze.connect(str(daemon.socket)) as connection:
        full = connection.watch("credit")
        connection.restrict()
        restricted = connection.watch("credit")
        daemon.client.ok("timer add credit 1m value=0.50")
        assert "value" in next(e for e in full if e.type == "timer.added")
        assert "value" not in next(e for e in restricted if e.type == "timer.added")


def test_an_asyncio_watch_has_the_rights_of_its_connection(daemon):
    async def main():
        async with ooze.aio.connect(str(daemon.socket)) as connection:
            await connection.restrict()
            async with connection.watch("credit") as events:
                daemon.client.ok("timer add credit 1m value=0.50")
                async for event in events:
                    if event.type == "timer.added":
                        return event

    assert "value" not in asyncio.run(main())
