"""The Python package, against a real daemon."""

import asyncio
import datetime
import os
import random
import signal
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy
import pytest
from harness import PATIENCE, SOURCE, wait_for

PACKAGE = SOURCE / "client/python"
sys.path.insert(0, str(PACKAGE))
import ooze.aio  # noqa: E402

CREDIT = "[timer credit]\nduration=0\npersist\nprotected\nmetered\n"
NASTY = ['say "hi"\\n', "two\nlines\r\ntimer cancel *", " a=b  c ", "\\", "שָׁלוֹם\u2028🎮", "#"]


@pytest.fixture
def overlay(daemon):
    with ooze.connect(daemon.socket, timeout=PATIENCE) as connection:
        yield connection


def run_async(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE))


def test_the_codes_and_the_version_are_those_of_the_daemon(overlay):
    codes = set(tomllib.loads((SOURCE / "protocol/ooze.toml").read_text())["error"])
    assert {kind.code for kind in ooze.Error.__subclasses__()} - {""} == codes
    assert overlay.status()["version"] == ooze.__version__


def test_python_values_are_spelled_as_the_daemon_reads_them(overlay):
    overlay.timer_start("a", datetime.timedelta(minutes=1, milliseconds=5), paused=True, label=None)
    assert overlay.request("timer get a")["remaining"] == "60.005"
    assert overlay.timer_add("a", -2.5).number("added") == -2.5
    overlay.timer_start("paid", 1, persist=True, paused=True)
    assert overlay.timer_add("paid", 1e-05, value=Decimal("0.50")).number("added") < 0.002
    overlay.space_set("game", (320, 240))
    assert overlay.space_list().rows[0]["height"] == "240"
    overlay.pointer_move("p", numpy.array([1.5, 2], numpy.float32))
    assert overlay.pointer_get("p").number("x") == 1.5
    overlay.box_set(
        "b", at=("50%", 100), size=(40, 20), for_=3, timer="a", when=["armed", "paused"]
    )
    box = overlay.box_get("b")
    assert [box.number(key) for key in ("x", "y", "width", "height")] == [300, 90, 40, 20]
    assert box.flag("shown")
    overlay.clock_advance(3)
    assert overlay.box_list("*").rows == ()
    overlay.cone_set("c", at=(0, 0), facing=0, fov=90, range=100, sweep=(-10, 10), period=4)
    assert overlay.sees("c", (50, 0), "500,0")["visible"] == "1,0"
    assert overlay.takings_total(since=datetime.date(2001, 12, 24))["value"] == "0.50"
    with pytest.raises(TypeError, match="bytes"):
        overlay.timer_set("a", label=b"bytes")


@pytest.mark.parametrize("text", NASTY)
def test_text_stays_text(overlay, text):
    overlay.timer_start("t", 5, label=text)
    assert overlay.timer_get("t")["label"] == text
    overlay.request("timer start t 5", label=text + "!")
    assert [row["label"] for row in overlay.timer_list().rows] == [text + "!"]


def test_what_would_confuse_the_stream_is_refused_and_the_connection_goes_on(overlay):
    overlay.timer_start("kept", 5)
    pixels = b"\ntimer cancel kept\n".ljust(64, b"\n")
    for call in (
        lambda: overlay.request("timer get kept\ntimer cancel kept"),
        lambda: overlay.request("  "),
        lambda: overlay.request("# note"),
        lambda: overlay.request("BEGIN"),
        lambda: overlay.request('"image" set i 4x4'),
        lambda: overlay.timer_cancel("kept\ntimer cancel kept"),
        lambda: overlay.takings_list("limit=1"),
        lambda: overlay.timer_set("kept", label="\ud800"),
        lambda: overlay.timer_set("kept", label="\0"),
        lambda: overlay.timer_set("kept", **{"x\ntimer cancel kept\n": 1}),
        lambda: overlay.image_set("bad name", (4, 4), pixels),
        lambda: overlay.image_set("nul\0", (4, 4), pixels),
        lambda: overlay.image_set("i", (2, 2), pixels),
    ):
        with pytest.raises(ooze.Invalid):
            call()
        assert overlay.timer_get("kept")["name"] == "kept"


def test_each_code_has_its_exception(start_daemon):
    with ooze.connect(start_daemon(config=CREDIT, clock="real").socket) as overlay:
        overlay.timer_start("dash", "1h")
        for kind, call in {
            ooze.NotReady: lambda: overlay.timer_start("dash", 1, if_ready=True),
            ooze.Invalid: lambda: overlay.timer_start("dash", 1, colour="red"),
            ooze.NotFound: lambda: overlay.timer_get("absent"),
            ooze.Limit: lambda: overlay.timer_set("dash", label="x" * 70000),
            ooze.Denied: lambda: overlay.timer_cancel("credit"),
            ooze.Timeout: lambda: overlay.timer_wait("dash", timeout=0.01),
        }.items():
            with pytest.raises(kind, match=r"\w+ \w+"):
                call()


def test_an_image_goes_in_and_a_snapshot_comes_out(overlay):
    image = numpy.random.default_rng(1).integers(0, 256, (480, 640, 4), numpy.uint8)
    image[:, :, 3] = 255
    overlay.image_set("noise", (640, 480), image)
    overlay.picture_set("noise", image="noise")
    assert overlay.snapshot().pixels == overlay.request("snapshot").pixels == image.tobytes()


@pytest.mark.parametrize("line", [b"ok", b"ok bytes=1e308", b"ok bytes=-4", b"ok bytes="])
def test_a_snapshot_with_no_true_length_loses_the_connection(line):
    decoder = ooze.replies.Decoder()
    decoder.feed(line + b"\nRGBA")
    with pytest.raises(ooze.ConnectionLost):
        decoder.reply(with_pixels=True)


def test_a_batch_is_all_or_nothing_however_large(overlay):
    with overlay.batch() as batch:
        batch.timer_start("dash", 5, if_ready=True)
        batch.timer_start("dash", 5, if_ready=True)
    assert [row["result"] for row in batch.results] == ["ok", "not-ready"]
    with pytest.raises(ooze.Invalid, match="committed"):
        batch.activity()
    with pytest.raises(ooze.NotFound, match="line 2"), overlay.batch() as batch:
        batch.timer_cancel("dash")
        batch.timer_pause("absent")
    with pytest.raises(ZeroDivisionError), overlay.batch() as batch:
        batch.timer_cancel("dash")
        batch.timer_add("dash", 1 / 0)
    assert overlay.timer_get("dash")

    # The refusals come to more than the daemon holds for a client that does not read.
    with pytest.raises(ooze.Invalid, match="line 1"), overlay.batch() as batch:
        for _ in range(30000):
            batch.request("timer start dash soon label=abcdefghijklmnopqrstuvwxyz")
    assert overlay.timer_get("dash")


@pytest.mark.parametrize("count", [4, 1024, 1026, 2048, 6000])
def test_a_wall_may_have_more_points_than_a_line_holds(overlay, count):
    points = [(index + 0.123456789, index % 7 * 1e3 / 3) for index in range(count)]
    overlay.wall_set("open", points)
    overlay.wall_set("pairs", iter(points), segments=True)
    with overlay.batch() as batch:
        batch.wall_add("ring", points, closed=True)
    segments = [int(row["segments"]) for row in overlay.wall_list().rows]
    assert segments == [count - 1, count // 2, count]


def test_events_come_in_order_while_requests_go_on(overlay):
    events = overlay.watch("p1/*")
    assert events.get(0) is None
    overlay.timer_start("p2/dash", 1)
    overlay.timer_start("p1/dash", 1)
    seen = []
    for event in events:
        seen.append((event.type, event["name"]))
        if overlay.timer_get("p1/dash")["state"] == "running":
            overlay.clock_advance(1)
        else:
            threading.Thread(target=events.close).start()
    assert seen == [("timer.started", "p1/dash"), ("timer.expired", "p1/dash")]


def test_threads_share_a_connection(overlay):
    def work(number):
        overlay.timer_start(f"t{number}", number)
        return overlay.timer_get(f"t{number}").number("duration")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(200))) == list(range(200))


def test_only_reconnect_outlives_the_daemon(make_daemon):
    daemon = make_daemon()
    with pytest.raises(ooze.Unreachable, match=str(daemon.socket)):
        ooze.connect(daemon.socket)
    with ooze.connect(daemon.socket, reconnect=True) as lasting:
        events = lasting.watch()
        with pytest.raises(ooze.Unreachable):
            lasting.status()
        daemon.start()
        brief = ooze.connect(daemon.socket)
        brief_events = brief.watch()
        for _ in range(2):
            assert events.get(PATIENCE).type == "reconnected"
            lasting.timer_start("t", 1)
            assert events.get(PATIENCE).type == "timer.started"
            daemon.restart()
        with pytest.raises(ooze.Unreachable):
            brief.status()
        with pytest.raises(ooze.ConnectionLost):
            list(brief_events)
    with pytest.raises(ooze.Unreachable):
        lasting.status()


def test_a_silent_daemons_late_reply_answers_no_other_request(daemon):
    daemon.ok("timer start a 1", "timer start b 2")

    async def ask_with_asyncio():
        async with ooze.aio.connect(daemon.socket, timeout=0.05, reconnect=True) as overlay:
            with pytest.raises(ooze.ConnectionLost, match="silent"):
                await overlay.timer_get("a")

    def name_of_b():
        try:
            return overlay.timer_get("b")["name"]
        except ooze.ConnectionLost:
            return None

    with ooze.connect(daemon.socket, timeout=0.05, reconnect=True) as overlay:
        daemon.process.send_signal(signal.SIGSTOP)
        os.waitpid(daemon.process.pid, os.WUNTRACED)
        with pytest.raises(ooze.ConnectionLost, match="silent"):
            overlay.timer_get("a")
        run_async(ask_with_asyncio())
        daemon.process.send_signal(signal.SIGCONT)
        assert wait_for(name_of_b) == "b"


def test_asyncio_has_calls_batches_images_waits_and_cancellation(daemon):
    async def play():
        async with ooze.aio.connect(daemon.socket, timeout=PATIENCE) as overlay:
            await asyncio.gather(*(overlay.timer_start(f"t{n}", n + 1) for n in range(50)))
            replies = await asyncio.gather(*(overlay.timer_get(f"t{n}") for n in range(50)))
            assert [reply.number("duration") for reply in replies] == list(range(1, 51))

            cancelled = asyncio.create_task(overlay.timer_get("t1"))
            waits = [asyncio.create_task(overlay.timer_wait(name)) for name in ("t0", "t9")]
            await asyncio.sleep(0)
            cancelled.cancel()
            waits[1].cancel()
            assert (await overlay.timer_get("t2"))["name"] == "t2"
            await overlay.clock_advance(1)
            assert (await waits[0])["state"] == "expired"

            pixels = bytes([9, 8, 7, 255]) * 640 * 480
            with pytest.raises(ooze.Invalid):
                await overlay.image_set("bad name", (640, 480), pixels)
            async with overlay.batch() as batch:
                batch.clear("*")
                batch.image_set("flat", (640, 480), pixels)
                batch.picture_set("flat", image="flat")
            assert len(batch.results) == 3
            assert (await overlay.snapshot()).pixels == pixels

    run_async(play())


def test_asyncio_watches_and_calls_outlive_a_restart(daemon):
    async def play():
        overlay = await ooze.aio.connect(daemon.socket, timeout=PATIENCE, reconnect=True)
        async with overlay.watch("t") as events:
            await overlay.timer_start("t", 1)
            assert (await anext(events)).type == "timer.started"
            daemon.restart()
            assert (await anext(events)).type == "reconnected"
            await overlay.timer_start("t", 1)
            asyncio.get_running_loop().call_soon(overlay.close)
            assert [event.type async for event in events] in ([], ["timer.started"])

    run_async(play())


def test_the_example_credits_each_payment_once_whichever_side_is_killed(start_daemon):
    daemon = start_daemon(config=CREDIT)
    chance = random.Random(18)

    def start():
        return subprocess.Popen(
            [sys.executable, "-B", PACKAGE / "payments.py"],
            env=daemon.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            bufsize=1,
        )

    example = start()
    for number in range(30):
        line = f'pay"{number} 0,50\r\n'
        example.stdin.write(line)
        victim = chance.choice(["example", "daemon", *[None] * 4])
        if victim == "daemon":
            daemon.kill()
            daemon.start()
        elif victim == "example":
            example.kill()
            example.communicate()
            example = start()
            example.stdin.write(line)
        assert example.stdout.readline() == f'ok pay"{number}\n'
    answers = example.communicate('\npay"0 0.50\nlast lots\n', PATIENCE)[0].splitlines()
    assert [answer.split()[0] for answer in answers] == ["ok", "refused"]
    assert daemon.ok("timer get credit")["remaining"] == "5400.000"
    assert Decimal(daemon.ok("takings total")["value"]) == 15
