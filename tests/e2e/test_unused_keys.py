"""Keys that would be accepted and do nothing are mistakes."""

import shutil
import subprocess

import pytest
from harness import OOZED, PATIENCE, SOURCE

REST = "\n[timer tea]\nduration=3m\n[box panel]\n[style inside]\nin=panel\n"
PICTURE = f"[picture p]\nfile={SOURCE}/recipes/kiosk/logo.png\n"
RULE = "[rule r]\non=signal\nrequest="


def check(config):
    command = [OOZED, "--check-config", "--config", config]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)


UNUSED = [
    ("timer", "[text t]\ntext=Hurry\ntimer=tea"),
    ("timer", "[box b]\ntimer=tea"),
    ("timer", "[gauge g]\ntimer=tea"),
    ("timer", PICTURE + "timer=tea"),
    ("timer", "[timer t]\nduration=1\ntimer=tea"),
    ("timer", RULE + "text set t text=Hurry timer=tea"),
    ("timer", RULE + "timer start t 5 timer=tea"),
    ("timer", "[button b]\ncode=KEY_5\nrequest=box set b size=full timer=tea"),
    ("at", "[text t]\nin=panel\nat=top"),
    ("at", "[text t]\nstyle=inside\nat=top"),
    ("follow", "[text t]\nin=panel\nfollow=main"),
    ("at", "[text t]\nin=panel\nat=top\n[text t]\nat=left"),
    ("z", "[text t]\nin=panel\nz=2"),
    ("order", "[text t]\ntext=Hi\norder=2"),
    ("offset", "[text t]\ntext=Hi\noffset=5,5"),
    ("align", "[text t]\ntext=Hi\nat=top\nalign=left"),
    ("each", PICTURE + "each=3s"),
    ("fit", PICTURE + "fit=cover"),
    ("speed", "[device a]\nmatch=*Ball*\nspeed=1\n[device b]\nmatch=*ball*\naccel=flat"),
    ("forward", "[device a]\nmatch=*Touch*\nforward\n[device b]\nmatch=*\nspeed=1"),
]


@pytest.mark.parametrize(("key", "section"), UNUSED, ids=[key for key, _ in UNUSED])
def test_a_key_with_no_effect_fails_a_check_but_not_a_start(start_daemon, key, section):
    daemon = start_daemon(config="\n" + section + REST)
    done = check(daemon.config)
    assert done.returncode == 2
    for message in done.stderr, daemon.log():
        assert "ooze.conf:2: [" in message
        assert f"]: {key}= has no effect" in message


@pytest.mark.parametrize(
    "section",
    [
        "[text t]\ntext={time} left\ntimer=tea",
        "[text t]\ntimer=tea",
        "[box b]\ntimer=tea\nstyle=s\n[style s]\nwhen=warning",
        "[text idle/title]\norder=2\noffset=5,5\nalign=left",
        "[text t]\ntext=Hi\nstyle=s\n[style s]\norder=2\ntimer=tea",
        "[text t]\ntext=Hi\nstyle=inside\norder=2",
        "[text t]\ntext=Hi\nfollow=main\noffset=5,5\nalign=left",
        "[text t]\ntext=Hi\nat=5,5\nalign=left",
        PICTURE + "size=full\nfit=cover",
        RULE + "text set made-by-a-client timer=tea",
        RULE + "text set t text=Hi timer=other\n[text t]\ntimer=tea\nwhen=running",
        "[device all]\nmatch=*\nspeed=1\n[device a]\nmatch=*Touch*\nforward",
        "[device coins]\nmatch=*Encoder*\n[device all]\nmatch=*\nforward",
    ],
    ids=range(13),
)
def test_a_key_that_can_have_an_effect_is_no_mistake(tmp_path, section):
    (tmp_path / "ooze.conf").write_text(section + REST)
    done = check(tmp_path / "ooze.conf")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    "change",
    ["[box notice]\nat=top", "[timer credit]\nin=notice", "[text insert-coin]\nwhen="],
    ids=["align", "at", "timer"],
)
def test_a_drop_in_may_leave_a_key_of_a_recipe_with_no_effect(tmp_path, change):
    shutil.copy(SOURCE / "recipes/pay-to-play/pay-to-play.conf", tmp_path / "ooze.conf")
    (tmp_path / "ooze.conf.d").mkdir()
    (tmp_path / "ooze.conf.d/mine.conf").write_text(change)
    done = check(tmp_path / "ooze.conf")
    assert (done.returncode, done.stderr) == (0, "")
