"""scanner SOURCE-TREE BUILD-TREE: write all that follows from protocol/ooze.toml."""

import sys
import tomllib
from collections.abc import Iterable
from pathlib import Path

import c_tables
from description import Description, DescriptionError


def write(path: Path, lines: Iterable[str]) -> None:
    """Leaves a file that is current alone, so that make rebuilds only what has changed."""
    text = "\n".join(lines).rstrip("\n") + "\n"
    if not path.exists() or path.read_text("utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def main(source: Path, build: Path) -> None:
    path = source / "protocol/ooze.toml"
    try:
        description = Description(path)
    except (DescriptionError, tomllib.TOMLDecodeError) as error:
        sys.exit(f"{path}: {error}")
    write(build / "generated/limits.h", c_tables.limits_header(description))
    write(build / "generated/enums.h", c_tables.enums_header(description))
    write(build / "generated/tables.c", c_tables.tables_source(description))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
