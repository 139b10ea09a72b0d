"""Reads a page of the manual as a list of steps for a test to follow.

A block of `sh` is commands. In a block of `console`, a command begins with "$ " and its output
follows, where "..." stands for anything. More words after the language say how a block is run:

    (none)       headless, by test_headless.py
    guest        on a real kernel with systemd, by tests/vm/test_manual.py
    both         by both
    background   its last command goes on running while the reader types elsewhere

A block that begins with "# Not tested: needs" is not run. What the reader does besides typing, and
what must then be true, is in comments:

    <!-- headless: SHELL -->           reader.sh has the functions
    <!-- guest: FUNCTION... -->        of tests/vm/test_manual.py
    <!-- picture: over BACKDROP -->    the next picture is what the daemon now draws
"""

import re
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
DOCS = SOURCE / "docs"
FOLLOWED = [SOURCE / "README.md", DOCS / "questions.md", *sorted(DOCS.glob("guides/*.md"))]
NOT_TESTED = "# Not tested: needs "

FENCE = r"^```(?P<info>[^\n]*)\n(?P<body>.*?)^```$"
COMMENT = r"^<!-- (?P<kind>\w+): (?P<words>.*?) -->$(?:\n\n!\[[^\]]*\]\((?P<picture>[^)]+)\))?"


@dataclass
class Command:
    text: str
    places: set
    background: bool = False
    output: str | None = None

    def check(self, status, printed):
        """A command whose output is shown may be showing a refusal."""
        report = f"$ {self.text}\n{printed}(status {status})"
        assert status == 0 or self.output, report
        if self.output is not None:
            pattern = "".join(
                r"(.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
                for line in self.output.splitlines()
            )
            assert re.fullmatch(pattern, printed), f"{report}\nThe manual shows:\n{self.output}"


@dataclass
class Direction:
    text: str
    places: set


@dataclass
class Picture:
    path: Path
    backdrop: Path
    places = frozenset({"headless"})


@dataclass
class Excerpt:
    text: str
    places = frozenset()


def read_block(info, body):
    language, *words = info.split() or [""]
    if language in ("ini", "python"):
        return [Excerpt(body)]
    assert language in ("sh", "console"), f"no test knows what to do with:\n{body}"
    assert set(words) <= {"guest", "both", "background"}, info
    places = {"guest"} if "guest" in words else {"headless"}
    if "both" in words:
        places = {"guest", "headless"}
    if body.startswith(NOT_TESTED):
        places = set()
    if language == "sh":
        return [Command(body, places, "background" in words)]
    before, *commands = re.split(r"(?m)^\$ ", body)
    assert not before, f"this is not a command: {before}"
    lines = (command.partition("\n") for command in commands)
    return [Command(text, places, output=output) for text, _, output in lines]


def read_steps(text, folder=DOCS):
    pattern = re.compile(f"{FENCE}|{COMMENT}", re.M | re.S)
    stray = re.search(r"(?m)^(?: {4}|\t| *```|~~~|<!--).*", pattern.sub("", text))
    assert not stray, f"no test would run this: {stray[0]}"
    steps = []
    for match in pattern.finditer(text):
        if match["kind"] == "picture":
            backdrop = match["words"].removeprefix("over ")
            steps.append(Picture(folder / match["picture"], folder / backdrop))
        elif match["kind"]:
            assert match["kind"] in ("headless", "guest"), match[0]
            steps.append(Direction(match["words"], {match["kind"]}))
        else:
            steps += read_block(match["info"], match["body"])
    return steps


def steps_of(page, place=None):
    steps = read_steps(page.read_text(), page.parent)
    return [step for step in steps if place is None or place in step.places]
