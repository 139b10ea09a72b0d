"""[screen] sections, headless: one scene on several screens."""

import subprocess

import numpy
import pytest
from harness import fields, wait_for
from pictures import drawn
from PIL import Image

MARQUEE = "[screen marquee]\noutput = headless\nsize = 400x100\n"
BLOCK = "style=plain color=ff00ff size=20"


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(config=MARQUEE)


def snapshot(daemon, screen="marquee"):
    reply = daemon.ok(f"snapshot screen={screen}")
    pixels = numpy.frombuffer(daemon.client.file.read(int(reply["bytes"])), numpy.uint8)
    return pixels.reshape(int(reply["height"]), int(reply["width"]), 4)


def places(daemon):
    return drawn(snapshot(daemon, "main")), drawn(snapshot(daemon))


def frames(daemon):
    return {row["name"]: int(row["frames"]) for row in daemon.ok("screen list").rows}


def reload(daemon, config):
    daemon.config.write_text(config)
    return daemon.ask("reload")


def test_the_list_has_each_screen_with_the_fields_of_status(daemon):
    main, marquee = daemon.ok("screen list").rows
    assert main.pop("name") == "main"
    assert main.items() <= daemon.ok("status").items()
    expected = {"name": "marquee", "width": "400", "height": "100", "visible": "no"}
    assert expected.items() <= marquee.items()
    assert [row["name"] for row in daemon.ok("screen list mar*").rows] == ["marquee"]


@pytest.mark.parametrize(
    "line",
    [
        f"box set a {BLOCK}",
        f"timer start a 1h shape=rect {BLOCK}",
        "gauge set a value=0.5 size=20",
        "text set a text=x",
        "pointer move a 50%,50% trail=1",
        "cone set a fov=360 range=10% color=ff0000 show",
    ],
)
def test_each_kind_is_drawn_in_the_middle_of_its_own_screen_alone(daemon, line):
    daemon.ok(f"{line} screen=marquee", "clock advance 1s")
    main, (left, top, right, bottom) = places(daemon)
    assert main is None
    assert abs(left + right - 400) <= 4
    assert abs(top + bottom - 100) <= 4
    assert daemon.ok(f"{line.split()[0]} get a").get("screen", "marquee") == "marquee"

    daemon.ok(f"{line} screen=main", "clock advance 1s")
    (left, top, right, bottom), marquee = places(daemon)
    assert (abs(left + right - 640) <= 8, marquee) == (True, None)


def test_an_object_is_on_the_screen_of_its_space_its_panel_or_its_pointer(daemon):
    daemon.ok("space set game 40x10 screen=marquee")
    daemon.ok("box set a style=plain color=ff00ff space=game at=5,5 size=2")
    assert places(daemon) == (None, (40, 40, 60, 60))
    assert daemon.ok("space list").rows[0]["screen"] == "marquee"

    daemon.ok("clear *", "box set row layout=row screen=marquee", f"box set a in=row {BLOCK}")
    assert places(daemon)[0] is None
    assert [daemon.ok("box get a")[key] for key in ("x", "y", "shown")] == ["190", "40", "yes"]

    daemon.ok("clear *", "pointer move p 100,50 hidden screen=marquee")
    daemon.ok(f"box set a follow=p {BLOCK}")
    assert places(daemon) == (None, (90, 40, 110, 60))


def test_the_marquee_shows_the_credit_that_the_main_screen_has(start_daemon):
    config = "[timer credit]\nduration=0\npersist\n[text left]\ntimer=credit\ntext={time}\n"
    daemon = start_daemon(config=MARQUEE + config + "screen=marquee\nsize=40\n")
    daemon.ok("timer add credit 3m")
    before = snapshot(daemon)
    daemon.ok("timer add credit 3m")
    assert (snapshot(daemon) != before).any()
    assert all(places(daemon))


def test_a_still_marquee_draws_no_frame_while_the_main_screen_moves(daemon):
    daemon.ok(f"box set a {BLOCK} screen=marquee", "timer start t 2s")
    before = frames(daemon)
    for _ in range(30):
        daemon.ok("clock step 1")
    after = frames(daemon)
    assert after["marquee"] == before["marquee"] > 0
    assert after["main"] >= before["main"] + 25


@pytest.mark.parametrize(
    "line",
    ["box set a", "timer start a 1s", "space set a 9x9", "cone set a", "pointer set a", "snapshot"],
)
def test_an_unknown_screen_lists_the_right_ones_and_changes_nothing(daemon, line):
    reply = daemon.ask(f"{line} screen=topper")
    assert (reply.code, "main, marquee" in reply.message) == ("not-found", True)
    assert not any(daemon.ok(f"{noun} list").rows for noun in ("box", "timer", "space", "cone"))


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (MARQUEE + "[box a]\nscreen=topper\n", "the screens are: main, marquee"),
        ("[button b]\ncode=KEY_1\nrequest=box set a screen=x\n", "the screens are: main"),
        ("".join(f"[screen s{i}]\n" for i in range(5)), "more than 4"),
        ("[screen]\n", "needs a name"),
        ("[screen a]\nconector=DP-1\n", "did you mean 'connector'"),
        ("[screen a]\noutput=drm\n", "needs connector=, card= or framebuffer="),
        ("[display]\nconnector=DP-1\n[screen a]\nconnector=dp-1\n", "as the screen 'main' does"),
        ("[screen a]\ncard=card1\n[screen b]\ncard=card1\n", "as the screen 'a' does"),
    ],
)
def test_a_mistake_is_named_and_the_screens_stay(daemon, config, words):
    assert words in reload(daemon, config).message
    assert list(frames(daemon)) == ["main", "marquee"]


def test_a_reload_adds_resizes_and_removes_screens(daemon):
    watcher = daemon.watch()
    daemon.ok(f"box set a {BLOCK} screen=marquee")
    others = "".join(f"[screen s{i}]\nsize=64x64\noutput=headless\n" for i in range(4))
    assert reload(daemon, MARQUEE.replace("400", "200") + "[screen main]\nrotate=0\n").code == "ok"
    event = watcher.event()
    assert event.startswith("screen.changed")
    assert (fields(event)["name"], fields(event)["width"]) == ("marquee", "200")
    assert places(daemon) == (None, (90, 40, 110, 60))

    # What was on it must not fall on the game, or on the screen that takes its place.
    assert reload(daemon, others).code == "ok"
    assert list(frames(daemon)) == ["main", "s0", "s1", "s2", "s3"]
    assert not any(snapshot(daemon, name).any() for name in frames(daemon))
    assert daemon.ok("box get a")["shown"] == "no"

    assert reload(daemon, MARQUEE).code == "ok"
    wait_for(lambda: places(daemon) == (None, (190, 40, 210, 60)))


def test_credit_keeps_its_screen_and_shows_on_the_main_one_when_that_is_gone(daemon):
    daemon.ok("space set game 40x10 screen=marquee")
    daemon.ok("timer start credit 1h persist paused shape=rect style=plain space=game size=2")
    daemon.stop()
    daemon.start()
    assert places(daemon) == (None, (190, 40, 210, 60))
    daemon.stop()
    daemon.config.write_text("")
    daemon.start()
    assert drawn(daemon.snapshot())
    assert daemon.ok("timer get credit")["text"] == "1:00:00"


def test_a_headless_daemon_opens_no_device_for_any_screen(start_daemon):
    daemon = start_daemon(config="[screen marquee]\nconnector=HDMI-A-2\n")
    assert daemon.ok("screen list marquee").rows[0]["reason"] == "headless"


def test_oozectl_fits_a_picture_to_its_screen_and_saves_that_screen(daemon, tmp_path):
    Image.new("RGB", (80, 20), "red").save(tmp_path / "art.png")
    words = "picture", "set", "a", tmp_path / "art.png", "--size=full", "--screen=marquee"
    daemon.ctl(*words).check_returncode()
    daemon.ctl("snapshot", "--screen", "marquee", tmp_path / "out.png").check_returncode()
    with Image.open(tmp_path / "out.png") as saved:
        assert saved.getcolors() == [(400 * 100, (255, 0, 0, 255))]
    with pytest.raises(subprocess.CalledProcessError):
        daemon.ctl("snapshot", "--screen", "x", tmp_path / "out.png").check_returncode()


def test_doctor_tells_of_each_screen(daemon):
    assert "marquee is not visible, because the daemon was told" in daemon.ctl("doctor").stdout


def test_a_button_that_could_never_be_pressed_is_not_shown_and_says_why(daemon):
    daemon.ok(f"box set a {BLOCK} pressable screen=marquee")
    assert places(daemon) == (None, None)
    assert "only the main screen" in daemon.ok("box get a")["reason"]
