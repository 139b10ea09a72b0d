"""The command of the sounds recipe's unit, with a stand-in for the player."""

import re
import subprocess
from pathlib import Path

from harness import OOZECTL, SOURCE, wait_for

RECIPES = SOURCE / "recipes"


def command_of_the_unit():
    unit = (RECIPES / "sounds/ooze-sounds.service.in").read_text()
    words = re.search(r"^ExecStart=(.*)", unit, re.M)[1].split()
    return [word.replace("@pkgdatadir@", str(SOURCE)) for word in words]


def test_a_coin_the_warning_and_the_continue_each_play_a_sound(start_daemon, tmp_path):
    names = "pay-to-play/pay-to-play.conf", "sounds/sounds.conf"
    daemon = start_daemon(config="".join((RECIPES / name).read_text() for name in names))
    played, own = tmp_path / "played", tmp_path / "ooze/sounds/warning.wav"
    own.parent.mkdir(parents=True)
    own.touch()
    played.touch()
    (tmp_path / "play").write_text(f'#!/bin/sh\necho "$*" >>"{played}"\n')
    (tmp_path / "play").chmod(0o755)
    path = f"{tmp_path}:{OOZECTL.parent}:/usr/bin:/bin"
    environment = {**daemon.environment, "PATH": path, "XDG_DATA_HOME": str(tmp_path)}

    daemon.stop()  # a user's unit cannot be ordered after the system's
    with subprocess.Popen(command_of_the_unit(), env=environment, cwd="/") as sounds:
        try:
            wait_for(lambda: Path(f"/proc/{sounds.pid}/comm").read_text() == "oozectl\n")
            daemon.start()
            wait_for(lambda: daemon.ok("signal sound/warning") is not None and played.read_text())
            daemon.ok("button press coin", "timer run credit", "clock advance 3m")
            daemon.ok("timer start credit/continue 10")
            wait_for(lambda: "triangle" in played.read_text())
        finally:
            sounds.terminate()
    coin, warning, _ = played.read_text().splitlines()[-3:]
    assert ("square" in coin, warning) == (True, f"-q {own}")
