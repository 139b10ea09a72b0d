"""A space of another shape than the screen: its world stays between the bars."""

import numpy
import pytest

# Each is shown at its own size in the middle of 640x480, and no bar ends where a tile does.
SHAPES = {"pillarbox": (430, 480), "letterbox": (640, 330)}
WORLD = {
    "flat cone": "cone set c at={x},{y} fov=360 range=900 glow=no show",
    "glowing cone": "cone set c at={x},{y} facing=130 fov=200 range=90 show",
    "box": "box set b at={x},{y} size=150 color=red",
    "faint box": "box set b at={x},{y} size=150 color=red opacity=0.5",
    "timer": "timer start t 1h paused at={x},{y} size=120",
    "goo": "pointer move p {x},{y} radius=40",
}


def picture(daemon):
    daemon.ok("clock advance 1s")
    pixels = daemon.snapshot().astype(int)
    return numpy.dstack([pixels[..., :3] * pixels[..., 3:] // 255, pixels[..., 3]])


def cut_to(pixels, width, height):
    left, top = (640 - width) // 2, (480 - height) // 2
    between = numpy.s_[top : top + height, left : left + width]
    kept = numpy.zeros_like(pixels)
    kept[between] = pixels[between]
    return kept


def assert_cut_off(daemon, shape, requests, camera):
    """It is what a space as large as the screen shows of the same things, less the bars."""
    width, height = SHAPES[shape]
    left, top = (640 - width) // 2, (480 - height) // 2
    x, y = camera or (0, 0)
    daemon.ok(f"space set world {width}x{height}" + (f" origin={x},{y}" if camera else ""))
    daemon.ok(*(request.format(x=x + 10, y=y + 10) + " space=world" for request in requests))
    shown = picture(daemon)
    daemon.ok(f"space set world 640x480 origin={x - left},{y - top}")
    whole = picture(daemon)
    expected = cut_to(whole, width, height)
    assert expected.any() and (expected != whole).any()
    assert abs(shown - expected).max() <= 3
    assert (shown == cut_to(shown, width, height)).all()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("thing", WORLD)
def test_what_scrolls_is_cut_off_at_the_bars(daemon, shape, thing):
    assert_cut_off(daemon, shape, [WORLD[thing]], camera=(1000, 2000))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("thing", ["flat cone", "glowing cone"])
def test_a_cone_is_cut_off_with_no_camera_too(daemon, shape, thing):
    assert_cut_off(daemon, shape, [WORLD[thing]], camera=None)


def test_what_follows_a_target_and_what_is_inside_it_are_cut_off_with_the_world(daemon):
    daemon.ok(
        "space set world 430x480 origin=1000,0",
        "target set hero at=1000,200 space=world",
        "box set tag follow=hero layout=row color=blue",
        "box set inside in=tag size=100x20 color=red",
    )
    shown = picture(daemon)
    assert shown[:, 105, 0].max() == 255
    assert not shown[:, :105].any()


def test_a_cone_that_is_wholly_behind_a_bar_draws_nothing(daemon):
    daemon.ok("space set world 430x480", "cone set c at=-50,200 fov=360 range=40 space=world show")
    assert not picture(daemon).any()


def test_a_box_can_still_be_put_on_a_bar_where_nothing_scrolls(daemon):
    daemon.ok("space set game 430x480", "box set b at=-50,200 size=20 color=red space=game")
    assert list(picture(daemon)[200, 55]) == [255, 0, 0, 255]
