"""The self-contained tarball: with only busybox and glibc, and as the manual installs it."""

import re
import subprocess

import flipper
import pytest
from devices import KEYBOARD, Device
from flipper import Flipper
from machine import Machine
from qemu import BUILD, HERE
from screens import box_of

ROOT = "/srv/bare"
HOME = "/some where/ooze"
GLIBC = "libc.so.6 libm.so.6 libpthread.so.0 libdl.so.2 librt.so.1 libresolv.so.2"
MAKE_ROOT = f"""set -e
mkdir -p {ROOT}/{{bin,lib,lib64,dev,proc,sys,run/udev,tmp,'some where'}} && cd {ROOT}
cp /bin/busybox bin && chroot . /bin/busybox --install -s /bin
cp /lib64/ld-linux-x86-64.so.2 lib64 && (cd /lib/x86_64-linux-gnu && cp {GLIBC} {ROOT}/lib)
for folder in dev proc sys run/udev; do mount --bind /$folder $folder; done
mount --mkdir --bind /var/lib/ooze '.{HOME}-state'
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
def tarball():
    subprocess.run(["make", "-s", "-C", BUILD, "portable-x86_64"], check=True)
    return max(BUILD.glob("portable/*-x86_64.tar.gz"), key=lambda path: path.stat().st_mtime)


@pytest.fixture(scope="module")
def unpacked(tarball):
    bare = Bare(Machine(state_disk=True))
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


# FAT has no links, as exFAT has none, and the guest can make one.
MOUNT_SHARE = """set -e
truncate -s 128M /run/share.img && busybox mkdosfs /run/share.img
mount --mkdir -t vfat -o loop,noexec,fmask=0133 /run/share.img {0}
mkdir {0}/system {0}/userscripts
"""
BATOCERA_SERVICES = '#!/bin/sh\n[ "$1" = enable ] || bash "/userdata/system/services/$2" "$1"\n'
SWAY = "WLR_BACKENDS=headless WLR_RENDERER=pixman exec sway -c /run/sway.conf"


def follow_the_manual(machine, tarball, system, share):
    machine.run(MOUNT_SHARE.format(share))
    machine.put(f"/run/{tarball.name}", tarball)
    machine.run(f"cp /run/{tarball.name} {share}/system")
    for page in "install.md", "guides/pay-to-play.md":
        text = (HERE.parents[1] / "docs" / page).read_text()
        steps = re.search(rf"### {system}\n.*?```sh\n(.*?)```", text, re.S)[1]
        machine.run(["bash", "-ec", steps], timeout=300)
    assert not machine.succeeds(f"{share}/system/ooze/bin/oozectl --version")


def field(machine, key, words):
    return machine.run(f"/run/ooze/bin/oozectl --field {key} {words}", check=False).stdout.strip()


def sell_a_game(machine, launcher, service):
    """The hook must find oozectl, and the credit must outlast the system's own stop and start."""
    machine.wait_for(lambda: field(machine, "metered", "timer get credit") == "yes", "the recipe")
    machine.run("/run/ooze/bin/oozectl timer add credit 1h --value 0.50")
    game = machine.spawn(["bash", "-c", launcher])
    machine.wait_for(lambda: field(machine, "state", "timer get credit") == "running", "the meter")
    game.kill()
    machine.run(f"bash {service} stop")
    assert not machine.succeeds("pgrep -x 'oozed|ooze-lease|ooze-window'")
    machine.run(f"rm -r /run/ooze && bash {service} start")
    assert field(machine, "value", "takings total") == "0.50"
    assert field(machine, "storage", "status") == "ok"


def test_batoceras_steps_need_no_links_or_execute_bits_and_keep_a_window_up(tarball, boot):
    machine = boot()
    machine.put("/usr/local/bin/batocera-services", BATOCERA_SERVICES, 0o755)
    follow_the_manual(machine, tarball, "Batocera", "/userdata")

    machine.run("install -d -m 700 -o game /run/home && ln -s home/wayland-1 /run/wayland-1")
    machine.put("/run/sway.conf", "xwayland disable\nswaybg_command -\noutput * mode 320x240\n")
    machine.spawn(SWAY, "game", {"XDG_RUNTIME_DIR": "/run/home"})
    machine.wait_for(lambda: field(machine, "output", "status") == "wayland", "the window")
    machine.run("pkill -KILL -x ooze-window")
    machine.wait_for(lambda: field(machine, "output", "status") != "wayland", "it to go")
    machine.wait_for(lambda: field(machine, "output", "status") == "wayland", "another window")

    launcher = "sh /userdata/system/scripts/pay_to_play gameStart nes; sleep 600; true"
    sell_a_game(machine, launcher, "/userdata/system/services/ooze")


def test_recalboxs_steps_need_no_links_or_execute_bits_and_draw_above_a_game(tarball, boot):
    machine = boot()
    follow_the_manual(machine, tarball, "Recalbox", "/recalbox/share")
    Flipper(machine, mode="640x480")
    machine.run("/run/ooze/bin/oozectl timer start tea 3m --paused")
    machine.wait_for_picture(lambda picture: (picture != flipper.COLOR).any(), "the timer")

    machine.put("/run/emulatorlauncher.py", "import os\nos.system('sleep 600')\n")
    hook = "sh /recalbox/share/userscripts/pay-to-play* -action rungame"
    launcher = f"{hook}; python3 /run/emulatorlauncher.py; true"
    sell_a_game(machine, launcher, "/recalbox/share/system/custom.sh")


def test_the_script_runs_the_bridge_once_it_is_configured(bare):
    config = f"'{HOME}/etc/ooze/mqtt.conf'"
    assert not bare.machine.succeeds("pgrep -x ooze-mqtt")
    bare.run(f"cat >{config}", input="[mqtt]\nhost = 127.0.0.1\nname = cab\n")
    try:
        bare.service("restart")
        log = "cat /run/ooze/log"
        bare.machine.wait_for(lambda: "reach the broker" in bare.run(log).stdout, "the bridge")
    finally:
        bare.run(f"rm {config}")
    bare.service("stop")
    bare.machine.wait_for(lambda: not bare.machine.succeeds("pgrep -x ooze-mqtt"), "its end")
