"""An overlay and a marquee on one card, which only Linux 7's vkms can be. Ask for it by name:

/usr/bin/python3 -m pytest tests/vm/linux_7.py
"""

import pytest
import qemu
from flipper import Flipper
from screens import MARK, has_mark_above_flipper, show_mark, tell, wait_for_status
from test_marquee import has_mark_on_black, wait_for_screen
from test_run import AS_PLAYER

MAKE_CARD = """
set -e
modprobe vkms create_default_dev=0
mount -t configfs none /sys/kernel/config
mkdir /sys/kernel/config/vkms/vkms-pair
cd /sys/kernel/config/vkms/vkms-pair
for n in 0 1; do
    mkdir crtcs/$n encoders/$n connectors/$n planes/primary$n planes/overlay$n
    echo 1 >crtcs/$n/writeback
    echo 1 >planes/primary$n/type
    ln -s crtcs/$n planes/primary$n/possible_crtcs
    ln -s crtcs/$n planes/overlay$n/possible_crtcs
    ln -s crtcs/$n encoders/$n/possible_crtcs
    ln -s encoders/$n connectors/$n/possible_encoders
done
echo 1 >enabled
udevadm settle
"""


@pytest.fixture
def machine(staged_build, monkeypatch, boot):
    monkeypatch.setattr(qemu, "BUILDER", "build-linux-7")
    machine = boot(modules=[])
    assert machine.run("uname -r").stdout.startswith("7.")
    machine.run(MAKE_CARD)
    return machine


def count_frames(machine, game):
    """The best of several seconds, since the emulator itself loses some when its host is busy."""
    counts = []
    while len(counts) < 20 and not any(not count.missed for count in counts):
        game.counts()
        machine.run("sleep 1")
        counts.append(game.counts())
    assert not any(count.busy for count in counts)
    return min(counts, key=lambda count: count.missed)


def test_the_overlay_is_above_the_game_while_the_marquee_is_lit(machine, ooze_on):
    ooze = ooze_on(machine).start("[screen marquee]\nconnector=Virtual-2\n", lease=False)
    game = Flipper(machine, mode="320x240")
    alone = count_frames(machine, game)
    game.process.kill()

    game = Flipper(machine, "root", f"{AS_PLAYER} oozectl run --".split()[1:], mode="320x240")
    show_mark(ooze)
    tell(ooze, f"{MARK.replace('mark', 'art')} screen=marquee")
    wait_for_status(ooze, visible=True, authority="lent", connector="Virtual-1")
    wait_for_screen(ooze, visible=True, authority="lent")
    machine.wait_for_picture(has_mark_above_flipper)
    machine.wait_for_picture(has_mark_on_black, take=lambda: machine.capture(1))

    tell(ooze, "timer start a 5s repeat size=40", "timer start b 5s repeat size=40 screen=marquee")
    before = wait_for_screen(ooze, visible=True)["frames"]
    beside = count_frames(machine, game)
    assert wait_for_screen(ooze, visible=True)["frames"] > before + 20
    print("alone:", alone, "with both screens moving:", beside)
    assert beside.missed == 0
    assert beside.frames >= 50
