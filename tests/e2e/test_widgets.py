"""Text, pictures, boxes and gauges, as requests see them."""

import os
import time

import pytest
from harness import quote

KINDS = {"text": "text=hi", "picture": "image=dot", "box": "", "gauge": "value=1"}
every_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture
def daemon(daemon):
    daemon.ok(b"image set dot 1x1\nrgba")
    return daemon


def names(daemon, kind, pattern=""):
    return [row["name"] for row in daemon.ok(f"{kind} list {pattern}").rows]


def shown(daemon, what):
    return daemon.ok(what.replace(" ", " get "))["shown"] == "yes"


@every_kind
def test_set_creates_and_a_pattern_only_changes(daemon, kind):
    daemon.ok(*(f"{kind} set {name} {KINDS[kind]}" for name in ["p1/a", "p1/b", "p2/a"]))
    daemon.ok(f"{kind} set p1/* hidden", f"{kind} set none/* hidden")
    rows = daemon.ok(f"{kind} list").rows
    assert [(row["name"], row["shown"]) for row in rows] == [
        ("p1/a", "no"),
        ("p1/b", "no"),
        ("p2/a", "yes"),
    ]
    daemon.ok(f"{kind} remove */b", "clear p2/*", f"{kind} remove none/*")
    assert names(daemon, kind) == ["p1/a"]
    assert daemon.ask(f"{kind} get p1/b").code == "not-found"
    assert daemon.ask(f"{kind} remove p1/b").code == "not-found"


def test_set_changes_only_what_is_given_and_kinds_have_their_own_names(daemon):
    daemon.ok("gauge set a value=3 max=12 label=Fuel", "text set a text=one", "gauge set a value=6")
    gauge = daemon.ok("text set a z=2", "gauge get a")
    assert [gauge[key] for key in ("value", "max", "text", "label")] == ["6", "12", "50%", "Fuel"]
    assert daemon.ok("text get a")["text"] == "one"


@pytest.mark.parametrize(
    ("options", "digits"),
    [
        ("value=0", "0%"),
        ("value=0.1", "1%"),
        ("value=99.9", "99%"),
        ("value=100", "100%"),
        ("value=130", "130%"),
        ("value=7,4 max=8,4", "88%"),
        ("value=7 max=9 format=whole", "7"),
    ],
)
def test_a_gauge_reads_empty_or_full_only_when_it_is(daemon, options, digits):
    gauge = daemon.ok(f"gauge set g {options}", "gauge get g")
    assert (gauge["text"], gauge["shown"]) == (digits, "yes")


@every_kind
def test_owned_ends_with_its_connection(daemon, kind):
    client = daemon.connect()
    client.ok(f"{kind} set mine {KINDS[kind]} owned", f"{kind} set left {KINDS[kind]}")
    daemon.hang_up(client)
    assert names(daemon, kind) == ["left"]


@every_kind
def test_for_counts_from_the_last_set(daemon, kind):
    daemon.ok(f"{kind} set a {KINDS[kind]} for=2s", f"{kind} set b {KINDS[kind]} for=2s")
    daemon.ok("clock advance 1.5s", f"{kind} set a z=1", f"{kind} set b for=0")
    daemon.ok("clock advance 1.999s")
    assert names(daemon, kind) == ["a", "b"]
    daemon.ok("clock advance 1ms")
    assert names(daemon, kind) == ["b"]


@every_kind
def test_a_batch_that_fails_leaves_no_trace(daemon, kind):
    daemon.ok(f"{kind} set a {KINDS[kind]} fade=1s", f"{kind} set b {KINDS[kind]}")
    before = daemon.ok("clock advance 1s", f"{kind} list").rows
    changes = [f"{kind} remove a", f"{kind} set b hidden for=1", f"{kind} set c {KINDS[kind]}"]
    assert daemon.batch(*changes, "timer pause missing").code == "not-found"
    assert daemon.ok("clock advance 5s", f"{kind} list").rows == before


STATES = {
    "": [],
    "10s": ["running", "shown"],
    "10s hidden": ["running"],
    "10s show-last=5s": ["running"],
    "10s warn=10s": ["running", "warning", "shown"],
    "10s paused": ["paused", "shown"],
    "10s arm-on-input": ["armed"],
    "0": ["expired", "empty"],
    "0 paused": ["paused", "empty"],
    "0 keep": ["expired", "shown", "empty"],
}


@pytest.mark.parametrize("timer", STATES)
def test_when_follows_the_timers_state(daemon, timer):
    states = ["running", "paused", "armed", "expired", "warning", "shown", "empty"]
    daemon.ok(*(f"box set {state} timer=t when={state}" for state in states))
    daemon.ok("box set either timer=t when=Paused,warning", "box set always timer=t")
    if timer:
        daemon.ok(f"timer start t {timer}")
    assert [state for state in states if shown(daemon, f"box {state}")] == STATES[timer]
    assert shown(daemon, "box either") == bool({"paused", "warning"} & set(STATES[timer]))
    assert shown(daemon, "box always")
    daemon.ok('box set armed when=""')
    assert shown(daemon, "box armed")


def test_when_shown_follows_a_chain_of_timers_and_survives_a_circle(daemon):
    daemon.ok("timer start a 9 timer=b when=paused", "box set x timer=a when=shown")
    daemon.ok("timer start b 9")
    assert not shown(daemon, "box x")
    daemon.ok("timer pause b")
    assert shown(daemon, "box x")
    daemon.ok("timer set a when=shown", "timer set b timer=a when=shown")
    assert shown(daemon, "box x")


def test_words_are_a_pattern_only_when_asked(daemon):
    words = '<b>{time}</b> &amp; %Y 100% "x" \\n\n{time}'
    assert daemon.ok(f"text set t text={quote(words)}", "text get t")["text"] == words
    assert daemon.ok("text set t timer=a", "text get t")["text"] == words.replace("{time}", "")
    daemon.ok("timer start a 90 hidden", "clock advance 1")
    assert daemon.ok("text get t")["text"] == words.replace("{time}", "1:29")


def test_a_clock_gives_the_local_time_and_moves_with_the_daemons(start_daemon):
    daemon = start_daemon(env=os.environ | {"TZ": "XYZ-5:30", "LC_ALL": "C"})
    daemon.ok('text set c text="%s %z %% {time}" clock timer=t', "timer start t 5 paused")
    seconds, *rest = daemon.ok("text get c")["text"].split()
    assert abs(int(seconds) - time.time()) < 600
    assert rest == ["+0530", "%", "5"]
    later = daemon.ok("clock advance 1h", "text get c")["text"].split()[0]
    assert int(later) == int(seconds) + 3600


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        (f"text set a text={'x' * 4097}", "limit", "longer than 4096 bytes"),
        (b"text set a text=caf\xe9\n", "invalid", "UTF-8"),
        ("text set a clock text=%999999999Y", "limit", "the clock's pattern"),
        ("text set a when=empty", "invalid", "timer=NAME"),
        ("text set a timer=t when=runing", "invalid", "did you mean 'running'"),
        ("text set a style=none", "invalid", "unknown style 'none'"),
        ("text set a space=none", "not-found", "no space 'none'"),
        ("text set a opacity=50", "invalid", "0 to 1"),
        ("text set a persist", "invalid", "unknown option 'persist'"),
        ("picture set a", "invalid", "needs an image"),
        ("picture set a image=none", "not-found", "no image 'none'"),
        ("gauge set a icon=none", "not-found", "no image 'none'"),
        ("gauge set a max=0", "invalid", "outside the range"),
        ("gauge set a value=nan", "invalid", "not a number"),
        ("timer start a 5 for=1s", "invalid", "unknown option 'for'"),
    ],
    ids=range(15),
)
def test_a_bad_request_says_why_and_changes_nothing(daemon, line, code, message):
    daemon.ok("text set a text=before")
    reply = daemon.ask(line)
    assert (reply.code, message in reply.message) == (code, True), reply.line
    assert [names(daemon, kind) for kind in KINDS] == [["a"], [], [], []]
    assert daemon.ok("text get a")["text"] == "before"


def test_there_may_be_4096_of_a_kind_and_4_kib_of_words(daemon):
    assert daemon.batch(*(f"box set {n} hidden" for n in range(4096))).code == "ok"
    assert daemon.ask("box set more").line.endswith("the limit is 4096 boxes")
    daemon.ok("box set 7 z=1", f"text set a hidden text={'é' * 2048}")


def test_a_picture_follows_its_images_name(daemon):
    daemon.ok("picture set p image=dot", "image remove dot", "picture set p z=1")
    assert not shown(daemon, "picture p")
    daemon.ok(b"image set dot 1x1\nRGBA")
    assert shown(daemon, "picture p")


def test_a_temporary_image_goes_with_its_last_picture(daemon):
    daemon.ok(b"image set t 1x1 temporary\nrgba", "picture set a image=t")
    daemon.ok("picture set b image=t", "picture set b image=t", "picture set a image=dot")
    assert names(daemon, "image") == ["dot", "t"]
    daemon.ok("picture remove *")
    assert names(daemon, "image") == ["dot"]


def test_a_style_gives_its_looks_and_nothing_else(start_daemon):
    style = (
        "[style base]\nhidden\n[style coin]\nstyle=base\nmax=1h\npersist\nlabel=Credit\nradius=4"
    )
    daemon = start_daemon(config=style)
    gauge = daemon.ok("gauge set g value=5 style=coin", "gauge get g")
    assert (gauge["max"], gauge["label"], gauge["shown"]) == ("100", "Credit", "no")
    daemon.ok("box set b style=coin hidden=no", "text set t style=classic", "box set p style=plain")
    assert shown(daemon, "box b")
    daemon.ok("timer start t 5 style=coin")
