"""Starting and ending QEMU, and the two channels into it."""

import ctypes
import fcntl
import functools
import hashlib
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

from guest.root.opt.test import wire
from process import PATIENCE, wait_for

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("OOZE_BUILD", HERE.parents[1] / "build")).resolve()
# With norandmaps, QEMU reuses the code that it has translated: a program starts in half the time.
KERNEL_OPTIONS = (
    "console=ttyS0 quiet loglevel=3 panic=-1 systemd.show_status=0 mitigations=off "
    "cryptomgr.notests no_timer_check tsc=reliable rcupdate.rcu_expedited=1 audit=0 "
    "init_on_alloc=0 lsm=yama norandmaps vt.global_cursor_default=0"
)
QEMU = "qemu-system-x86_64"
BUILDER = "build-guest"
BOOT_SECONDS = 300
PR_SET_PDEATHSIG = 1


@functools.cache
def _build(builder):
    return Path(subprocess.check_output([HERE / builder], text=True).strip())


def guest_folder():
    return _build(BUILDER)


@functools.cache
def take_turn():
    """Wait until no other test run has a guest; the turn lasts as long as this process."""
    descriptor = os.open("/tmp/ooze-vm.lock", os.O_RDONLY | os.O_CREAT, 0o644)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        print("waiting for another test run's guest to end", file=sys.stderr)
        fcntl.flock(descriptor, fcntl.LOCK_EX)


def _host_boot_folder():
    """Holds what is true only until the host restarts, perhaps on another processor."""
    name = "boot-" + Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    for old in guest_folder().glob("boot-*"):
        if old.name != name:
            shutil.rmtree(old, ignore_errors=True)
    (guest_folder() / name).mkdir(exist_ok=True)
    return guest_folder() / name


def _base_command(accelerator):
    return [
        *(QEMU, "-nodefaults", "-no-reboot", "-display", "none"),
        *("-machine", "pc,i8042=off,vmport=off,smm=off", "-accel", accelerator),
        *("-cpu", "host" if accelerator == "kvm" else "Nehalem,+rdrand"),
        *("-kernel", guest_folder() / "vmlinuz"),
    ]


def _kernel_starts_under_kvm():
    """Some nested hosts offer a KVM that runs no ordinary kernel."""
    command = ["timeout", "10", *_base_command("kvm"), "-m", "256", "-serial", "stdio"]
    command += ["-append", KERNEL_OPTIONS]
    probe = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return b"Unable to mount root" in probe.stdout


@functools.cache
def accelerator():
    if "OOZE_VM_ACCEL" in os.environ:
        return os.environ["OOZE_VM_ACCEL"]
    if not os.access("/dev/kvm", os.R_OK | os.W_OK):
        return "tcg"
    verdict = _host_boot_folder() / "accelerator"
    if not verdict.exists():
        verdict.write_text("kvm" if _kernel_starts_under_kvm() else "tcg")
    return verdict.read_text()


def _cpio_entry(name, mode, data):
    fields = (0, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0)
    head = b"070701" + b"".join(b"%08x" % field for field in fields) + name.encode() + b"\0"
    return b"".join(part + bytes(-len(part) % 4) for part in (head, data))


def _initramfs():
    """The cached boot archive, and after it guest/ as it is in the checkout now."""
    archive = (guest_folder() / "boot.cpio").read_bytes()
    archive += bytes(-len(archive) % 4)
    for path in sorted((HERE / "guest").rglob("*")):
        name = str(path.relative_to(HERE / "guest"))
        if "__pycache__" in path.parts:
            continue
        if path.is_dir():
            archive += _cpio_entry(name, 0o040755, b"")
        else:
            mode = 0o100755 if os.access(path, os.X_OK) else 0o100644
            archive += _cpio_entry(name, mode, path.read_bytes())
    return archive + _cpio_entry("TRAILER!!!", 0, b"")


def _die_with_parent():
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class Qemu:
    """One run of the guest, from power on to power off.

    The first machine of each kind boots, and is saved as its agent starts; the rest resume
    from there. `folder` holds the second disk, state.img, which is no part of what is saved.
    """

    def __init__(self, folder, devices, kernel_options):
        initramfs = _initramfs()
        (folder / "initramfs").write_bytes(initramfs)
        take_turn()
        command = [
            *_base_command(accelerator()),
            *("-m", "1536", "-smp", "2", "-serial", "file:console.log"),
            *("-initrd", "initramfs", "-append", f"{KERNEL_OPTIONS} {kernel_options}"),
            *("-drive", f"file={guest_folder()}/root.img,format=raw,if=none,id=root,readonly=on"),
            *("-drive", "file=state.img,format=raw,if=none,id=state"),
            *("-device", "virtio-blk-pci,drive=root", "-device", "virtio-blk-pci,drive=state"),
            *("-device", "virtio-serial-pci", "-device", "virtserialport,chardev=agent,name=agent"),
            *(word for device in devices for word in ("-device", device)),
        ]
        kind = repr((command, os.stat(shutil.which(QEMU)).st_mtime)).encode() + initramfs
        saved = _host_boot_folder() / hashlib.sha256(kind).hexdigest()[:16]
        if saved.exists():
            self._start(folder, [*command, "-incoming", f"exec:cat {shlex.quote(str(saved))}"])
            wait_for(lambda: self.monitor("query-status")["status"] == "paused", "the restore")
        else:
            self._start(folder, command)
            self.receive(BOOT_SECONDS)
            self._save(saved)
        self.monitor("cont")

    def _start(self, folder, command):
        self.console = folder / "console.log"
        self.agent_socket, agent_end = socket.socketpair()
        self.monitor_socket, monitor_end = socket.socketpair()
        with agent_end, monitor_end:
            self.process = subprocess.Popen(
                [
                    *command,
                    *("-chardev", f"socket,id=agent,fd={agent_end.fileno()}"),
                    *("-chardev", f"socket,id=monitor,fd={monitor_end.fileno()}"),
                    *("-mon", "monitor,mode=control"),
                ],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                pass_fds=(agent_end.fileno(), monitor_end.fileno()),
                preexec_fn=_die_with_parent,
            )
        self.agent = self.agent_socket.makefile("rwb", buffering=0)
        self.monitor_socket.settimeout(PATIENCE)
        self.monitor_stream = self.monitor_socket.makefile("rw")
        self.monitor("qmp_capabilities")

    def _save(self, path):
        part = f"{path}.part"
        self.monitor("stop")
        self.monitor("migrate-set-parameters", **{"max-bandwidth": 1 << 40})
        self.monitor("migrate", uri=f"exec:cat >{shlex.quote(part)}")
        wait_for(lambda: self.monitor("query-migrate")["status"] == "completed", "the save")
        os.rename(part, path)

    def receive(self, timeout):
        self.agent_socket.settimeout(timeout)
        try:
            return wire.receive(self.agent)
        except (OSError, EOFError) as error:
            self.kill()
            console = self.console.read_text(errors="replace") if self.console.exists() else ""
            raise RuntimeError(f"the guest is silent; its console:\n{console[-4000:]}") from error

    def monitor(self, command, **arguments):
        """Run a QMP command."""
        request = json.dumps({"execute": command, "arguments": arguments})
        print(request, file=self.monitor_stream, flush=True)
        for reply in map(json.loads, self.monitor_stream):
            assert "error" not in reply, reply
            if "return" in reply:
                return reply["return"]
        raise RuntimeError("QEMU has ended")

    def kill(self):
        self.process.kill()
        self.process.wait()
        for channel in self.agent, self.agent_socket, self.monitor_stream, self.monitor_socket:
            channel.close()
