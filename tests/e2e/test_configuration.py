"""Configuration files, drop-ins, --set and reloads, as the daemon's user meets them."""

import re
import signal
import subprocess

import pytest
from harness import OOZED, PATIENCE, SOURCE, wait_for


def check(path, *arguments):
    command = [OOZED, "--check-config", "--config", path, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)


def write_drop_ins(config, files):
    folder = config.with_name(config.name + ".d")
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)


def durations(daemon):
    return {row["name"]: float(row["duration"]) for row in daemon.ok("timer list").rows}


def test_drop_ins_follow_the_file_in_order_and_set_comes_last(make_daemon):
    daemon = make_daemon(
        *("--set", "timer.c.d.duration=4", "--set", "timer new.duration=5"),
        config="".join(f"[timer {name}]\nduration=1\npaused\n" for name in ("a", "b", "c.d")),
    )
    write_drop_ins(
        daemon.config,
        {
            "20-late.conf": "[timer b]\nduration=3\n[timer c.d]\nduration=3",
            "10-early.conf": "[timer b]\nduration=2",
            "30-old.conf.dpkg-old": "nonsense",
            ".#30-open-in-an-editor.conf": "nonsense",
        },
    )
    daemon.start()
    assert durations(daemon) == {"a": 1, "b": 3, "c.d": 4, "new": 5}
    assert daemon.ok("timer get b")["state"] == "paused"


@pytest.mark.parametrize(
    ("drop_in", "arguments", "message"),
    [
        ("[display]\nrotat=90", [], "x.conf:2: unknown key 'rotat' in [display]; did you mean"),
        ("\nrotate=90", [], "x.conf:2: 'rotate' comes before any heading"),
        ("#" * 1048577, [], "x.conf: the file is larger than 1 MiB"),
        ("", ["--set", "rotate=90"], "--set rotate=90: the form is SECTION.KEY=VALUE"),
        ("", ["--set", "pointer.main.trial=1"], "did you mean 'trail'?"),
        ("", ["--config", "/no/such/file"], "/no/such/file: No such file"),
    ],
    ids=["key", "heading", "size", "form", "set", "missing"],
)
def test_check_config_says_where_the_fault_is(tmp_path, drop_in, arguments, message):
    config = tmp_path / "ooze.conf"
    config.write_text("[display]\n")
    write_drop_ins(config, {"x.conf": drop_in})
    result = check(config, *arguments)
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("icon=coin", ":1: [timer t] starts before a client can make its icon"),
        ("style=a\n[style a]\nspace=game", ":4: [timer t] starts before a client can make its sp"),
        ("style=a\n[style a]\nstyle=plian", ":4: there is no [style plian]; did you mean 'plain'"),
        ("style=a\n[style a]\nstyle=b\n[style b]\nstyle=a", "is based on itself"),
    ],
)
def test_check_config_refuses_a_timer_that_could_never_start(tmp_path, rest, message):
    (tmp_path / "ooze.conf").write_text(f"[timer t]\nduration=1\n{rest}")
    result = check(tmp_path / "ooze.conf")
    assert result.returncode != 0
    assert message in result.stderr


def test_a_style_may_name_an_icon_that_no_starting_timer_takes(start_daemon):
    config = '[style a]\nicon=coin\n[timer t]\nduration=1\nstyle=a\nicon=""'
    assert durations(start_daemon(config=config)) == {"t": 1}


def test_a_bad_reload_keeps_the_old_settings_and_a_good_one_replaces_them(start_daemon):
    daemon = start_daemon(config="[pointer main]\ncolor=red\n")
    daemon.ok("pointer move main 100,100")

    def color():
        return tuple(daemon.snapshot()[100, 100])

    daemon.config.write_text("[pointer main]\ncolor=blue\nradius=huge\n")
    daemon.process.send_signal(signal.SIGHUP)
    wait_for(lambda: "ooze.conf:3: radius" in daemon.log())
    assert color() == (255, 0, 0, 255)

    daemon.config.write_bytes(b"\xef\xbb\xbf[Pointer main]\r\n\tColor = Blue ; as Notepad saves it")
    daemon.process.send_signal(signal.SIGHUP)
    wait_for(lambda: color() == (0, 0, 255, 255))


def test_the_installed_example_does_nothing_until_it_is_uncommented(start_daemon):
    example = (SOURCE / "daemon/config/ooze.conf").read_text()
    assert all(line[0] in "#;" for line in example.splitlines() if line)
    daemon = start_daemon(config=re.sub("(?m)^;", "", example))
    assert durations(daemon) == {"credit": 0, "idle": 90}


@pytest.mark.parametrize("page", ["docs/input.md", "docs/rules.md", "man/ooze.conf.5.scd"])
def test_the_examples_in_the_manual_are_valid(tmp_path, page):
    examples = re.findall(r"^```\w*\n(.*?)^```", (SOURCE / page).read_text(), re.M | re.S)
    assert examples
    for example in examples:
        (tmp_path / "ooze.conf").write_text(example)
        result = check(tmp_path / "ooze.conf")
        assert result.returncode == 0, result.stderr
