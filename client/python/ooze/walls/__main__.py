"""`ooze-walls`."""

import argparse
import signal
import sys

from . import MapError, read

DESCRIPTION = """\
Print a map's walls as rows for 'oozectl wall load'.

Example:
  $ ooze-walls level.tmx --layer Walls >level.walls
  $ oozectl wall load level level.walls
  segments=...
"""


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
    arguments = parser.parse_args()

    def say(message: object) -> None:
        text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(message))
        print(f"ooze-walls: {text}", file=sys.stderr)

    try:
        walls = read(arguments.file, arguments.layer, arguments.solid, say)
    except MapError as error:
        say(error)
        print("Try: ooze-walls --help", file=sys.stderr)
        sys.exit(2)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    rows = (f"{a:.12g} {b:.12g} {c:.12g} {d:.12g}\n" for (a, b), (c, d) in walls)
    sys.stdout.write("".join(rows))


if __name__ == "__main__":
    main()
