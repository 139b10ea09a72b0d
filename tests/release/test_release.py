"""The ways that ooze reaches a user: a tarball, a clone and Debian packages."""

import os
import re
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image

TOP = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OOZE_BUILD", TOP / "build")).resolve()
# These builds test the build system; the other tiers test optimised code.
QUICKLY = ["CFLAGS=-O0", "--disable-dependency-tracking"]
JOBS = f"-j{os.cpu_count()}"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, (result.stdout + result.stderr)[-6000:]
    return result.stdout


def install(source, prefix):
    run("./configure", f"--prefix={prefix}", *QUICKLY, cwd=source)
    run("make", JOBS, "install", cwd=source)
    run("rm", "-rf", source)


def check_demo(prefix):
    socket, picture = prefix / "socket", prefix / "demo.png"
    daemon = [prefix / "bin/oozed", "--socket", socket, "--state-dir", prefix, "--no-input"]
    daemon += ["--output", "headless", "--size", "320x180", "--clock", "manual"]
    oozectl = [prefix / "bin/oozectl", "--socket", socket]
    with subprocess.Popen(daemon) as process:
        try:
            while subprocess.run([*oozectl, "status"], capture_output=True, check=False).returncode:
                assert process.poll() is None
                time.sleep(0.02)
            run(*oozectl, "demo", "--record", picture)
        finally:
            process.terminate()
    with Image.open(picture) as animation:
        first = animation.tobytes()
        animation.seek(animation.n_frames // 2)
        assert animation.tobytes() != first


@pytest.fixture(scope="module")
def tarball():
    """distcheck makes it, and then builds, installs and uninstalls a copy.

    It builds the unit tests too, but other tiers have run them.
    """
    settings = [f"DISTCHECK_CONFIGURE_FLAGS={' '.join(QUICKLY)}", "LOG_COMPILER=true", "XZ_OPT=-1"]
    run("make", "-C", BUILD, JOBS, "distcheck", *settings)
    return max(BUILD.glob("ooze-*.tar.xz"), key=os.path.getmtime)


@pytest.fixture
def checkout():
    if not (TOP / ".git").exists():
        pytest.skip("this source came from a tarball")
    return TOP


def test_tarball_holds_every_tracked_file_and_nothing_built(checkout, tarball):
    shipped = {name.split("/", 1)[1] for name in run("tar", "-tf", tarball).splitlines()}
    tracked = set(run("git", "ls-files", cwd=checkout).splitlines())
    assert tracked - shipped - {".gitignore"} == set()
    assert [name for name in shipped if re.search(r"\.(o|lo|pyc|log)$", name)] == []


def test_tarball_installs_and_plays_the_demo(tarball, tmp_path):
    (tmp_path / "source").mkdir()
    run("tar", "-xf", tarball, "--strip-components=1", "-C", tmp_path / "source")
    install(tmp_path / "source", tmp_path / "prefix")
    check_demo(tmp_path / "prefix")


def test_clone_installs_and_plays_the_demo(checkout, tmp_path):
    run("git", "clone", checkout.as_uri(), tmp_path / "source")
    run("autoreconf", "-i", cwd=tmp_path / "source")
    install(tmp_path / "source", tmp_path / "prefix")
    check_demo(tmp_path / "prefix")


def test_lintian_finds_no_error_in_the_packages():
    run("make", "-C", BUILD, "debs")
    (changes,) = (BUILD / "debs").glob("*.changes")
    run("lintian", "--fail-on", "error", changes)


def test_the_package_asks_for_the_libraries_that_are_loaded_only_when_needed():
    run("make", "-C", BUILD, "debs")
    (package,) = (BUILD / "debs").glob("ooze_*.deb")
    assert "libjpeg" in run("dpkg-deb", "--field", package, "Depends")
    assert "libpangocairo" in run("dpkg-deb", "--field", package, "Recommends")


def test_systemd_rates_the_daemons_exposure_at_most_one_and_a_half():
    unit = BUILD / "systemd/oozed.service"
    run("systemd-analyze", "security", "--offline=true", "--threshold=15", unit)
