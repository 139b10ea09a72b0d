"""The example game, played against a real daemon."""

import os
import pty
import subprocess
import termios

import pytest
from harness import BUILD, PATIENCE, fields, wait_for

HEIST = BUILD / "client/examples/heist/heist"
WINNING_SEED = "10"
LOSING_SEED = "7"


def play(daemon, *arguments):
    done = subprocess.run(
        [HEIST, *arguments],
        env=daemon.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=PATIENCE,
        check=True,
    )
    return done.stderr.decode(), done.stdout


def test_it_plays_itself_alike_from_a_seed_and_leaves_nothing_behind(start_daemon):
    daemon = start_daemon(size="96x54")
    watcher = daemon.watch("heist/guard*")
    result, _ = play(daemon, "--auto", "--step", "--seed", WINNING_SEED)
    assert result.startswith("heist: won")
    assert fields(result)["diamonds"] == "7/7"
    assert int(fields(result)["dashes"]) > 0
    assert any(event.startswith("sight.enter") for event in watcher.events())
    assert play(daemon, "--auto", "--step", "--seed", WINNING_SEED)[0] == result
    kinds = ("cone", "wall", "timer", "pointer", "image", "space")
    wait_for(lambda: not any(daemon.ok(f"{kind} list").rows for kind in kinds))


def test_a_guard_that_sees_the_player_runs_them_down(start_daemon):
    result, _ = play(start_daemon(size="96x54"), "--step", "--seed", LOSING_SEED)
    assert result.startswith("heist: caught")
    assert int(fields(result)["alarms"]) > 0


def test_a_recording_has_thirty_pictures_a_second(start_daemon):
    _, stream = play(start_daemon(size="192x108"), "--auto", "--record", "--seconds", "1")
    pictures = [part.partition(b"ENDHDR\n")[2] for part in stream.split(b"P7\nWIDTH 192\n")[1:]]
    assert [len(picture) for picture in pictures] == [192 * 108 * 4] * 30
    assert len(set(pictures)) == 30


def player(daemon):
    reply = daemon.ask("pointer get heist/player")
    return (float(reply["x"]), float(reply["y"])) if reply.code == "ok" else None


def test_the_keys_and_a_pointer_steer_and_the_terminal_is_given_back(start_daemon):
    daemon = start_daemon(clock="real", size="480x300")
    keyboard, terminal = pty.openpty()
    before = termios.tcgetattr(terminal)
    with subprocess.Popen(
        [HEIST, "--seed", WINNING_SEED], env=daemon.environment, stdin=terminal
    ) as game:
        try:
            x, y = wait_for(lambda: player(daemon))
            wait_for(lambda: termios.tcgetattr(terminal) != before)
            daemon.ok("pointer move main 0,0")
            os.write(keyboard, b"\x1b[A")
            wait_for(lambda: player(daemon)[1] < y - 10)
            assert player(daemon)[0] == pytest.approx(x)
            os.write(keyboard, b" ")
            wait_for(lambda: daemon.ok("timer get heist/dash")["charges"] == "1")
            daemon.ok("pointer move main 25,210")
            wait_for(lambda: player(daemon) == pytest.approx((50, 390), abs=5))
        finally:
            os.write(keyboard, b"q\n")
    assert game.returncode == 0
    assert termios.tcgetattr(terminal) == before
    os.close(keyboard)
    os.close(terminal)
