"""A plugin that runs the last release's end-to-end tests on a mixture of its build and today's.

The daemon is always today's.

    todays-programs    so are oozectl, libooze with its headers, and the example game
    released-clients   those are the release's
    todays-library     programs are compiled with the release, and load today's libooze
"""

import os
import re
import subprocess
from pathlib import Path

import harness
import pytest
from exception_list import excuses, matches

TODAY = harness.BUILD
RELEASED = harness.SOURCE / "build"

# These look at how the release was put together, and not at anything that a program or a person
# can depend on. Today's tests look at today's build; test_compat.py compares the two libraries.
ABOUT_THE_BUILD = [
    "test_library.py::test_exactly_the_listed_symbols_are_exported_each_with_a_version",
    "test_library.py::test_the_abi_is_the_stored_one",
    "test_library.py::test_nothing_else_is_linked[path1-*]",
    "test_drawing.py::test_fonts_are_loaded_only_for_a_label",  # it looks for libfcft
    # That oozectl's table of keys is complete, which no release's stays once replies gain keys.
    "test_oozectl.py::test_json_gives_every_number_and_flag_of_the_daemon_its_type",
]


def pytest_addoption(parser):
    choices = ["todays-programs", "released-clients", "todays-library"]
    parser.addoption("--mixture", choices=choices)


def pytest_configure(config):
    """The tests' modules are not imported yet, so they will take these values."""
    if config.option.mixture != "todays-programs":
        harness.BUILD, harness.OOZECTL = RELEASED, RELEASED / "client/oozectl"
    if config.option.mixture == "todays-library":
        os.environ["LD_LIBRARY_PATH"] = str(TODAY / "client/.libs")

    import pictures

    # It would skip every label unless the daemon uses the same library for fonts.
    pictures.needs_fonts = lambda: None


@pytest.fixture(autouse=True)
def game_without_libtools_wrapper(request, monkeypatch):
    """The wrapper would put the release's library first."""
    if request.config.option.mixture == "todays-library" and hasattr(request.module, "HEIST"):
        game = RELEASED / "client/examples/heist/.libs/heist"
        loaded = subprocess.check_output(["ldd", game], text=True)
        assert TODAY in Path(re.search(r"libooze\S* => (.+) \(", loaded)[1]).parents
        monkeypatch.setattr(request.module, "HEIST", game)


@pytest.fixture(autouse=True)
def gallery_in_the_classic_style(request, monkeypatch):
    """The release's default look is today's style=classic."""
    for name, (wait, screen, commands) in dict(getattr(request.module, "LOOKS", {})).items():
        classic = re.sub(
            r"(`oozectl timer start (?![^`]*--style)[^`]*)", r"\1 --style classic", commands
        )
        monkeypatch.setitem(request.module.LOOKS, name, (wait, screen, classic))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    patterns = [*ABOUT_THE_BUILD, *excuses(Path(__file__).with_name("exceptions").read_text())]
    names = {item: f"{item.path.name}::{item.name}" for item in items}
    if config.option.mixture == "todays-programs":
        for pattern in patterns:
            if not any(matches(pattern, name) for name in names.values()):
                raise pytest.UsageError(f"the release has no test {pattern}")
    excused = [item for item in items if any(matches(each, names[item]) for each in patterns)]
    config.hook.pytest_deselected(items=excused)
    items[:] = [item for item in items if item not in excused]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """A skip would be an exception that is not on the list."""
    report = (yield).get_result()
    if report.skipped:
        report.outcome, report.longrepr = "failed", str(report.longrepr)
