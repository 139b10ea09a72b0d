"""gauge feed, with the lines and the flags that were written for wob."""

import pytest


def feed(daemon, line, *flags):
    done = daemon.ctl("gauge", "feed", "v", *flags, input=f"{line}\n")
    assert done.returncode == 0, done.stderr
    return done.stderr


def look_of(daemon, options):
    daemon.ok("clear *", f"gauge set v value=45 {options}")
    return daemon.snapshot()


@pytest.mark.parametrize("colors", ["000000 FFFFFF FF0000", "#000000FF #FFFFFFFF #FF0000FF"])
def test_a_line_gives_its_colours_with_or_without_a_hash(daemon, colors):
    feed(daemon, f"45 {colors}")
    assert (daemon.snapshot() == look_of(daemon, "background=black color=ff0000")).all()


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-a top -a right -W 300 -H30 -m 90", "at=top-right size=300x30 max=90"),
        ("--anchor=left --anchor center --height 20 -v", "at=left size=400x20"),
        ("--bar-color #00FF00FF --background-color=0000ff", "color=00ff00 background=0000ff"),
        (
            "--max 40 --overflow-bar-color 00ffff --label -t",
            "max=40 overflow-color=00ffff label=-t",
        ),
    ],
)
def test_its_flags_become_the_gauges_options(daemon, flags, options):
    assert "wob" not in feed(daemon, 45, *flags.split())
    daemon.ok("gauge get v")
    assert (daemon.snapshot() == look_of(daemon, options)).all()


def test_its_timeout_is_in_milliseconds_and_a_flag_with_no_meaning_gets_a_warning(daemon):
    assert "--padding has no meaning here" in feed(daemon, 45, "-p", "6", "-t", "2500")
    daemon.ok("clock advance 2499ms", "gauge get v", "clock advance 1ms")
    assert daemon.ask("gauge get v").code == "not-found"


@pytest.mark.parametrize("flags", ["-t", "-t soon", "-a middle"])
def test_a_bad_flag_is_refused(daemon, flags):
    assert daemon.ctl("gauge", "feed", "v", *flags.split(), input="1\n").returncode == 2
