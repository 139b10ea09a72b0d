"""The packages' dependencies hold on any release: Debian 13 renamed libraries for 64-bit time."""

import os
import re
import subprocess
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]
PROGRAM = '#include <dlfcn.h>\nint main(void) { return !dlopen("libfonts-1.0.so.4", RTLD_NOW); }'
STATUS = """Package: libfonts4t64
Status: install ok installed
Architecture: armhf
Version: 1
Maintainer: none
Description: none
"""


def test_no_librarys_package_is_named_by_hand():
    control = (TOP / "debian/control").read_text()
    fields = re.findall(r"^(?:Depends|Recommends|Suggests):(.*(?:\n .*)*)", control, re.M)
    assert set(re.findall(r"\blib[\w.+-]+", " ".join(fields))) == {"libooze0"}


@pytest.mark.parametrize(
    ("triplet", "outcome"),
    [("arm-linux-gnueabihf", (0, "libfonts4t64")), ("aarch64-linux-gnu", (1, ""))],
    ids=["installed", "missing"],
)
def test_a_loaded_library_gets_the_name_that_its_package_has_on_the_system(
    tmp_path, triplet, outcome
):
    subprocess.run(
        ["cc", "-xc", "-", "-o", tmp_path / "program"], input=PROGRAM.encode(), check=True
    )
    (tmp_path / "status").write_text(STATUS)
    (tmp_path / "info").mkdir()
    (tmp_path / "info/libfonts4t64.list").write_text(
        "/usr/lib/arm-linux-gnueabihf/libfonts-1.0.so.4\n"
    )
    result = subprocess.run(
        [TOP / "build-aux/loaded-packages", tmp_path / "program"],
        env=os.environ | {"DPKG_ADMINDIR": str(tmp_path), "DEB_HOST_MULTIARCH": triplet},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (result.returncode, result.stdout.strip()) == outcome
