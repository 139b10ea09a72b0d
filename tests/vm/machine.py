"""The guest, as tests see it."""

import functools
import io
import os
import shutil
import subprocess
import tempfile
import threading
import warnings
from pathlib import Path

import numpy
from guest.root.opt.test import wire
from PIL import Image
from process import PATIENCE, Process, wait_for
from qemu import BUILD, Qemu

STATE_DISK = "/dev/vdb"


@functools.cache
def guest_tools():
    """Everything that `make vm-tools` builds, by its name in the guest."""
    subprocess.run(["make", "-s", "-C", BUILD, "vm-tools"], check=True, stdout=subprocess.DEVNULL)
    tools = (BUILD / "tests/vm/tools").iterdir()
    return {
        f"/opt/test/bin/{tool.name}": tool.read_bytes()
        for tool in tools
        if tool.is_file() and os.access(tool, os.X_OK)
    }


def _picture(data):
    return numpy.array(Image.open(io.BytesIO(data)).convert("RGB"))


class Machine:
    """A booted guest.

    modules         loaded in order, each with its options: ["vgem", "vkms enable_overlay=0"]
    devices         QEMU devices: ["virtio-gpu-pci,max_outputs=2"]
    state_disk      mount a disk on /var/lib/ooze that survives power_cut()
    kernel_options  added to the kernel's command line
    """

    wait_for = staticmethod(wait_for)

    def __init__(self, modules=("vkms",), devices=(), state_disk=False, kernel_options=""):
        self.tools = guest_tools()
        self.folder = Path(tempfile.mkdtemp(prefix="ooze-vm-"))
        self.modules = modules
        self.kernel_options = kernel_options
        self.state_disk = state_disk
        self.devices = devices
        self.lock = threading.Lock()
        self.qemu = None
        mke2fs = shutil.which("mke2fs") or "/sbin/mke2fs"
        disk = self.folder / "state.img"
        subprocess.run([mke2fs, "-q", "-t", "ext4", disk, "32M"], check=True, capture_output=True)
        self.boot()

    def boot(self):
        """Power on. Only the state disk remembers an earlier boot.

        Rarely, the emulated guest kills `mount`. Nothing under test has run by then, so that is
        reported and given one more try.
        """
        result = self._power_on()
        if result.returncode > 128:
            warnings.warn(f"the guest is booted again: {self._describe(result)}", stacklevel=2)
            self.power_cut()
            result = self._power_on()
        assert result.returncode == 0, self._describe(result)

    def _describe(self, result):
        console = self.qemu.console.read_text(errors="replace")
        return f"its setup gave {result.returncode}:\n{result.stderr}\n{console[-4000:]}"

    def _power_on(self):
        self.qemu = Qemu(self.folder, self.devices, self.kernel_options)
        self.installed = False
        for path, data in self.tools.items():
            self.put(path, data, 0o755)
        steps = [f"modprobe {module}" for module in self.modules]
        if self.state_disk:
            steps += [f"mount --mkdir {STATE_DISK} /var/lib/ooze"]
        return self.run(" && ".join([*steps, "udevadm settle"]), check=False)

    def power_cut(self):
        """Kill QEMU: whatever the guest had not written to its disk is lost."""
        self.qemu.kill()

    @property
    def powered(self):
        return self.qemu.process.poll() is None

    def close(self):
        self.power_cut()
        shutil.rmtree(self.folder)

    def call(self, name, *arguments, timeout=0):
        """Call a function of the guest's agent."""
        with self.lock:
            wire.send(self.qemu.agent, (name, arguments))
            error, value = self.qemu.receive(timeout + PATIENCE)
        if error:
            raise RuntimeError(f"in the guest, {error}")
        return value

    def spawn(self, command, user="root", env=None):
        """Start a line of bash, or a list of arguments."""
        return Process(self, command, user, env)

    def run(self, command, user="root", env=None, input="", check=True, timeout=PATIENCE):
        """Run a command to its end; unless `check` is false, it must succeed."""
        process = self.spawn(command, user, env)
        if input:
            process.write(input)
        process.close_input()
        result = process.wait(timeout)
        self.call("release", process.number)
        assert not check or result.returncode == 0, (
            f"{command!r} gave {result.returncode}:\n{result.stdout}{result.stderr}"
        )
        return result

    def succeeds(self, command, user="root"):
        return self.run(command, user, check=False).returncode == 0

    def get(self, path):
        return self.call("get", path)

    def put(self, path, content, mode=0o644):
        """Write text, bytes or a host's Path to a file, making its folder."""
        if isinstance(content, Path):
            content = content.read_bytes()
        self.call("put", path, content.encode() if isinstance(content, str) else content, mode)

    def capture(self, screen=0):
        """The picture that vkms composes from all its planes: an array of [y, x, RGB].

        The display's owner is stopped meanwhile, and the CRTC restarts, so frames are lost.
        """
        self.run(["capture", "/run/capture.ppm", str(screen)])
        return _picture(self.get("/run/capture.ppm"))

    def screendump(self, device=None, head=0):
        """The same for a QEMU display device, named by its id= if there are several."""
        path = self.folder / "screen.ppm"
        choice = {"device": device, "head": head} if device else {}
        self.qemu.monitor("screendump", filename=str(path), **choice)
        return _picture(path.read_bytes())

    def wait_for_picture(self, accept, what=None, take=None, timeout=PATIENCE):
        """Return the first picture that `accept` likes; on failure, save the last as a PNG."""
        pictures = []

        def attempt():
            pictures[:] = [(take or self.capture)()]
            return bool(accept(pictures[0]))

        try:
            wait_for(attempt, what, timeout, interval=0.2)
        except AssertionError as error:
            if not pictures:
                raise
            path = BUILD / "tests/vm/last-picture.png"
            Image.fromarray(pictures[0]).save(path)
            raise AssertionError(f"{error}; the last picture is {path}") from None
        return pictures[0]

    def wait_until_picture_passes(self, check):
        """A capture can fall in the middle of a frame, so `check` is tried on one after another."""
        failures = []

        def passes(picture):
            try:
                check(picture)
            except AssertionError as failure:
                failures[:] = [failure]
                return False
            return True

        self.wait_for_picture(passes, (check.__name__, failures))
