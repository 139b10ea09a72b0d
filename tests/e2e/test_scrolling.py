"""Cameras, what follows a target or a cone, and doors."""

import numpy
import pytest

GUARD = "cone set guard at=1000,100 facing=0 fov=90 range=200 space=world"


@pytest.fixture
def world(daemon):
    daemon.ok("space set world 320x240")
    return daemon


def origin(daemon):
    row = daemon.ok("space list world").rows[0]
    return float(row["x"]), float(row["y"])


def drawn(daemon):
    """The box round all that is on the screen."""
    rows, columns = numpy.nonzero(daemon.snapshot()[..., 3])
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if len(rows) else None


def test_a_scrolled_world_looks_like_one_that_was_moved(world):
    def picture(x, y):
        world.ok(
            f"wall set crate {x + 150},{y + 80} {x + 160},{y + 120} space=world",
            f"cone set guard at={x + 50},{y + 100} range=200 space=world show",
            f"box set b at={x + 30},{y + 200} size=20 color=red space=world",
            "box set hud at=top-right size=20 color=blue space=world",
            "box set share at=50%,90% size=20 color=green space=world",
        )
        return world.snapshot().astype(int)

    home = picture(0, 0)
    assert abs(picture(1000, -300) - home).max() > 100
    world.ok("space set world 320x240 origin=1000,-300")
    assert abs(world.snapshot() - home).max() <= 1


def test_the_camera_follows_within_its_bounds_and_stays_when_the_target_goes(world):
    world.ok("space set world 320x240 follow=hero bounds=1000x500")
    for at, expected in ("10,10", (0, 0)), ("990,490", (680, 260)), ("500,200", (340, 80)):
        world.ok(f"target set hero at={at} space=world")
        assert origin(world) == expected
    world.ok("target remove hero")
    assert origin(world) == (340, 80)
    world.ok("pointer move hero 600,200 space=world")
    assert origin(world) == (440, 80)
    world.ok("space set world 320x240 origin=5000,1", "pointer move hero 0,0")
    assert origin(world) == (680, 1)
    world.ok("space set world 320x240 bounds=300x500")
    assert origin(world) == (-10, 1)


@pytest.mark.parametrize("option", ["origin=nan,0", "origin=0,inf", "bounds=infx5", "bounds=0x5"])
def test_a_camera_that_is_not_finite_is_refused(world, option):
    world.ok("space set world 320x240 origin=1,2 fit=stretch")
    assert world.ask(f"space set world 320x240 {option}").code == "invalid"
    assert world.batch("space set world 320x240 origin=9,9", "wall open none").code != "ok"
    assert origin(world) == (1, 2)
    world.ok("space set world 320x240 origin=3,4")
    assert world.ok("space list").rows[0]["fit"] == "stretch"


@pytest.mark.parametrize("order", [1, -1])
def test_a_trail_stays_where_it_was_in_the_world(world, order):
    world.ok("pointer move p 100,100 space=world", "clock step", "pointer move p 130,100")
    world.ok("clock step")
    left, top, right, bottom = drawn(world)
    assert right - left > bottom - top + 20
    world.batch(*["space set world 320x240 origin=20,10", "pointer move p 130,100"][::order])
    assert drawn(world) == (left - 40, top - 20, right - 40, bottom - 20)


def test_a_camera_brings_a_pointer_of_the_screen_into_sight(world):
    watcher = world.watch()
    world.ok(GUARD, "pointer move mouse 200,200", "target set t at=1100,100 space=world")
    assert watcher.events() == ["sight.enter cone=guard target=t"]
    world.ok("space set world 320x240 origin=1000,0")
    assert watcher.events() == ["sight.enter cone=guard target=mouse"]
    world.ok("space set world 320x240 origin=0,0")
    assert watcher.events() == ["sight.leave cone=guard target=mouse"]


def test_follow_takes_a_pointer_then_a_target_then_a_cone(world):
    world.ok("space set world 320x240 origin=1000,0", "cone set a at=1100,100 space=world")
    world.ok("box set b follow=a offset=0,-30 size=20 color=red")
    assert drawn(world) == (190, 160, 210, 180)
    world.ok("target set a at=1200,100 space=world")
    assert drawn(world) == (390, 160, 410, 180)
    world.ok("pointer move a 50,50 hidden")
    assert drawn(world) == (40, 10, 60, 30)


def test_what_glides_does_not_lag_behind_the_camera(world):
    world.ok("box set b at=100,100 size=10 color=red glide=1s space=world", "clock advance 2")
    world.ok("space set world 320x240 origin=50,0")
    assert drawn(world) == (90, 190, 110, 210)


def test_a_door_opens_and_closes(world):
    watcher = world.watch()
    world.ok("wall set door/1 1050,0 1050,50 space=world", "wall add door/1 1050,50 1050,200")
    world.ok(GUARD, "target set t at=1100,100 space=world")
    for _ in range(3):
        world.ok("wall open door/*")
        assert world.ok("wall list").rows[0]["open"] == "yes"
        world.ok("wall close door/1")
        assert world.ok("sees guard t explain")["segment"] == "1"
        assert [event.split()[0] for event in watcher.events()] == ["sight.enter", "sight.leave"]
    assert world.batch("wall open *", "wall open none").code == "not-found"
    assert world.batch("wall open *", "wall add door/1 0,0 1,1", "wall close *").code == "ok"
    assert watcher.events() == []
    world.ok("wall open *", "wall add door/1 1060,0 1060,200")
    assert world.ok("sees guard t")["visible"] == "1"
    world.ok("wall set door/1 1060,0 1060,200")
    assert world.ok("sees guard t")["visible"] == "0"


def test_an_open_wall_in_percentages_follows_its_space(world):
    world.ok(GUARD, "wall set door 50%,0 50%,100% space=world", "wall open door")
    world.ok("space set world 2100x240")
    assert world.ok("sees guard 1100,100")["visible"] == "1"
    world.ok("wall close door")
    assert world.ok("sees guard 1100,100")["visible"] == "0"
