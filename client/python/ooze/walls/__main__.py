"""`ooze-walls`."""

import argparse
import signal
import sys
from collections.abc import Iterator

from . import Level, MapError, Wall, read, read_split

DESCRIPTION = """\
Print a map's walls as rows for 'oozectl wall load'.

Example:
  $ ooze-walls level.tmx --layer Walls >level.walls
  $ oozectl wall load level level.walls
  segments=...
"""


def _row(wall: Wall, gap: str) -> str:
    (a, b), (c, d) = wall
    return f"{a:.12g}{gap}{b:.12g}{gap}{c:.12g}{gap}{d:.12g}"


def _table(level: Level) -> Iterator[str]:
    yield "x1,y1,x2,y2,split-as,name"
    yield from (f"{_row(wall, ',')},wall" for wall in level.walls)
    for name, walls in level.named.items():
        kind = "open" if name in level.open else "wall"
        yield from (f"{_row(wall, ',')},{kind},{name}" for wall in walls)
    for name, point in level.points.items():
        yield f"{_row((point, point), ',')},target,{name}"


def main() -> None:
    """Print a row for each wall, or nothing at all."""
    parser = argparse.ArgumentParser(
        prog="ooze-walls",
        description=DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", metavar="FILE", help="a Tiled or Universal VTT map")
    for option, what in (
        ("--layer", "take only this layer or group, even if it is hidden"),
        ("--solid", "take this tile layer, with each cell that has a tile as a block"),
    ):
        parser.add_argument(
            option, metavar="NAME", action="append", default=[], help=f"{what}; may be repeated"
        )
    parser.add_argument(
        "--split", action="store_true", help="add the names of objects and doors, and named points"
    )
    arguments = parser.parse_args()

    def say(message: object) -> None:
        text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(message))
        print(f"ooze-walls: {text}", file=sys.stderr)

    try:
        choice = arguments.file, arguments.layer, arguments.solid, say
        if arguments.split:
            rows = _table(read_split(*choice))
        else:
            rows = (_row(wall, " ") for wall in read(*choice))
    except MapError as error:
        say(error)
        print("Try: ooze-walls --help", file=sys.stderr)
        sys.exit(2)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.stdout.write("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
