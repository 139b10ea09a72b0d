"""Paid time on a real kernel: full and read-only disks, and a jumping clock."""

import pytest
from cabinet import Cabinet
from devices import KEYBOARD, frame

FILL = "! cat /dev/zero >/var/lib/ooze/filler"
VOLATILE = "[storage]\nvolatile=yes\n"
EMPTY = "rm /var/lib/ooze/filler"


@pytest.fixture
def small_disk(vm, ooze):
    vm.run("mkdir -p /var/lib/ooze && mount -t tmpfs -o size=1m none /var/lib/ooze")
    ooze.configure(VOLATILE)
    yield
    ooze.stop()
    vm.run("umount /var/lib/ooze")


def test_a_start_on_a_full_or_read_only_disk_has_the_credit_and_refuses_more(vm, ooze, small_disk):
    ooze.start()
    ooze.ctl("timer start credit 60 --paused --persist")
    remount = "mount -o remount,{} /var/lib/ooze".format
    for credit, harm, mend in [("60.000", FILL, EMPTY), ("120.000", remount("ro"), remount("rw"))]:
        ooze.stop()
        vm.run(harm)
        ooze.start()
        assert ooze.request("timer add credit 60")[0].startswith("error storage")
        assert ooze.field("remaining", "timer get credit") == credit
        vm.run(mend)
        if harm != FILL:
            ooze.restart()  # the unit has a mount of its own, which stays read-only
        ooze.ctl("timer add credit 60")
    ooze.restart()
    assert ooze.field("remaining", "timer get credit") == "180.000"
    assert ooze.field("storage", "status") == "ok"


def test_a_buttons_coin_is_kept_while_the_disk_is_full(vm, ooze, small_disk):
    cabinet = Cabinet(
        ooze,
        f"{VOLATILE}[timer credit]\nduration=0\npersist\nmetered\n"
        "[button coin]\ncode=KEY_5\nrequest=timer add credit 60 value=0.50\n",
    )
    keyboard = cabinet.plug(KEYBOARD)
    cabinet.ask("timer add credit 1")
    vm.run(FILL)
    keyboard.play(*[frame(KEY_5=1), "+40", frame(KEY_5=0), "+40"] * 3)
    vm.wait_for(lambda: ooze.journal().count("is kept until it can be stored") == 3)
    assert cabinet.field("remaining", "timer get credit") == "1.000"
    assert cabinet.field("storage", "status") == "failing"

    vm.run(EMPTY)
    vm.wait_for(lambda: cabinet.field("remaining", "timer get credit") == "181.000")
    assert cabinet.ask("takings total by=source")[0] == {
        "source": "button:coin",
        "count": "3",
        "seconds": "180.000",
        "value": "1.50",
        "paid": "3",
        "unpaid": "0",
    }
    assert "button:coin: added 60.000 s to 'credit' for 0.50" in ooze.journal()


def test_no_timer_notices_the_wall_clock_jumping_fifty_years(vm, ooze):
    ooze.start()
    ooze.ctl("timer start credit 10h --persist")
    vm.run("date -s '+50 years'")
    try:
        later = float(ooze.field("remaining", "timer get credit"))
    finally:
        vm.run("date -s '-50 years'")
    assert 9 * 3600 < float(ooze.field("remaining", "timer get credit")) < later < 10 * 3600


def test_the_guests_own_root_is_an_overlay_in_ram_and_takes_no_coin(vm, ooze):
    ooze.override(
        "[Service]\nReadWritePaths=/srv\nExecStart=\nExecStart=oozed --state-dir /srv/state\n"
    )
    vm.run("install -d -o oozed /srv/state")
    assert ooze.start().field("storage", "status") == "volatile"
    assert ooze.request("timer start credit 0 persist")[0].startswith("error storage")
