"""oozectl's single requests: its grammar, output, exit codes, help and completion."""

import json
import os
import re
import shutil
import signal
import subprocess

import pytest
from harness import BUILD, OOZECTL, SOURCE, fields

AWKWARD = 'a "b" \\n\n\t$(c) é=日本 \x01'
EYE = "cone set eye at=0,0 facing=0 fov=90 range=100"


def printed(daemon, *arguments, status=0):
    done = daemon.ctl(*arguments)
    assert done.returncode == status, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "line",
    [
        "timer start t 90 --label Hi --paused --charges 3",
        "timer start --paused t --label=Hi 1:30 --charges=3 --no-persist",
        "TIMER Start t 1m30s label=Hi paused charges=3 --persist=no",
    ],
)
def test_options_are_read_in_every_spelling(daemon, line):
    assert printed(daemon, *line.split()) == ""
    timer = daemon.ok("timer get t")
    assert (timer["label"], timer["state"], timer["text"]) == ("Hi", "paused", "1:30")


def test_one_dash_begins_a_value_and_a_value_may_look_like_an_option(daemon):
    printed(daemon, "timer", "start", "t", "1m", "--label", "--json")
    assert printed(daemon, "timer", "add", "t", "-30s") == "added=-30.000\n"
    printed(daemon, "pointer", "move", "p", "-5,3")
    assert printed(daemon, "timer", "get", "t", "--field", "label") == "--json\n"


def test_two_dashes_end_the_options(daemon):
    printed(daemon, "timer", "start", "--paused", "no", "1m")
    assert printed(daemon, "timer", "add", "no", "--", "-30s") == "added=-30.000\n"


def test_a_mistyped_field_does_not_call_a_change_that_was_made_a_failure(daemon):
    daemon.ok("timer start credit 0")
    added = daemon.ctl("--field", "remaining", "timer", "add", "credit", "3m")
    loaded = daemon.ctl("--field", "count", "wall", "load", "w", "-", input="1 2 3 4")
    for done, nearest in (added, "'added'"), (loaded, "'segments'"):
        assert (done.returncode, done.stdout) == (0, "")
        assert nearest in done.stderr
    assert daemon.ok("timer get credit")["text"] == "3:00"


@pytest.mark.parametrize(
    "line", ["label timer get t", "label timer list", "repeated timer add t 1", "x cone region c"]
)
def test_a_field_that_is_left_out_when_empty_prints_nothing(daemon, line):
    daemon.ok("timer start t 1", "cone set c fov=0")
    done = daemon.ctl("--field", *line.split())
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_text_survives_every_form_of_output(daemon):
    printed(daemon, "timer", "start", "42", "5s", "--label", AWKWARD)
    assert fields(printed(daemon, "timer", "get", "42")[:-1])["label"] == AWKWARD
    assert printed(daemon, "--field", "label", "timer", "get", "42") == AWKWARD + "\n"
    timer = json.loads(printed(daemon, "--json", "timer", "get", "42"))
    assert (timer["name"], timer["label"], timer["text"]) == ("42", AWKWARD, "5")
    assert (timer["remaining"], timer["persist"]) == (5, False)


def test_a_terminal_is_shown_control_characters_and_does_not_obey_them(daemon):
    def on_a_terminal(*form):
        screen, terminal = os.openpty()
        daemon.ctl(*form, "timer", "get", "t", capture_output=False, stdout=terminal)
        os.close(terminal)
        with open(screen, "rb") as lines:
            return lines.readline().decode()

    label, shown = "é£\x1b[2J\r\x9b1m", r"é£\x1b[2J\x0d\xc2\x9b1m"
    printed(daemon, "timer", "start", "t", "5s", "--label", label)
    assert shown in on_a_terminal()
    assert shown in on_a_terminal("--field=label")
    assert json.loads(on_a_terminal("--json"))["label"] == label


def test_json_explains_in_an_array_for_each_list(daemon):
    daemon.ok(EYE, "wall set 7 10,-5 10,5")
    question = ["--explain", "5,0", "20,0"]
    expected = {
        "visible": [True, False],
        "reason": ["seen", "blocked"],
        "wall": [None, "7"],
        "segment": [None, 0],
    }
    assert json.loads(printed(daemon, "--json", "sees", "eye", *question)) == expected
    assert json.loads(printed(daemon, "--json", "sees", "*", *question)) == [
        {"cone": "eye", **expected}
    ]


def test_a_listing_is_a_line_or_an_element_for_each_item(daemon):
    assert (
        printed(daemon, "timer", "list") == printed(daemon, "--field=name", "timer", "list") == ""
    )
    assert printed(daemon, "--json", "timer", "list") == "[]\n"
    daemon.ok("timer start yes 1", "timer start b 2", EYE)
    assert [fields(row)["name"] for row in printed(daemon, "timer", "list").splitlines()] == [
        "b",
        "yes",
    ]
    assert [row["name"] for row in json.loads(printed(daemon, "--json", "timer", "list"))] == [
        "b",
        "yes",
    ]
    assert printed(daemon, "--field", "text", "timer", "list") == "2.0\n1.0\n"
    assert float(printed(daemon, "--field", "area", "cone", "region", "eye")) == pytest.approx(
        7854, 1e-3
    )


def test_json_gives_every_number_and_flag_of_the_daemon_its_type(daemon):
    daemon.ok(
        f"{EYE} sweep=-5:5 period=2 track=t",
        "timer start t 5m",
        "pointer move p 1,2",
        "wall set w 1,1 2,2",
        "target set t at=5,5",
        "space set s 4x3",
    )
    daemon.client.send(b"image set i 1x1\nrgba")
    daemon.client.reply()
    for noun in ["timer", "pointer", "cone", "wall", "target", "space", "image", None]:
        reply = json.loads(printed(daemon, "--json", *([noun, "list"] if noun else ["status"])))
        for key, value in (reply[0] if noun else reply).items():
            untyped = isinstance(value, str) and re.fullmatch(r"yes|no|-?\d+(\.\d+)?", value)
            assert not untyped, f"add '{key}' to client/ctl/output/json.c"


def test_sees_says_no_only_when_nothing_is_seen(daemon):
    daemon.ok(EYE)
    assert printed(daemon, "sees", "eye", "-5,0", "5,0") == "visible=0,1\n"
    assert printed(daemon, "sees", "eye", "-5,0", status=1) == "visible=0\n"
    assert printed(daemon, "--json", "sees", "eye", "5,0") == '{"visible":[true]}\n'
    assert json.loads(printed(daemon, "--json", "sees", "e*", "5,0")) == [
        {"cone": "eye", "visible": [True]}
    ]
    assert printed(daemon, "--json", "sees", "x*", "5,0", status=1) == "[]\n"


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("timer start busy 5s --if-ready", 1, []),
        ("", 2, ["--help"]),
        ("timr start a 1", 2, ["'timr'", "'timer'"]),
        ("docter", 2, ["'docter'", "'doctor'"]),
        ("wall lod a b", 2, ["'wall lod'", "'wall load'"]),
        ("timer", 2, ["start", "wait"]),
        ("timer start a", 2, ["DURATION"]),
        ("timer start a 3x", 2, ["'3x'"]),
        ("timer start a 1 --lable x", 2, ["'--lable'", "'--label'"]),
        ("timer start a 1 --label", 2, ["needs a value"]),
        ("timer start a 1 --shape rign", 2, ["'rign'", "'ring'"]),
        ("timer start a 1 --paused no", 2, ["--paused=no"]),
        ("timer start -- a 1 --persist", 2, ["'--persist' follows"]),
        ("wall set w 1,1 2,2 --more", 2, ["'more'", "wall load"]),
        ("--jsno status", 2, ["'--jsno'", "'--json'"]),
        ("--field remainig timer get busy", 2, ["'remainig'", "'remaining'"]),
        ("begin", 2, ["batch"]),
        ("snapshot", 2, ["FILE.png"]),
        ("watch --event timer.expird", 2, ["'timer.expired'"]),
        ("--best-effort timer get busy", 2, ["question"]),
        ("--best-effort timer start a 1 --if-ready", 2, ["question"]),
        ("--best-effort timer start a 3x", 2, ["'3x'"]),
        ("timer pause nobody", 3, ["nobody"]),
        ("timer wait nobody", 3, ["nobody"]),
        ("timer start a 401d", 5, ["400 days"]),
        ("timer wait busy --timeout 10ms", 6, ["busy"]),
    ],
)
def test_a_failure_has_its_exit_status_and_names_the_cause(daemon, line, status, words):
    daemon.ok("timer start busy 5s")
    done = daemon.ctl(*line.split())
    assert (done.returncode, done.stdout) == (status, "")
    assert all(word in done.stderr for word in words), done.stderr
    assert bool(done.stderr) == bool(words)


@pytest.mark.parametrize("line", ["status", "timer wait a", "watch", "relay", "timer hold a"])
def test_no_daemon_is_unreachable(make_daemon, line):
    daemon = make_daemon()
    done = daemon.ctl(*line.split(), input="")
    assert done.returncode == 4
    assert str(daemon.socket) in done.stderr


def test_the_socket_option_comes_before_the_environment(daemon, make_daemon):
    assert make_daemon().ctl("status", "--socket", daemon.socket).returncode == 0


def test_best_effort_forgives_a_daemon_that_is_down_or_frozen(make_daemon):
    daemon = make_daemon()
    down = daemon.ctl("--best-effort", "timer", "start", "a", "1")
    daemon.start().process.send_signal(signal.SIGSTOP)
    frozen = daemon.ctl("--best-effort", "timer", "start", "a", "1")
    batch = daemon.ctl("--best-effort", "batch", input="activity\n")
    for done in down, frozen, batch:
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_closed_output_does_not_turn_text_into_requests(daemon):
    daemon.ok('timer start a 1 label="clear *"')
    closed = daemon.ctl("--field=label", "timer", "get", "a", preexec_fn=lambda: os.close(1))
    assert closed.returncode == 5
    daemon.ok("timer get a")


def test_no_permission_names_the_group(daemon):
    daemon.socket.chmod(0)
    # Root passes any permission, so it first gives that up.
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run(
        [*plain, OOZECTL, "status"],
        env=daemon.environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 5
    assert f"group '{daemon.socket.group()}'" in done.stderr


@pytest.mark.parametrize(
    ("line", "warns"),
    [
        ("timer start a 1", True),
        ("timer start a 1 --hidden", False),
        (f"{EYE} --show", True),
        (EYE, False),
        ("activity", False),
    ],
)
def test_it_warns_when_what_it_started_cannot_be_seen(daemon, line, warns):
    done = daemon.ctl(*line.split())
    assert done.returncode == 0
    assert ("cannot be seen (headless)" in done.stderr) == warns


def completions(daemon, *words):
    return [line.split("\t")[0] for line in printed(daemon, "--complete", *words).splitlines()]


def test_every_command_and_option_has_help_and_is_in_the_manual(make_daemon):
    daemon = make_daemon()
    overview = printed(daemon, "--help")
    manual = (BUILD / "man/oozectl.1.scd").read_text()
    commands = re.findall(
        r"^  ([a-z]+(?: [a-z]+)?)\b",
        overview.split("Commands:")[1].split("Options:")[0],
        re.MULTILINE,
    )
    assert {"timer start", "timer hold", "wall load", "sees", "doctor", "demo"} <= set(commands)
    for command in commands:
        page = printed(daemon, *command.split(), "--help")
        assert page.startswith(f"Usage: oozectl {command}")
        assert f"\n*{command}" in manual
        for option in re.findall(r"^  (--[a-z-]+)", page, re.MULTILINE):
            assert f"*{option}" in manual
    assert "--if-ready" in printed(daemon, "help", "timer", "start")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ti", ["timer"]),
        ("--json wall l", ["list", "load"]),
        ("timer start a 1 --sh", ["--shape", "--show-last"]),
        ("timer start a 1 --shape r", ["rect", "rounded", "ring"]),
        ("timer start a 1 --shape=ri", ["ring"]),
        ("timer pause p", ["p1/dash"]),
        ("watch --event sight.e", ["sight.enter"]),
        ("snapshot ", [":files"]),
        ("timer hold a -- ", [":command"]),
    ],
)
def test_completion_offers_what_fits(daemon, line, expected):
    daemon.ok("timer start p1/dash 1")
    assert completions(daemon, *line.split(" ")) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [("timer sta", "start"), ("timer set a --shape = ri", "ring"), ("timer get a : b", r"b\$c")],
)
def test_bash_completes(daemon, words, expected):
    daemon.ok("timer start a:b$c 1")
    script = """. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _oozectl "$1" "${COMP_WORDS[-1]}"; printf %s "${COMPREPLY[@]}" """
    command = [
        "bash",
        "-c",
        script,
        "-",
        SOURCE / "client/completion/oozectl",
        OOZECTL,
        *words.split(),
    ]
    assert subprocess.check_output(command, env=daemon.environment, text=True) == expected


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
def test_zsh_completes(make_daemon):
    script = """zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell "path=($2 \\$path) fpath=($1 \\$fpath); autoload compinit; compinit -uD"
        zpty -w shell $'oozectl timer sta\\t--shape=ri\\t\\C-aprint -r DONE:$((1 + 1)) '
        zpty -r shell line '*DONE:2*'$'\\n'; print -r -- ${line##*DONE:2 }; zpty -d shell"""
    command = ["zsh", "-fc", script, "-", SOURCE / "client/completion", OOZECTL.parent]
    line = subprocess.check_output(command, env=make_daemon().environment, text=True, timeout=60)
    assert line.strip() == "oozectl timer start --shape=ring"
