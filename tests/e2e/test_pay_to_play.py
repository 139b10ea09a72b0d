"""The pay-to-play and cabinet recipes, under stand-ins for the front ends that call them."""

import os
import re
import shutil
import signal
import time

import pytest
from disk import full_disk
from games import Arcade, state_of, wait_until
from harness import OOZECTL, PATIENCE, SOURCE, wait_for

SCRIPT = SOURCE / "recipes/pay-to-play/pay-to-play"
CONFIG = SCRIPT.with_suffix(".conf").read_text()
CABINET = SOURCE / "recipes/cabinet/cabinet"
# What a cabinet has that copied its configuration from the first release.
OLD_CONFIG = "[timer credit]\nduration = 0\npersist = yes\npaused = yes\nkeep = yes\n"

RUNCOMMAND = """#!/bin/bash
bash onlaunch.sh
wrapper wrapper emulator game
status=$?
bash onend.sh
exit $status
"""
EMULATORLAUNCHER = """
import subprocess, sys
for hook in sys.argv[1:]: subprocess.call([hook, "gameStart", "mame", "libretro", "mame", "a.zip"])
subprocess.call(["wrapper", "wrapper", "emulator", "game"])
for hook in sys.argv[1:]: subprocess.call([hook, "gameStop", "mame", "libretro", "mame", "a.zip"])
sys.exit(143)
"""
RECALBOX = f"""
emulator permanent &
bash {SCRIPT} -action rungame -statefile /tmp/es_state.inf -param a.zip
python3 emulatorlauncher.py
status=$?
bash {SCRIPT} -action endgame -statefile /tmp/es_state.inf -param a.zip
emulator menu
exit $status
"""


@pytest.fixture
def open_arcade(start_daemon, tmp_path):
    arcades = []

    def open_one(config=CONFIG, credit="3m"):
        arcade = Arcade(tmp_path, start_daemon(config=config))
        arcades.append(arcade)
        arcade.install("emulatorlauncher.py", EMULATORLAUNCHER)
        if credit:
            arcade.daemon.ok(f"timer add credit {credit}")
        return arcade

    yield open_one
    for arcade in arcades:
        arcade.close()


def retropie(arcade, pid="$PPID", name="runcommand.sh", **variables):
    arcade.install(name, RUNCOMMAND)
    arcade.install("onlaunch.sh", f"{SCRIPT} launch {pid}\ntrue\n")
    arcade.install("onend.sh", f"{SCRIPT} end\n")
    return arcade.start(arcade.folder / name, "0", "_SYS_", "arcade", "a.zip", **variables)


def batocera(arcade):
    """The script is a link into the folder that ooze was unpacked to, which is not on PATH."""
    home = arcade.folder / "ooze/share/ooze/recipes/pay-to-play"
    home.mkdir(parents=True)
    (arcade.folder / "ooze/bin").symlink_to(OOZECTL.parent)
    (arcade.folder / "pay_to_play").symlink_to(shutil.copy(SCRIPT, home))
    path = f"{arcade.folder}:/usr/bin:/bin"
    return arcade.start("python3", "emulatorlauncher.py", "./pay_to_play", PATH=path)


def launch_by_hand(arcade, rom):
    return arcade.start("bash", "-c", f"{SCRIPT} launch $$ {rom}; emulator game; {SCRIPT} end")


def shown(arcade):
    texts = "insert-coin", "free-play", "paused", "out-of-order", "continue", "game-over"
    things = ["box get continue", *(f"text get {name}" for name in texts)]
    return [thing for thing in things if arcade.daemon.ok(thing)["shown"] == "yes"]


def play_until_game_over(arcade):
    game = arcade.pid_of("game")
    arcade.run_out()
    wait_until("frozen", game)
    arcade.daemon.ok("timer add credit 1m")
    wait_until("playing", game)
    arcade.run_out()
    arcade.give_up()
    wait_until("gone", game)


@pytest.mark.parametrize("front_end", [retropie, batocera])
@pytest.mark.parametrize("config", [CONFIG, OLD_CONFIG], ids=["new", "old"])
def test_a_game_is_frozen_then_ended_and_its_launcher_finishes(open_arcade, front_end, config):
    arcade = open_arcade(config)
    launcher = front_end(arcade)
    play_until_game_over(arcade)
    assert launcher.wait(PATIENCE) == 128 + signal.SIGTERM
    wait_for(lambda: not arcade.processes(), "the recipe to end")
    arcade.wait_for_timer("paused")


@pytest.mark.parametrize(
    ("front_end", "tag"),
    [
        (retropie, "a"),
        (batocera, "a"),
        (lambda arcade: arcade.start("bash", "-c", RECALBOX), "a"),
        (lambda arcade: launch_by_hand(arcade, "'/roms/-Ms. Pac (v1.1).zip'"), "-Ms. Pac (v1.1)"),
        (lambda arcade: launch_by_hand(arcade, r"$'M\xfcnze.zip'"), ""),
    ],
)
def test_the_usage_has_the_games_name(open_arcade, front_end, tag):
    arcade = open_arcade()
    front_end(arcade)
    play_until_game_over(arcade)
    assert wait_for(lambda: arcade.daemon.ok("usage list").rows)[0]["tag"] == tag


def test_recalboxs_front_end_and_its_other_scripts_are_left_alone(open_arcade):
    arcade = open_arcade()
    arcade.start("bash", "-c", RECALBOX)
    play_until_game_over(arcade)
    assert state_of(arcade.pid_of("menu")) == state_of(arcade.pid_of("permanent")) == "playing"
    arcade.wait_for_timer("paused")


def test_the_screen_asks_for_a_coin_and_counts_down(open_arcade):
    arcade = open_arcade(credit=None)
    assert (arcade.timer()["shown"], shown(arcade)) == ("yes", ["text get insert-coin"])
    arcade.daemon.ok("timer add credit 3m")
    assert shown(arcade) == []
    retropie(arcade)
    arcade.run_out()
    assert {"box get continue", "text get continue"} <= set(shown(arcade))
    assert arcade.timer("credit/continue")["shown"] == "yes"
    assert arcade.daemon.ask("timer start credit 0").code == "denied"


def test_a_game_that_is_quit_keeps_the_rest_of_the_credit(open_arcade):
    arcade = open_arcade()
    launcher = retropie(arcade)
    arcade.wait_for_timer("running")
    arcade.daemon.ok("clock advance 1m")
    arcade.quit("game")
    assert launcher.wait(PATIENCE) == 0
    wait_for(lambda: not arcade.processes(), "the recipe to end")
    arcade.wait_for_timer("paused")
    assert arcade.timer()["remaining"] == "120.000"


def test_a_game_launched_with_no_credit_is_ended(open_arcade):
    arcade = open_arcade(credit=None)
    launcher = retropie(arcade, PAY_TO_PLAY_CONTINUE="4s")
    arcade.wait_for_timer("running", "credit/continue")
    arcade.give_up()
    assert launcher.wait(PATIENCE) == 128 + signal.SIGTERM


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"pid": "$$"}, "is not the launcher's PID"),
        ({"pid": ""}, "metering process"),
        ({"pid": "", "name": "launch-game"}, "metering process"),
        ({"pid": "4194304", "name": "launch-game"}, "'4194304' is not the PID of a launcher"),
        ({"pid": "PPID", "name": "launch-game"}, "'PPID' is not the PID of a launcher"),
        ({"PAY_TO_PLAY_CONTINUE": "ten"}, "setting was not accepted"),
    ],
)
def test_a_wrong_pid_or_continue_time_is_logged_and_gives_no_free_play(open_arcade, mistake, cause):
    arcade = open_arcade()
    launcher = retropie(arcade, **mistake)
    play_until_game_over(arcade)
    assert launcher.wait(PATIENCE) == 128 + signal.SIGTERM
    assert cause in arcade.log()


@pytest.mark.parametrize(
    "victims", ["ooze-hook", "oozectl", "oozectl ooze-meter", "ooze-hook oozectl"]
)
def test_a_killed_supervisor_gives_no_free_play(open_arcade, victims):
    arcade = open_arcade()
    retropie(arcade)
    arcade.pid_of("game")
    arcade.wait_for_timer("running")
    pids = [pid for name in victims.split() for pid in arcade.processes(name)]
    for number in signal.SIGSTOP, signal.SIGKILL:
        for pid in reversed(pids):
            os.kill(pid, number)
    wait_until("gone", *pids)
    if victims != "ooze-hook":
        wait_for(lambda: set(arcade.processes("ooze-meter")) and arcade.timer()["runs"] == "1")
    play_until_game_over(arcade)


def test_a_terminated_meter_ends_the_game_and_keeps_the_credit(open_arcade):
    arcade = open_arcade()
    launcher = retropie(arcade)
    arcade.pid_of("game")
    arcade.wait_for_timer("running")
    os.kill(*arcade.processes("oozectl"), signal.SIGTERM)
    assert launcher.wait(PATIENCE) == 128 + signal.SIGTERM
    arcade.wait_for_timer("paused")
    assert arcade.timer()["remaining"] == "180.000"
    assert "the meter got the signal" in arcade.log()


def test_with_no_pid_the_launcher_is_the_hooks_parent(open_arcade):
    arcade = open_arcade()
    arcade.start(
        "bash", "-c", f"{SCRIPT} launch; wrapper emulator game; {SCRIPT} end; emulator menu"
    )
    play_until_game_over(arcade)
    wait_for(lambda: not arcade.processes("oozectl"), "the meter to end")
    assert state_of(arcade.pid_of("menu")) == "playing"


def test_a_second_launchers_game_is_ended_and_the_first_is_still_metered(open_arcade):
    arcade = open_arcade()
    retropie(arcade)
    arcade.pid_of("game")
    script = f"{SCRIPT} launch $$; emulator second; status=$?; {SCRIPT} end; exit $status"
    assert arcade.run("bash", "-c", script) == 128 + signal.SIGTERM
    play_until_game_over(arcade)


def test_a_game_left_behind_is_ended_and_what_starts_after_the_end_is_not(open_arcade):
    arcade = open_arcade()
    script = f"""{SCRIPT} launch $$; (emulator game &); until [ -e game.pid ]; do sleep 0.01; done
        {SCRIPT} end; (emulator music &)"""
    assert arcade.run("bash", "-c", script) == 0
    wait_until("gone", arcade.pid_of("game"))
    wait_for(lambda: not arcade.processes("oozectl"), "the meter to end")
    assert state_of(arcade.pid_of("music")) == "playing"
    assert "has outlived the game" in arcade.log()


def test_with_no_oozectl_the_game_does_not_play(open_arcade):
    arcade = open_arcade()
    arcade.install("oozectl", "#!/bin/sh\nexit 127\n")
    retropie(arcade).wait(PATIENCE)
    assert not arcade.processes("emulator")
    assert "there is no meter" in arcade.log()


def test_free_play_takes_the_place_of_insert_coin(open_arcade):
    arcade = open_arcade(credit=None)
    arcade.daemon.ok("timer set credit free")
    assert shown(arcade) == ["text get free-play"]
    arcade.daemon.ok("timer set credit free=no")
    assert shown(arcade) == ["text get insert-coin"]


def test_a_paused_game_says_so_and_the_pause_outlasts_it(open_arcade):
    arcade = open_arcade()
    launcher = retropie(arcade)
    game = arcade.pid_of("game")
    assert shown(arcade) == []
    arcade.daemon.ok("timer pause credit")
    wait_until("frozen", game)
    assert shown(arcade) == ["text get paused"]
    os.kill(*arcade.processes("oozectl"), signal.SIGTERM)
    launcher.wait(PATIENCE)
    retropie(arcade)
    arcade.wait_for_log("is paused", 2)
    assert shown(arcade) == ["text get paused"]


def test_game_over_is_still_shown_when_the_launcher_has_finished(open_arcade):
    arcade = open_arcade()
    launcher = retropie(arcade)
    arcade.pid_of("game")
    arcade.run_out()
    began = time.monotonic()
    arcade.daemon.ok("clock advance 10s")
    assert "text get game-over" in shown(arcade)
    launcher.wait(PATIENCE)
    wait_for(lambda: shown(arcade) == ["text get insert-coin"], "GAME OVER to go")
    assert time.monotonic() - began >= 3


def test_a_cabinet_that_cannot_store_is_out_of_order_and_starts_no_game(open_arcade):
    arcade = open_arcade(credit=None)
    with full_disk(arcade.daemon, room=0):
        assert arcade.daemon.ask("timer add credit 3m value=0.50").code == "storage"
        assert shown(arcade) == ["text get out-of-order"]
        assert arcade.run("oozectl", "meter", "credit", "--", "touch", "started") == 5
        assert not (arcade.folder / "started").exists()


def test_cabinet_works_after_a_restart_of_the_daemon_or_says_why_not(open_arcade):
    arcade = open_arcade(config="", credit=None)
    assert arcade.run(CABINET, "use", 1, "dash", "3s") == 3
    assert "run 'cabinet start WxH' first" in arcade.log()

    assert arcade.run(CABINET, "start", "320x240") == 0
    for words in ["use", 1, "dash", "3s"], ["move", 2, "160,120"]:
        arcade.daemon.restart()
        assert arcade.run(CABINET, *words) == 0
        (space,) = arcade.daemon.ok("space list").rows
        assert (space["width"], space["height"]) == ("320", "240")
    assert [arcade.run(CABINET, "use", 1, "dash", "3s") for _ in range(2)] == [0, 1]
    assert arcade.run(CABINET, "use", 1, "dash", "soon") == 2
    assert "soon" in arcade.log()


@pytest.mark.skipif(not os.environ.get("OOZE_MAME"), reason="slow; install mame, set OOZE_MAME=1")
def test_mame_started_as_the_guide_says_exits_by_itself_and_writes_its_files(open_arcade):
    arcade = open_arcade()
    guide = (SOURCE / "docs/guides/pay-to-play.md").read_text()
    line = re.search(r"needs MAME\n(.*?)\n```", guide, re.S)[1]
    line = line.replace("/usr/share/ooze", str(SOURCE)) + " -video soft -sound none"
    path = arcade.environment["PATH"] + ":/usr/games"
    stale = arcade.folder / ".mame-quit"
    stale.touch()
    process = arcade.start("xvfb-run", "-a", "bash", "-c", line, HOME=str(arcade.folder), PATH=path)
    wait_for(lambda: not stale.exists(), "MAME to run the script")
    time.sleep(2)  # MAME loads the machine after its plugins
    arcade.run_out()
    assert not list(arcade.folder.rglob("*.cfg"))
    arcade.give_up()
    assert process.wait(PATIENCE) == 0
    assert {"default.cfg", "pong.cfg"} <= {path.name for path in arcade.folder.rglob("*.cfg")}
