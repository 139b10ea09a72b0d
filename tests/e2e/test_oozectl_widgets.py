"""oozectl's short forms, `gauge feed`, and its suggestions."""

import json
import os
import subprocess
import time

import pytest
from harness import OOZECTL, PATIENCE, wait_for
from PIL import Image


@pytest.mark.parametrize(
    ("arguments", "words", "shown"),
    [
        (["Touch to continue"], "Touch to continue", "yes"),
        (["--at", "top", "x=1, y=2"], "x=1, y=2", "yes"),
        (["hidden"], "hidden", "yes"),
        (["hidden", "Hello", "at=top"], "Hello", "no"),
        (["hidden", "text=Hello"], "Hello", "no"),
        (["--text", "size=3"], "size=3", "yes"),
        (["size=3"], "before", "yes"),
        (["--hidden"], "before", "no"),
        (['-5°\n"C"'], '-5°\n"C"', "yes"),
        ([""], "", "yes"),
    ],
)
def test_text_takes_its_words_after_the_name(daemon, arguments, words, shown):
    daemon.ok("text set t text=before")
    assert daemon.ctl("text", "set", "t", *arguments).returncode == 0
    text = daemon.ok("text get t")
    assert (text["text"], text["shown"]) == (words, shown)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["text", "set", "t", b"caf\xe9"], 2, "is not UTF-8 text"),
        (["text", "set", "t", "x" * 4097], 5, "longer than 4096 bytes"),
        (["text", "set", "t", "two", "words"], 2, "unknown option 'words'"),
        (["gauge", "set", "g", "loud"], 2, "'loud' is not a number"),
        (["gauge", "set", "g", "vlaue=3"], 2, "did you mean 'value'"),
        (["picture", "set", "p", "none.png"], 2, "cannot read none.png"),
        (["timer", "start", "t", "@25:00"], 2, "'@25:00' is not a time of day"),
        (["timer", "start", "t", "@17"], 2, "'@17' is not a time of day"),
    ],
)
def test_a_bad_short_form_is_explained(daemon, arguments, status, message):
    done = daemon.ctl(*arguments)
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr
    assert daemon.ok(f"{arguments[0]} list").rows == []


def test_a_gauge_takes_its_value_and_an_icon_file_and_is_typed_in_json(daemon, tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "my icon.jpeg")
    done = daemon.ctl("gauge", "set", "g", "--icon", "my icon.jpeg", "40", "max=80", cwd=tmp_path)
    assert (done.returncode, len(daemon.ok("image list").rows)) == (0, 1)
    gauge = json.loads(daemon.ctl("--json", "gauge", "get", "g").stdout)
    assert [gauge[key] for key in ("value", "max", "text", "shown")] == [40, 80, "50%", True]


def test_pictures_that_replace_one_another_leave_one_image(daemon, tmp_path):
    for width in 3, 4, 4, 5:
        Image.new("RGB", (width, 2)).save(tmp_path / "qr", "PNG")
        assert daemon.ctl("picture", "set", "qr", tmp_path / "qr").returncode == 0
        assert [row["width"] for row in daemon.ok("image list").rows] == [str(width)]
    daemon.ok("picture remove qr")
    assert daemon.ok("image list").rows == []


def zone_where_it_is_noon(rule=""):
    """A TZ in which it is 12:00 now, to the second, and the day of the year there."""
    now = int(time.time())
    west = now % 86400 - 43200
    sign, (minutes, seconds) = "-" if west < 0 else "", divmod(abs(west), 60)
    zone = f"AAA{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return zone + rule.format(day=time.gmtime(now).tm_yday - 1), now


@pytest.mark.parametrize(
    ("word", "hours", "rule"),
    [
        ("@17:30", 5.5, ""),
        ("@5:30pm", 5.5, ""),
        ("@5PM", 5, ""),
        ("@13:00:36", 1.01, ""),
        ("@9:00", 21, ""),
        ("@17:30", 4.5, "BBB,{day}/14,{day}/22"),  # the clocks go forward at 14:00
    ],
)
def test_a_timer_can_run_until_a_local_time(start_daemon, word, hours, rule):
    zone, before = zone_where_it_is_noon(rule)
    daemon = start_daemon(env=os.environ | {"TZ": zone})
    done = daemon.ctl("timer", "start", "@t", word)
    assert done.returncode == 0, done.stderr
    passed = hours * 3600 - float(daemon.ok("timer get @t")["remaining"])
    assert 0 <= passed <= time.time() - before


@pytest.mark.parametrize(
    ("arguments", "ending"),
    [
        (["frobnicate"], "'oozectl --help' lists them"),
        (["gague"], "did you mean 'gauge'?"),
        (["pic"], "did you mean 'picture'?"),
        (["box", "frobnicate"], "there are: set, get, list, remove"),
        (["box", "lsit"], "did you mean 'box list'?"),
        (["box", "set", "b", "--frobnicate"], "unknown option '--frobnicate'"),
        (["box", "set", "b", "frobnicate=1"], "unknown option 'frobnicate'"),
        (["box", "set", "b", "--style", "frobnicate"], "unknown style 'frobnicate'"),
        (["box", "set", "b", "--when", "frobnicate"], "|halted|failing"),
        (["watch", "--event", "frobnicate"], "unknown event 'frobnicate'"),
    ],
)
def test_only_a_near_word_is_suggested(daemon, arguments, ending):
    done = daemon.ctl(*arguments)
    assert (done.returncode, done.stderr.splitlines()[0].endswith(ending)) == (2, True), done.stderr


def test_feed_shows_the_last_value_for_a_second_and_outlives_bad_lines(daemon):
    lines = (
        f"\ufeff10\r\n\n\t20 \nloud\n{'9' * 999}\n1 2 3\n30 missing\n40 #000000FF #FFFFFFFF #F00F"
    )
    done = daemon.ctl("gauge", "feed", "v", "--max", "50", input=lines)
    assert done.returncode == 2
    assert [line.split(": ", 1)[1] for line in done.stderr.splitlines()[1:]] == [
        "line 4: 'loud' is not a number",
        "oozectl gauge feed --help",
        "line 5: the line is too long",
        "line 6: the form is VALUE, or VALUE STYLE",
        "warning: line 7: unknown style 'missing'",
    ]
    assert daemon.ok("clock advance 999ms", "gauge get v")["text"] == "80%"
    assert daemon.ok("clock advance 1ms", "gauge list").rows == []


def test_feed_takes_a_style_for_one_line_and_outlives_the_daemon(start_daemon):
    daemon = start_daemon(config="[style muted]\nlabel=Muted\nhidden")
    command = [OOZECTL, "gauge", "feed", "v", "--label", "Volume", "for=1h"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=daemon.environment) as feed:

        def send(line):
            feed.stdin.write(line.encode() + b"\n")
            feed.stdin.flush()
            wait_for(lambda: daemon.ask("gauge get v").get("value") == line.split()[0], line)
            gauge = daemon.ok("clock advance 1m", "gauge get v")
            return gauge["label"], gauge["shown"]

        assert send("0 muted") == ("Muted", "no")
        assert send("130") == ("Volume", "yes")
        daemon.restart()
        assert send("50") == ("Volume", "yes")
        feed.stdin.close()
        assert feed.wait(PATIENCE) == 0


def test_feed_fails_with_no_daemon_or_an_option_that_no_line_can_mend(daemon, make_daemon):
    assert make_daemon().ctl("gauge", "feed", "v", input="5\n").returncode == 4
    done = daemon.ctl("gauge", "feed", "v", "--space", "none", input="5\n6\n")
    assert (done.returncode, done.stderr.count("oozectl: ")) == (3, 1)
