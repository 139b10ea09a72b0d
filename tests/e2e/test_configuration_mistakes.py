"""Mistakes that a check and a reload refuse, and a start logs; and what a reload keeps."""

import subprocess

import pictures
import pytest
from harness import OOZED, PATIENCE

CREDIT = "[timer credit]\nduration=0\npersist\nprotected\n[timer tea]\nduration=3m\n"
FINE = "[text fine]\ntext=Hello\n"


def button(request):
    return f"[button coin]\ncode=KEY_5\nrequest={request}\n"


def check(config):
    command = [OOZED, "--check-config", "--config", config]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)


MISTAKES = {
    "typo": (button("timer add credt 3m value=0.50"), "has persist; did you mean 'credit'?"),
    "not-persistent": (button("timer add tea 3m value=0.50"), "a [timer tea] that has persist"),
    "pattern": (button("timer add p*/credit 3m value=0.50"), "a [timer p*/credit] that has"),
    "once": (button("timer add credit 3m value=0.50 once=a"), "only the first payment"),
    "style": (button("text set hi text=Hi style=gold"), "there is no [style gold]"),
    "restart": (button("timer start credit 0"), "'credit' is protected"),
    "refund": (button("timer add credit -1m"), "'credit' is protected"),
    "repeat-request": (button("timer start t 0 repeat"), "'repeat' needs a duration"),
    "repeat": ("[timer t]\nduration=0\nstyle=s\n[style s]\nrepeat\n", "'repeat' needs a duration"),
    "when": ("[box a]\nwhen=empty\n", "'when' needs the timer that it is about"),
    "clock": ("[text t]\nclock\ntext=" + "%c" * 500 + "\n", "the clock's pattern gives more"),
    "ignored": (
        button("activity") + "device=pad\n[device pad]\nmatch=*\nignore\n",
        "[device pad] has ignore",
    ),
    "font": ("[text t]\ntext=Hi\nfont=Museo Sans\n", "unknown font 'Museo Sans'"),
    "font-style": ("[style s]\nfont=Museo Sans\n", "unknown font 'Museo Sans'"),
    "font-request": (button('text set t font="Museo Sans"'), "unknown font 'Museo Sans'"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_fails_a_check_and_a_reload_but_not_a_start(start_daemon, name):
    mistake, message = MISTAKES[name]
    if name.startswith("font"):
        pictures.needs_fonts()
    daemon = start_daemon(config=mistake + CREDIT + FINE)
    assert "ooze.conf:1: [" in daemon.log()
    assert message in daemon.log()
    assert daemon.ok("text get fine")["text"] == "Hello"
    daemon.ok("timer add credit 3m value=0.50")

    daemon.config.write_text(mistake + CREDIT + FINE.replace("Hello", "Changed"))
    for done in check(daemon.config), daemon.ctl("reload"):
        assert done.returncode == 2
        assert "ooze.conf:1: [" in done.stderr
        assert message in done.stderr
    assert daemon.ok("text get fine")["text"] == "Hello"


def test_a_start_logs_every_mistake(start_daemon):
    config = "".join(
        f"[button b{i}]\ncode=KEY_5\nrequest=timer add t{i} 1 value=1\n" for i in range(12)
    )
    assert start_daemon(config=config).log().count("that has persist") == 12


@pytest.mark.parametrize(
    "config",
    [
        button("timer add credit 3m value=0.50"),
        button("timer add cred* 3m value=0.50"),
        button("timer add p 3m value=1") + "[timer p]\nduration=0\nstyle=s\n[style s]\npersist\n",
        button("timer add made-by-a-client 3m"),
        button("timer add credit 5m once=welcome"),
        button("timer start credit 0 force"),
        button("timer set credit free"),
        button("timer use tea"),
        button("timer start t 5 icon=made-by-a-client"),
        "[storage]\nvolatile=yes\n[box b]\nprotected\n[gauge g]\nprotected=no\n",
    ],
    ids=range(10),
)
def test_what_can_work_is_no_mistake(tmp_path, config):
    (tmp_path / "ooze.conf").write_text(config + CREDIT)
    done = check(tmp_path / "ooze.conf")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_reload_keeps_what_a_client_filled_into_a_section_of_looks(start_daemon):
    looks = "[text idle/title]\ncolor=red\n[box idle/dim]\ncolor=blue\n[gauge fuel]\nshape=ring\n"
    daemon = start_daemon(config=looks)
    daemon.ok(
        "timer start idle 90s arm-on-input show-last=20s",
        'text set idle/title text="Still \\"there\\"?" timer=idle when=shown at=50%,30% size=8%',
        "box set idle/dim size=full timer=idle when=shown opacity=0.5",
        "gauge set fuel value=40 at=top-left label=Fuel",
    )

    def state():
        requests = ["text get idle/title", "box get idle/dim", "gauge get fuel"]
        return [daemon.ok(request).line for request in requests]

    hidden = state()
    daemon.ok("reload")
    assert state() == hidden

    daemon.ok("activity", "clock advance 75s")
    shown, picture = state(), daemon.snapshot()
    daemon.ok("reload")
    assert (state(), (daemon.snapshot() == picture).all()) == (shown, True)
    assert daemon.ok("text get idle/title")["text"] == 'Still "there"?'


def test_a_look_that_leaves_such_a_section_returns_to_its_default(start_daemon):
    daemon = start_daemon(config="[text title]\nsize=20%\n")
    daemon.ok("text set title text=Hello", "text set other text=Hello")
    daemon.config.write_text("[text title]\n")
    daemon.ok("reload")
    title, other = (daemon.ok(f"text get {name}") for name in ("title", "other"))
    assert (title["text"], title["height"]) == ("Hello", other["height"])
