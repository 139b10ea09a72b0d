"""The harness's own instruments: a test that trusts them is only as good as they are."""

import signal

import flipper
from flipper import Flipper


def test_capture_shows_the_flipper_and_leaves_it_running(vm):
    game = Flipper(vm, mode="640x480")
    for _ in range(3):
        picture = vm.capture()
        assert picture.shape == (480, 640, 3)
        assert (picture == flipper.COLOR).all()
    game.counts()
    vm.wait_for(lambda: game.counts().frames)


def test_capture_shows_the_console_when_nobody_is_master(vm):
    vm.run(r"printf '\e[41m\e[2J' >/dev/tty1")
    picture = vm.capture()
    vm.run(r"printf '\ec' >/dev/tty1")
    assert tuple(picture[100, 100]) == (170, 0, 0)


def test_flipper_counts_the_vblanks_that_it_misses(vm):
    game = Flipper(vm)
    vm.wait_for(lambda: game.counts().frames)
    game.process.signal(signal.SIGSTOP)
    vm.run("sleep 0.5")
    game.process.signal(signal.SIGCONT)
    vm.wait_for(lambda: game.counts().missed >= 10)


def test_flipper_fails_when_another_program_is_master(vm):
    Flipper(vm)
    assert "cannot set the mode" in vm.run("flipper", "game", check=False).stderr


def test_power_cut_loses_only_what_was_not_synced(boot):
    machine = boot(state_disk=True)
    machine.run("cd /var/lib/ooze && echo yes >kept && sync && echo yes >lost")
    machine.power_cut()
    machine.boot()
    assert machine.run("cd /var/lib/ooze && grep -rl yes").stdout == "kept\n"
