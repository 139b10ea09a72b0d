"""What the tests of input devices share."""

import io
import re
import shlex

import numpy
from devices import Device
from PIL import Image
from service import SOCKET

HEADLESS = "[display]\noutput=headless\nsize=800x600\n"


class Cabinet:
    """A running daemon with controls plugged into it.

    It keeps one connection, since starting a program is slow on an emulated machine.
    """

    def __init__(self, ooze, config="", display=HEADLESS):
        self.ooze = ooze
        self.machine = ooze.machine
        self.display = display
        ooze.start(display + config, lease=not display)
        self.connect()

    def connect(self):
        self.relay = self.machine.spawn(["socat", "-", f"UNIX:{SOCKET}"], "member")
        self.read = 0

    def _exchange(self, request):
        self.relay.write(request + "\n")

        def reply():
            return re.match(r"(item .*\n)*(ok|error).*\n", self.relay.stdout[self.read :])

        text = self.machine.wait_for(reply, f"the reply to {request}", interval=0.005)[0]
        self.read += len(text)
        return text.splitlines()

    def ask(self, request):
        """The fields of each line of the reply, which shows the effect of all events played so far.

        The first exchange makes the daemon's loop turn, so a test can assert that nothing
        happened without waiting.
        """
        self._exchange("space list")
        lines = self._exchange(request)
        assert lines[-1].startswith("ok"), lines[-1]
        return [dict(word.split("=", 1) for word in shlex.split(line)[1:]) for line in lines]

    def field(self, key, request):
        return self.ask(request)[-1][key]

    def reload(self, config):
        self.ooze.reload(self.display + config)

    def plug(self, model):
        device = Device(self.machine, model)
        self.row(device)
        return device

    def rows(self):
        return self.ask("device list")[:-1]

    def row(self, device, **wanted):
        """Its row of `device list`, once the daemon has tried to open it and `wanted` holds."""

        def find():
            for row in self.rows():
                if row["node"] == device.node and row["state"] != "opening":
                    return wanted.items() <= row.items() and row
            return None

        return self.machine.wait_for(find, f"{device.model.name} to be listed with {wanted}")

    def position(self, pointer="main"):
        (reply,) = self.ask(f"pointer get {pointer}")
        return float(reply["x"]), float(reply["y"])

    def snapshot(self):
        """The overlay: an array of [y, x, RGBA]."""
        self.ooze.ctl("snapshot /tmp/overlay.png")
        picture = Image.open(io.BytesIO(self.machine.get("/tmp/overlay.png")))
        return numpy.array(picture.convert("RGBA"))

    def drawn(self):
        """Whether each pixel of the overlay is painted, by [y, x]."""
        return self.snapshot()[:, :, 3] > 0

    def arm(self):
        self.ask("timer start sentry 1h arm-on-input hidden")

    def saw_input(self):
        """Since arm()."""
        return self.field("state", "timer get sentry") != "armed"
