"""The manual pages as `man` shows them, which is not always what their source says."""

import re
import subprocess

import pytest
from harness import BUILD, SOURCE
from test_help import COMMANDS, example_of, help_of

PAGES = sorted(path.name.split(".scd")[0] for path in SOURCE.glob("man/*.scd*"))


def source_of(page):
    generated = BUILD / f"man/{page}.scd"
    return (generated if generated.exists() else SOURCE / f"man/{page}.scd").read_text()


def lines_of(page):
    """With a line for each paragraph."""
    roff = subprocess.check_output(["scdoc"], input=source_of(page), text=True)
    command = ["groff", "-man", "-k", "-t", "-ww", "-Tutf8", "-P-cbou", "-rLL=2000n"]
    done = subprocess.run(command, input=roff, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return [line.strip() for line in done.stdout.splitlines()]


@pytest.mark.parametrize("page", PAGES)
def test_no_backslash_is_lost(page):
    """scdoc drops one before any character, even in a literal block."""
    assert set(re.findall(r"\\(.)", source_of(page), re.DOTALL)) <= set("\\*_#")


@pytest.mark.parametrize("page", PAGES)
def test_a_literal_block_is_shown_as_it_is_written(page):
    lines = lines_of(page)
    for block in source_of(page).split("```")[1::2]:
        for line in block.splitlines():
            assert line.strip().replace("\\\\", "\\") in lines


@pytest.mark.parametrize("page", PAGES)
def test_no_star_or_underscore_of_a_word_is_taken_for_markup(page):
    shown = "\n".join(lines_of(page))
    source = source_of(page)
    assert shown.count("*") == source.count("\\*") + sum(
        block.count("*") for block in source.split("```")[1::2]
    ) - source.count("\\\\*")
    for word in re.findall(r"[A-Za-z0-9]+(?:_[A-Za-z0-9]+)+", source):
        assert word in shown


def test_the_first_example_of_the_protocol_starts_a_timer(daemon):
    lines = lines_of("ooze-protocol.7")
    command = lines[lines.index("SYNOPSIS") + 1].replace("/run/ooze/ooze.sock", str(daemon.socket))
    assert subprocess.check_output(command, shell=True, text=True) == "ok\n"
    assert daemon.ok("timer get tea")["remaining"] == "180.000"


def test_each_command_has_the_example_of_its_help():
    shown = "\n".join(lines_of("oozectl.1"))
    for command in COMMANDS:
        assert "\n".join(example_of(f"oozectl {command}")) in shown


@pytest.mark.parametrize("program", ["oozed.8", "ooze-pngview.1", "ooze-walls.1", "ooze-window.1"])
def test_each_option_of_a_program_is_in_its_page(program):
    options = re.findall(r"^  (-[a-z-]+)", help_of(program.split(".")[0]), re.MULTILINE)
    terms = " ".join(line for line in lines_of(program) if line.startswith("-"))
    assert options
    assert set(options) - {"-h"} <= set(terms.replace(",", " ").split())
