"""Boxes that lay out what is in them."""

import pictures
import pytest
from harness import Client, quote
from pictures import bounds, drawn

LONG = quote("Are you still there? Touch the screen to carry on, or this starts again soon. " * 2)


@pytest.fixture
def daemon(make_daemon):
    daemon = make_daemon(size="640x480")
    daemon.draw_socket = daemon.socket.with_name("draw")
    daemon.command += ["--draw-socket", daemon.draw_socket]
    daemon.start().ok(b"image set white 1x1\n\xff\xff\xff\xff")
    return daemon


def place(daemon, thing):
    """Left, top, right and bottom."""
    kind, name = thing.split()
    reply = daemon.ok(f"{kind} get {name}")
    x, y, width, height = (float(reply[key]) for key in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


def shown(daemon, thing):
    kind, name = thing.split()
    return daemon.ok(f"{kind} get {name}")["shown"] == "yes"


def red(daemon):
    return bounds((daemon.snapshot() == (255, 0, 0, 255)).all(axis=2))


def inside(inner, outer):
    return all(inner[i] >= outer[i] and inner[i + 2] <= outer[i + 2] for i in (0, 1))


def panel(daemon, options="", *sizes):
    daemon.ok(f"box set p at=100,100 align=top-left gap=4 padding=10 {options}")
    for name, size in zip("abc", sizes, strict=False):
        daemon.ok(f"box set {name} in=p size={size} color=red")


@pytest.mark.parametrize(
    ("options", "whole", "a", "b"),
    [
        ("layout=column", (160, 164), (110, 110), (120, 134)),
        ("", (160, 164), (110, 110), (120, 134)),
        ("justify=left", (160, 164), (110, 110), (110, 134)),
        ("justify=right", (160, 164), (110, 110), (130, 134)),
        ("layout=row", (184, 140), (110, 110), (154, 110)),
        ("layout=row size=104x60", (204, 160), (120, 120), (164, 120)),
        ("layout=row size=104x60 justify=right", (204, 160), (130, 120), (174, 120)),
    ],
)
def test_contents_stand_in_a_row_or_a_column(daemon, options, whole, a, b):
    panel(daemon, options, "40x20", "20x20")
    assert place(daemon, "box p") == drawn(daemon.snapshot()) == (100, 100, *whole)
    assert (place(daemon, "box a")[:2], place(daemon, "box b")[:2]) == (a, b)


def test_every_kind_stands_in_order_and_then_in_order_of_creation(daemon):
    panel(daemon)
    daemon.ok("text set z in=p text=Z", "gauge set y in=p size=60x20")
    daemon.ok("timer start x 1h paused in=p size=30 style=plain color=red")
    daemon.ok("picture set w in=p image=white size=30", "box set v in=p size=9 order=-1 z=5")
    tops = [place(daemon, thing)[1] for thing in ("box v", "text z", "gauge y", "picture w")]
    assert tops == sorted(set(tops))
    assert red(daemon)[1::2] == (tops[2] + 24, tops[3] - 4)
    daemon.ok("text set z order=1")
    assert place(daemon, "text z")[1] == place(daemon, "picture w")[3] + 4


def test_boxes_nest_and_move_together_and_an_inner_one_only_groups(daemon):
    panel(daemon, "color=00000000", "40x20")
    daemon.ok("box set row in=p layout=row gap=6")
    daemon.ok("box set x in=row size=20 color=red", "box set y in=row size=20 color=red")
    assert place(daemon, "box row") == (110, 134, 156, 154)
    assert daemon.snapshot()[140, 133, 3] == 0
    daemon.ok("box set p at=200,300")
    assert place(daemon, "box y") == (236, 334, 256, 354)


def test_contents_are_drawn_with_their_panel_whatever_their_own_z(daemon):
    panel(daemon, "z=5", "40x20")
    daemon.ok("box set a z=-9")
    assert red(daemon) == (110, 110, 150, 130)
    daemon.ok("box set p z=0", "picture set veil image=white size=full fit=stretch")
    assert red(daemon) == (110, 110, 150, 130)
    daemon.ok("box set a z=9", "box set cover size=full color=black z=6")
    assert red(daemon) is None


def test_two_toasts_stack_and_close_up_and_leave_nothing(daemon):
    daemon.ok("box set toasts layout=column at=top")
    daemon.ok("text set b in=toasts text=First for=1s", "text set a in=toasts text=Second for=2s")
    first = place(daemon, "text b")
    assert place(daemon, "text a")[1] >= first[3]
    daemon.ok("clock advance 1s")
    assert place(daemon, "text a")[1] == first[1]
    daemon.ok("clock advance 1s")
    assert (drawn(daemon.snapshot()), shown(daemon, "box toasts")) == (None, False)


def test_what_is_hidden_or_has_no_words_takes_no_room(daemon):
    panel(daemon, "", "40x20", "90")
    daemon.ok("box set b hidden", "text set t in=p", "box set empty in=p layout=row padding=9")
    assert place(daemon, "box p") == (100, 100, 160, 140)
    assert len(daemon.ok("box list").rows) == 4
    assert place(daemon, "box p") == drawn(daemon.snapshot()) == (100, 100, 160, 140)


def test_contents_are_hidden_with_their_panel_and_return_with_it(daemon):
    panel(daemon, "", "40x20")
    daemon.ok("timer start t 1h in=p size=40")
    before = place(daemon, "box a")
    for away, back in [("box set p hidden", "box set p hidden=no"), ("box remove p", "box set p")]:
        daemon.ok(away)
        assert drawn(daemon.snapshot()) is None
        assert not shown(daemon, "box a") and not shown(daemon, "timer t")
        assert "remove" in away or place(daemon, "box a") == before
        daemon.ok(back)
        assert shown(daemon, "box a") and shown(daemon, "timer t")
    daemon.ok("box set p hidden", 'box set a in="" at=20,10')
    assert red(daemon) == (0, 0, 40, 20)


@pytest.mark.parametrize("away", ["box set p hidden", "clear *"])
def test_contents_fade_with_their_panel_and_stay_as_they_were(daemon, away):
    panel(daemon, "color=00000000 fade=1s opacity=0.8", "40x20")
    daemon.ok("timer start t 9 in=p size=60 show-last=10", "text set n in=p timer=t text={time}")
    daemon.ok("picture set w in=p image=white size=20", "clock advance 500ms")
    x, y = (int(edge) + 5 for edge in place(daemon, "box a")[:2])
    assert daemon.snapshot()[y, x, 3] == 102
    daemon.ok("clock advance 500ms")
    whole = daemon.snapshot()[..., 3] > 64
    assert daemon.batch("timer start t 1h in=p size=60 show-last=10", away).code == "ok"
    daemon.ok("clock advance 500ms")
    half = daemon.snapshot()
    assert half[y, x, 3] == 102
    assert ((half[..., 3] > 32) != whole).sum() < 20
    daemon.ok("clock advance 500ms")
    assert drawn(daemon.snapshot()) is None


@pytest.mark.parametrize("size", ["320x240", "1080x1920"])
@pytest.mark.parametrize("at", ["center", "bottom-right", "90%,95%"])
@pytest.mark.parametrize("layout", ["row", "column"])
def test_a_panel_wraps_and_shrinks_to_stay_on_the_screen(start_daemon, size, at, layout):
    daemon = start_daemon(size=size)
    daemon.ok(f"box set p at={at} layout={layout}", "gauge set g in=p size=30% shape=ring")
    daemon.ok(f"text set words in=p size=9% text={LONG}", "box set buttons in=p layout=row")
    daemon.ok(*(f"text set b{n} in=buttons text=Language{n} pressable" for n in range(6)))
    whole = place(daemon, "box p")
    assert inside(whole, (0, 0, *map(int, size.split("x"))))
    assert drawn(daemon.snapshot()) == whole
    parts = [place(daemon, name) for name in ["gauge g", "text words", "text b0", "text b5"]]
    assert all(inside(part, whole) for part in parts)
    for a in parts:
        for b in parts:
            assert a is b or a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


@pytest.mark.parametrize("options", ["layout=row", "size=90x200"])
def test_a_panel_wraps_its_row_or_shrinks_rather_than_split_a_word(start_daemon, options):
    daemon = start_daemon(size="240x320")
    daemon.ok(f"box set p {options}", "text set ok in=p text=OK pressable")
    daemon.ok(*(f"text set b{n} in=p text=Nederlands pressable" for n in range(3)))
    assert len({row["height"] for row in daemon.ok("text list").rows}) == 1
    assert inside(place(daemon, "text b2"), place(daemon, "box p"))


def test_words_in_a_row_take_the_width_that_the_others_leave(daemon):
    daemon.ok("box set p layout=row", "box set icon in=p size=100", "text set ok in=p text=OK")
    daemon.ok(f"text set words in=p size=20 text={LONG}")
    icon, ok, words = (place(daemon, name) for name in ("box icon", "text ok", "text words"))
    assert icon[2] < ok[0] < ok[2] < words[0] and words[2] - words[0] > 300


@pytest.mark.parametrize(
    ("request_", "code", "cause"),
    [
        ("text set t in=nowhere", "not-found", "there is no box 'nowhere'"),
        ("timer start t 5 in=nowhere", "not-found", "there is no box 'nowhere'"),
        ("box set new in=new", "invalid", "'new' would be inside itself"),
        ("box set p in=p", "invalid", "'p' would be inside itself"),
        ("box set p in=a", "invalid", "'p' would be inside itself"),
        ("box set * in=a", "invalid", "would be inside itself"),
        ("box set p layout=grid", "invalid", "column|row"),
    ],
)
def test_a_missing_box_or_a_box_inside_itself_is_refused(daemon, request_, code, cause):
    panel(daemon, "", "40x20")
    reply = daemon.ask(request_)
    assert (reply.code, cause in reply.message) == (code, True), reply.line
    assert red(daemon) == (110, 110, 150, 130)


def test_a_circle_cannot_be_closed_through_a_removed_box_or_a_style(start_daemon):
    daemon = start_daemon(config="[box a]\n[style inner]\nin=a\n")
    daemon.ok("box set b", "box set a in=b", "box remove b")
    for request in ("box set b in=a", "box set b style=inner"):
        assert "inside itself" in daemon.ask(request).message


def test_the_draw_socket_cannot_keep_the_keyboard(daemon):
    with Client(daemon.draw_socket) as page:
        page.ok("box set a modal")
        assert page.ask("box set a modal=all").code == "denied"
        assert page.ask("timer start t 5 modal=all").code == "denied"
    daemon.ok("box set a modal=all")


CREDIT = "timer start credit 1h paused persist size=60 style=plain color=red"


@pytest.mark.parametrize("at", ["top-right", "top", "center", "left", "bottom"])
def test_no_other_timer_moves_shrinks_or_covers_a_persistent_one(daemon, at):
    daemon.ok(f"{CREDIT} at={at}", f"gauge set owners at={at} size=40 style=plain value=100")
    alone = red(daemon)
    assert (alone[2] - alone[0], alone[3] - alone[1]) == (60, 60)
    with Client(daemon.draw_socket) as page:
        page.ok(f"timer start a 1h at={at} opacity=0 size=100000", "gauge set owners size=9000")
        page.ok(*(f"timer start z{n} 1h at={at} style=plain color=blue" for n in range(30)))
        assert red(daemon) == alone
        assert (daemon.snapshot() == (255, 0, 0, 255)).all(axis=2).sum() == 60 * 60


def test_a_draw_client_cannot_push_a_persistent_timer_about_in_a_panel(daemon):
    daemon.ok("box set p", f"{CREDIT} in=p at=top-left")
    before = red(daemon)
    with Client(daemon.draw_socket) as page:
        page.ask("box set big in=p size=100000")
        assert red(daemon) == before
        daemon.ok("box remove p")
        assert red(daemon) == (0, 0, 60, 60)
        assert page.ask("box set p size=2 hidden").code == "denied"
        assert red(daemon) == (0, 0, 60, 60)


def test_a_ready_cooldown_with_an_expired_label_has_no_digits(daemon):
    def picture(options):
        daemon.ok("clear *", f"timer start dash 1 expired-label=Ready {options}", "clock advance 5")
        return daemon.snapshot()

    assert (picture("") == picture("digits=no")).all()
    assert (picture("") != picture("digits")).any()


def test_pressable_words_have_a_plate_to_press(daemon):
    pictures.needs_fonts()
    daemon.ok("text set home text=Home")
    bare = place(daemon, "text home")
    daemon.ok("text set home pressable=shared")
    assert inside(bare, drawn(daemon.snapshot())) and place(daemon, "text home") != bare


SECTIONS = """
[text title]
text = Still there?
in = ask
[timer idle]
duration = 1h
paused
in = ask
size = 30
style = plain
color = red
[box buttons]
in = ask
[box ask]
[text home]
text = Home
in = buttons
[text loose]
text = Exit
at = top-left
pressable
[box toasts]
at = bottom
"""


def test_configured_contents_stand_in_the_order_of_their_sections(start_daemon):
    daemon = start_daemon(config=SECTIONS)
    daemon.ok("box set later in=ask size=9")
    for request in (
        "status",
        "reload",
        "timer start idle 1h paused in=ask size=30 style=plain color=red",
    ):
        daemon.ok(request)
        tops = [place(daemon, name)[1] for name in ("text title", "text home", "box later")]
        assert tops[0] < red(daemon)[1] < tops[1] < tops[2]


def test_configured_pressables_and_the_panel_of_a_timer_are_protected(make_daemon):
    daemon = make_daemon(config=SECTIONS)
    daemon.command += ["--draw-socket", daemon.socket.with_name("draw")]
    with Client(daemon.start().socket.with_name("draw")) as page:
        for request in ("text set loose", "box set ask", "text set home", "text set new in=ask"):
            assert page.ask(f"{request} size=9").code == "denied", request
        page.ok("text set new in=toasts text=Saved")


def test_no_gauge_moves_the_countdown_of_a_meter(daemon):
    daemon.ok("timer start credit/continue 9 paused size=60 style=plain color=red")
    alone = red(daemon)
    with Client(daemon.draw_socket) as page:
        page.ok("gauge set a size=9000 opacity=0")
        assert red(daemon) == alone


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[text a]\nin = nowhere", "[text a] has in=nowhere, but there is no [box nowhere]"),
        ("[timer a]\nduration = 5\nin = nowhere", "there is no [box nowhere]"),
        ("[box c]\nin = a\n[box a]\nin = b\n[box b]\nin = a", "[box a] is inside itself"),
    ],
)
def test_the_configuration_refuses_a_missing_box_and_a_circle(daemon, text, cause):
    daemon.config.write_text(text)
    assert cause in daemon.ask("reload").message
