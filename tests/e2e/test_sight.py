"""Cones, walls and targets, through the socket: answers, drawing, turning, events and limits."""

import math
import random

import numpy
import pytest

GUARD = "cone set guard at=100,100 facing=0 fov=90 range=200"


def sees(daemon, *subjects, cone="guard"):
    return daemon.ok(f"sees {cone} {' '.join(subjects)}")["visible"]


def facing(daemon):
    return float(daemon.ok("cone get guard")["facing"])


def enter(target, cone="guard"):
    return f"sight.enter cone={cone} target={target}"


def leave(target, cone="guard"):
    return f"sight.leave cone={cone} target={target}"


def test_set_changes_only_the_fields_given(daemon):
    reply = daemon.ok(GUARD, "cone set guard facing=-10 fov=40", "cone get guard")
    assert [reply[key] for key in ("x", "y", "facing", "fov", "range")] == [
        *("100", "100", "350", "40", "200")
    ]
    assert sees(daemon, "200,91.25", "200,80") == "1,0"


def test_explain_gives_each_reason(daemon):
    daemon.ok(GUARD, "space set game 320x240", "target set far at=1,1 space=game")
    daemon.ok("wall set box 150,0 160,0 160,90", "pointer move ghost 120,100 hidden")
    reply = daemon.ok("sees guard 120,100 300,100 0,100 200,50 far ghost explain")
    assert reply == {
        "visible": "1,0,0,0,0,0",
        "reason": "seen,out-of-range,outside-arc,blocked,other-space,hidden",
        "wall": "-,-,-,box,-,-",
        "segment": "-,-,-,1,-,-",
    }


def test_a_pattern_answers_for_each_cone(daemon):
    daemon.ok("cone set g/1 at=0,0 fov=360 range=10", "cone set g/2 at=20,0 fov=360 range=10")
    assert daemon.ok("sees g/* 5,0 15,0").rows == [
        {"cone": "g/1", "visible": "1,0"},
        {"cone": "g/2", "visible": "0,1"},
    ]
    assert daemon.ok("sees none/* 5,0").rows == []
    assert daemon.ctl("sees", "g/1", "5,0").returncode == 0
    assert daemon.ctl("sees", "g/1", "15,0").returncode == 1


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("sees nobody 1,1", "not-found"),
        ("sees guard 1,1 nobody", "not-found"),
        ("cone region nobody", "not-found"),
        ("cone set guard range=5 space=nowhere", "not-found"),
        ("cone set guard fov=361", "invalid"),
        ("cone set guard facing=nan", "invalid"),
        ("cone set guard sweep=0:1e300", "limit"),
        ("target set new radius=3", "invalid"),
        ("wall set box 0,0 1,1 2,2 segments", "invalid"),
        ("wall set box 0,0 1,1 space=nowhere", "not-found"),
        ("wall add box 0,0 1,1 space=game", "invalid"),
        ("wall set box 0,0 10000001,0", "limit"),
        ("wall remove nothing", "not-found"),
    ],
)
def test_a_bad_request_changes_nothing(daemon, line, code):
    daemon.ok(GUARD, "space set game 320x240", "wall set box 150,0 150,200")
    before = [daemon.ok(f"{kind} list").rows for kind in ("cone", "wall", "target")]
    assert daemon.ask(line).code == code
    assert [daemon.ok(f"{kind} list").rows for kind in ("cone", "wall", "target")] == before
    assert sees(daemon, "140,100", "160,100") == "1,0"


@pytest.mark.parametrize(
    ("fov", "reach"), [(0, 200), (90, 0), (90, 200), (180, 200), (270, 200), (360, 200)]
)
def test_the_drawing_agrees_with_the_answers(daemon, fov, reach):
    daemon.ok("wall set cross 380,100 420,300 350,200 450,180")
    daemon.ok("wall set box 200,200 240,200 240,240 200,240 closed")
    daemon.ok("wall set long -5000,330 5000,350")
    daemon.ok(f"cone set guard at=320,240 facing=20 fov={fov} range={reach} show color=white")
    alpha = daemon.snapshot()[:, :, 3]
    area = float(daemon.ok("cone region guard")["area"])
    assert sees(daemon, "320,240") == ("1" if reach else "0")
    assert alpha.any() == (area > 0) == (fov > 0 and reach > 0)

    # Only pixels that are well inside or well outside: an edge may go either way.
    around = numpy.lib.stride_tricks.sliding_window_view(alpha > 0, (3, 3))[::9, ::9]
    rows, columns = numpy.nonzero(around.all(axis=(2, 3)) | ~around.any(axis=(2, 3)))
    points = [f"{9 * x + 1.5},{9 * y + 1.5}" for y, x in zip(rows, columns, strict=True)]
    drawn = ",".join(str(int(shown)) for shown in around[rows, columns, 0, 0])
    assert sees(daemon, *points) == drawn


def test_the_picture_follows_a_wall_that_moves(daemon):
    daemon.ok(GUARD + " show", "wall set door 150,0 150,200")
    assert daemon.snapshot()[100, 200, 3] == 0
    daemon.ok("wall set door 150,0 150,50")
    assert daemon.snapshot()[100, 200, 3] > 0
    daemon.ok("cone set guard show=no")
    assert not daemon.snapshot().any()


def test_a_region_lists_its_vertices_and_its_true_area(daemon):
    reply = daemon.ok(GUARD, "wall set wall 150,0 150,200", "cone region guard")
    corners = [(float(row["x"]), float(row["y"])) for row in reply.rows]
    assert numpy.allclose(corners, [(100, 100), (150, 150), (150, 50)])
    assert float(reply["area"]) == pytest.approx(2500)
    reply = daemon.ok("wall remove wall", "cone region guard")
    assert float(reply["area"]) == pytest.approx(math.pi * 200**2 / 4, rel=1e-12)


def test_events_follow_targets_walls_and_cones(daemon):
    watcher = daemon.watch()
    for request, events in [
        ("target set p1 at=200,100", []),
        (GUARD, [enter("p1")]),
        ("target set p1 at=210,100", []),
        ("wall set door 150,90 150,110", [leave("p1")]),
        ("target set p1 radius=40", [enter("p1")]),
        ("cone set guard facing=180", [leave("p1")]),
        ("cone set guard facing=0", [enter("p1")]),
        ("target remove p1", [leave("p1")]),
        ("target set p2 at=120,100", [enter("p2")]),
        ("cone remove guard", [leave("p2")]),
    ]:
        daemon.ok(request)
        assert watcher.events() == events, request


def test_a_batch_emits_only_what_its_end_shows(daemon):
    daemon.ok(GUARD, "wall set door 150,0 150,200", "target set p1 at=200,100")
    watcher = daemon.watch()
    assert daemon.batch("wall remove door", "target set p1 at=0,0").code == "ok"
    failed = daemon.batch(
        *("target set p1 at=120,100", "wall add new 110,0 110,200", "wall add new 1,1 2,2"),
        *("cone set other at=110,100", "cone remove guard", "wall remove nothing"),
    )
    assert failed.code == "not-found"
    assert watcher.events() == []
    assert daemon.ok("wall list").rows == []
    assert sees(daemon, "200,100", "p1") == "1,0"


def test_visible_pointers_are_targets_in_every_space(daemon):
    watcher = daemon.watch()
    daemon.ok("space set game 64x48", "cone set guard at=10,10 range=20 space=game")
    daemon.ok("target set outsider at=20,10", "wall set outside 15,0 15,400")
    daemon.ok("pointer move hand 200,100 hide-after=1s")
    assert watcher.events() == [enter("hand")]
    assert sees(daemon, "hand", "outsider") == "1,0"
    daemon.ok("clock advance 2s")
    assert watcher.events() == [leave("hand")]
    daemon.ok("pointer move hand 200,110", "space set game 640x480")
    assert watcher.events() == [enter("hand"), leave("hand")]


def test_a_target_hides_a_pointer_of_its_name(daemon):
    watcher = daemon.watch()
    daemon.ok(GUARD, "pointer move p1 200,100", "target set p1 at=0,0")
    assert sees(daemon, "p1") == "0"
    daemon.ok("target remove p1")
    assert watcher.events() == [enter("p1"), leave("p1"), enter("p1")]


def test_percentages_follow_their_space(daemon):
    daemon.ok("space set game 100x100", "cone set guard at=0,50% range=1000 space=game")
    daemon.ok("wall set middle 50%,0 50%,100% space=game")
    assert sees(daemon, "49,50", "51,50", "51%,50%") == "1,0,0"
    daemon.ok("space set game 200x100")
    assert sees(daemon, "99,50", "101,50", "51%,50%") == "1,0,0"


def test_a_sweep_runs_there_and_back_each_period(daemon):
    daemon.ok(GUARD + " sweep=-30:50 period=4s")
    headings = []
    for _ in range(5):
        headings.append(facing(daemon))
        daemon.ok("clock advance 1s", "cone set guard sweep=-30:50 period=4s")
    assert headings == [330, 10, 50, 10, 330]


def test_a_sweep_meets_targets_even_within_one_jump_of_the_clock(daemon):
    daemon.ok("target set p1 at=100,0", "cone set guard at=100,100 fov=20 range=200 sweep=0:180")
    watcher = daemon.watch()
    daemon.ok("clock advance 4s")
    assert watcher.events() == [enter("p1"), leave("p1")] * 2
    daemon.ok("clock advance 365d", "clock advance 1s")
    assert facing(daemon) == 90
    assert watcher.events()[-1] == enter("p1")


@pytest.mark.parametrize("place", ["at=150,100", "at=199.9999999999999,100 radius=1e-13"])
@pytest.mark.parametrize("others", [0, 1])
def test_a_sweep_meets_a_target_that_came_into_range_unseen(daemon, place, others):
    daemon.ok("target set t at=600,100", *["target set behind at=50,100"] * others)
    daemon.ok("cone set c at=100,100 facing=90 fov=20 range=100 sweep=0:-180 period=4s")
    watcher = daemon.watch()
    daemon.ok(f"target set t {place}", *["clock step 1"] * 60)
    assert watcher.events() == [enter("t", "c")]


def test_a_sweep_emits_events_on_the_real_clock_unasked(start_daemon):
    daemon = start_daemon(clock="real")
    watcher = daemon.watch()
    daemon.ok("target set p1 at=100,0", GUARD + " sweep=0:180 period=200ms")
    assert [watcher.event(), watcher.event()] == [enter("p1"), leave("p1")]


def test_tracking_turns_the_short_way_at_its_rate_and_only_while_it_sees(daemon):
    daemon.ok("target set p1 at=200,0")
    daemon.ok("cone set guard at=100,100 facing=345 fov=180 range=200 track=p1 turn-rate=20")
    daemon.ok("clock advance 1s")
    assert facing(daemon) == pytest.approx(5)
    daemon.ok("wall set door 100,0 200,100", "clock advance 1s")
    assert facing(daemon) == pytest.approx(5)
    daemon.ok("wall remove door", "clock advance 1h")
    assert facing(daemon) == pytest.approx(45)
    assert daemon.ok("cone get guard")["tracking"] == "yes"


def test_a_sweep_stops_for_its_target_and_is_rejoined_without_a_jump(daemon):
    daemon.ok("target set p1 at=100,0")
    daemon.ok(GUARD + " fov=20 sweep=0:180 period=8s track=p1 turn-rate=10", "clock advance 8s")
    assert facing(daemon) == pytest.approx(90)
    daemon.ok("target remove p1", "clock step 1")
    assert facing(daemon) == pytest.approx(90, abs=1)
    daemon.ok("clock advance 17s")
    assert facing(daemon) == pytest.approx(45.75, abs=1e-6)


def test_owned_objects_end_with_their_connection_and_clear_takes_the_rest(daemon):
    game = daemon.connect()
    daemon.ok(GUARD, "target set p1 at=200,100")
    game.ok("wall set door 150,0 150,200 owned", "cone set mine owned")
    game.ok("target set p2 at=1,1 owned")
    watcher = daemon.watch("guard")
    daemon.hang_up(game)
    assert watcher.events() == [enter("p1")]
    assert [len(daemon.ok(f"{kind} list").rows) for kind in ("cone", "wall", "target")] == [1, 0, 1]
    daemon.ok("wall set p3 0,0 1,1", "clear p*")
    assert watcher.events() == [leave("p1")]
    assert [len(daemon.ok(f"{kind} list").rows) for kind in ("cone", "wall", "target")] == [1, 0, 0]


def test_walls_sent_with_more_appear_at_once_or_never(daemon):
    daemon.ok(GUARD, "wall set map 150,0 150,200")
    loader, quitter = daemon.connect(), daemon.connect()
    loader.ok("wall set map 0,0 1,1 more", "wall add map 200,0 200,100% more")
    quitter.ok("wall set map 110,0 110,200 more")
    assert quitter.ask("wall add other 1,1 2,2 more").code == "invalid"
    daemon.hang_up(quitter)
    assert loader.batch("wall add map 5,5 6,6", "wall remove nothing").code == "not-found"
    assert sees(daemon, "140,100", "160,100") == "1,0"

    loader.ok("wall add map 3,3 4,4")
    reply = daemon.ok("sees guard 160,100 210,100 explain")
    assert (reply["visible"], reply["segment"]) == ("1,0", "-,1")
    assert daemon.ok("wall list").rows == [{"name": "map", "segments": "3"}]


def test_unfinished_walls_give_back_their_room_when_the_connection_ends(daemon):
    for _ in range(2):
        loader = daemon.connect()
        loader.ok(*[f"wall add map {'0,0 1,1 ' * 5000}more"] * 60)
        daemon.hang_up(loader)


def test_a_pattern_removes_walls_from_the_last_name_back(daemon):
    for space in "12":
        daemon.ok(f"space set {space} 99x99", f"wall set w{space} 50,0 50,99 space={space}")
        daemon.ok(f"cone set c{space} at=10,50 range=90 space={space}")
        daemon.ok(f"target set t{space} at=80,50 space={space}")
    daemon.ok("wall set v 0,0 1,1", "wall set w3x 0,0 1,1", "wall set x 0,0 1,1")
    watcher = daemon.watch()
    daemon.ok("wall remove w*x*y", "wall remove w*")
    assert watcher.events() == [f"sight.enter cone=c{n} target=t{n}" for n in "21"]
    assert [row["name"] for row in daemon.ok("wall list").rows] == ["v", "x"]


@pytest.mark.parametrize("kind", ["cone", "target"])
def test_there_is_room_for_4096(daemon, kind):
    daemon.client.send("\n".join(f"{kind} set n{i} at=1,1" for i in range(4097)))
    codes = [daemon.client.reply().code for _ in range(4097)]
    assert codes == ["ok"] * 4096 + ["limit"]
    daemon.ok(f"{kind} set n0 at=2,2", f"{kind} remove n1", f"{kind} set another at=1,1")


def random_request(generator):
    name, other = generator.choices("abcd", k=2)
    here, there = (f"{generator.randrange(9)},{generator.randrange(9)}" for _ in range(2))
    space = generator.choice(["", "", "", "space=game", 'space=""'])
    some = generator.choice([name, name, name, "*"])
    return generator.choice(
        [
            f"cone set {name} at={here} fov={generator.choice([90, 360])} range=7 show {space}",
            f"cone set {some} track={other} sweep=0:{generator.choice([0, 200])} period=1s",
            f"target set {name} at={here} radius={generator.randrange(2)} {space}",
            f"pointer move {name} {here} {space}",
            f"wall {generator.choice(['set', 'add'])} {name} {here} {there} {space}",
            f"wall {generator.choice(['set', 'add'])} {name} {here} 1%,1% more",
            f"{generator.choice(['cone', 'target', 'pointer', 'wall'])} remove {some}",
            f"space set game {generator.choice(['640x480', '320x240'])}",
        ]
    )


def test_events_add_up_to_the_answers_whatever_is_done_or_undone(daemon):
    generator = random.Random(1)
    watcher, seen, count = daemon.watch(), set(), 0
    for _ in range(600):
        daemon.batch(*(random_request(generator) for _ in range(generator.randint(1, 4))))
        daemon.ok("clock step 3")
        for event in watcher.events():
            kind, cone, target = (word.split("=")[-1] for word in event.split())
            assert ((cone, target) in seen) == (kind == "sight.leave")
            seen ^= {(cone, target)}
            count += 1
        rows = [(row, name) for name in "abcd" for row in daemon.ask(f"sees * {name}").rows]
        assert seen == {(row["cone"], name) for row, name in rows if row["visible"] == "1"}
    assert count > 100
