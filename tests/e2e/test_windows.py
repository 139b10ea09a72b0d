"""The daemon against windows that misbehave. tests/window has the real ooze-window."""

import array
import mmap
import os
import random
import socket
import struct
from contextlib import ExitStack, suppress
from pathlib import Path

import heavy_scenes
import numpy
import pytest
from harness import PATIENCE, Client, wait_for

STATE, DONE, POINTER, CONTACT = 1, 2, 3, 4
SHOWN, RESET, STANDBY = 1, 2, 4
MARK = "timer start mark 1h paused style=plain shape=rect color=ff00ff at=60,40 size=80x40"


def message(kind, *words, name=b""):
    return struct.pack("I5i32s", kind, *words, *[0] * (5 - len(words)), name)


def attach(daemon, kind, end, client=None):
    client = client or daemon.connect()
    rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [end.fileno()]))]
    client.socket.sendmsg([f"window attach {kind}\n".encode()], rights)
    return client.reply()


class Window:
    """Speaks protocol/window.h."""

    def __init__(self, daemon, kind="x11", size=(320, 200), keep_both_ends=False, client=None):
        self.socket, self.other_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.socket.settimeout(PATIENCE)
        assert attach(daemon, kind, self.other_end, client).code == "ok"
        if not keep_both_ends:
            self.other_end.close()
        _, (self.memory,), _, _ = socket.recv_fds(self.socket, 64, 1)
        if size:
            self.send(STATE, *size, 0, 0, 1)

    def close(self):
        self.socket.close()
        self.other_end.close()
        os.close(self.memory)

    def send(self, kind, *words):
        self.socket.send(message(kind, *words))

    def frame(self):
        """Flags, width, height and the boxes; the daemon then waits for DONE."""
        data = self.socket.recv(65536)
        return *struct.unpack_from("I2i", data), list(struct.iter_unpack("4i", data[12:]))

    def frame_with(self, accept):
        while not accept(*(frame := self.frame())):
            self.send(DONE)
        return frame

    def pixels(self, width, height):
        with mmap.mmap(self.memory, width * height * 4, prot=mmap.PROT_READ) as memory:
            return numpy.frombuffer(memory[:], numpy.uint32).reshape(height, width)

    def bytes_held(self):
        return os.fstat(self.memory).st_blocks * 512

    def wait_until_dropped(self):
        with suppress(ConnectionResetError):
            while self.socket.recv(65536):
                pass


@pytest.fixture
def daemon(start_daemon):
    return start_daemon("--output", "window")


@pytest.fixture
def window():
    with ExitStack() as stack:

        def make(*arguments, **options):
            made = Window(*arguments, **options)
            stack.callback(made.close)
            return made

        yield make


def wait_for_event(watcher, words):
    while words not in watcher.event():
        pass


def test_without_a_window_nothing_is_visible_and_timers_run(daemon):
    status = daemon.ok("status")
    assert (status["output"], status["visible"], status["reason"]) == ("none", "no", "no-window")
    daemon.ok("timer start tea 3s", "clock advance 1s")
    assert float(daemon.ok("timer get tea")["remaining"]) == 2


def test_a_window_gets_only_what_changed_and_only_when_it_has_answered(daemon, window):
    daemon.ok(MARK)
    one = window(daemon, size=(1920, 1080))
    flags, width, height, boxes = one.frame_with(lambda flags, *_: flags & SHOWN)
    assert (flags, width, height) == (SHOWN | RESET, 1920, 1080)
    assert (one.pixels(200, 1).any(), one.pixels(1920, 41)[40, 60]) == (False, 0xFFFF00FF)

    daemon.ok("pointer move main 1000,500", "clock step 1")
    daemon.snapshot()
    assert one.pixels(1920, 501)[500, 1000] == 0, "it is still the window's turn"
    one.send(DONE)
    *_, boxes = one.frame()
    assert one.pixels(1920, 501)[500, 1000] == 0xFF000000
    assert all(x1 > 900 and y1 > 400 and x2 < 1100 and y2 < 600 for x1, y1, x2, y2 in boxes)


def test_slow_frames_reach_a_window_and_so_does_the_last_change(start_daemon, window):
    daemon = start_daemon("--output", "window", clock="real")
    one = window(daemon, size=(1920, 1080))
    one.frame_with(lambda flags, width, *_: width)
    one.send(DONE)
    heavy_scenes.screen_high_timers(daemon.client)
    for _ in range(3):
        one.frame_with(lambda *frame: frame[3])
        assert one.pixels(1920, 541)[540, 960] >> 24 > 250
        one.send(DONE)
    daemon.batch("timer cancel t*", MARK)
    one.frame_with(lambda *_: one.pixels(1920, 41)[40, 60])
    assert numpy.count_nonzero(one.pixels(1920, 1080)) == 80 * 40


def test_a_stalled_window_holds_nothing_up_and_is_not_called_visible(daemon, window):
    watcher = daemon.watch()
    one = window(daemon)
    one.frame_with(lambda flags, width, *_: width)
    for step in range(200):
        daemon.ok(f"pointer move main {step},50", "clock step 1")
    status = daemon.ok("status")
    assert (status["visible"], status["reason"]) == ("no", "window-stalled")
    wait_for_event(watcher, "window-stalled")
    one.send(DONE)
    wait_for_event(watcher, "visible=yes")


def test_a_window_that_answers_without_reading_cannot_block_the_daemon(start_daemon, window):
    daemon = start_daemon("--output", "window", clock="real")
    one = window(daemon, keep_both_ends=True)
    one.other_end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1)
    one.other_end.setblocking(True)
    one.frame()
    with suppress(BlockingIOError):
        while True:
            one.other_end.send(b"filler", socket.MSG_DONTWAIT)
    one.send(DONE)
    daemon.ok(MARK)
    wait_for(lambda: daemon.ok("status")["reason"] == "no-window")


def test_its_memory_cannot_be_resized_and_wiping_it_does_no_harm(daemon, window):
    daemon.ok(MARK)
    one = window(daemon)
    one.frame_with(lambda flags, *_: flags & SHOWN)
    for size in (0, 4096, 1 << 40):
        with pytest.raises(PermissionError):
            os.ftruncate(one.memory, size)
    with mmap.mmap(one.memory, 1 << 20) as memory:
        memory.madvise(mmap.MADV_REMOVE)
    one.send(DONE)
    daemon.ok("timer set mark color=00ff00")
    one.frame()
    assert one.pixels(320, 200)[40, 60] == 0xFF00FF00


def test_a_window_that_keeps_the_memory_keeps_none_of_the_daemons_pages(daemon, window):
    daemon.ok(MARK.replace("80x40", "1000x1000"))
    first = window(daemon, size=(500, 500))
    first.frame_with(lambda flags, *_: flags & SHOWN)
    assert first.bytes_held() >= 500 * 500 * 4
    second = window(daemon, size=(500, 500))
    second.frame_with(lambda flags, *_: flags & SHOWN)
    assert first.bytes_held() == 0
    second.socket.close()
    wait_for(lambda: second.bytes_held() == 0)


@pytest.mark.parametrize(
    "lie",
    [
        message(STATE, 0, 100),
        message(STATE, -5, -5),
        message(STATE, 8193, 1),
        message(STATE, 8192, 8192),
        message(STATE, 65536, 65536),
        message(STATE, 100, 100, 45),
        message(STATE, 100, 100, 0, 99),
        message(STATE, 100, 100, name=b"x" * 32),
        message(DONE),
        message(77),
        message(CONTACT, 0, 0, 16, 0),
        message(CONTACT, 0, 0, 0, 4),
        b"x",
        message(STATE, 100, 100) + b"x",
    ],
    ids=lambda lie: lie[:20].hex() + f"-{len(lie)}",
)
def test_a_window_that_lies_is_dropped_with_the_cause(daemon, window, lie):
    one = window(daemon, size=None)
    one.socket.send(lie)
    one.wait_until_dropped()
    assert "client: a window is dropped, because" in daemon.log()
    assert "never gave its size" not in daemon.log()
    status = daemon.ok("status")
    assert (status["reason"], status["width"]) == ("no-window", "640")


def test_windows_are_limited_and_silent_ones_lose_their_place(daemon, window):
    silent = window(daemon, size=None)
    silent.wait_until_dropped()
    for _ in range(8):
        window(daemon)
    ends = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with ends[0], ends[1]:
        assert attach(daemon, "x11", ends[1]).code == "limit"


def test_the_draw_sockets_windows_have_their_own_limit_and_restart_no_timer(make_daemon, window):
    daemon = make_daemon("--output", "window")
    path = daemon.socket.with_name("draw")
    daemon.command += ["--draw-socket", path]
    daemon.start().ok("timer start idle 10s reset-on-input", "clock advance 4s")

    def remaining_after_a_move(preview, x):
        preview.frame_with(lambda flags, width, *_: width)
        preview.send(POINTER, x, 5)
        wait_for(lambda: float(daemon.ask("pointer get main").get("x", 0)) == x)
        return float(daemon.ok("timer get idle")["remaining"])

    with Client(path) as guest:
        previews = [window(daemon, "preview", client=guest) for _ in range(8)]
    assert remaining_after_a_move(previews[-1], 10) == 6
    assert remaining_after_a_move(window(daemon, "preview"), 20) == 10


def test_only_a_seqpacket_socket_will_do(daemon):
    assert "no descriptor" in daemon.ask("window attach x11").message
    assert daemon.ask("window attach aqua").code == "invalid"
    stream = socket.socketpair()
    with stream[0], stream[1], Path(os.devnull).open() as file:
        for wrong in (stream[1], file):
            assert "SOCK_SEQPACKET" in attach(daemon, "x11", wrong).message


def test_a_headless_daemon_takes_a_preview_but_no_sessions_window(start_daemon, window):
    daemon = start_daemon()
    watcher = daemon.watch()
    ends = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with ends[0], ends[1]:
        assert "output=auto or output=window" in attach(daemon, "wayland", ends[1]).message
    preview = window(daemon, "preview")
    wait_for_event(watcher, "output=preview visible=yes reason=none width=320 height=200")
    preview.socket.close()
    wait_for_event(watcher, "output=headless visible=no reason=headless width=640")


def test_a_window_that_stands_by_cannot_move_the_pointer(daemon, window):
    session = window(daemon)
    session.frame_with(lambda flags, width, *_: width)
    preview = window(daemon, "preview", size=None)
    preview.send(POINTER, 5, 5)
    preview.send(STATE, 100, 100, 0, 0, 1)
    assert preview.frame()[0] == STANDBY
    assert daemon.ask("pointer get main").code == "not-found"
    session.send(POINTER, 2**31 - 1, -(2**31))
    wait_for(lambda: daemon.ask("pointer get main").code == "ok")
    reply = daemon.ok("pointer get main")
    assert (float(reply["x"]), float(reply["y"])) == (319, 0)


def test_windows_that_come_resize_and_die_at_random_leave_nothing_behind(daemon):
    chance = random.Random(16)
    files = Path(f"/proc/{daemon.process.pid}/fd")
    daemon.ok(MARK, "pointer move main 50,50")
    before = len(list(files.iterdir()))
    windows = []
    for _ in range(400):
        if len(windows) < 3:
            windows.append(Window(daemon, chance.choice(["wayland", "x11", "preview"])))
            daemon.clients.pop().close()
        one = chance.choice(windows)
        size = (chance.randint(1, 900), chance.randint(1, 900))
        state = (*size, 90 * chance.randrange(4), chance.randrange(4), 1)
        kind, words = chance.choice([(STATE, state), (STATE, size), (POINTER, size), (DONE, ())])
        try:
            one.send(kind, *words)
            gone = chance.random() < 0.1
        except ConnectionError:
            gone = True
        if gone:
            windows.remove(one)
            one.close()
        daemon.ok("clock step 1")
    for one in windows:
        one.close()
    wait_for(lambda: len(list(files.iterdir())) == before, "the descriptors to be closed")
    assert "ooze-overlay" not in Path(f"/proc/{daemon.process.pid}/maps").read_text()
