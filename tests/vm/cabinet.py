"""What the tests of input devices share."""

import io

import numpy
from devices import Device
from PIL import Image

HEADLESS = "[display]\noutput=headless\nsize=800x600\n"


class Cabinet:
    """A running daemon with controls plugged into it.

    Events that have been played are ready before a later request connects, so the answer to that
    request shows their effect, and a test can assert that nothing happened without waiting.
    """

    def __init__(self, ooze, config="", display=HEADLESS):
        self.ooze = ooze
        self.machine = ooze.machine
        self.display = display
        ooze.start(display + config)

    def reload(self, config):
        self.ooze.reload(self.display + config)

    def plug(self, model):
        return Device(self.machine, model, self.ooze)

    def row(self, device):
        return device.wait_until_listed(self.ooze)

    def wait_for_row(self, device, **wanted):
        self.machine.wait_for(lambda: wanted.items() <= self.row(device).items(), f"{wanted}")

    def position(self, pointer="main"):
        reply = self.ooze.json(f"pointer get {pointer}")
        return reply["x"], reply["y"]

    def drawn(self):
        """Whether each pixel of the overlay is painted, by [y, x]."""
        self.ooze.ctl("snapshot /tmp/overlay.png")
        picture = Image.open(io.BytesIO(self.machine.get("/tmp/overlay.png")))
        return numpy.array(picture.convert("RGBA"))[:, :, 3] > 0

    def arm(self):
        self.ooze.ctl("timer start sentry 1h --arm-on-input")

    def saw_input(self):
        """Since arm()."""
        return self.ooze.field("state", "timer get sentry") != "armed"
