"""The plain page flipper of tools/flipper.c, standing in for a game."""

import re
import signal
import types

COLOR = (32, 96, 160)


class Flipper:
    """Options are the tool's own: Flipper(vm, mode="800x600"). Returns after its first frame."""

    def __init__(self, machine, user="game", wrapper=(), **options):
        words = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        self.machine = machine
        self.process = machine.spawn([*wrapper, "flipper", *words], user)
        self.process.wait_for_output("^ready ")

    def _lines(self, kind):
        return re.findall(f"^{kind} (.*)\n", self.process.stdout, re.MULTILINE)

    def _ask(self, signal_number, kind):
        before = len(self._lines(kind))
        assert self.process.running, f"the flipper has ended:\n{self.process.output}"
        self.process.signal(signal_number)
        lines = self.machine.wait_for(lambda: self._lines(kind)[before:], f"the flipper's {kind}")
        fields = (field.split("=") for field in lines[0].split())
        return types.SimpleNamespace(**{key: int(value) for key, value in fields})

    def counts(self):
        """`frames`, `missed` vblanks and `busy` refusals, since the last call."""
        return self._ask(signal.SIGUSR1, "counts")

    def change_mode(self):
        """Swap between `mode` and `second_mode`."""
        return self._ask(signal.SIGUSR2, "ready")
