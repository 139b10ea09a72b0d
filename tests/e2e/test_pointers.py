"""The requests on pointers."""

from pictures import drawn


def state(daemon, name="p"):
    reply = daemon.ok(f"pointer get {name}")
    return reply["x"], reply["y"], reply["visible"]


def test_a_new_pointer_starts_with_its_trail_gathered(daemon):
    daemon.ok("pointer move p 100,50%")
    assert state(daemon) == ("100", "240", "yes")
    assert drawn(daemon.snapshot()) == (79, 219, 121, 261)


def test_the_trail_stretches_and_gathers_unless_it_is_one_disc(daemon):
    daemon.ok("pointer move p 100,100", "pointer move p 400,100")
    assert drawn(daemon.snapshot())[0] < 250
    daemon.ok("clock step 30")
    assert drawn(daemon.snapshot())[0] == 379
    daemon.ok("pointer set p trail=1", "pointer move p 100,100")
    assert drawn(daemon.snapshot())[2] == 121


def test_a_look_can_be_set_before_the_first_motion(daemon):
    daemon.ok("pointer set p color=red outline-color=blue radius=10 outline=5")
    assert state(daemon)[2] == "no"
    assert drawn(daemon.snapshot()) is None
    daemon.ok("pointer move p 100,100")
    row = daemon.snapshot()[100]
    assert [list(row[x]) for x in (108, 112, 116)] == [[255, 0, 0, 255], [0, 0, 255, 255], [0] * 4]


def test_a_still_pointer_hides_and_comes_back_gathered(daemon):
    daemon.ok("pointer move p 100,100 hide-after=2s", "clock advance 1999ms")
    assert state(daemon)[2] == "yes"
    assert 79 < drawn(daemon.snapshot())[0] < 100
    daemon.ok("clock advance 1ms")
    assert state(daemon)[2] == "no"
    assert drawn(daemon.snapshot()) is None
    daemon.ok("pointer move p 400,100")
    assert drawn(daemon.snapshot()) == (379, 79, 421, 121)


def test_a_pattern_sets_lists_and_removes_several(daemon):
    daemon.ok("pointer move a/1 1,1", "pointer move a/2 2,2", "pointer move b 3,3")
    daemon.ok("pointer set a/* hidden", "pointer set nobody/* hidden")
    assert [row["visible"] for row in daemon.ok("pointer list").rows] == ["no", "no", "yes"]
    daemon.ok("pointer remove a/*")
    assert [row["name"] for row in daemon.ok("pointer list").rows] == ["b"]
    assert daemon.ask("pointer get a/1").code == "not-found"
    assert daemon.ask("pointer remove a/1").code == "not-found"


def test_a_pointer_in_a_space_moves_with_it_and_is_read_in_it(daemon):
    assert daemon.ask("pointer move p 10,20 space=game").code == "not-found"
    daemon.ok("space set game 320x240", "pointer move p 50,60 space=game")
    assert drawn(daemon.snapshot())[:2] == (79, 99)
    daemon.ok("space set game 160x120")
    assert drawn(daemon.snapshot())[:2] == (179, 219)
    assert state(daemon) == ("50", "60", "yes")


def test_a_failed_batch_leaves_pointers_as_they_were(daemon):
    daemon.ok("pointer move p 100,100", "pointer move p 200,100", "clock step 3")
    before = daemon.snapshot()
    changes = ["pointer move p 9,9 radius=5", "pointer move q 50,50", "pointer remove p"]
    assert daemon.batch(*changes, "timer cancel nothing").code == "not-found"
    assert (daemon.snapshot() == before).all()


def test_an_owned_pointer_ends_with_its_connection(daemon):
    client = daemon.connect()
    client.ok("pointer move p 100,100 owned", "pointer move p 110,100", "pointer move q 5,5")
    daemon.hang_up(client)
    assert [row["name"] for row in daemon.ok("pointer list").rows] == ["q"]
