"""Reads the file `exceptions`, which describes its own form."""

import re

KINDS = ["wrong-result", "store-files", "raised-limit", "default-look"]


def excuses(text):
    """The patterns of the tests that are excused."""
    patterns = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            row = re.fullmatch(rf"(test_\w+\.py::test_\S+)\s+({'|'.join(KINDS)}):?\s+\S.*", line)
            if not row:
                raise ValueError(f"exceptions:{number}: give a test, one of {KINDS}, and a reason")
            patterns.append(row[1])
    return patterns


def matches(pattern, name):
    """A pattern with no parameters matches the test with any."""
    expression = ".*".join(map(re.escape, pattern.split("*")))
    return bool(re.fullmatch(rf"{expression}(\[.*\])?", name))
