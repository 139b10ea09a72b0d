"""The ways that ooze reaches a user: a tarball, a clone and Debian packages."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

TOP = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OOZE_BUILD", TOP / "build")).resolve()
# This build tests the build system; the other tiers test optimised code, and run the unit tests.
QUICKLY = "CFLAGS=-O0 --disable-dependency-tracking --without-check"
JOBS = f"-j{os.cpu_count()}"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, (result.stdout + result.stderr)[-6000:]
    return result.stdout


@pytest.fixture(scope="module")
def tracked():
    if not (TOP / ".git").exists():
        pytest.skip("this source came from a tarball")
    return {name for name in run("git", "ls-files", cwd=TOP).splitlines() if (TOP / name).exists()}


@pytest.fixture(scope="module")
def checked(tracked, tmp_path_factory):
    """A fresh clone after distcheck, which builds, installs, runs and uninstalls its tarball."""
    clone = tmp_path_factory.mktemp("clone")
    for name in tracked:
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(TOP / name, clone / name)
    run("autoreconf", "-i", cwd=clone)
    run("./configure", cwd=clone)
    settings = [f"DISTCHECK_CONFIGURE_FLAGS={QUICKLY}", f"DEMO_PICTURE={clone}/demo.png"]
    run("make", JOBS, "distcheck", "XZ_OPT=-1", *settings, cwd=clone)
    return clone


def test_tarball_holds_every_tracked_file_and_nothing_built(tracked, checked):
    (tarball,) = checked.glob("ooze-*.tar.xz")
    shipped = {name.split("/", 1)[1] for name in run("tar", "-tf", tarball).splitlines()}
    assert tracked - shipped - {".gitignore"} == set()
    assert [name for name in shipped if re.search(r"\.(o|lo|pyc|log)$", name)] == []


def test_a_clones_tarball_installs_and_plays_the_demo(checked):
    with Image.open(checked / "demo.png") as animation:
        first = animation.tobytes()
        animation.seek(animation.n_frames // 2)
        assert animation.tobytes() != first


def test_lintian_finds_no_error_in_the_packages():
    run("make", "-C", BUILD, "debs")
    (changes,) = (BUILD / "debs").glob("*.changes")
    run("lintian", "--profile", "debian", "--fail-on", "error", changes)


def test_the_package_asks_for_the_libraries_that_are_loaded_only_when_needed():
    run("make", "-C", BUILD, "debs")
    (package,) = (BUILD / "debs").glob("ooze_*.deb")
    assert "libjpeg" in run("dpkg-deb", "--field", package, "Depends")
    recommended = run("dpkg-deb", "--field", package, "Recommends")
    assert all(name in recommended for name in ("libpangocairo", "libgif", "libwebp", "librsvg"))


@pytest.mark.parametrize("unit", ["systemd/oozed.service", "client/mqtt/ooze-mqtt.service"])
def test_systemd_rates_a_units_exposure_at_most_one_and_a_half(unit):
    run("systemd-analyze", "security", "--offline=true", "--threshold=15", BUILD / unit)


def test_systemd_finds_no_fault_in_the_sounds_recipes_user_unit(tmp_path):
    text = (TOP / "recipes/sounds/ooze-sounds.service.in").read_text()
    unit = tmp_path / "ooze-sounds.service"
    unit.write_text(text.replace("@pkgdatadir@", str(TOP)))
    verify = f"XDG_RUNTIME_DIR={tmp_path} systemd-analyze --user verify {unit} 2>&1"
    assert unit.name not in run("sh", "-c", verify)
