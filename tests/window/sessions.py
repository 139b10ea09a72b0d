"""A Wayland session and an X11 one with no display, each with a full-screen program and a mouse."""

import functools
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
from harness import BUILD, OOZED, PATIENCE, SOURCE, wait_for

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


@functools.cache
def debian_13():
    """The folder in which its compositors are unpacked."""
    command = [SOURCE / "build-aux/debian-13", "unpack", "labwc", "sway"]
    return Path(subprocess.check_output(command, text=True).strip())


def from_debian_13(program):
    """The command that runs it with that release's libraries."""
    (loader,) = debian_13().glob("usr/lib/*-linux-*/ld-linux*")
    return [loader, "--library-path", loader.parent, debian_13() / "usr/bin" / program]


class WaylandClient:
    """Speaks the protocol on the wire. A text is a tuple of words, from `text`."""

    DISPLAY, REGISTRY = 1, 2

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(str(path))
        self.last_id = self.DISPLAY
        self.create(self.DISPLAY, 1)
        self.globals = [data for source, _, data in self.round_trip() if source == self.REGISTRY]

    @staticmethod
    def text(words):
        padded = words.encode() + bytes(4 - len(words) % 4)
        return len(words) + 1, *struct.unpack(f"{len(padded) // 4}I", padded)

    def send(self, target, opcode, *words, fds=()):
        message = struct.pack(f"IHH{len(words)}i", target, opcode, 8 + 4 * len(words), *words)
        socket.send_fds(self.socket, [message], fds)

    def create(self, target, opcode, *words, before=(), fds=()):
        """Sends a request that makes an object, and returns that."""
        self.last_id += 1
        self.send(target, opcode, *before, self.last_id, *words, fds=fds)
        return self.last_id

    def bind(self, name):
        (number,) = (data[:4] for data in self.globals if data[8:].startswith(f"{name}\0".encode()))
        return self.create(
            self.REGISTRY, 0, before=[*struct.unpack("i", number), *self.text(name), 1]
        )

    def round_trip(self):
        """Every event until the compositor has caught up: its object, opcode and bytes."""

        def read(count):
            return b"".join(self.socket.recv(1) for _ in range(count))

        done, events = self.create(self.DISPLAY, 0), []
        while not events or events[-1][0] != done:
            source, opcode, size = struct.unpack("IHH", read(8))
            events.append((source, opcode, read(size - 8)))
        return events


class Bezel(WaylandClient):
    """One colour over the whole output, on the overlay layer."""

    def __init__(self, path, size, color):
        super().__init__(path)
        surface = self.create(self.bind("wl_compositor"), 0)
        layer = self.create(self.bind("zwlr_layer_shell_v1"), 0, surface, 0, 3, *self.text("bezel"))
        self.send(layer, 1, 15)  # anchored to every edge
        self.send(surface, 6)
        configure = next(data for source, _, data in self.round_trip() if source == layer)
        self.send(layer, 6, *struct.unpack_from("i", configure))
        with tempfile.TemporaryFile(buffering=0) as file:
            length = file.write(bytes([*color[::-1], 255]) * size[0] * size[1])
            pool = self.create(self.bind("wl_shm"), 0, length, fds=[file.fileno()])
        self.send(surface, 1, self.create(pool, 0, 0, *size, 4 * size[0], 1), 0, 0)
        self.send(surface, 2, 0, 0, *size)
        self.send(surface, 6)
        self.round_trip()


class VirtualPointer(WaylandClient):
    """wlroots' virtual pointer: a headless seat has no mouse of its own."""

    def __init__(self, path):
        super().__init__(path)
        self.pointer = self.create(self.bind("zwlr_virtual_pointer_manager_v1"), 0, before=[0])

    def move(self, x, y, width, height):
        self.send(self.pointer, 1, 0, x, y, width, height)
        self.send(self.pointer, 4)

    def press(self, down):
        self.send(self.pointer, 2, 0, BTN_LEFT, int(down))
        self.send(self.pointer, 4)


class Wayland(Session):
    kind = "wayland"
    pointer = None
    game_launcher = ()

    def start_server(self, *command, **options):
        backend = {
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
            "WLR_XWAYLAND": "/bin/true",
        }
        self.server = self.spawn(*command, env=backend, cwd="/", **options)
        self.environment["WAYLAND_DISPLAY"] = self.wait_for_socket("wayland-?")

    def wait_for_socket(self, pattern):
        def find():
            assert self.server.poll() is None, self.server.log.read_text()
            return next(self.folder.glob(pattern), None)

        return str(wait_for(find, pattern))

    def open_bezel(self, color):
        bezel = Bezel(self.environment["WAYLAND_DISPLAY"], self.size, color)
        return self.enter_context(bezel.socket)

    def start_game(self):
        """wev draws a chequerboard, and prints its events."""
        self.game = self.spawn(*self.game_launcher, "stdbuf", "-oL", "wev")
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

    def game_buttons(self):
        """Each press of the mouse that the game has got, as True, and each release."""
        states = re.findall(r"button: 272 .*state: (\d)", self.game.log.read_text())
        return [state == "1" for state in states]

    def game_input(self):
        text = self.game.log.read_text()
        patterns = {"click": r"button: 272 .*state: 1", "key": r"sym: a "}
        return {name for name, pattern in patterns.items() if re.search(pattern, text)}


class Labwc(Wayland):
    """Debian 13's. Its headless output has a size of its own."""

    def start(self):
        self.size = (1280, 720)
        (self.folder / "rc.xml").write_text(
            '<labwc_config><windowRules><windowRule identifier="wev">'
            '<action name="ToggleFullscreen"/></windowRule></windowRules></labwc_config>'
        )
        self.hide_cursor()
        ready = f"touch {self.folder}/ready"
        self.start_server(*from_debian_13("labwc"), "-C", self.folder, "-s", ready)
        self.wait_for_socket("ready")

    def hide_cursor(self):
        """It draws one even with no mouse. This theme's is a transparent pixel."""
        image = (0xFFFD0002, 24)
        header = (16, 0x10000, 1, *image, 28, 36, *image, 1)
        cursor = self.folder / ".icons/default/cursors/default"
        cursor.parent.mkdir(parents=True)
        cursor.write_bytes(struct.pack("4s16I", b"Xcur", *header, 1, 1, 0, 0, 0, 0))


class Sway(Wayland):
    HEADER = struct.Struct("=6sII")
    RUN_COMMAND, GET_TREE = 0, 4

    def start(self, debian_13=False):
        config = self.folder / "config"
        config.write_text(
            "xwayland disable\nswaybg_command -\n"
            "default_border none\ndefault_floating_border none\n"
            'for_window [app_id="wev"] fullscreen enable\n'
            "output * mode --custom {}x{}\n".format(*self.size)
        )
        user = {}
        if os.getuid() == 0 and not debian_13:  # sway 1.7 will not run as root
            nobody = pwd.getpwnam("nobody")
            user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            config.chmod(0o644)
        program = from_debian_13("sway") if debian_13 else ["sway"]
        self.start_server(*program, "-c", config, **user)
        path = self.wait_for_socket("sway-ipc.*")
        self.ipc = self.enter_context(socket.socket(socket.AF_UNIX))
        self.ipc.settimeout(PATIENCE)
        # The file is there before sway listens on it.
        wait_for(lambda: self.ipc.connect_ex(path) == 0, "sway to listen")
        self.replies = self.enter_context(self.ipc.makefile("rb"))
        self.command("nop")

    def ask(self, kind, words=""):
        """Not through swaymsg, which gives up after three seconds."""
        self.ipc.sendall(self.HEADER.pack(b"i3-ipc", len(words.encode()), kind) + words.encode())
        _, length, _ = self.HEADER.unpack(self.replies.read(self.HEADER.size))
        return json.loads(self.replies.read(length))

    def command(self, words):
        results = self.ask(self.RUN_COMMAND, words)
        assert all(result["success"] for result in results), results

    def preview_place(self):
        def find(node):
            if node.get("name") == "ooze preview":
                yield tuple(node["rect"][key] for key in ("x", "y", "width", "height"))
            for child in node["nodes"] + node["floating_nodes"]:
                yield from find(child)

        return next(find(self.ask(self.GET_TREE)), None)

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
        self.seen = []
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
        events = X.ButtonPressMask | X.ButtonReleaseMask | X.KeyPressMask
        game = self.open_window(self.GAME_COLOR, event_mask=events)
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

    def game_events(self, names):
        self.x.sync()
        while self.x.pending_events():
            self.seen.append(self.x.next_event().type)
        return [names[kind] for kind in self.seen if kind in names]

    def game_buttons(self):
        return self.game_events({X.ButtonPress: True, X.ButtonRelease: False})

    def game_input(self):
        return set(self.game_events({X.ButtonPress: "click", X.KeyPress: "key"}))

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
