"""However a front end calls the pay-to-play hook, its game is metered or does not play."""

import os
import shutil

import pytest
from games import Arcade, state_of, wait_until
from harness import PATIENCE, SOURCE, wait_for

SCRIPT = SOURCE / "recipes/pay-to-play/pay-to-play"
GAME = f"wrapper emulator game; {SCRIPT} end; emulator menu"


@pytest.fixture
def arcade(start_daemon, tmp_path):
    arcade = Arcade(tmp_path, start_daemon(config=SCRIPT.with_suffix(".conf").read_text()))
    shutil.copy("/bin/sh", tmp_path / "front-end")
    yield arcade
    arcade.close()


def front_end(arcade, hook, call="sh hook", then=GAME, **variables):
    """A program that is no script by its name, and runs a hook in a shell of its own."""
    arcade.install("hook", f"{hook}\ntrue\n")
    return arcade.start("front-end", "-c", f"{call}; {then}", **variables)


def wait_until_metered(arcade, process):
    arcade.wait_for_log(f"metering process {process.pid}:")
    wait_for(lambda: "meter: " in arcade.log().partition(f"process {process.pid}:")[2])


@pytest.mark.parametrize(
    ("hook", "call"),
    [
        (f"{SCRIPT} launch", "sh hook"),
        (f"{SCRIPT} launch", "wrapper timeout 1h wrapper sh hook"),
        (f"{SCRIPT} launch 4194304", "sh hook"),
        (f"{SCRIPT} launch $$", "sh hook"),
        (f"{SCRIPT} launch $PPID", "wrapper wrapper sh hook"),
        (f"{SCRIPT} gameStart mame libretro mame a.zip", "sh hook"),
        # Bash takes its clock from the environment, which spares the wait for Recalbox's launcher.
        ("", f"SECONDS=20 bash {SCRIPT} -action rungame"),
    ],
    ids=["no-pid", "nested", "dead-pid", "own-pid", "wrappers-pid", "batocera", "recalbox"],
)
def test_the_meter_finds_the_launcher_above_the_hook(arcade, hook, call):
    arcade.daemon.ok("timer add credit 3m")
    process = front_end(arcade, hook, call)
    game = arcade.pid_of("game")
    wait_until_metered(arcade, process)
    arcade.run_out()
    wait_until("frozen", game)
    arcade.give_up()
    wait_until("gone", game)
    assert state_of(arcade.pid_of("menu")) == "playing"


def test_a_hook_that_is_ended_for_lack_of_credit_gives_no_free_game(arcade):
    process = front_end(arcade, f"{SCRIPT} launch; emulator splash")
    arcade.wait_for_timer("running", "credit/continue")
    arcade.give_up()
    wait_until_metered(arcade, process)
    wait_until("frozen", process.pid)


def test_the_front_end_of_a_launcher_that_failed_is_left_alone(arcade):
    hook = f"{SCRIPT} launch $$; exit 1"
    arcade.daemon.ok("timer add credit 3m")
    process = front_end(arcade, hook, then="read line <menu", call="mkfifo menu; sh hook")
    arcade.wait_for_log("metering process")
    wait_for(lambda: not arcade.processes("ooze-hook"), "the recipe to end")
    assert (state_of(process.pid), arcade.log().count("metering process")) == ("playing", 1)


def test_a_game_whose_launcher_cannot_be_found_is_covered_until_its_end(arcade):
    def is_covered():
        return arcade.daemon.ask("text get pay-to-play").get("text") == "OUT OF ORDER"

    arcade.daemon.ok("timer add credit 3m")
    process = front_end(arcade, f"{SCRIPT} launch", "setsid -w sh hook")
    for _ in range(2):
        wait_for(is_covered)
        assert (arcade.daemon.snapshot()[:100] == (0, 0, 0, 255)).all()
        arcade.daemon.restart()
    assert "the launcher cannot be found" in arcade.log()
    arcade.quit("game")
    arcade.quit("menu")
    assert process.wait(PATIENCE) == 0
    wait_for(lambda: not arcade.processes() and not is_covered(), "the recipe to end")
    assert "error" not in arcade.log()


def test_a_meter_that_fails_ends_the_game(arcade):
    arcade.install("oozectl", "#!/bin/sh\nexit 5\n")
    arcade.start("sh", "-c", f"{SCRIPT} launch $$; wrapper emulator game; exit").wait(PATIENCE)
    wait_for(lambda: not arcade.processes("emulator"), "the game to end")


def test_a_game_is_metered_though_the_hooks_folder_cannot_be_used(arcade):
    (arcade.folder / f"ooze-pay-to-play.{os.getuid()}").symlink_to("missing")
    arcade.daemon.ok("timer add credit 3m")
    front_end(arcade, f"{SCRIPT} launch $PPID", HOME=str(arcade.folder))
    arcade.wait_for_timer("running")
