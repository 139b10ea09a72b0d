"""A Wayland session and an X11 one with no display, each with a full-screen program and a mouse."""

import io
import json
import os
import pwd
import re
import socket
import struct
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy
from PIL import Image
from Xlib import X, Xatom, display, ext
from Xlib.ext import xtest
from Xlib.protocol.event import ClientMessage

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import BUILD, OOZED, PATIENCE, wait_for

OOZE_WINDOW = BUILD / "client" / "window" / "ooze-window"
BTN_LEFT = 0x110

# Xlib keeps one table of extensions' events for all servers, and fails if two number them apart.
ext.__extensions__[:] = [("XTEST", "xtest")]


def end(process):
    process.kill()
    process.wait()


class Session(ExitStack):
    """Nothing of the session in which the tests run reaches the programs in this one."""

    def __init__(self, width=640, height=480, **options):
        super().__init__()
        self.size = (width, height)
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="ooze-")))
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
            "OOZE_SOCKET": str(self.folder / "no-daemon"),
            "OOZE_DAEMON": str(OOZED),
        }
        self.logs = []
        try:
            self.start(**options)
        except BaseException:
            self.close()
            raise

    def spawn(self, *command, env=None, **options):
        """The process has `log`, the file of all that it has printed."""
        log = self.folder / f"{len(self.logs)}-{Path(command[0]).name}.log"
        self.logs.append(log)
        with log.open("wb") as file:
            environment = self.environment | (env or {})
            process = subprocess.Popen(
                command, env=environment, stdout=file, stderr=file, **options
            )
        process.log = log
        self.callback(end, process)
        return process

    def run(self, *command):
        return subprocess.check_output(command, env=self.environment, timeout=PATIENCE)

    def window(self, daemon, *arguments, env=None):
        path = ["--socket", daemon.socket] if daemon else []
        return self.spawn(OOZE_WINDOW, *path, *arguments, env=env)


class VirtualPointer:
    """wlroots' virtual pointer, spoken on the wire: a headless seat has no mouse of its own."""

    REGISTRY, SYNC, MANAGER, POINTER = 2, 3, 4, 5

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.send(1, 1, self.REGISTRY)
        self.send(1, 0, self.SYNC)
        name = b"zwlr_virtual_pointer_manager_v1\0"
        events = b""
        while name not in events:
            events += self.socket.recv(4096)
        number = struct.unpack_from("I", events, events.index(name) - 8)[0]
        self.send(self.REGISTRY, 0, number, len(name), *struct.unpack("8I", name), 1, self.MANAGER)
        self.send(self.MANAGER, 0, 0, self.POINTER)

    def send(self, target, opcode, *words):
        size = 8 + 4 * len(words)
        self.socket.sendall(struct.pack(f"IHH{len(words)}I", target, opcode, size, *words))

    def move(self, x, y, width, height):
        self.send(self.POINTER, 1, 0, x, y, width, height)
        self.send(self.POINTER, 4)

    def press(self, down):
        self.send(self.POINTER, 2, 0, BTN_LEFT, int(down))
        self.send(self.POINTER, 4)


class Sway(Session):
    kind = "wayland"

    def start(self):
        config = self.folder / "config"
        config.write_text(
            "xwayland disable\nswaybg_command -\ndefault_border none\n"
            'for_window [app_id="wev"] fullscreen enable\n'
            "output * mode --custom {}x{}\n".format(*self.size)
        )
        user = {}
        if os.getuid() == 0:  # sway will not run as root
            nobody = pwd.getpwnam("nobody")
            user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            config.chmod(0o644)
        backend = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
        self.server = self.spawn("sway", "-c", config, env=backend, cwd="/", **user)

        def sockets():
            assert self.server.poll() is None, self.server.log.read_text()
            return [*self.folder.glob("wayland-?"), *self.folder.glob("sway-ipc.*")]

        wait_for(lambda: len(sockets()) == 2, "sway")
        self.environment["WAYLAND_DISPLAY"], self.environment["SWAYSOCK"] = map(str, sockets())
        self.command("nop")
        self.pointer = None

    def command(self, words):
        self.run("swaymsg", "--", words)

    def start_game(self):
        """wev draws a chequerboard, and prints its events."""
        self.game = self.spawn("stdbuf", "-oL", "wev")
        wait_for(lambda: self.has_whole_game(self.capture()), "the game's picture")

    @staticmethod
    def has_whole_game(picture):
        return numpy.isin(picture, (0x66, 0xEE)).all()

    def capture(self, output="HEADLESS-1"):
        picture = self.run("grim", "-t", "ppm", "-o", output, "-")
        return numpy.asarray(Image.open(io.BytesIO(picture)))

    def move_mouse(self, x, y):
        if not self.pointer:
            self.pointer = VirtualPointer(self.environment["WAYLAND_DISPLAY"])
            self.callback(self.pointer.socket.close)
        self.pointer.move(x, y, *self.size)

    def press_mouse(self, down):
        self.pointer.press(down)

    def type_a(self):
        """The keyboard comes and goes with wtype, so the game needs a moment to take it up."""
        self.run("wtype", "-s", "100", "a")

    def game_input(self):
        text = self.game.log.read_text()
        patterns = {"click": r"button: 272 .*state: 1", "key": r"sym: a "}
        return {name for name, pattern in patterns.items() if re.search(pattern, text)}

    def preview_place(self):
        def find(node):
            if node.get("name") == "ooze preview":
                yield tuple(node["rect"][key] for key in ("x", "y", "width", "height"))
            for child in node["nodes"] + node["floating_nodes"]:
                yield from find(child)

        return next(find(json.loads(self.run("swaymsg", "-t", "get_tree"))), None)

    def resize_preview(self, width, height):
        self.command(f'[app_id="ooze-window"] floating enable, resize set {width} {height}')

    def close_preview(self):
        self.command('[app_id="ooze-window"] kill')


class Xvfb(Session):
    """With openbox. The game is a window of the test's own."""

    kind = "x11"
    GAME_COLOR = (32, 160, 96)

    def start(self, composited=False, server_options=()):
        reader, writer = os.pipe()
        self.server = self.spawn(
            *("Xvfb", "-displayfd", str(writer), "-nolisten", "tcp", "-noreset"),
            *("-extension", "GLX", "-screen", "0", "{}x{}x24".format(*self.size), *server_options),
            pass_fds=[writer],
        )
        self.callback(self.server.wait)
        self.callback(self.server.terminate)  # so that it removes its socket
        os.close(writer)
        with os.fdopen(reader) as number:
            self.environment["DISPLAY"] = ":" + number.readline().strip()
        self.x = display.Display(self.environment["DISPLAY"])
        self.callback(self.disconnect)
        self.root = self.x.screen().root
        ready = self.folder / "ready"
        self.spawn("openbox", "--sm-disable", "--startup", f"touch {ready}")
        wait_for(ready.exists, "openbox")
        self.compositor = None
        self.seen = set()
        if composited:
            self.start_compositor()

    def disconnect(self):
        with suppress(Exception):  # a test may have ended the server
            self.x.close()

    def atom(self, name):
        return self.x.intern_atom(name)

    def start_compositor(self):
        self.compositor = self.spawn("xcompmgr")
        wait_for(lambda: self.x.get_selection_owner(self.atom("_NET_WM_CM_S0")), "xcompmgr")

    def open_window(self, color, **attributes):
        pixel = int.from_bytes(bytes(color), "big")
        return self.root.create_window(0, 0, *self.size, 0, 0, background_pixel=pixel, **attributes)

    def start_game(self):
        game = self.open_window(self.GAME_COLOR, event_mask=X.ButtonPressMask | X.KeyPressMask)
        full_screen = [self.atom("_NET_WM_STATE_FULLSCREEN")]
        game.change_property(self.atom("_NET_WM_STATE"), Xatom.ATOM, 32, full_screen)
        game.map()
        wait_for(lambda: self.has_whole_game(self.capture()), "the game's picture")

    def has_whole_game(self, picture):
        return (picture == self.GAME_COLOR).all()

    def capture(self):
        size = self.root.get_geometry()
        data = self.root.get_image(0, 0, size.width, size.height, X.ZPixmap, 0xFFFFFFFF).data
        return numpy.frombuffer(data, numpy.uint8).reshape(size.height, size.width, 4)[..., 2::-1]

    def fake(self, *event, **place):
        xtest.fake_input(self.x, *event, **place)
        self.x.sync()

    def move_mouse(self, x, y):
        self.fake(X.MotionNotify, x=x, y=y)

    def press_mouse(self, down):
        self.fake(X.ButtonPress if down else X.ButtonRelease, 1)

    def type_a(self):
        for event in (X.KeyPress, X.KeyRelease):
            self.fake(event, self.x.keysym_to_keycode(ord("a")))

    def game_input(self):
        self.x.sync()
        while self.x.pending_events():
            self.seen.add({X.ButtonPress: "click", X.KeyPress: "key"}.get(self.x.next_event().type))
        return self.seen - {None}

    def has_overlay_window(self):
        self.x.grab_server()
        try:
            return any(child.get_wm_name() == "ooze" for child in self.root.query_tree().children)
        finally:
            self.x.ungrab_server()
            self.x.sync()

    def preview(self):
        def managed():
            found = self.root.get_full_property(self.atom("_NET_CLIENT_LIST"), Xatom.WINDOW)
            return found and found.value

        return self.x.create_resource_object("window", wait_for(managed, "the preview")[-1])

    def preview_place(self):
        size = self.preview().get_geometry()
        corner = self.root.translate_coords(self.preview(), 0, 0)
        return (corner.x, corner.y, size.width, size.height)

    def resize_preview(self, width, height):
        self.preview().configure(width=width, height=height)
        self.x.sync()

    def close_preview(self):
        """Asks the window manager, as its close button does."""
        request = ClientMessage(
            window=self.preview(), client_type=self.atom("_NET_CLOSE_WINDOW"), data=(32, [0] * 5)
        )
        self.root.send_event(request, X.SubstructureRedirectMask)
        self.x.sync()
