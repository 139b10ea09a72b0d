"""Every error of oozectl is followed by a line that says what to type next."""

import os
import re
import shlex
import subprocess

import pytest
from disk import full_disk
from harness import OOZECTL
from test_help import COMMANDS


def next_step(done):
    """The last line, without its remark."""
    assert done.returncode > 1
    *_, message, step = done.stderr.splitlines()
    assert message.startswith("oozectl: "), done.stderr
    assert step.startswith("Try: "), done.stderr
    return step.removeprefix("Try: ").split("   # ")[0]


def follow(daemon, step, **options):
    environment = {**daemon.environment, "PATH": f"{OOZECTL.parent}:{os.environ['PATH']}"}
    return subprocess.check_output(step, shell=True, env=environment, text=True, **options)


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("", "oozectl --help"),
        ("frobnicate", "oozectl --help"),
        ("--jsno status", "oozectl --help"),
        ("timer frobnicate", "oozectl timer --help"),
        ("timer start a", "oozectl timer start --help"),
        ("timer start a soon", "oozectl timer start --help"),
        ("text set a b --frobnicate", "oozectl text set --help"),
        ("begin", "oozectl relay --help"),
        ("meter tea -- true", "oozectl meter --help"),
        ("timer pause nobody", "oozectl timer list"),
        ("box get nobody", "oozectl box list"),
        ("sees nobody 1,1", "oozectl cone list"),
        ("sees eye nobody", "oozectl target list"),
        ("text set a b --space nowhere", "oozectl space list"),
        ("picture set a --image nothing", "oozectl image list"),
        ("meter credit --pid 999999999", "ps -e"),
        ("meter credit --pid 999999999 --while art/gone", "ls art"),
        ("timer cancel credit", "oozectl timer get credit"),
        ("space remove game", "oozectl timer list"),
        ("timer wait tea --timeout 1ms", "oozectl timer get tea"),
        ("picture set a art/missing.png", "ls art"),
        ("timer start a 1 --icon missing.png", "ls ."),
        ("wall load w art/missing.txt", "ls art"),
        ("batch art", "ls -ld art"),
        ("snapshot art", "ls -ld ."),
    ],
)
def test_the_step_suits_the_error_and_works(daemon, tmp_path, line, step):
    (tmp_path / "art").mkdir()
    daemon.ok("space set game 4x3", "timer start credit 1m persist protected space=game")
    daemon.ok("timer start tea 3m", "cone set eye")
    assert next_step(daemon.ctl(*line.split(), cwd=tmp_path)) == step
    follow(daemon, step, cwd=tmp_path)


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("timer start a 1 --style neon", r"grep -rh '\^\\\[style' /.*/ooze"),
        ("timer start a 401d", "man ooze-protocol"),
        ("pointer move p 1e9,0", "man ooze-protocol"),
        ("run -- no-such-game", "command -v no-such-game"),
    ],
)
def test_some_steps_look_at_the_system(daemon, line, step):
    assert re.fullmatch(step, next_step(daemon.ctl(*line.split())))


def test_every_command_answers_a_mistake_with_its_own_help(daemon):
    for command in COMMANDS:
        done = daemon.ctl(*command.split(), "--frobnicate", input="")
        assert next_step(done) == f"oozectl {command} --help"


def test_a_full_table_leads_to_its_listing(daemon):
    daemon.ok(*(f"pointer move p{number} 1,1" for number in range(64)))
    assert next_step(daemon.ctl("pointer", "move", "extra", "1,1")) == "oozectl pointer list"


def test_a_full_disk_leads_to_its_state(daemon):
    daemon.ok("timer start credit 1m persist")
    with full_disk(daemon):
        step = next_step(daemon.ctl("timer", "add", "credit", "1m"))
        assert step == "oozectl status"
        assert " storage=ok" not in follow(daemon, step)


def test_no_daemon_at_a_chosen_socket_leads_to_the_usual_one(make_daemon):
    assert next_step(make_daemon().ctl("status")) == "unset OOZE_SOCKET; oozectl status"


def test_the_draw_socket_leads_to_the_group_that_may_do_more(make_daemon):
    daemon = make_daemon()
    draw_socket = daemon.socket.with_name("draw")
    daemon.command += ["--draw-socket", draw_socket]
    done = daemon.start().ctl("--socket", draw_socket, "takings", "total")
    assert next_step(done) == 'sudo usermod -aG ooze "$USER"'


def test_no_permission_never_leads_into_a_group_that_is_not_ours(daemon):
    daemon.socket.chmod(0)
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*plain, OOZECTL, "status"]
    done = subprocess.run(
        command, env=daemon.environment, capture_output=True, text=True, check=False
    )
    assert next_step(done) == f"ls -l {daemon.socket}"


def test_a_step_keeps_the_socket_and_a_name_stays_a_name(daemon, make_daemon):
    name = "it's;$(false)"
    daemon.ok(f"timer start {name} 1m persist protected")
    other = make_daemon()
    step = next_step(other.ctl("--socket", daemon.socket, "timer", "cancel", name))
    assert shlex.split(step)[-1] == name
    assert follow(other, step).startswith(f"name={name} ")


def test_an_answer_of_no_and_a_warning_get_no_step(daemon):
    assert "Try:" not in daemon.ctl("timer", "start", "a", "1m").stderr
    assert daemon.ctl("timer", "use", "a").stderr == ""


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("timer start egg 5 minutes", "5m"),
        ("text set hi Hello there", "in quotes"),
        ("takings list --today", "takings list --since today"),
        ("clear here /", "the shell expands it"),
        ("box set b --space bank", "space set"),
    ],
)
def test_an_ordinary_slip_gets_advice_of_its_own(daemon, line, advice):
    assert advice in daemon.ctl(*line.split()).stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("timer pause nobody", {"cause": "no-object", "subject": "timer"}),
        ("box get nobody", {"cause": "no-object", "subject": "box"}),
        ("timer cancel credit", {"cause": "protected", "subject": "credit"}),
        ("box set b colr=red", {"cause": "unknown-option", "subject": "colr"}),
        ("timer start a", {"cause": "missing-argument", "subject": "DURATION"}),
        ("timer start a soon", {}),
    ],
)
def test_a_connection_can_identify_its_own_last_error(daemon, line, cause):
    daemon.ok("timer start credit 1m persist protected")
    assert daemon.ask("text get earlier").code == "not-found"
    assert daemon.ask(line).code != "ok"
    assert daemon.ok("status", "error get") == cause
    assert daemon.connect().ok("error get") == {}


def test_an_error_in_a_batch_keeps_its_step(daemon):
    done = daemon.ctl("batch", input="box set b\ncone remove nobody\n")
    assert next_step(done) == "oozectl cone list"
