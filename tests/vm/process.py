"""A program running in the guest, and waiting for things to happen."""

import dataclasses
import re
import signal
import time

PATIENCE = 60


def wait_for(condition, what=None, timeout=PATIENCE, interval=0.02):
    """Call `condition` until it gives something true, and return that.

    Asking costs the guest dearly, so the longer the wait has been, the less often this asks.
    """
    began = time.monotonic()
    while True:
        value = condition()
        if value is not None and value is not False and (hasattr(value, "shape") or value):
            return value
        waited = time.monotonic() - began
        if waited > timeout:
            raise AssertionError(f"waited {timeout} s for {what or condition}")
        time.sleep(max(interval, min(waited / 8, 0.5)))


@dataclasses.dataclass
class Result:
    returncode: int
    stdout: str
    stderr: str


class Process:
    """Its standard input is a pipe that stays open. It is killed when the test ends."""

    def __init__(self, machine, command, user, env):
        argv = ["bash", "-c", command] if isinstance(command, str) else list(map(str, command))
        self.machine = machine
        self.command = command
        self.number, self.pid = machine.call("spawn", argv, user, env or {})

    def _call(self, method, *arguments, timeout=0):
        return self.machine.call("job", self.number, method, *arguments, timeout=timeout)

    def _texts(self):
        return [data.decode(errors="replace") for data in self._call("output")]

    @property
    def stdout(self):
        return self._texts()[0]

    @property
    def stderr(self):
        return self._texts()[1]

    @property
    def output(self):
        """Standard output so far, then standard error."""
        return "".join(self._texts())

    def write(self, data):
        self._call("write", data.encode() if isinstance(data, str) else data)

    def close_input(self):
        self._call("close_input")

    def signal(self, number):
        self._call("signal", int(number))

    def poll(self):
        """The exit status (minus the signal, if killed), or None while it runs."""
        return self._call("wait", 0)

    @property
    def running(self):
        return self.poll() is None

    def wait(self, timeout=PATIENCE):
        """Wait for it to end, and return its Result."""
        status = self._call("wait", timeout, timeout=timeout)
        assert status is not None, f"{self.command!r} ran for over {timeout} s:\n{self.output}"
        return Result(status, *self._texts())

    def wait_for_output(self, pattern, timeout=PATIENCE):
        """Wait until the regular expression matches its output, and return the match."""

        def search():
            ended = not self.running
            match = re.search(pattern, self.output, re.MULTILINE)
            assert match or not ended, f"{self.command!r} ended ({self.poll()}):\n{self.output}"
            return match

        return wait_for(search, f"{pattern!r} from {self.command!r}", timeout)

    def terminate(self):
        """Ask it to end, and return its Result."""
        self.signal(signal.SIGTERM)
        return self.wait()

    def kill(self):
        """Kill it and everything that it started, and wait until all of that is gone."""
        self._call("kill")
