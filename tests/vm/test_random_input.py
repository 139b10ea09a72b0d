"""Random contacts and key presses, while modals, pressables and the daemon itself come and go.

OOZE_CONTACTS=10000 makes a long run, and OOZE_SEED another one.
"""

import json
import os
from collections import Counter
from pathlib import Path

COUNT = int(os.environ.get("OOZE_CONTACTS", "300"))
SEED = os.environ.get("OOZE_SEED", "1")
KEY_Z = 44
CONFIG = """
[display]
output=fbdev
[device plain]
match=Plain*
pointer=none
[device forwarded]
match=Forwarded*
forward
[pointer main]
hidden
"""


def read_log(text):
    """Returns the paths of the contacts that have ended, the keys' presses, and what is down."""
    paths, presses, down = [], Counter(), {}
    for line in text.splitlines()[1:]:
        node, word, *numbers = line.split()
        which, *values = map(int, numbers or [0])
        if word == "down" or (word, values) == ("key", [1]):
            assert (node, which) not in down, line
            down[node, which] = [values]
            presses[which] += word == "key"
        elif word == "drag" and values != down[node, which][-1]:
            down[node, which].append(values)
        elif word == "up":
            paths.append(down.pop((node, which)))
        elif word == "key":
            del down[node, which]
    return paths, presses, down


def test_each_contact_arrives_whole_or_not_at_all_and_nothing_is_left_down(vm, ooze):
    ooze.allow_uinput()
    ooze.start(CONFIG, lease=False)
    vm.put("/run/random_input.py", Path(__file__).with_name("random_input.py"))
    vm.put("/run/program.log", "")
    vm.spawn("exec read-input >>/run/program.log")
    player = vm.spawn(["python3", "/run/random_input.py", SEED, COUNT])
    played = json.loads(player.wait_for_output(r"^\[.*\]\n", timeout=120 + COUNT / 2)[0])

    # The devices are still there, so nothing has been lifted by their removal.
    paths, presses, down = read_log(vm.get("/run/program.log").decode())
    assert not down
    arrived = {tuple(path[0]): path for path in paths}
    assert len(arrived) == len(paths)
    touches = [contact for contact in played if "path" in contact]
    for contact in touches:
        path = arrived.pop(tuple(contact["path"][0]), None)
        assert contact.get("arrives", bool(path)) == bool(path), contact
        if path:
            length = len(path) if contact.get("may_be_cut") else None
            assert path == contact["path"][:length], contact
    assert not arrived, "contacts that nobody made"

    keys = [contact for contact in played if "key" in contact]
    assert presses[KEY_Z] == sum(contact.get("arrives", False) for contact in keys)
    assert presses <= Counter(contact["key"] for contact in keys)
    assert {contact.get("arrives") for contact in touches} == {True, False, None}
    print(f"{len(paths)} of {len(touches)} touches, {presses.total()} of {len(keys)} keys")
