"""A daemon in service: every kind of object, on both sockets, with coins and a window."""

import os
import random
import re
import socket
import threading
import tomllib
from collections import namedtuple
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from harness import SOURCE, Client, wait_for
from test_windows import DONE, POINTER, Window

CONFIG = """
[style sign]
color=ffcc00
[text banner]
text=Insert coin
at=top
[button start]
code=KEY_1
request=timer add credit 1
[schedule open]
hours=daily 9:00-17:00
[rule echo]
on=signal day
request=text set banner text=Again
"""
WIDGETS = ("text", "picture", "box", "gauge")
KINDS = ("timer", "pointer", "cone", "wall", "target", "image", "space", *WIDGETS)

Footprint = namedtuple("Footprint", "charged_kib resident_kib descriptors")


def one_round(name, space, chance):
    def point():
        return f"{chance.randrange(320)},{chance.randrange(240)}"

    length = chance.choice([0.1, chance.randint(1, 9000)])
    shape = chance.choice(["rect", "rounded", "circle", "ring", "bar"])
    words = chance.choice(["{time}", f'"Score {chance.random()}"', "日本語", "%H:%M clock"])
    life = f"at={point()} fade=0.1 for={chance.choice([0, 0.1, 60])}"
    rare = [f"cone region {name}", "status", "device list", f"timer use {name}"]
    rare += [f"timer wait {name} until=running timeout=0", f"timer resume {name}"]
    rare += [
        f"timer set {name} label={name}",
        f"pointer set {name} trail=9",
        f"timer cancel {name}",
    ]
    rare += [f"wall add {name} {point()} {point()}", *(f"{kind} list" for kind in KINDS)]
    rare += [f"wall open {name}", f"wall close {name}"]
    rare += [f"{kind} get {name}" for kind in ("pointer", "cone", *WIDGETS)]
    rare += [f"{kind} remove {name}" for kind in ("pointer", "cone", "wall", "target", *WIDGETS)]
    return [
        f"timer start {name} {length} at={point()} shape={shape} charges=3 icon={space}",
        f"timer add {name} 0.1 once={chance.random()}",
        f"timer get {name}",
        f"text set {name} text={words} timer={name} style=sign {life}",
        f"picture set {name} image={space} size=24 follow={name} {life}",
        f"box set {name} size=40x20 radius=4 border=1 timer={name} when=running {life}",
        f"gauge set {name} value={chance.randrange(120)} shape={shape} space={space} {life}",
        f"pointer move {name} {point()} owned",
        f"cone set {name} at={point()} facing=0 fov=90 range=99 show sweep=-9:9 period=3",
        f"wall set {name} {point()} {point()} {point()}",
        f"target set {name} at={point()} radius=3",
        f"sees {name} {point()} {name}",
        "begin",
        f"timer pause {name}" if chance.random() < 0.5 else f"box set {name} blink=0.1",
        chance.choice(["activity", "timer pause nothing", "nonsense"]),
        "commit",
        *chance.sample(rare, 2),
    ]


def drawing(prefix, rounds):
    """Names change from day to day, so nothing may be kept for a name that has gone."""
    chance = random.Random(prefix)
    lines = [f"space set {prefix} 320x240", f"image set {prefix} 1x1\nRGB"]
    lines += [f"image set {prefix}/owned 1x1 owned\nRGB"]
    for _ in range(rounds):
        lines += one_round(f"{prefix}/{chance.randrange(4)}", prefix, chance)
    return lines


def paying(day):
    return [
        f"timer add credit 1m once=day-{day} value=0.50",
        "timer hold credit",
        "timer release credit",
        "timer hold credit",
        "timer run credit tag=game",
        "timer stop credit",
        "timer run credit",
        "button press start",
        "input keep",
        "input release",
        "pointer tap finger 1,1",
        "signal day",
        "wall open *",
        "wall close *",
        "schedule get open",
        "schedule list",
        "screen list",
        "error get",
        "books get",
        "usage list limit=20",
        "usage total",
        "takings collect",
        "takings list limit=20",
        "takings total by=source",
        "storage acknowledge",
        "reload",
    ]


def show_frames(window):
    with suppress(OSError):
        while window.socket.recv(65536):
            window.send(DONE)


class MixedLoad:
    def __init__(self, make_daemon, clock):
        self.daemon = make_daemon("--output", "window", clock=clock, config=CONFIG)
        self.draw_socket = self.daemon.socket.with_name("draw")
        self.daemon.command += ["--draw-socket", self.draw_socket]
        self.daemon.start()
        self.daemon.ok("timer start credit 0 persist metered", "timer start tick 1m repeat")
        self.process = Path(f"/proc/{self.daemon.process.pid}")
        self.days = self.count = 0
        self.granted = set()

    def converse(self, client, lines):
        sender = threading.Thread(target=client.send, args=("\n".join(lines),))
        sender.start()
        for line in lines:
            while (reply := client.file.readline()).startswith((b"item", b"event")):
                pass
            assert reply, self.daemon.log()
            if reply.startswith(b"ok"):
                self.granted.add(tuple(line.split(" ", 2)[:2]))
        sender.join()
        self.count += len(lines)

    @contextmanager
    def window(self, client):
        with closing(Window(self.daemon, size=(320, 240), client=client)) as window:
            self.granted.add(("window", "attach"))
            window.send(POINTER, 10, 20)
            viewer = threading.Thread(target=show_frames, args=(window,))
            viewer.start()
            try:
                yield
            finally:
                window.socket.shutdown(socket.SHUT_RDWR)
                viewer.join()

    @contextmanager
    def day(self):
        """Clients come and draw. After the block they clear the screen, and go."""
        self.days += 1
        ours, theirs = f"d{self.days}", f"g{self.days}"
        with ExitStack() as stack:
            owner = stack.enter_context(Client(self.daemon.socket))
            guest = stack.enter_context(Client(self.draw_socket))
            stack.enter_context(self.window(owner))
            self.converse(owner, [*paying(self.days), *drawing(ours, 110)])
            self.converse(guest, ["watch", "restrict", "timer add credit 1h"])
            self.converse(guest, drawing(theirs, 45))
            assert owner.snapshot().any()
            self.granted.add(("snapshot",))
            yield
            for client, prefix in (owner, ours), (guest, theirs):
                tidying = [f"clear {prefix}/*", f"image remove {prefix}", f"space remove {prefix}"]
                self.converse(client, tidying)

    def never_granted(self):
        names = set(tomllib.loads((SOURCE / "protocol/ooze.toml").read_text())["request"])
        return names - {" ".join(words[:length]) for words in self.granted for length in (1, 2)}

    def footprint(self):
        """What the daemon holds once the day's clients have gone."""
        wait_for(lambda: self.daemon.ok("status")["clients"] == "1")
        wait_for(lambda: self.daemon.ok("status")["reason"] == "no-window")
        charged_kib = int(self.daemon.ok("status")["memory"]) // 1024
        resident = re.search(r"RssAnon:\s*(\d+)", (self.process / "status").read_text())
        return Footprint(charged_kib, int(resident[1]), len(os.listdir(self.process / "fd")))

    def processor_seconds(self):
        user, system = (self.process / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
