"""The plane's tests again, with the i386 build on the guest's 64-bit kernel.

That is how 32-bit Raspberry Pi OS runs on a Pi 4 or 5. OOZE_ALL_32_BIT=1 runs every one of them.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import test_plane
from machine import Machine
from qemu import HERE
from service import install

TOP = HERE.parents[1]
TREE = TOP / "build-i386"
PROGRAMS = {
    "daemon/oozed": "/usr/local/bin/oozed",
    "client/oozectl": "/usr/local/bin/oozectl",
    "daemon/lease/ooze-lease": "/usr/local/libexec/ooze/ooze-lease",
}
USUAL_TESTS = [
    test_plane.test_goo_sweep_and_cone_are_composed_above_kmscube,
    test_plane.test_no_launch_fails_in_many_handovers_and_the_overlay_returns,
    test_plane.test_a_program_starts_across_restarts_and_the_console_returns_after_its_crash,
    test_plane.test_without_the_helper_only_a_program_that_lends_gets_the_overlay,
]
globals().update(
    (name, test)
    for name, test in vars(test_plane).items()
    if name.startswith("test_") and (os.environ.get("OOZE_ALL_32_BIT") or test in USUAL_TESTS)
)


def files_for_guest(folder):
    """The programs, made to look in the usual places for their libraries, and those libraries."""
    subprocess.run([TOP / "build-aux/build-tree", "i386"], check=True)
    files = {"/lib/ld-linux.so.2": TREE / "sysroot/lib/ld-linux.so.2"}
    for program, place in PROGRAMS.items():
        listing = [files["/lib/ld-linux.so.2"], "--list", TREE / program]
        for name, path in re.findall(
            r"\t(lib\S+) => (.+) \(", subprocess.check_output(listing, text=True)
        ):
            files[f"/usr/lib/i386-linux-gnu/{name}"] = Path(path)
        files[place] = Path(shutil.copy(TREE / program, folder))
        change = ["--set-interpreter", "/lib/ld-linux.so.2", "--remove-rpath"]
        subprocess.run(["patchelf", *change, files[place]], check=True)
    return files


@pytest.fixture(scope="module")
def guest(staged_build, tmp_path_factory):
    files = files_for_guest(tmp_path_factory.mktemp("i386"))
    machine = Machine()
    install(machine)
    for place, path in files.items():
        machine.put(place, path, 0o755)
    # The guest's systemd has 64 bits, so to it these calls are not the native ones.
    for unit in "oozed.service", "ooze-lease@.service":
        drop_in = f"/etc/systemd/system/{unit}.d/i386.conf"
        machine.put(drop_in, "[Service]\nSystemCallArchitectures=x86\n")
    machine.run("systemctl daemon-reload")
    yield machine
    machine.close()


@pytest.fixture
def vm(guest):
    yield guest
    guest.call("end_jobs")


def test_the_daemon_that_runs_has_32_bits(vm, ooze):
    ooze.start()
    assert vm.get(f"/proc/{ooze.pid}/exe").startswith(b"\x7fELF\x01")
