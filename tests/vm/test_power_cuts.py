"""Coins against real power cuts: QEMU is killed while daemons take them, on ext4."""

import os
import random
import shlex
import time
from contextlib import closing, suppress

from small_guest import SmallGuest

CUTS = int(os.environ.get("OOZE_POWER_CUTS", "20"))
DISKS = int(os.environ.get("OOZE_POWER_DISKS", "2"))
SEED = int(os.environ.get("OOZE_POWER_SEED", "1"))

# A start checks every row, which is slow when emulated. So the disks are made anew now and then.
LIVES_OF_A_DISK = 25
COINS_SENT = 150


def send(port, *requests):
    port.write("".join(f"{request}\n" for request in requests).encode())
    port.flush()


def receive(port):
    """The fields of each line of a reply."""
    lines = [port.readline().decode()]
    while lines[-1].startswith("item"):
        lines.append(port.readline().decode())
    assert lines[-1].startswith("ok"), lines[-1]
    return [dict(word.split("=", 1) for word in shlex.split(line)[1:]) for line in lines]


class Payer:
    """Pays into one disk, in order, and knows what it was told."""

    def __init__(self):
        self.acknowledged = 0  # coins are numbered from 0, and those below this were answered
        self.checked = 0  # the same, for those that have been seen in the takings
        self.unanswered = 0  # how many were found stored though their answers never came

    def ask_what_is_left(self, port):
        start = "timer start credit 0 persist protected metered hidden if-missing"
        send(port, start, "status", f"takings list after={self.checked + 1}", "takings total")
        send(port, "timer get credit")

    def check_what_is_left(self, port):
        _, (status,), (*rows, _), (total,), (timer,) = (receive(port) for _ in range(5))
        stored = self.checked + len(rows)
        assert status["storage"] == "ok"
        assert [int(row["once"]) for row in rows] == list(range(self.checked, stored))
        assert stored >= self.acknowledged
        assert (total["count"], timer["remaining"]) == (str(stored), f"{stored}.000")
        assert float(total["value"]) == stored / 2
        self.unanswered += stored - self.acknowledged
        self.checked = stored

    def pay(self, port, rng):
        """From the first coin that got no answer. A jump of the clock makes the mirror due."""
        for coin in range(self.acknowledged, self.acknowledged + COINS_SENT):
            send(port, f"timer add credit 1 value=0.50 once={coin}")
            if rng.random() < 0.1:
                send(port, "clock advance 8")

    def hear(self, line):
        assert line.startswith(b"ok") or not line.endswith(b"\n"), line
        if b"added" in line and line.endswith(b"\n"):
            assert (b"repeated" in line) == (self.acknowledged < self.checked)
            self.acknowledged += 1


def live(guest, payers, rng, ending):
    """One life of the guest. It ends in a power cut `early`, or when it has `paid`; or `whole`."""
    with closing(guest):
        began = time.monotonic()
        pairs = list(zip(payers, guest.power_on(), strict=True))
        for payer, port in pairs:
            payer.ask_what_is_left(port)
        if ending == "early":
            time.sleep(rng.uniform(0, guest.start_seconds))
            return
        for payer, port in pairs:
            payer.check_what_is_left(port)
        guest.start_seconds = time.monotonic() - began
        if ending == "whole":
            return
        for payer, port in pairs:
            payer.pay(port, rng)
        for payer, port in pairs:
            for _ in range(rng.randint(2, 6)):
                payer.hear(port.readline())
        time.sleep(rng.uniform(0, 0.02))
        guest.power_cut()
        for payer, port in pairs:
            with suppress(ConnectionResetError):
                for line in port:
                    payer.hear(line)


def test_every_acknowledged_coin_is_in_the_credit_and_the_takings_once(tmp_path):
    guest, rng, everyone, early = SmallGuest(tmp_path, DISKS), random.Random(SEED), [], 0
    for first in range(0, CUTS, LIVES_OF_A_DISK):
        guest.format_disks()
        payers = [Payer() for _ in range(DISKS)]
        everyone += payers
        for cut in range(first, min(CUTS, first + LIVES_OF_A_DISK)):
            ending = "early" if cut % 10 == 5 else "paid"
            early += ending == "early"
            live(guest, payers, rng, ending)
        live(guest, payers, rng, "whole")
    coins = sum(payer.acknowledged for payer in everyone)
    unanswered = sum(payer.unanswered for payer in everyone)
    print(
        f"{CUTS} cuts of {DISKS} disks each, {early} of them during a start: none of {coins} "
        f"acknowledged coins lost or doubled; {unanswered} were stored but never answered"
    )
    assert coins >= (CUTS - early) * DISKS
