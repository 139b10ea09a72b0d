"""Stand-ins for emulators and their wrappers, and a view of what becomes of their processes."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

from harness import OOZECTL, PATIENCE, wait_for

# `emulator NAME` says its PID in NAME.pid, and plays until NAME.quit gives it a status.
EMULATOR = """#!/bin/bash
[ "${2-}" != stubborn ] || trap '' TERM
mkfifo "$1.quit" && exec 3<>"$1.quit"
echo $$ >"$1.new" && mv "$1.new" "$1.pid"
read -r status <&3
exit "$status"
"""
WRAPPER = '#!/bin/sh\n"$@"\nexit $?\n'
# `drawer NAME` works for a little of each frame, and writes the time of each to NAME.frames.
DRAWER = """#!/usr/bin/python3 -S
import os, sys, time
frames = os.open(sys.argv[1] + ".frames", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
with open(sys.argv[1] + ".new", "w") as file:
    file.write(str(os.getpid()))
os.rename(sys.argv[1] + ".new", sys.argv[1] + ".pid")
while True:
    os.write(frames, b"%f\\n" % time.monotonic())
    time.sleep(0.02)
"""
CGROUPS = next(
    (path.parent for path in Path("/sys/fs/cgroup").glob("unified/cgroup.controllers")),
    Path("/sys/fs/cgroup"),
)


def cgroup_of(pid):
    return CGROUPS / Path(f"/proc/{pid}/cgroup").read_text().rpartition("0::/")[2].strip()


def state_of(pid):
    try:
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
        cgroup = cgroup_of(pid)
    except (FileNotFoundError, ProcessLookupError):
        return "gone"
    with contextlib.suppress(OSError):
        if state in "RSD" and "frozen 1" in (cgroup / "cgroup.events").read_text():
            return "frozen"
    return {"T": "frozen", "Z": "gone", "X": "gone"}.get(state, "playing")


def wait_until(state, *pids):
    wait_for(lambda: all(state_of(pid) == state for pid in pids), f"{pids} to be {state}")


class Arcade:
    """A folder of programs beside a daemon. Whatever is started here is ended by close()."""

    def __init__(self, folder, daemon, freezer="cgroup"):
        self.folder = folder
        self.daemon = daemon
        self.started = []
        self.environment = {
            **daemon.environment,
            "PATH": f"{folder}:{OOZECTL.parent}:{os.environ['PATH']}",
            "TMPDIR": str(folder),
            "OOZE_METER_CGROUP": "yes" if freezer == "cgroup" else "no",
        }
        self.install("drawer", DRAWER)
        self.install("emulator", EMULATOR)
        self.install("wrapper", WRAPPER)

    def install(self, name, text):
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o755)

    def start(self, *command, **variables):
        with (self.folder / "stderr").open("ab") as log:
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.folder,
                env={**self.environment, **variables},
                stdin=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )
        self.started.append(process)
        return process

    def run(self, *command, **variables):
        return self.start(*command, **variables).wait(PATIENCE)

    def log(self):
        paths = [self.folder / "stderr", *self.folder.glob("ooze-*/log")]
        return "".join(path.read_text() for path in paths if path.exists())

    def wait_for_log(self, text, count=1):
        wait_for(lambda: self.log().count(text) >= count, f"{text!r} in the log")

    def pid_of(self, name):
        path = self.folder / f"{name}.pid"
        wait_for(path.exists, f"{name} to start")
        return int(path.read_text())

    def quit(self, name, status=0):
        self.pid_of(name)
        (self.folder / f"{name}.quit").write_text(f"{status}\n")

    def processes(self, word=""):
        """The living processes that came from here, by the folder in their environment."""
        found = []
        for path in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"TMPDIR={self.folder}".encode() in (path / "environ").read_bytes().split(
                    b"\0"
                ) and word in ("", (path / "comm").read_text().strip()):
                    found.append(int(path.name))
        return found

    def standby(self, other_than=None):
        return wait_for(lambda: set(self.processes("ooze-meter")) - {other_than}, "a standby").pop()

    def timer(self, name="credit"):
        return self.daemon.ask(f"timer get {name}")

    def wait_for_timer(self, state, name="credit"):
        wait_for(lambda: self.timer(name).get("state") == state, f"{name} to be {state}")

    def run_out(self):
        """Spends the credit on the manual clock, and waits for the countdown."""

        # No time is spent in the moment when one process of the meter takes over from the other.
        def spend():
            self.wait_for_timer("running")
            self.daemon.ok(f"clock advance {self.timer()['remaining']}")
            return float(self.timer()["remaining"]) == 0

        wait_for(spend, "the credit to be spent")
        self.wait_for_timer("running", "credit/continue")

    def give_up(self):
        """Lets the countdown run out, and spares the test the three seconds of GAME OVER."""
        ended = self.log().count("got no coin in time")
        self.daemon.ok(f"clock advance {self.timer('credit/continue')['remaining']}")
        self.wait_for_log("got no coin in time", ended + 1)
        self.daemon.ask("timer cancel credit/continue")

    def close(self):
        print(self.log())
        cgroups = set()
        while pids := self.processes():
            for pid in pids:
                with contextlib.suppress(OSError):
                    if cgroup_of(pid).name.startswith("ooze-game-"):
                        cgroups.add(cgroup_of(pid))
                    os.kill(pid, signal.SIGKILL)
        for process in self.started:
            process.wait()
        for cgroup in cgroups:
            with contextlib.suppress(OSError):
                cgroup.rmdir()
