"""A program that knows nothing of ooze, and says what input it gets."""

from pathlib import PurePath


class Program:
    """It reads every device through libinput; tools/read-input.c gives the words."""

    def __init__(self, machine):
        self.machine = machine
        self.process = machine.spawn(["read-input"], "game")
        self.process.wait_for_output("^ready")
        self.taken = 0

    def wait_until_it_has(self, node):
        def has():
            lines = self.process.stdout.splitlines()
            name = PurePath(node).name
            return lines.count(f"{name} added") > lines.count(f"{name} removed")

        self.machine.wait_for(has, f"the program to open {node}")

    def gets(self, *expected):
        """These are the next events, from any device. So nothing else has come before them."""

        def news():
            events = [line.partition(" ")[2] for line in self.process.stdout.splitlines()]
            events = [event for event in events if " " in event][self.taken :]
            return len(events) >= len(expected) and events

        events = self.machine.wait_for(news, f"the program to get {expected}", timeout=20)
        assert events == list(expected)
        self.taken += len(events)
