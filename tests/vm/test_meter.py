"""Real programs under `oozectl meter`, with the recipe's configuration and a coin button."""

import re
import signal
import time
from pathlib import Path

import pytest
from cabinet import Cabinet
from devices import KEYBOARD

RECIPE = Path(__file__).parents[2] / "recipes/pay-to-play/pay-to-play.conf"
# An emulated RetroArch may need more than the recipe's three minutes to start.
CONFIG = RECIPE.read_text().replace("timer add credit 3m", "timer add credit 1h")
RETROARCH_SETTINGS = """
video_driver = "gl"
video_context_driver = "kms"
video_fullscreen_x = "640"
video_fullscreen_y = "480"
audio_driver = "null"
input_driver = "udev"
menu_driver = "rgui"
menu_enable_widgets = "false"
framecount_show = "true"
fps_update_interval = "1"
"""
PROGRAMS = {
    "retroarch": "retroarch -c /run/retroarch.cfg -L /opt/test/bin/core.so",
    "mpv": "mpv --no-config --vo=drm --drm-mode=640x480 --ao=null --really-quiet"
    " av://lavfi:testsrc=size=640x480:rate=2,hue=s=0",
}
YELLOW = (0xFF, 0xC9, 0x33)


class Game:
    """A program two wrappers below `oozectl run`, which is below the meter."""

    def __init__(self, vm, ooze, name):
        self.vm = vm
        self.ooze = ooze
        self.cabinet = Cabinet(ooze, CONFIG, display="[display]\n")
        self.coin_door = self.cabinet.plug(KEYBOARD)
        vm.put("/run/retroarch.cfg", RETROARCH_SETTINGS)
        vm.put("/run/wrapper", '"$@"\nexit $?\n')
        self.process = vm.spawn(
            "exec setpriv --reuid game --regid game --groups video,render,input,tty,ooze"
            " env HOME=$(echo ~game) oozectl meter credit --continue 1h -- oozectl run --"
            f" sh /run/wrapper sh /run/wrapper {PROGRAMS[name]}"
        )
        self.process.wait_for_output("the game waits")
        assert not vm.succeeds(["pgrep", "-x", name])
        self.insert_coin()
        self.pid = int(vm.wait_for(lambda: vm.run(["pgrep", "-x", name], check=False).stdout))
        vm.wait_for(lambda: self.cabinet.field("output", "status") == "drm", timeout=120)
        vm.wait_for_picture(lambda seen: seen[100:].any(axis=2).mean() > 0.3, timeout=120)

    def insert_coin(self):
        self.coin_door.press("KEY_5")
        self.vm.wait_for(lambda: self.credit() > 0, "the coin")

    def credit(self):
        return float(self.cabinet.field("remaining", "timer get credit"))

    def state(self):
        stat = self.vm.run(["cat", f"/proc/{self.pid}/stat"], check=False).stdout
        return {"T": "frozen", "Z": "gone", "": "gone"}.get(stat.rpartition(") ")[2][:1], "playing")

    def wait_until(self, state):
        self.vm.wait_for(lambda: self.state() == state, f"the game to be {state}")

    def run_out(self):
        """All but the last seconds are taken away."""
        self.cabinet.ask(f"timer add credit -{int(self.credit()) - 2}s force")
        self.vm.wait_for(lambda: self.credit() == 0, "the last seconds")
        self.wait_until("frozen")
        self.vm.wait_for(lambda: self.cabinet.ask("timer list credit/continue")[:-1])

    def give_up(self):
        self.cabinet.ask("timer add credit/continue -1h")
        self.wait_until("gone")


def shows_the_countdown(picture):
    height, width, _ = picture.shape
    middle = picture[height // 3 : -height // 3, width // 3 : -width // 3]
    return (middle == YELLOW).all(axis=2).any()


def left_edge(picture):
    """Both programs move here, and nothing of the overlay does."""
    return picture[:, : picture.shape[1] // 4]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_game_is_frozen_at_zero_thawed_by_a_coin_and_ended_without_one(vm, ooze, name):
    game = Game(vm, ooze, name)
    game.run_out()
    frozen = vm.wait_for_picture(shows_the_countdown, "the countdown")
    assert left_edge(frozen).any()
    assert (left_edge(vm.capture()) == left_edge(frozen)).all()

    game.insert_coin()
    game.wait_until("playing")
    vm.wait_for_picture(
        lambda seen: not shows_the_countdown(seen) and (left_edge(seen) != left_edge(frozen)).any(),
        "the game to move",
    )

    began, before, seen = time.monotonic(), game.credit(), len(game.process.output)
    ooze.signal(signal.SIGKILL)
    vm.wait_for(lambda: re.search("is frozen(.|\n)*plays", game.process.output[seen:]), "a restart")
    game.cabinet.connect()
    game.wait_until("playing")
    assert before - (time.monotonic() - began) <= game.credit() <= before + 10

    vm.run(f"kill -KILL {game.process.pid}")
    game.cabinet.row(game.coin_door, state="active")
    game.run_out()
    game.insert_coin()
    game.wait_until("playing")
    game.run_out()
    game.give_up()
    vm.wait_for(lambda: not vm.succeeds("pgrep -r R,S,D,T -x ooze-meter"), "the meter to end")
    assert game.cabinet.field("state", "timer get credit") == "paused"
    assert game.cabinet.field("value", "takings total") == "1.50"
