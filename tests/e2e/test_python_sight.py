"""`ooze.sight` gives the daemon's answers with no daemon; and the guide's game that scrolls."""

import subprocess
import sys
from array import array

import numpy
import pytest
from harness import BUILD, SOURCE, is_sanitized, wait_for

PACKAGE = SOURCE / "client/python"
sys.path.insert(0, str(PACKAGE))
import ooze  # noqa: E402
from ooze.sight import Cone, Sight  # noqa: E402

LIBRARY = BUILD / "client/.libs/libooze.so.0"
CRATE = [(200, 80), (240, 80), (240, 120), (200, 120)]
GUARD = Cone((100, 100), 0, 90, 300)


@pytest.fixture
def sight():
    if is_sanitized() or LIBRARY.read_bytes()[4] != (2 if sys.maxsize > 2**32 else 1):
        pytest.skip("Python cannot load a library that is sanitized, or of another word size")
    with Sight(LIBRARY) as made:
        made.wall_set("crate", CRATE, closed=True)
        yield made


def test_the_answers_are_the_daemons(sight, daemon):
    daemon.ok("wall set crate 200,80 240,80 240,120 200,120 closed")
    daemon.ok("cone set guard at=100,100 facing=0 fov=90 range=300")
    reply = daemon.ok("cone region guard")
    nothing, region = sight.regions([GUARD._replace(range=0), GUARD])
    assert region.points == [(float(row["x"]), float(row["y"])) for row in reply.rows]
    assert sight.region(GUARD._replace(fov=10)).area < region.area == float(reply["area"])
    assert nothing.points == [] and not sight.regions([])
    assert sight.explain(GUARD, (300, 100)) == ("blocked", "crate", 3)
    assert sight.explain(GUARD, (0, 100)) == ("outside-arc", None, None)
    assert sight.sees(GUARD, (300, 100), 50) and not sight.sees(GUARD, (300, 100))
    sight.wall_add("crate", [(0, 0), (0, 9), (5, 0), (5, 9)], segments=True)
    assert not sight.line_clear((1, 1), (9, 1))
    sight.wall_remove("crate")
    assert sight.line_clear((100, 100), (300, 100))


def test_points_may_be_any_sequence_or_buffer(sight):
    pairs = [(150, 100), (300, 100), (300, 250)]
    flat = [number for pair in pairs for number in pair]
    arrays = [numpy.array(pairs, kind, order=order) for kind in "dfi" for order in "CF"]
    for points in pairs, iter(pairs), array("d", flat), array("i", flat), *arrays:
        assert sight.sees_many(GUARD, points) == b"\1\0\1"
    assert sight.sees_many(GUARD, []) == b""


def test_bad_input_is_refused_and_changes_nothing(sight):
    for points in [(0, 0)], [(0, 0), (float("nan"), 0)], array("d", [1] * 5), numpy.ones((2, 3)):
        with pytest.raises(ooze.Invalid):
            sight.wall_set("crate", points)
    with pytest.raises(ooze.Limit):
        sight.regions([GUARD, Cone((1e9, 0))])
    with pytest.raises(ooze.NotFound):
        sight.wall_remove("none")
    assert not sight.sees(GUARD, (300, 100))
    sight.close()
    with pytest.raises(ooze.Invalid):
        sight.region(GUARD)


def test_the_museum_scrolls_and_its_doors_open(daemon):
    def open_doors():
        return [row["name"] for row in daemon.ok("wall list").rows if "open" in row]

    environment = daemon.environment | {"PYTHONPATH": str(PACKAGE)}
    command = [sys.executable, "-B", SOURCE / "docs/guides/stealth/museum.py"]
    with subprocess.Popen(command, env=environment) as game:
        try:
            wait_for(lambda: daemon.ask("pointer get thief").code == "ok")
            assert len(daemon.ok("wall list museum/door*").rows) == 50
            assert len(daemon.ok("cone list guard/*").rows) == 20
            daemon.ok("pointer move main 519,135")
            wait_for(lambda: daemon.ok("space list").rows[0]["x"] == "39")
            assert open_doors() == ["museum/door5"]
        finally:
            game.terminate()
