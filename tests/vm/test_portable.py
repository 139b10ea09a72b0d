"""The self-contained tarball, in a root that has only busybox and glibc."""

import subprocess

import flipper
import pytest
from devices import KEYBOARD, Device
from flipper import Flipper
from machine import Machine
from qemu import BUILD
from screens import box_of

ROOT = "/srv/bare"
HOME = "/some where/ooze"
GLIBC = "libc.so.6 libm.so.6 libpthread.so.0 libdl.so.2 librt.so.1 libresolv.so.2"
MAKE_ROOT = f"""set -e
mkdir -p {ROOT}/{{bin,lib,lib64,dev,proc,sys,run/udev,tmp,'some where'}} && cd {ROOT}
cp /bin/busybox bin && chroot . /bin/busybox --install -s /bin
cp /lib64/ld-linux-x86-64.so.2 lib64 && (cd /lib/x86_64-linux-gnu && cp {GLIBC} {ROOT}/lib)
for folder in dev proc sys run/udev; do mount --bind /$folder $folder; done
"""
UNPACK = "tar -xzf /tmp/ooze.tar.gz -C '/some where'"
COIN = "[button coin]\ncode=KEY_5\nrequest=timer add credit 3m\n"


class Bare:
    def __init__(self, machine):
        self.machine = machine

    def run(self, line, **options):
        path = f"PATH='/bin:{HOME}/bin'"
        return self.machine.run(["chroot", ROOT, "/bin/sh", "-c", f"{path}; {line}"], **options)

    def service(self, verb, **options):
        return self.run(f"OOZE_LEASE=yes '{HOME}/ooze' {verb}", **options)

    def field(self, key, words):
        return self.run(f"oozectl --field {key} {words}", check=False).stdout.strip()


@pytest.fixture(scope="module")
def unpacked():
    subprocess.run(["make", "-s", "-C", BUILD, "portable-x86_64"], check=True)
    (tarball,) = BUILD.glob("portable/*-x86_64.tar.gz")
    bare = Bare(Machine())
    bare.machine.run(MAKE_ROOT)
    bare.machine.put(f"{ROOT}/tmp/ooze.tar.gz", tarball)
    bare.run(UNPACK)
    yield bare
    bare.machine.close()


@pytest.fixture
def bare(unpacked):
    unpacked.service("start")
    yield unpacked
    print(unpacked.run("cat /run/ooze/log").stdout)
    unpacked.service("stop")
    unpacked.machine.call("end_jobs")


def test_it_draws_a_timer_with_a_label_in_its_own_font_above_a_game(bare):
    """The built-in capitals have no Cyrillic, and each of these letters is wider than high."""
    vm = bare.machine
    Flipper(vm, mode="640x480")
    bare.run("oozectl timer start tea 3m --paused --size 120 --at 320,200 --label ЖШЖШЖШ")

    def has_dial_and_label(picture):
        drawn = (picture != flipper.COLOR).any(axis=2)
        letters = box_of(picture[265:], (255, 255, 255))
        if not (drawn[150:250, 270:370].any() and letters and not drawn[:100].any()):
            return False
        left, top, right, bottom = letters
        return right - left > 6 * (bottom - top)

    vm.wait_for_picture(has_dial_and_label, "the timer and its label")
    assert bare.field("visible", "status") == "yes"
    assert f"{HOME}/share/fonts/" in vm.run("cat /proc/$(pgrep -x oozed)/maps").stdout


def test_a_coin_and_the_settings_outlive_a_crash_and_an_upgrade(bare):
    vm = bare.machine
    bare.run(f"cat >>'{HOME}/etc/ooze/ooze.conf'", input=COIN)
    bare.service("reload")
    bare.run("oozectl timer start credit 0 --paused --persist")
    coin_door = Device(vm, KEYBOARD)
    vm.wait_for(lambda: "coin" in bare.run("oozectl device list").stdout, "the coin door")
    coin_door.press("KEY_5")
    vm.wait_for(lambda: bare.field("remaining", "timer get credit") == "180.000", "the coin")

    vm.run("pkill -KILL -x oozed")
    vm.wait_for(lambda: bare.field("remaining", "timer get credit") == "180.000", "the restart")
    bare.service("stop")
    assert not vm.succeeds("pgrep -x 'oozed|ooze-lease|sleep'")
    bare.run(UNPACK)
    bare.service("start")
    assert bare.field("remaining", "timer get credit") == "180.000"
    assert COIN in bare.run(f"cat '{HOME}/etc/ooze/ooze.conf'").stdout


def test_the_script_runs_one_daemon_and_never_signals_a_process_that_took_its_number(bare):
    vm = bare.machine
    bare.service("start")
    assert vm.run("pgrep -cx oozed").stdout == "1\n"
    bare.service("stop")

    other = vm.spawn(f"echo $$ >{ROOT}/run/ooze/service.pid; echo ready; exec cat")
    other.wait_for_output("ready")
    assert bare.service("status", check=False).stdout == "stopped\n"
    bare.service("restart")
    assert bare.service("status").stdout == "started\n"
    assert other.running


def test_the_script_refuses_to_reload_a_bad_file(bare):
    bad = f"'{HOME}/etc/ooze/ooze.conf.d/bad.conf'"
    bare.run(f"printf '[display]\\nrotait=90\\n' >{bad}")
    refused = bare.service("reload", check=False)
    bare.run(f"rm {bad}")
    assert refused.returncode != 0
    assert "bad.conf:2" in refused.stderr
