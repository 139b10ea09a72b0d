"""Where things are drawn, and in what order."""

import random

import numpy
import pictures
import pytest
from harness import quote
from pictures import bounds, drawn

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def where(snapshot, color):
    return bounds((snapshot == color).all(axis=2))


def block(name, options, color="red"):
    return f"timer start {name} 1m style=plain color={color} {options}"


@pytest.mark.parametrize(
    ("anchor", "corner"),
    [
        ("top-left", (64, 48)),
        ("top", (300, 48)),
        ("right", (536, 220)),
        ("center", (300, 220)),
        ("bottom-right", (536, 392)),
    ],
)
def test_an_anchor_keeps_inside_the_safe_area(start_daemon, anchor, corner):
    daemon = start_daemon("--set", "display.safe-area=10%")
    daemon.ok(block("t", f"size=40 at={anchor}"))
    assert drawn(daemon.snapshot()) == (*corner, corner[0] + 40, corner[1] + 40)


@pytest.mark.parametrize(
    ("anchor", "first", "second"),
    [("top-right", (555, 0), (600, 0)), ("left", (0, 198), (0, 243))],
)
def test_timers_at_one_anchor_line_up_by_name(daemon, anchor, first, second):
    daemon.ok(block("b", f"size=40 at={anchor}", "blue"), block("a", f"size=40 at={anchor}"))
    snapshot = daemon.snapshot()
    assert (where(snapshot, RED)[:2], where(snapshot, BLUE)[:2]) == (first, second)


@pytest.mark.parametrize("anchor", ["center", "left", "bottom-right"])
def test_a_crowd_at_one_anchor_shrinks_until_all_of_it_shows(daemon, anchor):
    daemon.batch(*(block(f"t{i}", f"at={anchor}", f"#ff00{i:02x}") for i in range(200)))
    pixels = daemon.snapshot().reshape(-1, 4)
    areas = numpy.bincount(pixels[pixels[:, 3] == 255, 2], minlength=200)
    assert areas.min() == areas.max() >= 25 * 25


@pytest.mark.parametrize(
    ("away", "back"),
    [
        ("timer set t hidden", "timer set t hidden=no"),
        ("clock advance 2m", "timer add t 1m"),
        ("timer cancel t", block("t", "")),
        ("timer set t show-last=10s", "clock advance 55s"),
        (block("t", "arm-on-input"), "activity"),
    ],
)
def test_a_timer_that_left_the_picture_can_come_back(daemon, away, back):
    daemon.ok(block("t", ""), "clock step 1", away, "clock step 1")
    assert not daemon.snapshot().any()
    daemon.ok(back)
    assert daemon.snapshot().any()


def test_a_timer_stays_in_the_picture_through_a_refused_batch(daemon):
    daemon.ok(block("t", ""))
    before = daemon.snapshot()
    assert daemon.batch("timer cancel t", block("t", "hidden"), "timer add no 1").code != "ok"
    assert before.any() and (daemon.snapshot() == before).all()


def test_a_space_places_and_sizes_a_timer(daemon):
    daemon.ok("space set game 160x160", block("a", "space=game size=10 at=top-left"))
    daemon.ok(block("b", "space=game size=20x10 at=50%,100", "blue"))
    snapshot = daemon.snapshot()
    assert where(snapshot, RED) == (80, 0, 110, 30)
    assert where(snapshot, BLUE) == (290, 285, 350, 315)


def test_pointers_are_above_timers_and_timers_above_cones(daemon):
    daemon.ok("pointer move p 100,100 color=blue", block("t", "at=100,100 size=80 z=1000"))
    daemon.ok(block("u", "at=100,100 size=80 z=-5", "white"))
    daemon.ok("cone set c at=100,100 facing=0 fov=360 range=90 show color=#00ff00")
    row = daemon.snapshot()[100]
    assert [tuple(row[x]) for x in (100, 130, 160)] == [BLUE, RED, GREEN]


def test_a_timer_follows_its_pointer_and_stands_at_its_place_without_one(daemon):
    daemon.ok(block("t", "follow=p size=60 at=top-left"))
    assert drawn(daemon.snapshot()) == (0, 0, 60, 60)
    daemon.ok("pointer move p 200,300 hidden")
    assert drawn(daemon.snapshot()) == (170, 270, 230, 330)


@pytest.mark.parametrize("finish", ["flash", "pulse"])
@pytest.mark.parametrize("restarted", [False, True])
def test_a_finish_never_flashes_more_than_three_times_a_second(start_daemon, finish, restarted):
    daemon = start_daemon(size="64x64")
    start = f"timer start t 100ms size=32 digits=no color=#0000 keep finish={finish}"
    daemon.ok(start if restarted else f"{start} repeat")
    light = []
    for tick in range(180):
        if restarted and tick % 7 == 0:
            daemon.ok(start)
        daemon.ok("clock step 1")
        snapshot = daemon.snapshot().astype(float)
        light.append((snapshot[..., 1] * snapshot[..., 3]).mean() / 255)
    bright = numpy.array(light[60:]) > (min(light[60:]) + max(light[60:])) / 2
    flashes = bright[1:] & ~bright[:-1]
    assert 1 <= numpy.convolve(flashes, numpy.ones(60), "valid").max() <= 3


def test_the_drawn_cone_agrees_with_what_it_sees(start_daemon):
    daemon = start_daemon(size="320x240")
    generator = random.Random(6)
    for index in range(40):
        x, y = generator.randrange(320), generator.randrange(240)
        end = f"{x + generator.randint(-25, 25)},{y + generator.randint(-25, 25)}"
        daemon.ok(f"wall set w{index} {x},{y} {end}")
    points = [(generator.randrange(320), generator.randrange(240)) for _ in range(3000)]
    question = "sees c " + " ".join(f"{x}.5,{y}.5" for x, y in points)
    for facing, fov, reach in [(350, 40, 200), (0, 0, 99), (90, 180, 99), (0, 270, 150), (0, 9, 0)]:
        daemon.ok(f"cone set c at=150,120 facing={facing} fov={fov} range={reach} show color=red")
        alpha = daemon.snapshot()[..., 3]
        answers = daemon.ok(question)["visible"].split(",")
        pairs = {(alpha[y, x], seen) for (x, y), seen in zip(points, answers, strict=True)}
        assert not pairs & {(0, "1"), (255, "0")}
        assert ((255, "1") in pairs) == (fov > 0 and reach > 0)


def test_no_extreme_of_any_look_ends_the_daemon(start_daemon, tmp_path):
    daemon = start_daemon(size="100x60", env=pictures.font_environment(tmp_path))
    daemon.ok(b"image set i 3x1\n" + bytes(range(200, 212)))
    daemon.ok("space set tiny 1x1", "space set vast 10000000x1 fit=stretch")
    pick = random.Random(1).choice
    labels = ["", "\n", "\n" * 40 + "x", "\u202e\u0301\t", "😀" * 64, "א(b" * 60]
    places = ["50,30", "-1e7,1e7", "0,0", "100,60", "100%,-100%"]
    sizes = ["0.01", "1", "17", "1e7", "1e7x1", "16x1e7", "1000%", "5x40", "full"]
    for _ in range(120):
        space = f"space={pick(['', '', 'tiny', 'vast'])}"
        daemon.ok(
            f"timer start t{pick('12')} {pick(['1ms', '9s', '400d'])} {space} icon=i edge=red"
            f" at={pick([*places, 'left', 'center'])} label={quote(pick(labels))} finish=pulse"
            f" size={pick(sizes)}"
            f" shape={pick(['rect', 'rounded', 'circle', 'ring', 'bar'])} charges={pick('189')}"
            f" start-angle={pick(['90', '-1e6'])} rate={pick(['1', '0.001', '1000'])}",
            f"pointer move p {pick(places)} {space} radius={pick([0.5, 1024])} scale={pick('01')}"
            f" trail={pick([1, 256])} outline={pick([0, 256])} flow={pick([0.01, 1000])}",
            f"cone set c at={pick(places)} {space} range={pick(['1e-9', '50', '1e7'])} show"
            f" facing={pick(['0', '45.5'])} fov={pick(['1e-9', '180', '360'])}",
            f"text set w text={quote(pick(labels))} at={pick(places)} {space}"
            f" size={pick(['0.01', '9', '1e7', 'full'])} width={pick(['0.01', '50%', '1e7'])}"
            f" background={pick(['red', '#0000'])} opacity={pick(['1', '0.5'])}",
            f"picture set i image=i at={pick([*places, 'left'])} {space} size={pick(sizes)}"
            f" fit={pick(['contain', 'cover', 'stretch'])} smooth={pick(['yes', 'no'])}",
            f"box set b at={pick(places)} {space} size={pick(sizes)} radius={pick(['0', '1e7'])}"
            f" border={pick(['0', '0.01', '1e7'])} opacity={pick(['1', '0.5'])}",
            f"gauge set g value={pick(['0', '130', '1e7'])} at={pick([*places, 'left'])} {space}"
            f" size={pick(sizes)} shape={pick(['rect', 'ring', 'bar'])} icon={pick(['i', ''])}",
            "clock step 2",
        )
        assert daemon.snapshot().shape == (60, 100, 4)
    daemon.ok("clear *")
    assert drawn(daemon.snapshot()) is None
