"""`oozectl meter`: a game plays exactly while it is paid for."""

import os
import re
import signal
import time

import pytest
from games import Arcade, state_of, wait_until
from harness import PATIENCE, wait_for

CREDIT = "[timer credit]\nduration=0\npersist\nprotected\nmetered\n"
TWO_DEEP = ("wrapper", "wrapper", "emulator", "game")


@pytest.fixture
def open_arcade(start_daemon, tmp_path):
    arcades = []

    def open_one(credit="3m", config=CREDIT, freezer="cgroup", **options):
        arcades.append(Arcade(tmp_path, start_daemon(config=config, **options), freezer))
        if credit:
            arcades[0].daemon.ok(f"timer add credit {credit}")
        return arcades[0]

    yield open_one
    for arcade in arcades:
        arcade.close()


@pytest.fixture
def arcade(open_arcade):
    return open_arcade()


def meter(arcade, *command, options=()):
    return arcade.start("oozectl", "meter", "credit", *options, "--", *command)


def attach(arcade, *options):
    return arcade.start("oozectl", "meter", "credit", *options)


def test_credit_runs_only_during_the_game_and_the_status_is_the_programs(arcade):
    arcade.daemon.ok("clock advance 1m")
    process = meter(arcade, *TWO_DEEP)
    arcade.pid_of("game")
    arcade.daemon.ok("clock advance 1m")
    arcade.quit("game", 7)
    assert process.wait(PATIENCE) == 7
    arcade.wait_for_timer("paused")
    arcade.daemon.ok("clock advance 1m")
    assert arcade.timer()["remaining"] == "120.000"
    assert not arcade.processes()


def test_the_program_gets_its_words_its_streams_and_its_signals_untouched(arcade):
    script = 'cat; printf "%s\\n" "$@"; grep SigBlk /proc/self/status; kill -SEGV $$'
    words = ["--help", "--json", "a b"]
    result = arcade.daemon.ctl(
        "meter", "credit", "--", "bash", "-c", script, "", *words, input="in\n"
    )
    assert result.stdout.splitlines() == ["in", *words, "SigBlk:\t0000000000000000"]
    assert result.returncode == 128 + signal.SIGSEGV
    assert meter(arcade, "no-such-emulator").wait(PATIENCE) == 127


def test_an_emulator_two_wrappers_deep_is_frozen_thawed_by_a_coin_and_ended_without(arcade):
    script = "(setsid emulator stray &); wrapper wrapper emulator game"
    process = meter(arcade, "sh", "-c", script, options=["--continue", "30s"])
    pids = arcade.pid_of("game"), arcade.pid_of("stray")

    arcade.run_out()
    wait_until("frozen", *pids, *arcade.processes("wrapper"))
    assert state_of(process.pid) == state_of(arcade.standby()) == "playing"
    assert arcade.timer("credit/continue")["remaining"] == "30.000"
    arcade.daemon.ok("clock advance 29s", "timer add credit 1m")
    wait_until("playing", *pids)
    assert arcade.timer("credit/continue").code == "not-found"

    arcade.run_out()
    assert arcade.timer("credit/continue")["remaining"] == "30.000"
    arcade.give_up()
    assert process.wait(PATIENCE) == 128 + signal.SIGTERM
    assert not arcade.processes()
    assert [line.partition("the game ")[2] for line in arcade.log().splitlines()] == [
        "plays: 'credit' has 3:00 left",
        "is frozen: 'credit' is empty",
        "plays: 'credit' has 1:00 left",
        "is frozen: 'credit' is empty",
        "is ended: 'credit' got no coin in time",
    ]


def test_a_game_that_will_not_quit_is_killed_and_a_late_coin_stays_whole(arcade):
    process = meter(arcade, "emulator", "game", "stubborn", options=["--kill-after=1s"])
    arcade.pid_of("game")
    arcade.run_out()
    arcade.give_up()
    arcade.wait_for_timer("paused")
    arcade.daemon.ok("timer add credit 1m", "clock advance 3s")
    assert process.wait(PATIENCE) == 128 + signal.SIGKILL
    assert arcade.timer()["remaining"] == "60.000"
    assert "did not quit, and is killed" in arcade.log()


def test_with_no_credit_the_command_waits_for_a_coin_or_never_starts(open_arcade):
    arcade = open_arcade(credit=None)
    process = meter(arcade, "touch", "started")
    arcade.wait_for_timer("running", "credit/continue")
    arcade.give_up()
    assert process.wait(PATIENCE) == 1
    assert meter(arcade, "touch", "started", options=["--continue=0"]).wait(PATIENCE) == 1
    assert not (arcade.folder / "started").exists()

    wait_for(lambda: arcade.timer("credit/continue").code == "not-found")
    process = meter(arcade, "touch", "started")
    arcade.wait_for_timer("running", "credit/continue")
    arcade.daemon.ok("timer add credit 1m")
    assert process.wait(PATIENCE) == 0
    assert (arcade.folder / "started").exists()


@pytest.mark.parametrize(("stop", "go"), [("pause", "resume"), ("hold", "release")])
def test_a_paused_or_held_timer_freezes_the_game_with_no_countdown(arcade, stop, go):
    meter(arcade, *TWO_DEEP)
    game = arcade.pid_of("game")
    arcade.daemon.ok(f"timer {stop} credit")
    wait_until("frozen", game)
    os.kill(game, signal.SIGCONT)
    wait_until("frozen", game)
    assert arcade.timer("credit/continue").code == "not-found"
    arcade.daemon.ok(f"timer {go} credit")
    wait_until("playing", game)


@pytest.mark.parametrize("freezer", ["cgroup", "signals"])
def test_a_shell_with_job_control_does_not_notice_the_freeze(open_arcade, freezer):
    arcade = open_arcade(freezer=freezer)
    process = meter(arcade, "bash", "-c", "set -m; emulator game; exit $?")
    game = arcade.pid_of("game")
    for _ in range(10):
        arcade.daemon.ok("timer pause credit")
        wait_until("frozen", game)
        arcade.daemon.ok("timer resume credit")
        wait_until("playing", game)
    arcade.quit("game", 3)
    assert process.wait(PATIENCE) == 3


def test_a_free_timer_lets_games_run_and_spends_nothing(open_arcade):
    arcade = open_arcade(credit=None)
    arcade.daemon.ok("timer set credit free")
    meter(arcade, *TWO_DEEP)
    game = arcade.pid_of("game")
    arcade.daemon.ok("timer add credit 1m", "clock advance 1h")
    assert (arcade.timer()["remaining"], state_of(game)) == ("60.000", "playing")
    arcade.daemon.ok("timer set credit free=no")
    arcade.run_out()
    wait_until("frozen", game)


def test_a_stopped_daemon_freezes_the_game_and_charges_nothing_for_that_time(open_arcade):
    arcade = open_arcade(clock="real")
    began = time.monotonic()
    process = meter(arcade, *TWO_DEEP)
    game = arcade.pid_of("game")
    arcade.daemon.process.send_signal(signal.SIGSTOP)
    wait_until("frozen", game)
    frozen = time.monotonic()
    time.sleep(2)
    assert state_of(game) == "frozen"
    frozen = time.monotonic() - frozen
    arcade.daemon.process.send_signal(signal.SIGCONT)
    wait_until("playing", game)
    arcade.quit("game")
    assert process.wait(PATIENCE) == 0
    arcade.wait_for_timer("paused")
    # It played through the first second of silence, and that is charged.
    assert 0.9 < 180 - float(arcade.timer()["remaining"]) <= time.monotonic() - began - frozen + 0.5
    assert "is frozen: the daemon" in arcade.log()


def test_a_game_that_ends_while_the_daemon_hangs_still_gets_its_refund(open_arcade):
    arcade = open_arcade(clock="real")
    began = time.monotonic()
    process = meter(arcade, "emulator", "game")
    game = arcade.pid_of("game")
    arcade.daemon.process.send_signal(signal.SIGSTOP)
    wait_until("frozen", game)
    played = time.monotonic() - began
    process.terminate()
    wait_until("gone", game)
    time.sleep(1)
    arcade.daemon.process.send_signal(signal.SIGCONT)
    process.wait(PATIENCE)
    assert 0.9 < 180 - float(arcade.timer()["remaining"]) < played + 0.5


def test_a_killed_daemon_freezes_the_game_until_it_is_back(arcade):
    meter(arcade, *TWO_DEEP)
    game = arcade.pid_of("game")
    arcade.daemon.kill()
    wait_until("frozen", game)
    arcade.daemon.start()
    wait_until("playing", game)
    assert arcade.timer()["remaining"] == "180.000"

    arcade.run_out()
    arcade.daemon.restart()
    arcade.wait_for_timer("running", "credit/continue")
    assert state_of(game) == "frozen"


def test_whichever_process_is_killed_the_other_carries_on_again_and_again(arcade):
    process = meter(arcade, *TWO_DEEP)
    game = arcade.pid_of("game")
    first = arcade.standby()
    os.kill(first, signal.SIGKILL)
    arcade.wait_for_log("its second process")
    second = arcade.standby(other_than=first)

    process.kill()
    arcade.wait_for_log("carries on")
    third = arcade.standby(other_than=second)
    arcade.run_out()
    wait_until("frozen", game)

    os.kill(second, signal.SIGKILL)
    arcade.wait_for_log("carries on", 2)
    assert (state_of(third), state_of(game)) == ("playing", "frozen")
    arcade.daemon.ok("timer add credit 1m")
    wait_until("playing", game)
    arcade.quit("game")
    wait_for(lambda: not arcade.processes(), "the meter to end")
    arcade.wait_for_timer("paused")
    assert arcade.timer()["remaining"] == "60.000"


def test_a_stopped_meter_is_woken_by_its_second_process(arcade):
    process = meter(arcade, *TWO_DEEP)
    game = arcade.pid_of("game")
    process.send_signal(signal.SIGSTOP)
    arcade.run_out()
    wait_until("frozen", game)


def test_a_meter_that_is_killed_while_it_waits_for_a_coin_starts_nothing(open_arcade):
    arcade = open_arcade(credit=None)
    process = meter(arcade, "touch", "started")
    arcade.wait_for_timer("running", "credit/continue")
    process.kill()
    wait_for(lambda: not arcade.processes(), "the standby to end")
    assert not (arcade.folder / "started").exists()


@pytest.mark.parametrize("target", ["first", "second"])
def test_sigterm_ends_even_a_frozen_game_and_keeps_the_credit(arcade, target):
    process = meter(arcade, *TWO_DEEP)
    game = arcade.pid_of("game")
    arcade.daemon.ok("timer hold credit")
    wait_until("frozen", game)
    os.kill(process.pid if target == "first" else arcade.standby(), signal.SIGTERM)
    assert process.wait(PATIENCE) == 128 + signal.SIGTERM
    assert not arcade.processes()
    assert arcade.timer()["remaining"] == "180.000"
    assert "the meter got the signal 'Terminated'" in arcade.log()


def test_a_game_that_outlives_its_wrapper_is_ended_and_the_log_says_why(arcade):
    process = meter(arcade, "sh", "-c", "setsid emulator game & emulator wrapper")
    game = arcade.pid_of("game")
    arcade.quit("wrapper", 4)
    assert (process.wait(PATIENCE), state_of(game)) == (4, "gone")
    assert "'emulator' has outlived the program" in arcade.log()


def test_a_cancelled_timer_is_an_empty_one(arcade):
    meter(arcade, *TWO_DEEP)
    game = arcade.pid_of("game")
    arcade.daemon.ok("timer cancel credit force")
    wait_until("frozen", game)
    arcade.wait_for_timer("running", "credit/continue")
    arcade.daemon.ok("timer start credit 1m persist metered")
    wait_until("playing", game)


def test_a_timer_that_is_not_metered_becomes_so_and_loses_its_pause(open_arcade):
    arcade = open_arcade(config="[timer credit]\nduration=0\npersist\nprotected\npaused\n")
    process = meter(arcade, *TWO_DEEP)
    arcade.wait_for_timer("running")
    arcade.quit("game")
    assert (process.wait(PATIENCE), arcade.timer()["state"]) == (0, "paused")
    assert (arcade.timer()["metered"], arcade.timer()["halted"]) == ("yes", "no")


def test_a_pause_outlasts_the_game_and_holds_up_the_next(arcade):
    arcade.daemon.ok("timer pause credit")
    process = meter(arcade, "touch", "started")
    arcade.wait_for_log("the game waits: 'credit' is paused")
    assert arcade.timer()["halted"] == "yes"
    assert not (arcade.folder / "started").exists()
    arcade.daemon.ok("timer resume credit")
    assert process.wait(PATIENCE) == 0


def test_pid_meters_a_running_program_and_never_itself(arcade):
    script = "oozectl meter credit --pid $$ & wrapper wrapper emulator game"
    program = arcade.start("bash", "-c", script)
    game = arcade.pid_of("game")
    arcade.run_out()
    wait_until("frozen", program.pid, game)
    arcade.daemon.ok("timer add credit 1m")
    wait_until("playing", program.pid, game)
    arcade.run_out()
    arcade.give_up()
    assert program.wait(PATIENCE) == -signal.SIGTERM
    wait_for(lambda: not arcade.processes(), "the game and the meter to end")


def test_pid_freezes_a_program_until_there_is_a_daemon_and_exits_with_1_at_game_over(arcade):
    program = arcade.start(*TWO_DEEP)
    game = arcade.pid_of("game")
    arcade.daemon.stop()
    process = attach(arcade, "--pid", program.pid)
    wait_until("frozen", game)
    arcade.daemon.start()
    wait_until("playing", game)
    arcade.run_out()
    arcade.give_up()
    assert (process.wait(PATIENCE), state_of(game)) == (1, "gone")


def test_while_lets_a_frozen_program_go_when_the_file_does(arcade):
    program = arcade.start("emulator", "game")
    (arcade.folder / "playing").touch()
    process = attach(arcade, "--pid", program.pid, "--while", "playing")
    arcade.run_out()
    wait_until("frozen", program.pid)
    (arcade.folder / "playing").unlink()
    assert (process.wait(PATIENCE), state_of(program.pid)) == (0, "playing")


def test_a_launcher_may_tidy_up_after_game_over_but_not_start_another_game(arcade):
    script = "wrapper emulator game; sh -c 'sleep 0.1; touch tidied'; wrapper emulator next; exit 9"
    launcher = arcade.start("bash", "-c", script)
    arcade.pid_of("game")
    process = attach(arcade, "--launcher", launcher.pid)
    arcade.run_out()
    arcade.give_up()
    assert (launcher.wait(PATIENCE), process.wait(PATIENCE)) == (9, 1)
    assert (arcade.folder / "tidied").exists()
    assert not arcade.processes()


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("absent -- touch started", 3, "absent"),
        ("brief -- touch started", 2, "'brief' is not persistent"),
        ("credit --continue soon -- touch started", 2, "soon"),
        ("credit --continue=-1s -- touch started", 2, "-1s"),
        ("credit --grace soon -- touch started", 2, "soon"),
        ("credit --kill-after=-1s -- touch started", 2, "-1s"),
        ("credit* -- touch started", 2, "credit*"),
        (f"{'n' * 56} -- touch started", 2, "55 bytes"),
        ("credit", 2, "exactly one"),
        ("credit --pid 4194304 -- touch started", 2, "exactly one"),
        ("credit --pid game", 2, "game"),
        ("credit --pid 0", 2, "0"),
        ("credit --pid 4194304", 3, "there is no process 4194304"),
        ("credit --pid DAEMON", 2, "'oozed', which is not a game"),
        ("credit --socket absent -- touch started", 4, "is oozed running?"),
    ],
)
def test_bad_input_is_refused_with_the_cause_and_changes_nothing(arcade, words, status, cause):
    arcade.daemon.ok("timer start brief 1m paused")
    watcher = arcade.daemon.watch()
    words = words.replace("DAEMON", str(arcade.daemon.process.pid)).split()
    assert arcade.run("oozectl", "meter", *words) == status
    assert cause in arcade.log()
    assert not (arcade.folder / "started").exists()
    assert watcher.events() == []


def test_a_refused_timer_leaves_a_pid_frozen_and_ends_a_launchers_game(arcade):
    program = arcade.start("wrapper", "emulator", "game")
    game = arcade.pid_of("game")
    assert arcade.run("oozectl", "meter", "absent", "--pid", program.pid) == 3
    wait_until("frozen", game, program.pid)
    assert re.search("the game is frozen: .*absent", arcade.log())
    assert arcade.run("oozectl", "meter", "absent", "--launcher", program.pid) == 3
    assert program.wait(PATIENCE) == 128 + signal.SIGTERM


def test_game_over_stays_on_the_screen_for_three_seconds(arcade):
    process = meter(arcade, *TWO_DEEP)
    game = arcade.pid_of("game")
    arcade.run_out()
    began = time.monotonic()
    arcade.daemon.ok("clock advance 10s")
    wait_until("gone", game)
    wait_for(lambda: arcade.timer("credit/continue").code == "not-found", "GAME OVER to go")
    assert time.monotonic() - began >= 3
    assert process.wait(PATIENCE) == 128 + signal.SIGTERM


def test_the_next_game_need_not_wait_for_game_over_to_go(arcade):
    meter(arcade, *TWO_DEEP)
    arcade.run_out()
    arcade.daemon.ok("clock advance 10s")
    arcade.wait_for_log("got no coin")
    arcade.daemon.ok("timer add credit 1m")
    meter(arcade, "emulator", "next")
    arcade.pid_of("next")
    assert (arcade.timer("credit/continue").code, arcade.timer()["state"]) == (
        "not-found",
        "running",
    )


@pytest.mark.parametrize("options", [[], ["--grace=1h"]])
def test_a_second_meter_on_the_timer_or_on_the_process_is_refused(arcade, options):
    program = arcade.start("emulator", "game")
    attach(arcade, "--pid", program.pid, *options)
    wait_for(lambda: arcade.timer()["runs"] == "1", "the first meter")
    others = meter(arcade, "touch", "started"), attach(arcade, "--pid", program.pid)
    assert [other.wait(PATIENCE) for other in others] == [1, 1]
    assert "is not started" in arcade.log()
    assert "has a meter already" in arcade.log()
    assert not (arcade.folder / "started").exists()
    assert (state_of(program.pid), arcade.timer()["runs"]) == ("playing", "1")


def test_grace_is_free_and_needs_credit(open_arcade):
    arcade = open_arcade(credit=None)
    process = meter(arcade, *TWO_DEEP, options=["--grace=1h"])
    arcade.wait_for_log("the game waits")
    arcade.daemon.ok("timer add credit 1m")
    arcade.wait_for_log("loads, at no charge")
    arcade.daemon.ok("clock advance 30s", "timer pause credit")
    wait_until("frozen", arcade.pid_of("game"))
    process.terminate()
    process.wait(PATIENCE)
    assert arcade.daemon.ok("timer resume credit", "timer get credit")["remaining"] == "60.000"

    began = time.monotonic()
    meter(arcade, "emulator", "next", options=["--grace=1s"])
    arcade.wait_for_log("the game plays")
    assert time.monotonic() - began >= 1
    arcade.run_out()


@pytest.mark.parametrize(
    ("command", "patience", "status"),
    [
        ("echo 6 >game.quit", "1h", 6),
        ('kill -USR2 "$OOZE_GAME_PID"', "1h", 128 + signal.SIGUSR2),
        ("false", "1h", 128 + signal.SIGTERM),
        ("sleep 1000", "0.5s", 128 + signal.SIGTERM),
    ],
)
def test_quit_is_tried_before_sigterm(arcade, command, patience, status):
    options = ["--quit", command, "--kill-after", patience]
    process = meter(arcade, "emulator", "game", options=options)
    arcade.pid_of("game")
    arcade.run_out()
    arcade.give_up()
    assert process.wait(PATIENCE) == status
    wait_for(lambda: not arcade.processes(), "the command to end too")
