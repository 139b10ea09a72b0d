"""Today's library against the last release's, and the rules of this tier itself."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from exception_list import excuses, matches

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[1]
BUILD = Path(os.environ.get("OOZE_BUILD", TOP / "build")).resolve()


def test_the_librarys_abi_has_only_grown(tmp_path):
    release = Path(subprocess.check_output([HERE / "build-release"], text=True).strip())
    today = tmp_path / "today.abi"
    subprocess.run(["make", "-s", "-C", BUILD, "update-abi", f"ABI_FILE={today}"], check=True)
    assert "name='ooze_timer'" in today.read_text(), "build with -g"
    compare = ["abidiff", "--no-added-syms", release / "client/lib/libooze.abi", today]
    assert subprocess.run(compare, check=False).returncode == 0

    today.write_text(today.read_text().replace("ooze_timer_start", "ooze_timer_begin"))
    assert subprocess.run(compare, capture_output=True, check=False).returncode != 0


@pytest.mark.parametrize("rest", ["", "default-look", "too-slow It takes long.", "No kind."])
def test_an_exception_needs_one_of_the_four_kinds_and_a_reason(rest):
    with pytest.raises(ValueError, match="exceptions:2"):
        excuses(f"# A comment\ntest_a.py::test_b {rest}")


def test_an_exception_excuses_only_what_it_names():
    (pattern,) = excuses("test_a.py::test_b  raised-limit  Images may be larger.")
    assert matches(pattern, "test_a.py::test_b[1-2]")
    assert not matches(pattern, "test_a.py::test_bc")
    assert matches("test_a.py::test_b[1-*]", "test_a.py::test_b[1-2]")
    assert not matches("test_a.py::test_b[1-*]", "test_a.py::test_b[2-2]")


@pytest.mark.parametrize(("clone", "advice"), [(True, "--unshallow"), (False, "a tarball")])
def test_a_source_without_the_history_fails_and_says_what_to_do(tmp_path, clone, advice):
    shutil.copytree(HERE, tmp_path / "tests/compat")
    if clone:
        subprocess.run(["git", "init", "-q", tmp_path], check=True)
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    run = [tmp_path / "tests/compat/run"]
    result = subprocess.run(run, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert advice in result.stderr
