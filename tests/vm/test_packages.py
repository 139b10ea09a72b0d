"""The Debian packages in a clean guest, and the recipes as they install them."""

import signal
import subprocess

import flipper
import pytest
from devices import KEYBOARD, TOUCH_PANEL, Device
from flipper import Flipper
from machine import Machine
from qemu import BUILD
from service import Service

RECIPES = "/usr/share/ooze/recipes"
PAY_TO_PLAY = f"{RECIPES}/pay-to-play"
RETROARCH_SETTINGS = """
video_driver = "gl"
video_context_driver = "kms"
video_fullscreen_x = "640"
video_fullscreen_y = "480"
menu_driver = "rgui"
audio_enable = "false"
input_driver = "udev"
"""
# What RetroPie's runcommand does around a game.
LAUNCHER = f"""
bash -c '{PAY_TO_PLAY}/pay-to-play launch {{pid}}' && {{game}}; status=$?
{PAY_TO_PLAY}/pay-to-play end; exit $status
"""
RETROARCH = "retroarch -c ~/retroarch.cfg -L /opt/test/bin/core.so"


def install_packages(machine):
    for package in (BUILD / "debs").glob("*.deb"):
        # The guest has no libmosquitto; test_mqtt_unit.py brings it.
        if "dbgsym" not in package.name and "mqtt" not in package.name:
            machine.put(f"/run/debs/{package.name}", package)
    machine.run("dpkg --no-triggers -i /run/debs/*.deb", timeout=300)
    machine.installed = True
    return Service(machine)


@pytest.fixture(scope="module")
def clean_guest():
    subprocess.run(["make", "-s", "-C", BUILD, "debs"], check=True)
    machine = Machine(state_disk=True)
    yield install_packages(machine)
    machine.close()


@pytest.fixture
def ooze(clean_guest):
    yield clean_guest
    print(clean_guest.journal())
    clean_guest.machine.call("end_jobs")


@pytest.fixture
def vm(ooze):
    return ooze.machine


def test_packages_start_the_daemon_and_leave_the_lease_helper_off(vm, ooze):
    def units(verb):
        line = f"systemctl {verb} oozed.service oozed.socket ooze-lease.socket"
        return vm.run(line, check=False).stdout.split()

    assert units("is-enabled") == ["enabled", "enabled", "disabled"]
    assert units("is-active") == ["active", "active", "inactive"]
    assert ooze.field("version", "status")


@pytest.fixture
def leased(vm):
    vm.run("systemctl enable --now ooze-lease.socket")


def covered(picture):
    return (picture != flipper.COLOR).any(axis=2)


def state(ooze, timer):
    return ooze.ctl(f"--field state timer get {timer}", check=False).stdout.strip()


def test_kiosk_resets_once_per_visitor_and_never_during_a_film(vm, ooze, leased):
    def starts():
        return kiosk.stdout.count("page\n")

    def touch():
        panel.touch(100, 100)
        panel.lift()

    def wait_until_the_script_waits_for(until):
        vm.wait_for(
            lambda: vm.succeeds(["pgrep", "-f", f"^oozectl timer wait idle --until {until}"])
        )

    def skip_to_the_end():
        wait_until_the_script_waits_for("expired")
        ooze.ctl("timer add idle -1h")

    def shows_the_countdown(picture):
        return covered(picture)[170:310, 250:390].any()

    Flipper(vm, mode="640x480")
    panel = Device(vm, TOUCH_PANEL, ooze)
    kiosk = vm.spawn(f"{RECIPES}/kiosk/kiosk run sh -c 'echo page; exec sleep 1000'", "member")
    wait_until_the_script_waits_for("running")
    assert (state(ooze, "idle"), ooze.json("timer get idle")["duration"]) == ("armed", 90)

    touch()
    wait_until_the_script_waits_for("expired")
    ooze.request("timer pause idle", "timer add idle -1h", "timer add idle 21s")
    vm.wait_for_picture(lambda seen: not shows_the_countdown(seen), "the page alone")
    ooze.ctl("timer add idle -2s")
    vm.wait_for_picture(shows_the_countdown, "the countdown")
    ooze.ctl("timer resume idle")
    skip_to_the_end()
    vm.wait_for(lambda: starts() == 2, "the reset")
    wait_until_the_script_waits_for("running")
    assert state(ooze, "idle") == "expired"

    touch()
    film = vm.spawn(f"{RECIPES}/kiosk/kiosk film sh -c 'echo playing; cat'", "member")
    film.wait_for_output("playing")
    ooze.ctl("timer add idle -1m")
    assert (state(ooze, "idle"), starts()) == ("paused", 2)
    film.close_input()
    vm.wait_for(lambda: state(ooze, "idle") == "running", "the film's end")
    assert ooze.json("timer get idle")["remaining"] > 30
    skip_to_the_end()
    vm.wait_for(lambda: starts() == 3, "the reset after the film")

    kiosk.terminate()
    vm.wait_for(lambda: not vm.succeeds("pgrep -u member -r R,S,D"), "the page to end")


def test_cabinet_draws_four_players_in_the_games_coordinates(vm, ooze, leased):
    def cabinet(words):
        return vm.run(f"{RECIPES}/cabinet/cabinet {words}", "member", check=False).returncode

    Flipper(vm, mode="640x480")
    ooze.ctl("clear '*'")
    assert cabinet("start 320x240") == 0
    for player in range(1, 5):
        assert cabinet(f"move {player} {player * 64},120") == 0
        assert cabinet(f"use {player} dash 10m") == 0
    assert cabinet("use 1 dash 10m") == 1
    colors = ["ff5a4d", "3d9bff", "3ecf6e", "ffc933"]

    def has_four_players(picture):
        assert [bytes(picture[240, x]).hex() for x in range(128, 640, 128)] == colors
        for rows in slice(0, 100), slice(380, 480):
            for columns in slice(0, 100), slice(540, 640):
                assert covered(picture)[rows, columns].any()

    vm.wait_until_picture_passes(has_four_players)
    assert cabinet("end") == 0
    assert ooze.json("timer list 'cabinet/*'") == []


def set_up_pay_to_play(ooze):
    """The steps of the pay-to-play guide."""
    ooze.machine.run(
        f"""set -e
        cp {PAY_TO_PLAY}/pay-to-play.conf /etc/ooze/ooze.conf.d/
        systemctl restart oozed
        usermod -aG ooze game"""
    )


def launch(vm, game, pid="$PPID"):
    script = LAUNCHER.replace("{game}", game).replace("{pid}", pid)
    return vm.spawn(script, "game", {"PAY_TO_PLAY_CONTINUE": "1s" if game != RETROARCH else "10m"})


def credit(ooze):
    return float(ooze.field("remaining", "timer get credit"))


def wait_until_retroarch_is(vm, status):
    states = {"PLAYING": "R,S,D", "PAUSED": "T"}[status]
    vm.wait_for(lambda: vm.succeeds(f"pgrep -r {states} -x retroarch"), status, timeout=120)


def test_pay_to_play_sells_time_in_retroarch_even_with_no_launchers_pid(vm, ooze, leased):
    set_up_pay_to_play(ooze)
    coin_door = Device(vm, KEYBOARD, ooze)
    coin_door.press("KEY_5")
    vm.wait_for(lambda: credit(ooze) == 180, "the coin")
    assert state(ooze, "credit") == "paused"
    ooze.ctl("timer add credit 27m")  # an emulated RetroArch is slow to start

    vm.run("cat >~/retroarch.cfg", "game", input=RETROARCH_SETTINGS)
    launcher = launch(vm, RETROARCH, pid="")
    # A capture of the console takes the card for a moment, which a starting game does not survive.
    vm.wait_for(lambda: ooze.field("output", "status") == "drm", "the game", 120, interval=1)
    vm.wait_for_picture(
        lambda seen: not covered(seen)[200:300].any() and covered(seen)[:100, -100:].any(),
        "the credit above the game",
    )
    before_restart = credit(ooze)
    assert before_restart < 1800

    ooze.stop()
    wait_until_retroarch_is(vm, "PAUSED")
    ooze.start()
    wait_until_retroarch_is(vm, "PLAYING")
    assert 0 < credit(ooze) < before_restart

    ooze.ctl("timer add credit -1h --force")
    wait_until_retroarch_is(vm, "PAUSED")
    vm.wait_for(lambda: state(ooze, "credit/continue") == "running")
    coin_door.press("KEY_5")
    wait_until_retroarch_is(vm, "PLAYING")
    assert state(ooze, "credit/continue") == ""

    ooze.ctl("timer add credit -1h --force")
    vm.wait_for(lambda: state(ooze, "credit/continue") == "running")
    ooze.ctl("timer add credit/continue -1h")
    assert launcher.wait().returncode == 0
    vm.wait_for(lambda: state(ooze, "credit") == "paused")


def test_pay_to_play_ends_a_game_that_is_not_retroarch(vm, ooze):
    set_up_pay_to_play(ooze)
    ooze.ctl("timer add credit -1h --force")
    assert launch(vm, "sleep 1000").wait().returncode == 128 + signal.SIGTERM


def test_pay_to_play_keeps_credit_through_a_power_cut(vm, ooze):
    set_up_pay_to_play(ooze)
    ooze.ctl("timer add credit -1h --force")
    ooze.ctl("timer add credit 1h")
    launch(vm, "sleep 1000")
    vm.wait_for(lambda: state(ooze, "credit") == "running")
    Device(vm, KEYBOARD, ooze).press("KEY_5")
    vm.wait_for(lambda: credit(ooze) > 3600, "the coin")
    vm.power_cut()
    vm.boot()
    install_packages(vm)
    ooze.attach()
    set_up_pay_to_play(ooze)
    assert state(ooze, "credit") == "paused"
    assert 3600 < credit(ooze) <= 3780


def test_removal_closes_both_sockets_and_only_a_purge_deletes_credit(vm, ooze, leased):
    ooze.ctl("timer start kept 3m --persist")
    vm.run("dpkg --no-triggers --remove ooze-window ooze")
    assert vm.run("ls /run/ooze; pgrep oozed", check=False).stdout == ""
    assert vm.succeeds("grep -r kept /var/lib/ooze")
    vm.run("dpkg --no-triggers --purge ooze")
    assert not vm.succeeds("grep -r kept /var/lib/ooze")
