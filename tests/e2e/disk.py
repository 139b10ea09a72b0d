"""A disk under a real daemon that can hang, fail, fill up or lose its power.

programs/disk.c hands each of the daemon's syncs to a thread here. The thread keeps what was
synced, which is all that a power cut is sure to leave.
"""

import errno
import functools
import os
import resource
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from harness import BUILD, PATIENCE


@functools.cache
def _library():
    """Made by the daemon's own compiler, which may be for 32 bits."""
    folder = tempfile.TemporaryDirectory(prefix="ooze-disk-")
    source = Path(__file__).parent / "programs/disk.c"
    rule = f"disk: ; $(CC) -shared -fPIC '{source}' -o '{folder.name}/disk.so'"
    subprocess.run(["make", "-s", "-C", BUILD, "--eval", rule, "disk"], check=True)
    return folder


def read_tree(folder):
    """{name: bytes, or such a dictionary}"""
    return {
        path.name: read_tree(path) if path.is_dir() else path.read_bytes()
        for path in folder.iterdir()
    }


def write_tree(folder, tree):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, content in tree.items():
        if isinstance(content, dict):
            write_tree(folder / name, content)
        else:
            (folder / name).write_bytes(content)


class Disk:
    """Goes under a daemon that is not running. What its directory holds by then is safe."""

    def __init__(self, daemon):
        self.daemon = daemon
        self.before_sync = lambda: None
        self.syncs = 0
        self._error = 0
        self._moving, self._stuck = threading.Event(), threading.Event()
        self._moving.set()
        self._synced = {}  # by inode: a file's bytes, or a folder's {name: (inode, is a folder)}
        self._open = {}  # by inode, so that its number is not used again
        self.sync_all()

        address = daemon.state.with_name("disk")
        self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._listener.bind(str(address))
        self._listener.listen()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        environment = daemon.popen.get("env", os.environ)
        daemon.popen["env"] = {
            **environment,
            "LD_PRELOAD": f"{_library().name}/disk.so",
            "OOZE_TEST_DISK": str(address),
            "ASAN_OPTIONS": environment.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        }

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._listener.close()
        for descriptor in self._open.values():
            os.close(descriptor)

    def _serve(self):
        while True:
            try:
                caller, _ = self._listener.accept()
            except OSError:
                return
            with caller, suppress(OSError):  # the daemon may be killed at any moment
                path = Path(caller.recv(64).decode() or "/proc/none")
                self._stuck.set()
                self._moving.wait()
                self.before_sync()
                if not self._error:
                    self._sync(path)
                self.syncs += 1
                caller.send(bytes([self._error]))

    def _inode(self, path):
        descriptor = os.open(path, os.O_PATH)
        inode = os.fstat(descriptor).st_ino
        if self._open.setdefault(inode, descriptor) != descriptor:
            os.close(descriptor)
        return inode

    def _names(self, folder):
        return {path.name: (self._inode(path), path.is_dir()) for path in folder.iterdir()}

    def _sync(self, path):
        self._synced[self._inode(path)] = self._names(path) if path.is_dir() else path.read_bytes()

    def sync_all(self):
        state = self.daemon.state
        for path in [state.parent, *state.parent.glob(state.name), *state.rglob("*")]:
            self._sync(path)

    def _tree(self, folder, all_names):
        if all_names:
            names = self._names(Path(f"/proc/self/fd/{self._open[folder]}"))
        else:
            names = self._synced.get(folder, {})
        return {
            name: self._tree(inode, all_names) if is_folder else self._synced.get(inode, b"")
            for name, (inode, is_folder) in names.items()
            if folder != self._inode(self.daemon.state.parent) or name == self.daemon.state.name
        }

    def outcomes(self):
        """What a power cut now could leave of the state directory.

        Only what was synced; every name, but only the bytes that were synced; and everything.
        """
        state = self.daemon.state
        trees = [self._tree(self._inode(state.parent), all_names) for all_names in (False, True)]
        everything = read_tree(state) if state.exists() else {}
        return [*(tree.get(state.name, {}) for tree in trees), everything]

    def outcomes_during(self, action):
        """Each different thing that a power cut during the action, or just after, could leave."""
        outcomes = []
        self.before_sync = lambda: outcomes.extend(self.outcomes())
        action()
        self.before_sync = lambda: None
        outcomes += self.outcomes()
        return [outcome for at, outcome in enumerate(outcomes) if outcome not in outcomes[:at]]

    def cut_power(self):
        """Ends the daemon, and leaves only what was synced."""
        self.daemon.kill()
        write_tree(self.daemon.state, self.outcomes()[0])
        self.sync_all()

    @contextmanager
    def hung(self):
        """No sync ends meanwhile. Yields a function that waits until one has begun."""

        def wait_for_write():
            assert self._stuck.wait(PATIENCE), "the daemon does not sync"

        self._moving.clear()
        self._stuck.clear()
        try:
            yield wait_for_write
        finally:
            self._moving.set()

    @contextmanager
    def failing(self):
        """Writes are taken, and syncs fail."""
        self._error = errno.EIO
        try:
            yield
        finally:
            self._error = 0


@contextmanager
def full_disk(daemon, room=1000):
    """No file takes more than `room` bytes: by default the reserve's few, but no page of SQLite."""
    before = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, before)
