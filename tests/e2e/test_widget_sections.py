"""[text], [picture], [box] and [gauge] sections, the files that they name, and `reload`."""

import os
import subprocess

import pytest
from harness import OOZED
from PIL import Image

SECTIONS = """
[text attract]
text = INSERT COIN
timer = credit
when = empty
[picture logo]
file = art/logo.png
[box dim]
size = full
[gauge fuel]
value = 40
style = pictured
[style pictured]
icon = art/logo.png
[timer credit]
duration = 0
icon = art/Coin.JPG
"""


def names(daemon):
    kinds = ["text", "picture", "box", "gauge"]
    return [row["name"] for kind in kinds for row in daemon.ok(f"{kind} list").rows]


def image_widths(daemon):
    return sorted(int(row["width"]) for row in daemon.ok("image list").rows)


@pytest.fixture
def daemon(make_daemon):
    daemon = make_daemon(config=SECTIONS)
    daemon.art = daemon.config.parent / "art"
    daemon.art.mkdir()
    Image.new("RGB", (8, 8), "red").save(daemon.art / "logo.png")
    Image.new("RGB", (16, 8), "blue").save(daemon.art / "Coin.JPG")
    return daemon.start()


def test_sections_show_from_the_start_and_a_file_is_stored_once(daemon):
    assert names(daemon) == ["attract", "logo", "dim", "fuel"]
    text = daemon.ok("text get attract")
    assert (text["text"], text["shown"]) == ("INSERT COIN", "yes")
    assert daemon.ok("gauge get fuel")["value"] == "40"
    assert image_widths(daemon) == [8, 16]
    assert "error" not in daemon.log()


def test_a_styles_icon_outlasts_clear_and_no_client_replaces_it(daemon):
    name = daemon.ok("picture get logo")["image"]
    daemon.ok("clear *", "timer start t 5 style=pictured")
    assert names(daemon) == []
    assert daemon.ask(f"image remove {name}").code == "denied"
    assert daemon.ask(f"image set {name} 1x1\n".encode() + b"rgba").code == "denied"


def test_a_persistent_timer_comes_back_with_its_configured_icon(daemon):
    daemon.ok("timer start kept 5m persist paused style=pictured")
    daemon.restart()
    assert daemon.ok("timer get kept")["remaining"] == "300.000"
    assert (daemon.ok("status")["storage"], image_widths(daemon)) == ("ok", [8, 16])


def test_a_reload_makes_the_scene_what_the_sections_say(daemon):
    daemon.ok("text set attract hidden", "text set mine text=x", "gauge remove fuel")
    Image.new("RGB", (12, 8), "red").save(daemon.art / "logo.png")
    daemon.config.write_text(SECTIONS.replace("[box dim]", "[box veil]"))
    assert daemon.ctl("reload").returncode == 0
    assert names(daemon) == ["attract", "mine", "logo", "veil", "fuel"]
    assert daemon.ok("text get attract")["shown"] == "yes"
    assert image_widths(daemon) == [12, 16]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("[text a]\n\ncolour=red", "ooze.conf:3: unknown key 'colour' in [text]; did you mean"),
        ("[picture a]\nsize=9", "ooze.conf:1: [picture a] needs file="),
        ("[picture a]\nimage=x", "ooze.conf:2: a picture here names its file"),
        ("[picture a]\nfile=none.png", "ooze.conf:2: cannot read {folder}/none.png: No such file"),
        ("[picture a]\nfile=ooze.conf", "ooze.conf:1: {folder}/ooze.conf is not a PNG, JPEG"),
        ("[style a]\nicon=./pipe", "ooze.conf:2: {folder}/./pipe is not a file"),
        ("[gauge a]\nicon=bolt", "ooze.conf:1: [gauge a] starts before a client can make its icon"),
        ("[box a]\nspace=game", "ooze.conf:1: [box a] starts before a client can make its space"),
        (
            "[box a]\nstyle=clasic",
            "ooze.conf:1: there is no [style clasic]; did you mean 'classic'",
        ),
        ("[box a]\nowned", "ooze.conf:2: 'owned' has a meaning only in a request"),
    ],
    ids=range(10),
)
def test_reload_answers_with_the_file_line_and_cause_and_changes_nothing(daemon, config, message):
    folder = daemon.config.parent
    os.mkfifo(folder / "pipe")
    daemon.config.write_text(config)
    checked = [OOZED, "--check-config", "--config", daemon.config]
    for done in (
        daemon.ctl("reload"),
        subprocess.run(checked, capture_output=True, text=True, check=False),
    ):
        assert (done.returncode, message.format(folder=folder) in done.stderr) == (2, True), done
    assert names(daemon) == ["attract", "logo", "dim", "fuel"]
    assert image_widths(daemon) == [8, 16]
