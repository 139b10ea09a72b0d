"""Changes that glide, and words that scroll."""

import pytest
from pictures import drawn

WHITE = "size=40 at=50,50 color=white style=plain glide=1s"
THINGS = {
    "box": f"box set a {WHITE}",
    "picture": "picture set a image=white size=40 at=50,50 glide=1s",
    "gauge": f"gauge set a value=100 {WHITE}",
    "timer": f"timer start a 1h paused {WHITE}",
}


@pytest.fixture
def daemon(start_daemon):
    daemon = start_daemon(size="320x240")
    daemon.ok(b"image set white 1x1\n\xff\xff\xff\xff")
    return daemon


def after(daemon, *requests):
    daemon.ok(*requests)
    return daemon.snapshot()


@pytest.mark.parametrize("kind", THINGS)
def test_place_size_and_opacity_glide_and_then_rest(daemon, kind):
    assert drawn(after(daemon, THINGS[kind])) == (30, 30, 70, 70)
    assert drawn(after(daemon, f"{kind} set a at=210,130 size=120 opacity=0.2")) == (30, 30, 70, 70)
    half = after(daemon, "clock advance 500ms")  # seven eighths of the way
    assert (drawn(half), round(half[120, 180, 3] / 255, 2)) == ((135, 65, 245, 175), 0.3)
    assert drawn(after(daemon, "clock advance 500ms")) == (150, 70, 270, 190)
    frames = daemon.ok("status")["frames"]
    assert daemon.ok("clock advance 1s", "status")["frames"] == frames


def test_a_new_target_starts_from_where_it_is(daemon):
    after(daemon, THINGS["box"])
    there = drawn(after(daemon, "box set a at=210,50", "clock advance 500ms"))
    assert drawn(after(daemon, "box set a at=50,50")) == there
    assert drawn(after(daemon, "clock advance 1s")) == (30, 30, 70, 70)


def test_what_grows_in_a_corner_stays_in_it(daemon):
    after(daemon, THINGS["box"] + " at=bottom-right")
    assert drawn(after(daemon, "box set a size=120", "clock advance 500ms")) == (210, 130, 320, 240)


def test_what_comes_on_show_is_in_its_place_at_once(daemon):
    after(daemon, THINGS["box"], "clock step", "box set a hidden")
    assert drawn(after(daemon, "box set a hidden=no at=210,130")) == (190, 110, 230, 150)


def test_a_gauge_glides_to_its_value_but_get_gives_the_new_one(daemon):
    after(daemon, f"gauge set a {WHITE} size=160x10 at=100,50 value=0")
    assert drawn(after(daemon, "gauge set a value=100", "clock advance 500ms"))[::2] == (20, 160)
    assert daemon.ok("gauge get a")["value"] == "100"


def test_a_panel_takes_its_contents_along_and_words_grow(daemon):
    after(daemon, "box set p at=50,50 glide=1s", "text set t in=p text=A size=10 glide=1s")
    sizes = []
    for requests in (["box set p at=160,120", "text set t size=60"], *[["clock advance 0.5"]] * 2):
        left, top, right, bottom = drawn(after(daemon, *requests))
        text = daemon.ok("text get t")
        assert left < float(text["x"]) < right and top < float(text["y"]) < bottom
        sizes.append(float(text["height"]))
    assert sizes == sorted(set(sizes))


TICKER = 'text set t text="The next tour starts at three" width=160 scroll=40'


@pytest.mark.parametrize("size", [20, 100])
def test_wide_words_run_through_their_width_and_come_round(daemon, size):
    first = after(daemon, f"{TICKER} size={size} style=plain")
    assert daemon.ok("text get t")["width"] == "160"
    later = after(daemon, "clock advance 1s")
    assert (later[:, 80:200] == first[:, 120:240]).all() and later[:, 200:240].any()
    assert not later[:, :80].any() and not later[:, 240:].any()
    whole = float(
        daemon.ok(
            f"{TICKER.replace(' t ', ' w ')} size={size} style=plain hidden width=8000",
            "text get w",
        )["width"]
    )
    again = after(daemon, f"clock advance {(whole + 2 * size) / 40 - 1}s")
    assert (again[:, 90:240] == first[:, 90:240]).all()


def test_scrolling_starts_again_for_new_words_and_when_they_reappear(daemon):
    first = after(daemon, TICKER)
    moved = after(daemon, "clock advance 1s")
    assert (moved != first).any() and (after(daemon, TICKER) == moved).all()
    after(daemon, "text set t hidden")
    assert (after(daemon, "clock advance 1s", "text set t hidden=no") == first).all()
    after(daemon, "clock advance 1s", "text set t text=Other")
    assert (after(daemon, TICKER) == first).all()


def test_words_that_fit_stand_still_and_with_no_width_the_screen_is_the_limit(daemon):
    still = after(daemon, "text set t text=Hi")
    assert (after(daemon, "text set t scroll=10%", "clock advance 1s") == still).all()
    one_line = daemon.ok("text get t")["height"]
    text = daemon.ok(f'text set t text="{"Hi " * 1300}"', "text get t")
    assert 290 < float(text["width"]) <= 320 and text["height"] == one_line
