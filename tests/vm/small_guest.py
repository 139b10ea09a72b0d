"""A guest that is cheap to kill: a kernel, and a daemon on each of some disks.

It boots once, and is saved with the daemons loaded and the disks not yet mounted. Each life maps
that memory copy-on-write, so it begins in a fraction of a second, with the disks as the last one
left them.
"""

import json
import shlex
import shutil
import socket
import subprocess

import qemu
from process import PATIENCE, wait_for

SOURCES = qemu.HERE / "small-guest"
IGNORE_MEMORY = {"capabilities": [{"capability": "x-ignore-shared", "state": True}]}


class SmallGuest:
    def __init__(self, folder, disks):
        self.folder, self.disks = folder, range(1, disks + 1)
        self.process = None
        gate = folder / "gate.so"
        subprocess.run(["cc", "-shared", "-fPIC", SOURCES / "gate.c", "-o", gate], check=True)
        archive = (qemu.guest_folder() / "boot.cpio").read_bytes()
        archive += bytes(-len(archive) % 4)
        for path in SOURCES / "init", gate, qemu.BUILD / "daemon/oozed":
            archive += qemu._cpio_entry(path.name, 0o100755, path.read_bytes())
        (folder / "initramfs").write_bytes(archive + qemu._cpio_entry("TRAILER!!!", 0, b""))
        self.format_disks()
        qemu.take_turn()

    def format_disks(self):
        mke2fs = shutil.which("mke2fs") or "/sbin/mke2fs"
        for number in self.disks:
            disk = self.folder / f"{number}.img"
            disk.unlink(missing_ok=True)
            command = [mke2fs, "-q", "-t", "ext4", "-b", "4096", disk, "32M"]
            subprocess.run(command, check=True, capture_output=True)

    def _start(self, shared, *more):
        pairs = [socket.socketpair() for _ in range(len(self.disks) + 1)]
        command = [
            *qemu._base_command(qemu.accelerator()),
            *("-object", f"memory-backend-file,id=ram,size=256M,mem-path=ram,share={shared}"),
            *("-m", "256", "-machine", "memory-backend=ram", "-serial", "file:console.log"),
            *("-initrd", "initramfs", "-append", qemu.KERNEL_OPTIONS),
            *("-drive", f"file={qemu.guest_folder()}/root.img,format=raw,if=virtio,readonly=on"),
            *("-device", "virtio-serial-pci,max_ports=26", "-mon", "port0,mode=control", *more),
        ]
        for number, (_, end) in enumerate(pairs):
            command += ["-chardev", f"socket,id=port{number},fd={end.fileno()}"]
        for number in self.disks:
            command += ["-drive", f"file={number}.img,format=raw,if=virtio"]
            command += ["-device", f"virtserialport,chardev=port{number},nr={number}"]
        self.process = subprocess.Popen(
            command,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            pass_fds=[end.fileno() for _, end in pairs],
            preexec_fn=qemu._die_with_parent,
        )
        self.streams = []
        for ours, end in pairs:
            ours.settimeout(qemu.BOOT_SECONDS if shared == "on" else PATIENCE)
            with ours, end:
                self.streams.append(ours.makefile("rwb"))
        self._monitor("qmp_capabilities")
        self._monitor("migrate-set-capabilities", **IGNORE_MEMORY)

    def _monitor(self, command, **arguments):
        self.streams[0].write(json.dumps({"execute": command, "arguments": arguments}).encode())
        self.streams[0].flush()
        for reply in map(json.loads, self.streams[0]):
            assert "error" not in reply, reply
            if "return" in reply:
                return reply["return"]
        raise RuntimeError("QEMU has ended")

    def _save(self, path):
        self._start("on")
        for port in self.streams[1:]:
            assert port.readline() == b"\n", self.console()
        self._monitor("stop")
        self._monitor("migrate", uri=f"exec:cat >{shlex.quote(str(path))}")
        wait_for(lambda: self._monitor("query-migrate")["status"] == "completed", "the save")
        self.close()

    def power_on(self):
        """Returns a stream to each daemon's socket."""
        saved = self.folder / "devices"
        if not saved.exists():
            self._save(saved)
        self._start("off", "-incoming", "defer")
        self._monitor("migrate-incoming", uri=f"exec:cat {shlex.quote(str(saved))}")
        wait_for(lambda: self._monitor("query-status")["status"] == "paused", interval=0.005)
        self._monitor("cont")
        for port in self.streams[1:]:
            port.write(b"\n")
            port.flush()
        return self.streams[1:]

    def power_cut(self):
        """What the guest had sent can still be read from the streams."""
        self.process.kill()
        self.process.wait()

    def close(self):
        if self.process:
            self.power_cut()
            for stream in self.streams:
                stream.close()

    def console(self):
        return (self.folder / "console.log").read_text(errors="replace")[-4000:]
