"""A real daemon on a private socket, and a client that speaks the protocol with no library."""

import os
import re
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OOZE_BUILD", SOURCE / "build")).resolve()
OOZED = BUILD / "daemon" / "oozed"
OOZECTL = BUILD / "client" / "oozectl"

LEAKS = Path(__file__).with_name("leak-suppressions")
os.environ.setdefault("LSAN_OPTIONS", f"print_suppressions=0:suppressions='{LEAKS}'")

# Only a guard against hangs: no test depends on how long anything takes.
PATIENCE = 60

WORD = re.compile(r'(?:[^ "]|"(?:[^"\\]|\\.)*")+', re.DOTALL)


def is_sanitized():
    return bool(re.search(b"__[at]san_init", OOZED.read_bytes()))


def wait_for(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.002)
    return result


def pipeline(client, lines):
    """Sends on another thread, since the daemon stops reading from one who does not read."""
    sender = threading.Thread(target=client.send, args=("\n".join(lines),))
    sender.start()
    replies = [client.line() for _ in lines]
    sender.join()
    return replies


def quote(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def unquote(text):
    if not text.startswith('"'):
        return text
    return re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], text[1:-1])


def fields(line):
    pairs = (word.partition("=") for word in WORD.findall(line))
    return {key: unquote(value) for key, equals, value in pairs if equals}


class Reply(dict):
    """The closing line's fields. `code` is "ok" or the error's; `rows` are a listing's items."""

    def __init__(self, line, rows):
        ok = line.split(" ")[0] == "ok"
        assert ok or line.startswith("error "), line
        super().__init__(fields(line) if ok else {})
        self.line = line
        self.rows = rows
        self.code, self.message = ("ok", "") if ok else line.split(" ", 2)[1:]


class Client:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        try:
            self.socket.connect(str(path))
        except OSError:
            self.socket.close()
            raise
        self.socket.settimeout(PATIENCE)
        self.file = self.socket.makefile("rb")
        self.pending = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.file.close()
        self.socket.close()

    def send(self, data):
        """Text is one line or several; bytes go as they are."""
        self.socket.sendall(data if isinstance(data, bytes) else data.encode() + b"\n")

    def line(self):
        line = self.file.readline()
        if not line.endswith(b"\n"):
            raise ConnectionError("the daemon closed the connection")
        return line[:-1].decode()

    def reply(self):
        rows = []
        while True:
            line = self.line()
            if line.startswith("event "):
                self.pending.append(line)
            elif line.split(" ")[0] == "item":
                rows.append(fields(line))
            else:
                return Reply(line, rows)

    def ask(self, request):
        self.send(request)
        return self.reply()

    def ok(self, *requests):
        """Makes each request, which must succeed, and returns the last reply."""
        for request in requests:
            reply = self.ask(request)
            assert reply.code == "ok", f"{request!r:.200}: {reply.line}"
        return reply

    def batch(self, *requests):
        self.ok("begin")
        for request in requests:
            assert self.ask(request).line == "ok queued"
        return self.ask("commit")

    def event(self):
        """Waits for the next event, and returns its line from its type up to its time."""
        line = self.pending.pop(0) if self.pending else self.line()
        return line.removeprefix("event ").partition(" time=")[0]

    def events(self):
        """All the events that have happened since the last call."""
        self.ok("space list")
        return [self.event() for _ in range(len(self.pending))]

    def snapshot(self):
        """Straight RGBA, as an array of rows."""
        import numpy

        reply = self.ok("snapshot")
        pixels = numpy.frombuffer(self.file.read(int(reply["bytes"])), numpy.uint8)
        return pixels.reshape(int(reply["height"]), int(reply["width"]), 4)


class Daemon:
    """Headless, with no input. `ok`, `ask`, `batch` and `snapshot` use its own `client`."""

    def __init__(self, folder, *arguments, clock="manual", size="640x480", config="", **popen):
        folder.mkdir(exist_ok=True)
        self.socket = folder / "sock"
        self.state = folder / "state"
        self.config = folder / "ooze.conf"
        self.log_path = folder / "log"
        self.config.write_bytes(config if isinstance(config, bytes) else config.encode())
        self.command = [
            *popen.pop("wrapper", []),
            *(OOZED, "--output", "headless", "--no-input", "--clock", clock, "--size", size),
            *("--socket", self.socket, "--state-dir", self.state, "--config", self.config),
            *arguments,
        ]
        self.popen = popen
        self.environment = {**os.environ, "OOZE_SOCKET": str(self.socket)}
        self.process = None
        self.clients = []

    def start(self):
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(self.command, stderr=log, **self.popen)
        self.client = wait_for(self._try_to_connect, "the daemon's socket")
        self.ok, self.ask = self.client.ok, self.client.ask
        self.batch, self.snapshot = self.client.batch, self.client.snapshot
        self.ok("space list")
        return self

    def _try_to_connect(self):
        assert self.process.poll() is None, self.log()
        try:
            return self.connect()
        except (FileNotFoundError, ConnectionRefusedError):
            return None

    def connect(self):
        self.clients.append(Client(self.socket))
        return self.clients[-1]

    def watch(self, pattern=""):
        client = self.connect()
        client.ok(f"watch {pattern}")
        return client

    def hang_up(self, client):
        """Closes a client, and waits until the daemon has seen that."""
        before = int(self.ok("status")["clients"])
        client.close()
        wait_for(lambda: int(self.ok("status")["clients"]) < before, "the hang-up")

    def ctl(self, *arguments, **options):
        """Runs oozectl, and returns the finished process with its output as text."""
        options = {"capture_output": True, "text": True, "env": self.environment, **options}
        return subprocess.run([OOZECTL, *arguments], timeout=PATIENCE, check=False, **options)

    def log(self):
        return self.log_path.read_text()

    def _end(self, number):
        self.process.send_signal(signal.SIGCONT)
        self.process.send_signal(number)
        status = self.process.wait(PATIENCE)
        self.process = None
        while self.clients:
            self.clients.pop().close()
        return status

    def kill(self):
        assert self._end(signal.SIGKILL) == -signal.SIGKILL, self.log()

    def stop(self):
        """A crash, or anything that a sanitizer found, fails the test here."""
        if self.process:
            assert self._end(signal.SIGTERM) == 0, self.log()

    def restart(self):
        self.stop()
        return self.start()
