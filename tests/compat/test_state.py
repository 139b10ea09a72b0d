"""State that each release has just written, opened by today's daemon."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from harness import Daemon, fields

HERE = Path(__file__).resolve().parent
TODAY = Path(os.environ.get("OOZE_BUILD", HERE.parents[1] / "build")).resolve() / "daemon/oozed"
PIXELS = {"coin": bytes(range(16)), "icon/2": bytes(range(64, 80))}
TIMERS = [
    "credit 100 charges=3 rate=0.1 repeat max=1h space=game at=30%,40.5 size=90x70 z=-2 keep=no "
    "shape=rounded fill=grow direction=ccw start-angle=12.5 color=#12345678 background=red "
    r'edge=blue icon=coin digits=no label="Münze \"1\"\n= x" expired-label=終 warn=80 finish=pulse',
    "gauge 5 progress=0.3 at=top-left follow=main hidden style=plain",
    "idle 90 arm-on-input reset-on-input show-last=20 size=5% icon=icon/2 space=wide",
    "styled 400d style=gold paused",
    'spent 1 label="" shape=bar finish=flash',
]
IDS = [f"id {number}" for number in range(1030)]


@pytest.fixture
def daemon(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("s"), config="[style gold]\ncolor=yellow\nshape=ring\n")
    yield daemon
    daemon.stop()


def start(daemon, program):
    daemon.stop()
    daemon.command[0] = program
    return daemon.start()


def test_every_kind_of_option_opens_whole_and_the_release_then_leaves_it_alone(daemon):
    release = Path(subprocess.check_output([HERE / "build-release", "97f93ec"], text=True).strip())
    start(daemon, release / "build/daemon/oozed")
    daemon.ok("space set game 320x200 fit=stretch", "space set wide 16x9")
    daemon.ok(*(f"image set {name} 2x2\n".encode() + rgba for name, rgba in PIXELS.items()))
    daemon.ok(*(f"timer start {timer} persist" for timer in TIMERS), "clock advance 333.123456789")
    daemon.batch(*(f'timer add styled -1 once="{id_}"' for id_ in IDS))
    before = [daemon.ok(f"{noun} list").rows for noun in ("timer", "image", "space")]
    daemon.stop()
    lines = (daemon.state / "timers").read_text().splitlines()
    written = {line.split()[1]: fields(line) for line in lines if line.startswith("timer ")}

    start(daemon, TODAY)
    for noun, rows in zip(("timer", "image", "space"), before, strict=True):
        for old, new in zip(rows, daemon.ok(f"{noun} list").rows, strict=True):
            assert old.items() <= new.items()
    assert daemon.ok("status")["storage"] == "ok"

    # Each row is now written anew from the timer, so what it says has really been understood.
    daemon.ok("timer set * opacity=0.5")
    with closing(sqlite3.connect(daemon.state / "ooze.db")) as db:
        assert dict(db.execute("SELECT name, rgba FROM images")) == PIXELS
        assert {id_ for (id_,) in db.execute("SELECT id FROM once")} == set(IDS[6:])
        stored = db.execute("SELECT name, remaining_ns, duration_ns, state, options FROM timers")
        for name, remaining_ns, duration_ns, state, options in stored.fetchall():
            old = written.pop(name)
            assert int(old.pop("remaining").replace(".", "")) == remaining_ns
            assert int(old.pop("duration").replace(".", "")) == duration_ns
            assert fields(f"{state} {options}") == old | {"opacity": "0.5"}
    assert written == {}
    assert daemon.ok(f'timer add styled -2 once="{IDS[6]}"')["repeated"] == "yes"

    start(daemon, release / "build/daemon/oozed")
    assert daemon.ok("timer list").rows == []
    assert "format 3" in daemon.ask("timer start credit 5 persist").message
    assert len(start(daemon, TODAY).ok("timer list").rows) == len(TIMERS)
    assert daemon.ok("status")["storage"] == "ok"


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_format_2_opens_whole_with_the_ids_that_its_release_had_forgotten(daemon, end):
    release = Path(subprocess.check_output([HERE / "build-release", "ab51ea7"], text=True).strip())
    start(daemon, release / "build/daemon/oozed")
    daemon.ok("space set game 320x200 fit=stretch", "space set wide 16x9")
    daemon.ok(*(f"image set {name} 2x2\n".encode() + rgba for name, rgba in PIXELS.items()))
    daemon.ok(*(f"timer start {timer} persist" for timer in TIMERS), "clock advance 333.123456789")
    daemon.batch(*(f'timer add styled -1 value=0.50 once="{id_}"' for id_ in IDS))
    nouns = ("timer", "image", "space", "takings")
    before = [daemon.ok("timer pause *", f"{noun} list").rows for noun in nouns]
    getattr(daemon, end)()

    assert start(daemon, TODAY).ok("status")["storage"] == "ok"
    for noun, rows in zip(nouns, before, strict=True):
        for old, new in zip(rows, daemon.ok(f"{noun} list").rows, strict=True):
            assert old.items() <= new.items()
    with closing(sqlite3.connect(daemon.state / "mirror.db")) as db:
        assert dict(db.execute("SELECT name, rgba FROM images")) == PIXELS
        assert dict(db.execute("SELECT id, nanoseconds FROM once")) == dict.fromkeys(IDS)

    start(daemon, release / "build/daemon/oozed")
    assert "format 3" in daemon.ask("timer start credit 5 persist").message
    assert start(daemon, TODAY).ok("takings total")["value"] == "515.00"
    assert daemon.ok("status")["storage"] == "ok"
