"""Games that fork, daemonise, stop and crash, with a cgroup and without: none plays unpaid, and
none is charged while it does not run."""

import itertools
import os
import random
import signal
import time

import pytest
from games import EMULATOR, Arcade, cgroup_of, state_of, wait_until
from harness import PATIENCE, SOURCE, wait_for

SCRIPT = SOURCE / "recipes/pay-to-play/pay-to-play"
CONFIG = SCRIPT.with_suffix(".conf").read_text()
ROUNDS = int(os.environ.get("OOZE_METER_ROUNDS", "1"))
SEED = int(os.environ.get("OOZE_SEED", "1"))

# Each starts the game, and goes on waiting whatever becomes of it.
WAIT = "mkfifo never; read <>never"
STARTS = {
    "forked": f"wrapper wrapper drawer game; {WAIT}",
    "background": f"sh -c 'drawer game &'; {WAIT}",
    "daemonised": f"sh -c '(PATH=/opt/wine:$PATH setsid drawer game &) &'; {WAIT}",
}


@pytest.fixture(params=["cgroup", "signals"])
def freezer(request):
    if request.param == "cgroup" and not os.access(cgroup_of("self") / "cgroup.procs", os.W_OK):
        pytest.skip("this user may not make a cgroup")
    return request.param


@pytest.fixture
def open_arcade(start_daemon, tmp_path, freezer):
    arcades = []

    def open_one(**options):
        arcades.append(Arcade(tmp_path, start_daemon(config=CONFIG, **options), freezer))
        arcades[0].daemon.ok("timer add credit 10m")
        return arcades[0]

    yield open_one
    for arcade in arcades:
        arcade.close()


def play(arcade, way, script):
    if way == "hooks":
        return arcade.start("bash", "-c", f"{SCRIPT} launch $$; {script}; {SCRIPT} end")
    return arcade.start("oozectl", "meter", "credit", "--", "bash", "-c", script)


def frames(arcade):
    return [float(line) for line in (arcade.folder / "game.frames").read_text().split()]


def let_it_draw(arcade, count):
    wanted = len(frames(arcade)) + count
    wait_for(lambda: len(frames(arcade)) >= wanted, "the game to draw")


def meters(arcade):
    wait_for(lambda: len(arcade.processes("oozectl") + arcade.processes("ooze-meter")) == 2)
    return arcade.processes("oozectl") + arcade.processes("ooze-meter")


def kill_at_once(pids):
    for number, pid in itertools.product([signal.SIGSTOP, signal.SIGKILL], reversed(pids)):
        os.kill(pid, number)
    wait_until("gone", *pids)


@pytest.mark.parametrize("start", ["background", "daemonised"])
def test_an_orphan_under_the_hooks_is_frozen_and_ended_and_no_stranger_is(open_arcade, start):
    arcade = open_arcade()
    arcade.run("sh", "-c", "emulator earlier &")
    before = "(emulator service &); sleep 0.1"
    arcade.start("bash", "-c", f"{before}; {SCRIPT} launch $$; {STARTS[start]}")
    game = arcade.pid_of("game")
    arcade.run("sh", "-c", "emulator stranger &", OOZE_SOCKET="another")
    arcade.start("emulator", "neighbour")
    others = [arcade.pid_of(name) for name in ("earlier", "service", "stranger", "neighbour")]
    arcade.run_out()
    wait_until("frozen", game)
    assert {state_of(pid) for pid in others} == {"playing"}
    arcade.give_up()
    wait_until("gone", game)
    assert {state_of(pid) for pid in others} == {"playing"}


def test_a_game_that_daemonises_after_the_first_process_was_killed_is_still_metered(open_arcade):
    arcade = open_arcade()
    process = play(arcade, "command", f"emulator loader; {STARTS['daemonised']}")
    arcade.pid_of("loader")
    process.kill()
    arcade.wait_for_log("carries on")
    arcade.quit("loader")
    game = arcade.pid_of("game")
    arcade.run_out()
    wait_until("frozen", game)
    arcade.give_up()
    wait_for(lambda: not arcade.processes(), "everything to end")


def test_a_game_does_not_outlive_both_processes_of_its_meter(open_arcade):
    arcade = open_arcade()
    play(arcade, "command", STARTS["daemonised"])
    arcade.pid_of("game")
    arcade.daemon.ok("timer pause credit")
    arcade.wait_for_log("is frozen")
    kill_at_once(meters(arcade))
    wait_for(lambda: not arcade.processes(), "the game to be killed")


def test_a_running_program_is_frozen_until_another_meter_comes(open_arcade):
    arcade = open_arcade()
    program = arcade.start("wrapper", "emulator", "game")
    game = arcade.pid_of("game")
    home = cgroup_of(game)
    arcade.start("oozectl", "meter", "credit", "--pid", program.pid)
    arcade.wait_for_log("plays")
    kill_at_once(meters(arcade))
    wait_until("frozen", game)

    (arcade.folder / "playing").touch()
    process = arcade.start("oozectl", "meter", "credit", "--pid", program.pid, "--while", "playing")
    wait_until("playing", game, program.pid)
    (arcade.folder / "playing").unlink()
    assert (process.wait(PATIENCE), cgroup_of(game)) == (0, home)
    assert not (home / f"ooze-game-{program.pid}").exists()


def test_the_cgroup_is_used_where_there_is_one(open_arcade, freezer):
    arcade = open_arcade()
    process = play(arcade, "command", "setsid drawer game; true")
    game = arcade.pid_of("game")
    arcade.run_out()
    wait_until("frozen", game)
    cgroup = cgroup_of(game)
    arcade.give_up()
    process.wait(PATIENCE)
    assert (cgroup == cgroup_of("self"), cgroup.exists()) == (freezer == "signals",) * 2


@pytest.mark.parametrize("name", ["oozed", "ooze-input", "ooze-window", "ooze-watchdog"])
def test_the_overlays_own_processes_run_on_though_the_game_started_them(open_arcade, name):
    arcade = open_arcade()
    arcade.install(name, EMULATOR)
    play(arcade, "command", f"{name} helper & emulator game")
    game, helper = arcade.pid_of("game"), arcade.pid_of("helper")
    arcade.run_out()
    wait_until("frozen", game)
    assert state_of(helper) == "playing"


@pytest.mark.skipif(os.geteuid() != 0, reason="it takes root to be two users")
def test_another_users_process_is_frozen_and_killed_by_the_cgroup(open_arcade, freezer):
    arcade = open_arcade()
    # It may use the socket and make a cgroup, but not signal root.
    player = [
        "setpriv",
        "--reuid",
        "65534",
        "--inh-caps",
        "+dac_override",
        "--ambient-caps",
        "+dac_override",
    ]
    program = arcade.start("sh", "-c", f"emulator game & exec {' '.join(player)} sleep 1000")
    game = arcade.pid_of("game")
    wait_for(lambda: arcade.processes("sleep"), "the program to give up root")
    arcade.start(*player, "oozectl", "meter", "credit", "--pid", program.pid, "--kill-after=0.1s")
    arcade.run_out()
    if freezer == "signals":
        arcade.wait_for_log("cannot freeze or end 'emulator'")
        return
    wait_until("frozen", game)
    arcade.give_up()
    wait_until("gone", game)


@pytest.mark.parametrize("number", [signal.SIGSTOP, signal.SIGTTIN], ids=["STOP", "TTIN"])
def test_a_stopped_game_is_not_charged(open_arcade, number):
    arcade = open_arcade()
    # The kernel drops SIGTTIN for a job that has no parent in its session.
    play(arcade, "command", f"set -m; emulator game & {WAIT}")
    game = arcade.pid_of("game")
    os.kill(game, number)
    arcade.wait_for_log("is not charged")
    arcade.daemon.ok("clock advance 1m")
    assert arcade.timer()["remaining"] == "600.000"
    os.kill(game, signal.SIGCONT)
    arcade.run_out()


def test_a_game_that_draws_is_charged_though_its_wrapper_is_stopped(open_arcade):
    arcade = open_arcade()
    play(arcade, "command", "wrapper drawer game; true")
    arcade.pid_of("game")
    os.kill(*arcade.processes("wrapper"), signal.SIGSTOP)
    let_it_draw(arcade, 50)
    arcade.run_out()


def test_a_launcher_that_waits_after_a_crash_is_not_charged_but_its_next_game_is(open_arcade):
    arcade = open_arcade()
    play(arcade, "hooks", "drawer game; emulator dialog; exec drawer next")
    game = arcade.pid_of("game")
    let_it_draw(arcade, 75)
    os.kill(game, signal.SIGKILL)
    arcade.pid_of("dialog")
    arcade.wait_for_log("is not charged")
    arcade.daemon.ok("clock advance 1m")
    assert arcade.timer()["remaining"] == "600.000"
    arcade.quit("dialog")
    arcade.run_out()


@pytest.mark.parametrize("round_", range(ROUNDS))
@pytest.mark.parametrize("way", ["command", "hooks"])
def test_the_time_charged_is_the_time_run(open_arcade, freezer, way, round_):
    chance = random.Random(f"{SEED} {round_} {way} {freezer}")
    arcade = open_arcade(clock="real")
    play(arcade, way, STARTS[chance.choice(sorted(STARTS))])
    game = arcade.pid_of("game")
    let_it_draw(arcade, 75)
    idle = []

    def interrupt(begin, end):
        """A gap between frames counts as time not run only here: elsewhere it is the load."""
        began = time.monotonic()
        begin()
        wait_until("frozen", game)
        time.sleep(chance.uniform(1.1, 1.4))
        end()
        let_it_draw(arcade, 2)
        drawn = frames(arcade)
        idle.append(max(b - a for a, b in itertools.pairwise(drawn) if b > began))

    def stop():
        interrupt(lambda: os.kill(game, signal.SIGSTOP), lambda: os.kill(game, signal.SIGCONT))

    def pause():
        ok = arcade.daemon.ok
        interrupt(lambda: ok("timer pause credit"), lambda: ok("timer resume credit"))

    def kill_one():
        kill_at_once([chance.choice(meters(arcade))])

    def kill_both():
        kill_at_once(meters(arcade))

    mishaps = [stop, pause, kill_one, kill_both if way == "hooks" else kill_one]
    for mishap in chance.sample(mishaps, len(mishaps)):
        mishap()
        let_it_draw(arcade, 75 if mishap is kill_both else chance.randrange(5, 20))
    os.kill(game, signal.SIGKILL)
    time.sleep(1.5)

    drawn = frames(arcade)
    run, charged = drawn[-1] - drawn[0] - sum(idle), 600 - float(arcade.timer()["remaining"])
    print(f"run {run:.2f} s, charged {charged:.2f} s")
    assert abs(run - charged) < 1
    (arcade.folder / "never").write_text("\n")
    wait_for(lambda: not arcade.processes(), "everything to end")
