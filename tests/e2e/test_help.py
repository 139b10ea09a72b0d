"""`--help` of every program: its layout, and that its examples do what they show."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from harness import BUILD, OOZECTL, OOZED, PATIENCE, SOURCE
from PIL import Image

PROGRAMS = {
    "oozectl": [OOZECTL],
    "oozed": [OOZED],
    "ooze-pngview": [BUILD / "client/ooze-pngview"],
    "ooze-window": [BUILD / "client/window/ooze-window"],
    "ooze-walls": [sys.executable, "-m", "ooze.walls"],
}
PYTHON_PATH = {"PYTHONPATH": str(SOURCE / "client/python")}
MAP = """<map orientation="orthogonal" width="9" height="9" tilewidth="8" tileheight="8">
<objectgroup name="Walls"><object id="1" x="8" y="8" width="16" height="16"/></objectgroup></map>"""
PAM = b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\nrgba"

# What a headless daemon makes oozectl say, and the meter's account of itself.
REMARKS = re.compile(r"warning: (the overlay cannot be seen|cannot lend)|meter: the game ")


def completions(*words):
    text = subprocess.check_output([OOZECTL, "--complete", *words, ""], text=True)
    return [line.split("\t") for line in text.splitlines()]


def all_commands():
    """From the completion, which takes no account of the help's topics or examples."""
    for noun, description in completions():
        yield from [noun] if description else (f"{noun} {verb}" for verb, _ in completions(noun))


COMMANDS = list(all_commands())
PAGES = [*PROGRAMS, *(f"oozectl {command}" for command in COMMANDS)]


def help_of(page):
    program, *words = page.split()
    if program == "ooze-window" and not PROGRAMS[program][0].exists():
        pytest.skip("ooze-window was not built")
    command = [*PROGRAMS[program], *words, "--help"]
    return subprocess.check_output(command, text=True, env={**os.environ, **PYTHON_PATH})


def example_of(page):
    """Its lines. Only the usage and a sentence may come before it."""
    opening, found, rest = help_of(page).partition("\nExample:\n")
    assert found
    assert len(opening.strip().splitlines()) <= 3, opening
    return [line.removeprefix("  ") for line in rest.split("\n\n")[0].splitlines()]


@pytest.fixture
def home(tmp_path):
    """A folder with the files and programs that the examples name."""
    Image.new("RGBA", (8, 8), "red").save(tmp_path / "logo.png")
    (tmp_path / "level.tmx").write_text(MAP)
    (tmp_path / "frames.pam").write_bytes(PAM * 2)
    scripts = {name: f'exec {" ".join(map(str, words))} "$@"' for name, words in PROGRAMS.items()}
    for name, script in {**scripts, "my-game": "", "mpv": ""}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    return tmp_path


def run_script(script, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes, **options) as shell:
        try:
            output, errors = shell.communicate(timeout=PATIENCE)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    assert shell.returncode == 0, errors
    return output, errors


@pytest.mark.parametrize("page", PAGES)
def test_the_example_does_what_it_shows(start_daemon, home, page):
    lines = example_of(page)
    commands = [line[2:] for line in lines if line.startswith("$ ")]
    assert any(page.removeprefix("oozectl ") in command for command in commands)
    if lines[0].startswith("# Needs "):
        pytest.skip(lines[0])

    daemon = start_daemon(clock="manual" if "--clock manual" in lines[0] else "real")
    environment = {**daemon.environment, **PYTHON_PATH, "PATH": f"{home}:{os.environ['PATH']}"}
    script = "".join(f"echo '$'\n{command}\n" for command in commands)
    output, errors = run_script(script, cwd=home, env=environment)

    shown = ["$" if line.startswith("$ ") else line for line in lines if not line.startswith("# ")]
    pattern = "".join(re.escape(line).replace(r"\.\.\.", ".*") + "\n" for line in shown)
    assert re.fullmatch(pattern, output), output
    complaints = [line for line in errors.splitlines() if line.startswith("oozectl: ")]
    assert [line for line in complaints if not REMARKS.search(line)] == []


def test_only_what_needs_a_screen_or_a_section_goes_unrun():
    pages = (page for page in PAGES if page != "ooze-window")
    unrun = {page for page in pages if example_of(page)[0].startswith("# Needs ")}
    names = "doctor", "selftest", "device watch", "button press", "schedule get"
    assert unrun == {f"oozectl {name}" for name in names}


def test_every_page_fits_a_console_and_has_no_long_list():
    for page in PAGES:
        if page == "ooze-window" and not PROGRAMS[page][0].exists():
            continue
        text = help_of(page)
        # A path that is chosen when building can be of any length.
        assert [line for line in text.splitlines() if len(line) > 80 and " /" not in line] == []
        for group in text.split("\n\n"):
            assert len(re.findall(r"^  -", group, re.MULTILINE)) <= 17, (page, group)


def test_the_overview_has_each_command_once():
    overview = help_of("oozectl")
    for command in COMMANDS:
        assert len(re.findall(rf"^  {command}(?: |$)", overview, re.MULTILINE)) == 1, command


def test_a_command_lists_each_of_its_options_once_and_groups_all_or_none():
    everywhere = set(re.findall(r"^  (--[a-z-]+)", help_of("oozectl"), re.MULTILINE))
    for command in COMMANDS:
        text = help_of(f"oozectl {command}")
        offered = subprocess.check_output(
            [OOZECTL, "--complete", *command.split(), "--"], text=True
        )
        options = {line.split("\t")[0] for line in offered.splitlines()} - everywhere
        assert sorted(re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE)) == sorted(options)
        assert ("\nOptions:\n" in text) == (0 < len(options) <= 6), command


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_wrong_option_leads_to_the_help(program):
    help_of(program)
    mistake = ["missing.tmx"] if program == "ooze-walls" else ["--frobnicate"]
    options = {"capture_output": True, "text": True, "env": {**os.environ, **PYTHON_PATH}}
    done = subprocess.run([*PROGRAMS[program], *mistake], check=False, **options)
    assert done.returncode == 2
    assert f"{program} --help" in done.stderr.splitlines()[-1]


def test_the_help_of_a_noun_opens_with_its_first_example():
    assert example_of("oozectl timer") == example_of("oozectl timer start")


def test_the_report_offers_only_the_options_that_it_takes():
    assert re.findall(r"^  (--\S+)", help_of("oozectl report"), re.M) == ["--since", "--until"]
