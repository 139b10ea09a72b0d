"""Any bytes are a map, and a daemon's replies, or the Python package raises an error of its own."""

import math
import sys
from pathlib import Path

PACKAGE = str(Path(__file__).resolve().parents[2] / "client/python")
sys.path.insert(0, PACKAGE)
from ooze import ConnectionLost, walls  # noqa: E402
from ooze.replies import Decoder  # noqa: E402

# What the seeds refer to.
BESIDE_THE_MAP = {
    "rocks.tsx": '<tileset tilewidth="8" tileheight="8"><tile id="0"><objectgroup>'
    '<object width="8" height="4"/></objectgroup></tile></tileset>',
    "rock.tx": '<template><tileset firstgid="1" source="rocks.tsx"/><object gid="1"/></template>',
}


def check_map(path, data):
    path.write_bytes(data)
    try:
        found = walls.read(path, solid=["Solid"] if b"Solid" in data else [])
    except walls.MapError as error:
        assert str(error).startswith(f"{path}: ")
        return
    assert found and all(start != end and math.isfinite(sum(start + end)) for start, end in found)


def decode(pieces):
    """Three replies, of which the second is a snapshot, and then events."""
    decoder, messages = Decoder(), []
    try:
        for piece in pieces:
            decoder.feed(piece)
            while (
                message := decoder.reply(len(messages) == 1)
                if len(messages) < 3
                else decoder.event()
            ) is not None:
                messages.append((repr(message), vars(message)))
    except ConnectionLost as error:
        messages.append(str(error))
    return messages


def check_replies(data):
    assert decode([data]) == decode(data[at : at + 23] for at in range(0, len(data), 23))


def make_target(folder):
    for name, text in BESIDE_THE_MAP.items():
        (folder / name).write_text(text)

    def target(data):
        check_map(folder / "map", data)
        check_replies(data)

    return target
