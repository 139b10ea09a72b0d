"""Ordinary use loses no payment, and the draw socket cannot change the cabinet's screen."""

import itertools
import subprocess
import sys

import pytest
from harness import PATIENCE, SOURCE, Client, wait_for
from PIL import Image

RECIPE = (SOURCE / "recipes/pay-to-play/pay-to-play.conf").read_text()
COIN = "timer add credit 3m value=0.50"
PIXEL = b"\xff\x00\x00\xff"


@pytest.fixture
def make_cabinet(make_daemon):
    def make(more=""):
        daemon = make_daemon(config=RECIPE + more, size="320x240")
        daemon.command += ["--draw-socket", daemon.socket.with_name("draw")]
        Image.new("RGB", (8, 8), "green").save(daemon.config.with_name("logo.png"))
        return daemon.start()

    return make


@pytest.fixture
def cabinet(make_cabinet):
    return make_cabinet()


def draw_client(daemon):
    daemon.clients.append(Client(daemon.socket.with_name("draw")))
    return daemon.clients[-1]


def payments(daemon):
    rows = daemon.ok("takings list").rows
    return [(row["timer"], row["seconds"], row["value"]) for row in rows if row.get("value")]


def test_following_a_refusals_advice_keeps_the_credit_persistent(cabinet):
    empty = cabinet.snapshot()
    refusal = cabinet.ctl("timer", "start", "credit", "0")
    assert "force" in refusal.stderr
    assert cabinet.ctl("timer", "start", "credit", "0", "--force").returncode == 0
    assert (cabinet.snapshot() == empty).all()
    cabinet.ok(*["button press coin"] * 3)
    wait_for(lambda: len(payments(cabinet)) == 3)
    timer = cabinet.restart().ok("timer get credit")
    assert [timer[key] for key in ("remaining", "protected", "metered")] == [
        "540.000",
        "yes",
        "yes",
    ]
    assert payments(cabinet) == [("credit", "180.000", "0.50")] * 3


@pytest.mark.parametrize("name", ["t", "t*", "nobody*"])
def test_a_value_that_no_persistent_timer_would_record_is_invalid(cabinet, name):
    cabinet.ok("timer start t 0")
    assert cabinet.ask(f"timer add {name} 3m value=0.50").code == "invalid"
    assert cabinet.ok("timer get t")["remaining"] == "0.000"


@pytest.mark.parametrize("options", ["", "protected", "owned", "rate=0", "metered free max=1"])
def test_a_name_that_a_draw_client_took_first_still_becomes_credit(cabinet, options):
    squatter = draw_client(cabinet)
    squatter.ok(f"timer start t 1h {options}", "timer hold t")
    assert cabinet.ask("timer add t 3m value=0.50").code == "invalid"
    cabinet.ok("timer start t 0 persist if-missing", "timer add t 3m value=0.50", "clock advance 1")
    cabinet.hang_up(squatter)
    assert cabinet.restart().ok("timer get t")["remaining"] == "179.000"
    assert payments(cabinet) == [("t", "180.000", "0.50")]


def test_a_reload_makes_credit_of_a_name_that_a_draw_client_took_first(cabinet):
    draw_client(cabinet).ok("timer start p2 1h protected")
    cabinet.config.write_text(RECIPE + "[timer p2]\nduration=0\npersist\n")
    timer = cabinet.ok("reload", "timer get p2")
    assert (timer["persist"], timer["remaining"]) == ("yes", "0.000")


@pytest.mark.parametrize("harm", ["timer cancel credit force", "timer set credit persist=no force"])
def test_a_buttons_coin_that_finds_no_credit_is_still_in_the_takings(cabinet, harm):
    cabinet.ok(harm)
    cabinet.ask("button press coin")
    wait_for(lambda: payments(cabinet))
    cabinet.kill()
    assert [value for _, _, value in payments(cabinet.start())] == ["0.50"]


def test_a_buttons_coin_for_a_misspelled_timer_is_still_in_the_takings(make_cabinet):
    cabinet = make_cabinet("[button coin]\nrequest=timer add credt 3m value=0.50\n")
    cabinet.ask("button press coin")
    assert wait_for(lambda: payments(cabinet)) == [("credt", "0.000", "0.50")]


@pytest.mark.parametrize(
    "requests",
    [
        [COIN, "timer cancel credit force"],
        [COIN, "timer set credit persist=no force"],
        [COIN, "timer start credit 0 persist=no force"],
        ["timer start t 0 persist", "timer add t 1 value=0.50", "timer cancel t"],
        ["timer set credit max=0 force", COIN],
        ["timer set credit free", COIN],
        ["timer add credit 0 value=0.50"],
        ["timer add credit -1m value=0.50 force"],
        ["timer start t 0 persist", "timer add * 1 value=0.50"],
        ["timer start t 9 persist progress=0.5", "timer add t 1 value=0.50"],
    ],
    ids=range(10),
)
def test_an_acknowledged_value_has_one_row_whatever_its_batch_does(cabinet, requests):
    assert cabinet.batch(*requests).code == "ok"
    cabinet.kill()
    assert [value for _, _, value in payments(cabinet.start())] == ["0.50"]


def test_an_id_of_a_passing_timer_does_not_swallow_a_payment(cabinet):
    cabinet.ok("timer start t 0")
    draw_client(cabinet).ok("timer add t 3m once=a")
    cabinet.ok("timer set t persist")
    reply = cabinet.ask("timer add t 3m once=a value=0.50")
    assert len(payments(cabinet)) == (reply.code == "ok")


def test_no_payment_is_credited_again_however_many_are_replayed(cabinet):
    lines = "".join(f"pay-{number} 0.01\n" for number in range(1025))
    command = [sys.executable, "-B", SOURCE / "client/python/payments.py", "100"]
    for _ in range(2):
        options = {"env": cabinet.environment, "text": True, "timeout": 5 * PATIENCE}
        assert subprocess.check_output(command, input=lines, **options).count("ok pay-") == 1025
        assert cabinet.restart().ok("timer get credit")["remaining"] == "1025.000"
    assert cabinet.ok("takings total")["value"] == "10.25"


@pytest.mark.parametrize("other", ["-3m value=-0.50 force", "3m value=1", "6m value=0.50", "3m"])
def test_another_amount_under_a_known_id_is_invalid(cabinet, other):
    cabinet.ok(f"{COIN} once=a")
    assert cabinet.ask(f"timer add credit {other} once=a").code == "invalid"
    assert cabinet.ok("timer add credit 180 value=0,5 once=a")["repeated"] == "yes"
    assert payments(cabinet) == [("credit", "180.000", "0.50")]


def test_a_coin_fills_the_ring_however_long_the_last_game_was(make_cabinet):
    played, fresh = make_cabinet(), make_cabinet()
    played.ok("timer add credit 30m")
    meter = played.connect()
    meter.ok("timer run credit", "clock advance 30m", "clock advance 1m")
    played.hang_up(meter)
    for cabinet in played, fresh:
        assert float(cabinet.ok(COIN, "timer get credit")["progress"]) == 0
    assert (played.snapshot() == fresh.snapshot()).all()
    assert float(played.restart().ok("timer get credit")["progress"]) == 0


def test_a_full_ring_does_not_change_what_a_use_restarts_from(daemon):
    daemon.ok("timer start t 30m", "clock advance 30m", "timer add t 3m", "clock advance 3m")
    assert daemon.ok("timer use t", "timer get t")["remaining"] == "1800.000"


MORE = """
[picture logo]
file = logo.png
at = top-left
size = 10%
protected
[gauge heat]
value = 40
icon = logo.png
at = bottom-left
protected
[text price]
text = 50p
at = top-right
timer = credit
[box frame]
at = bottom-right
size = 10%
timer = bonus
when = paused
protected
[picture advert]
file = logo.png
at = right
protected
"""
OWNERS_CHANGES = [
    b"image set advert 1x1\n" + PIXEL,
    "picture set advert image=advert size=20",
    "space set panel 32x24",
    "gauge set heat space=panel",
    "timer start bonus 1m paused hidden",
]
CONFIGURED = ["credit", "insert-coin", "logo", "heat", "price", "frame", "advert", "continue"]


def unseen_requests(image):
    """What would draw something of its own is transparent, so any change is to the cabinet's."""
    names = [*CONFIGURED, "bonus", "credit/continue", "*", "*e", "c*"]
    anchors = ["top-right", "top-left", "bottom-left", "bottom-right", "center"]
    for kind, name in itertools.product(["text", "picture", "box", "gauge"], [*CONFIGURED, "*"]):
        for change in "opacity=0", "hidden owned", "opacity=0 for=1ms":
            yield f"{kind} set {name} {change}"
        yield f"{kind} remove {name}"
    for name in names:
        yield f"clear {name}"
        yield f"timer start {name} 1m opacity=0 force"
        for verb in "resume", "pause", "use", "hold", "run", "cancel":
            yield f"timer {verb} {name}"
        yield from (f"timer add {name} 1m", f"timer set {name} hidden", f"timer set {name} free")
    for number, (anchor, z) in enumerate(itertools.product(anchors, [-9, 9])):
        huge = f"at={anchor} opacity=0 size=100000 z={z}"
        yield from (f"timer start a{number} 1h {huge}", f"text set a{number} text=x {huge}")
        yield from (f"box set a{number} {huge}", f"gauge set a{number} {huge}")
        yield f"timer start s{number} 1h {huge} space=panel"
    for name in image, "advert":
        yield from (f"image set {name} 1x1\n".encode() + bytes(4), f"image remove {name}")
    yield from ("image remove *", "space set panel 1000x10", "space remove panel", "space remove *")
    yield from ("activity", "button press coin", "reload", "clear")


@pytest.mark.parametrize(
    "state", ["timer get credit", COIN, "timer start credit/continue 9 paused"]
)
def test_nothing_on_the_draw_socket_changes_what_the_configuration_shows(make_cabinet, state):
    cabinet = make_cabinet(MORE)
    image = cabinet.ok("picture get logo")["image"]
    cabinet.ok(*OWNERS_CHANGES, state)
    before = cabinet.snapshot()
    client = draw_client(cabinet)
    for request in unseen_requests(image):
        if client.ask(request).code == "ok":
            assert (cabinet.snapshot() == before).all(), request
    cabinet.hang_up(client)
    assert (cabinet.snapshot() == before).all()


def test_a_draw_client_reads_what_is_protected_and_changes_what_is_not(make_cabinet):
    cabinet = make_cabinet("[text news]\ntext=a\n[text open]\ntext=a\ntimer=credit\nprotected=no\n")
    client = draw_client(cabinet)
    assert client.ask("text set insert-coin text=x").code == "denied"
    client.ok("text set * text=b", "text set mine text=c", "clear *")
    words = {row["name"]: row["text"] for row in client.ok("text list").rows}
    assert (words["insert-coin"], words["news"], words["open"]) == ("INSERT COIN", "b", "b")
    assert "mine" not in words


def test_a_section_is_protected_by_a_timer_that_a_client_made_persistent(make_cabinet):
    cabinet = make_cabinet("[text p2]\ntext=a\ntimer=p2\n")
    cabinet.ok("timer start p2 0 persist")
    assert draw_client(cabinet).ask("text remove p2").code == "denied"


def test_a_draw_clients_clear_passes_by_a_configured_pointer(make_cabinet):
    cabinet = make_cabinet("[pointer p1]\ncolor=red\n")
    cabinet.ok("pointer move p1 50,50")
    before = cabinet.snapshot()
    draw_client(cabinet).ok("clear *")
    assert (cabinet.snapshot() == before).all()
