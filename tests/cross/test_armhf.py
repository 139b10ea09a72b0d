"""The armhf build on processors with and without NEON, and libooze's types in 32 bits."""

import re
import subprocess

import pytest
from emulated import SCENE, assert_draws_as_the_host_does
from harness import SOURCE

TREE = SOURCE / "build-armhf"
KERNELS = "daemon/render/raster/kernels-128-bit"


@pytest.mark.parametrize("processor", ["cortex-a7", "cortex-r5f"], ids=["neon", "no-neon"])
def test_it_draws_as_the_host_does(tmp_path, processor):
    program = ["qemu-arm", "-cpu", processor, "-L", TREE / "sysroot", TREE / "daemon/oozed"]
    assert_draws_as_the_host_does(tmp_path, program, SCENE)


@pytest.mark.parametrize("base", ["armv7-a+fp", "armv6+fp"], ids=["debian", "raspberry-pi-os"])
def test_the_neon_kernels_multiply_four_floats_at_a_time(base):
    """Left to itself, GCC takes the vectors apart, and says nothing."""
    command = ["arm-linux-gnueabihf-gcc", "-marm", f"-march={base}", "-O2", "-S", "-o-", "-I."]
    command += ["-D_GNU_SOURCE", "-Wno-psabi", f"{KERNELS}.c"]
    registers = re.findall(
        r"vmul\.f32\s+([sq])", subprocess.check_output(command, cwd=SOURCE, text=True)
    )
    assert registers.count("q") > 5 * registers.count("s")


def test_no_type_in_the_librarys_abi_changes_with_the_size_of_time_or_offsets():
    types = set(
        re.findall(
            r"(?:typedef|class)-decl name='_*(\w+)'",
            (SOURCE / "client/lib/libooze.abi").read_text(),
        )
    )
    assert "size_t" in types
    assert not types & {"time_t", "off_t", "ino_t", "timespec", "timeval", "stat"}
