"""scanner SOURCE-TREE BUILD-TREE: write all that follows from protocol/ooze.toml.

C and the manual go to the build tree. Python and JavaScript go to the source tree, from which
they must be usable with no build.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

import c_tables
import help_pages
import javascript
import library
import manual
import python_calls
from description import Description, DescriptionError

REGION = re.compile(r"(BEGIN GENERATED[^\n]*\n).*?(^\S+ END GENERATED)", re.DOTALL | re.MULTILINE)


def read(path: Path) -> str:
    return path.read_text("utf-8")


def write(path: Path, lines: Iterable[str]) -> None:
    """Leaves a file that is current alone, so that make rebuilds only what has changed."""
    text = "\n".join(lines).rstrip("\n") + "\n"
    if not path.exists() or read(path) != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def write_region(path: Path, lines: Iterable[str]) -> None:
    """Replaces what stands between the file's two markers."""
    text = "".join(f"{line}\n" for line in lines)
    write(path, [REGION.sub(lambda match: match[1] + text + match[2], read(path))])


def main(source: Path, build: Path) -> None:
    description = Description(source)
    generated, client = build / "generated", source / "client"
    write(generated / "limits.h", c_tables.limits_header(description))
    write(generated / "enums.h", c_tables.enums_header(description))
    write(generated / "tables.c", c_tables.tables_source(description))
    write(generated / "commands.h", help_pages.header(description))
    write(generated / "commands.c", help_pages.source(description))

    headers = read(client / "ooze.h") + read(client / "ooze-sight.h")
    calls = list(library.calls(description, headers))
    released = read(client / "lib/released.sym")
    write(build / "ooze-calls.h", library.header(calls))
    write(generated / "calls.c", library.source(calls))
    write(generated / "libooze.sym", library.symbols(calls, headers, released))

    for page in "libooze.3", "ooze-protocol.7", "oozectl.1":
        template = read(source / f"man/{page}.scd.in")
        write(build / f"man/{page}.scd", manual.page(description, calls, template))

    requests = client / "python/ooze/requests.py"
    write_region(requests, python_calls.separators(description))
    write(client / "python/ooze/calls.py", python_calls.module(description, read(requests)))

    script = client / "web/ooze.js"
    write_region(script, javascript.code(description, read(script)))
    write_region(client / "web/ooze.d.ts", javascript.types(description, read(script)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(Path(sys.argv[1]), Path(sys.argv[2]))
    except DescriptionError as error:
        sys.exit(f"the protocol's description: {error}")
