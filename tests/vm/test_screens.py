"""Other cards and monitors: those with no overlay plane, several at once, and none at all."""

import numpy
import pytest
from devices import TOUCH_PANEL, Device
from flipper import COLOR, Flipper
from screens import MARK, box_of, has_mark, has_mark_above_flipper, show_mark, tell, wait_for_status

CONSOLE_RED = (170, 0, 0)
CONSOLE_GREEN = (0, 170, 0)
DRIVERS = {"bochs-display": "bochs-drm", "virtio-gpu-pci": "virtio_gpu"}


@pytest.mark.parametrize("device", DRIVERS)
def test_a_card_with_no_plane_draws_beside_the_console_and_owns_up_under_kms(boot, ooze_on, device):
    machine = boot(modules=[], devices=[device])
    ooze = ooze_on(machine).start(f"[display]\ncard={DRIVERS[device]}\n")

    def wait_for_picture(accept):
        machine.wait_for_picture(accept, take=machine.screendump)

    machine.run(r"printf '\e[41m\e[2J' >/dev/tty1")
    show_mark(ooze)
    wait_for_picture(lambda seen: has_mark(seen) and tuple(seen[200, 200]) == CONSOLE_RED)
    machine.run(r"printf '\e[42m\e[2J' >/dev/tty1")
    wait_for_picture(lambda seen: has_mark(seen) and tuple(seen[200, 200]) == CONSOLE_GREEN)

    game = Flipper(machine, mode="640x480")
    wait_for_status(ooze, visible=False, reason="no-plane", width=640)
    wait_for_picture(lambda seen: (seen == COLOR).all())
    assert "no overlay plane" in ooze.ctl("doctor", check=False).stdout
    tell(ooze, "timer start egg 100ms hidden", "cone set eye at=0,0 facing=0 fov=90 range=9")
    ooze.ctl("timer wait egg")
    ooze.ctl("sees eye 5,0")

    game.process.kill()
    wait_for_picture(lambda seen: has_mark(seen) and tuple(seen[200, 200]) == CONSOLE_GREEN)
    tell(ooze, "timer cancel mark")
    wait_for_picture(lambda seen: (seen[:100, :200] == CONSOLE_GREEN).all())


def test_framebuffers_of_each_depth_get_the_right_colours_and_their_picture_back(boot, ooze_on):
    machine = boot(modules=["vfb vfb_enable=1 videomemorysize=4000000"])
    machine.run("echo 0 >/sys/class/vtconsole/vtcon1/bind || true")
    ooze = ooze_on(machine).start()
    # vfb has red in the lowest bits. Its rows are 352 pixels apart, of which 320 show.
    for bits, orange in (16, b"\x1f\x04"), (24, b"\xff\x82\x00"), (32, b"\xff\x82\x00"):
        machine.run(f"fbset -g 320 240 352 240 {bits}")
        shape = (240, 352, bits // 8)
        noise = numpy.random.default_rng(bits).integers(0, 256, shape, numpy.uint8)
        expected = noise.copy()
        expected[20:60, 20:100, : len(orange)] = list(orange)
        machine.put("/run/noise", noise.tobytes())
        machine.run("cat /run/noise >/dev/fb0")
        wait_for_status(ooze, output="fbdev", visible=True, width=320)

        def holds(picture):
            machine.run(f"head -c {picture.size} /dev/fb0 >/run/picture")
            return machine.get("/run/picture") == picture.tobytes()

        tell(ooze, MARK.replace("ff00ff", "ff8200"))
        machine.wait_for(lambda expected=expected: holds(expected), f"the overlay at {bits} bits")
        if bits == 32:
            ooze.stop()
        else:
            tell(ooze, "timer cancel mark")
        machine.wait_for(lambda noise=noise: holds(noise), f"the picture back at {bits} bits")


def test_a_screen_that_comes_late_goes_and_returns_keeps_its_timers(boot, ooze_on):
    machine = boot(modules=["vgem"])
    ooze = ooze_on(machine).start()
    pid = ooze.pid
    tell(ooze, "timer start mark 1h paused style=plain shape=rect color=ff00ff size=40")
    wait_for_status(ooze, visible=False, reason="no-device", width=1920)

    machine.run("modprobe vkms && udevadm settle")
    machine.wait_for_picture(lambda seen: box_of(seen) == (492, 364, 532, 404))
    wait_for_status(ooze, visible=True, card="/dev/dri/card1")

    machine.run("echo 1 >/sys/class/graphics/fb0/blank")
    wait_for_status(ooze, visible=False, reason="screen-off")
    machine.run("echo 0 >/sys/class/graphics/fb0/blank; echo off >/sys/class/drm/card1-Vi*/status")
    wait_for_status(ooze, visible=False, reason="no-screen")

    machine.run("echo detect >/sys/class/drm/card1-Vi*/status")
    Flipper(machine, mode="800x600")
    machine.wait_for_picture(lambda seen: box_of(seen) == (380, 280, 420, 320))
    assert ooze.pid == pid


def test_a_card_whose_console_has_had_the_overlay_can_be_removed(boot, ooze_on):
    machine = boot()
    ooze = ooze_on(machine).start()
    show_mark(ooze)
    wait_for_status(ooze, output="fbdev", visible=True)
    machine.wait_for_picture(box_of)
    ooze.stop()
    removal = machine.spawn("echo 0 >/sys/class/vtconsole/vtcon1/bind; modprobe -r vkms")
    assert removal.wait().returncode == 0


def test_a_card_with_no_fbdev_takes_the_place_of_the_one_that_the_machine_began_with(boot, ooze_on):
    machine = boot(modules=[], devices=["bochs-display"])
    ooze = ooze_on(machine).start()
    show_mark(ooze)
    wait_for_status(ooze, visible=True, driver="bochs-drm")
    machine.run(
        """echo 0 >/sys/module/drm_kms_helper/parameters/fbdev_emulation
        cd /sys/bus/pci/drivers/bochs-drm && echo 0000:* >unbind
        modprobe vkms && udevadm settle"""
    )
    assert "framebuffer" not in wait_for_status(ooze, visible=False, driver="vkms")
    game = Flipper(machine, mode="640x480")
    machine.wait_for_picture(has_mark_above_flipper)
    wait_for_status(ooze, visible=True, authority="leased")
    game.process.kill()
    wait_for_status(ooze, visible=False)


def test_overlay_and_touch_stay_on_the_chosen_screen_beside_a_marquee(boot, ooze_on):
    machine = boot(devices=["bochs-display"])
    ooze = ooze_on(machine).start("[display]\nconnector=Virtual-2\n")
    Flipper(machine, card="/dev/dri/card0", mode="800x600")
    Flipper(machine, card="/dev/dri/card1", mode="640x480")
    show_mark(ooze)
    wait_for_status(ooze, visible=True, driver="vkms", width=640)
    Device(machine, TOUCH_PANEL, ooze).touch(2048, 2048)
    machine.wait_for_picture(lambda seen: has_mark_above_flipper(seen) and not seen[240, 320].any())
    assert (machine.screendump() == COLOR).all()
