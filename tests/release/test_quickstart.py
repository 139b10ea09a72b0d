"""./quickstart test, on a stand-in for the project that takes no time to build."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]
# Like the real one, it leaves the unit tests out if check is missing and was not asked for.
CONFIGURE = r"""#!/bin/sh
printf '#!/bin/sh\necho "%s"\n' "$*" >config.status && chmod +x config.status
mkdir -p tests
printf 'all:\ncheck:\n' >Makefile
case $* in *--with-check*) printf '\tcp ../unit-tests tests/unit.log\n' >>Makefile ;; esac
"""
PASSING = "100%: Checks: 3, Failures: 0, Errors: 0\n"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "build-aux/packages").mkdir(parents=True)
    (tmp_path / "tests/e2e").mkdir(parents=True)
    for name in "quickstart", "build-aux/run-tests", "build-aux/build-tree", "build-aux/steps.sh":
        shutil.copy(TOP / name, tmp_path / name)
    for name in "build", "test":
        (tmp_path / "build-aux/packages" / name).write_text("bash\n")
    (tmp_path / "configure").write_text(CONFIGURE)
    (tmp_path / "configure").chmod(0o755)
    (tmp_path / "unit-tests").write_text(PASSING)
    (tmp_path / "tests/e2e/test_one.py").write_text("def test_one(): pass\n")
    return tmp_path


def run_tests(project, *tiers, **options):
    command = [project / "quickstart", "test", *tiers]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False, **options)
    lines = result.stdout.splitlines()
    assert (result.returncode == 0) == lines[-1].endswith(" 0 failed")
    return lines


def test_the_quick_run_names_the_tiers_that_it_left_out(project):
    *_, left_out, total = run_tests(project)
    assert total == "8 passed, 0 failed"
    assert all(word in left_out for word in ["vm", "compat", "./quickstart test all"])
    assert "e2e" not in left_out


def test_a_tree_that_was_configured_without_check_gains_it_and_keeps_its_options(project):
    (project / "build").mkdir()
    subprocess.run(["../configure", "--prefix=/opt"], cwd=project / "build", check=True)
    assert run_tests(project, "unit")[-1] == "3 passed, 0 failed"
    assert "--prefix=/opt" in (project / "build/config.status").read_text()


@pytest.mark.parametrize(
    ("name", "text", "total"),
    [
        ("unit-tests", "", "1 passed, 1 failed"),
        ("unit-tests", PASSING + PASSING.replace("3", "0"), "4 passed, 1 failed"),
        ("unit-tests", PASSING.replace("Failures: 0", "Failures: 2"), "2 passed, 2 failed"),
        ("tests/e2e/test_one.py", "", "3 passed, 1 failed"),
        ("tests/e2e/test_one.py", "import pytest\ndef test(): pytest.skip()", "3 passed, 1 failed"),
    ],
)
def test_a_tier_or_a_suite_that_runs_no_test_fails_like_a_failing_test(project, name, text, total):
    (project / name).write_text(text)
    assert run_tests(project, "unit", "e2e")[-1] == total


@pytest.mark.parametrize(
    ("system", "processor", "tiers", "reason"),
    [
        ("ubuntu 24.04", "x86_64", "vm desktop arm i386", "needs Debian's own packages"),
        ("debian 12", "aarch64", "vm arm i386", "needs an x86-64 machine, and this is aarch64"),
        ("debian 13", "x86_64", "vm", "built from Debian 12, and this is debian 13"),
    ],
)
def test_a_tier_that_cannot_run_here_is_skipped_with_the_reason_but_not_in_ci(
    project, system, processor, tiers, reason
):
    release = 'ID={}\nVERSION_ID="{}"\nPRETTY_NAME="{}"\n'.format(*system.split(), system)
    (project / "os-release").write_text(release)
    (project / "uname").write_text(f"#!/bin/sh\necho {processor}\n")
    (project / "uname").chmod(0o755)
    machine = {"OOZE_OS_RELEASE": f"{project}/os-release", "PATH": f"{project}:{os.defpath}"}
    *skips, _, total = run_tests(project, "unit", *tiers.split(), env=machine)[1:]
    assert [line.split(":")[0] for line in skips] == [f"Skipped {tier}" for tier in tiers.split()]
    assert all(reason in line for line in skips)
    assert total == "3 passed, 0 failed"

    shutil.copytree(TOP / ".ci", project / ".ci")
    ci = subprocess.run(
        [project / ".ci/run"], env=machine, capture_output=True, text=True, check=False
    )
    assert (ci.returncode, reason in ci.stderr) == (1, True)
