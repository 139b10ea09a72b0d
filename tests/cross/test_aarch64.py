"""The self-contained tarball for aarch64. tests/vm/test_portable.py runs the one for x86-64."""

import os
import re
import shutil
import subprocess
import tarfile

import pytest
from emulated import SCENE, assert_draws_as_the_host_does, running
from harness import BUILD, SOURCE

SYSROOT = SOURCE / "build-aarch64/sysroot"


@pytest.fixture(scope="module")
def tarball():
    subprocess.run(["make", "-s", "-C", BUILD, "portable-aarch64"], check=True)
    (path,) = BUILD.glob("portable/*-aarch64.tar.gz")
    return path


@pytest.fixture(scope="module")
def top(tarball, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    subprocess.run(["tar", "-xf", tarball, "-C", folder], check=True)
    return folder / "ooze"


@pytest.fixture(scope="module")
def emulator(tmp_path_factory):
    """For a system that has glibc and nothing else."""
    root = tmp_path_factory.mktemp("glibc")
    (root / "lib").mkdir()
    for path in re.findall(r"^libc6 \S+ (.+-gnu/[^/]+)$", (SYSROOT / "owners").read_text(), re.M):
        shutil.copy(SYSROOT / path, root / "lib")
    return ["qemu-aarch64", "-L", root]


def test_it_draws_a_labelled_timer_as_the_host_does(top, emulator, tmp_path):
    fonts = tmp_path / "fonts.conf"
    fonts.write_text(
        f"<fontconfig><dir>{top}/share/fonts</dir><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    requests = [*SCENE, "timer set ring label=Чай"]
    environment = os.environ | {"FONTCONFIG_FILE": str(fonts)}
    assert_draws_as_the_host_does(
        tmp_path, [*emulator, top / "bin/oozed"], requests, env=environment
    )


def test_every_program_finds_its_libraries(top, emulator):
    loader = emulator[-1] / "lib/ld-linux-aarch64.so.1"
    programs = [*top.glob("bin/*"), *top.glob("libexec/*/*")]
    assert {"oozed", "oozectl", "ooze-lease", "ooze-mqtt"} <= {program.name for program in programs}
    for program in programs:
        if program.read_bytes().startswith(b"\x7fELF"):
            subprocess.run([*emulator, loader, "--list", program], check=True)


def test_its_oozectl_talks_to_a_daemon(top, emulator, tmp_path):
    with running(tmp_path) as daemon:
        command = [*emulator, top / "bin/oozectl", "timer", "start", "tea", "3m"]
        subprocess.run(command, env=daemon.environment, check=True)
        assert daemon.ok("timer get tea")["text"] == "3:00"


def test_it_has_no_link_and_no_part_of_glibc(tarball):
    with tarfile.open(tarball) as archive:
        assert all(member.isfile() or member.isdir() for member in archive)
        assert not [name for name in archive.getnames() if re.search(r"/(lib[cm]\.so|ld-)", name)]


def test_every_library_and_font_has_its_licence(top):
    rows = [line.split(" ", 2) for line in (SYSROOT / "owners").read_text().splitlines()]
    packages = {path.rpartition("/")[2]: (package, version) for package, version, path in rows}
    files = [*top.glob("lib/*.so*"), *top.glob("share/fonts/*")]
    assert {"libuv.so.1", "DejaVuSans-Bold.ttf"} <= {file.name for file in files}
    for package, version in (packages[file.name] for file in files if "libooze" not in file.name):
        assert "copyright" in (top / f"share/licenses/{package}.txt").read_text().lower()
        assert f"{package}={version}" in (top / "share/licenses/README").read_text()
    assert (top / "share/doc/ooze/LICENSE").exists()
