"""Paid time against what a real kernel does to it: power cuts, full disks and a jumping clock."""

import os
import random
import time

from qemu import BUILD

CUTS = int(os.environ.get("OOZE_POWER_CUTS", "6"))

# The daemon is started by hand, since installing its units at each boot would double the time.
# It settles the payments of the life before, then three payers go on until the power is cut.
ONE_LIFE = r"""
cd /var/lib/ooze
./oozed --output headless --size 64x48 --no-input --socket /run/s --state-dir state &
ask() { socat -t 600 - UNIX-CONNECT:/run/s,retry=600,interval=0.05; }
ask </run/retries
echo settled
for payer in 0 1 2; do
    seq -f "timer add credit 1s once=$LIFE-$payer-%g" 0 $((EACH - 1)) | ask |
        sed -u "s/^ok added=1.000$/paid $payer/" &
done
wait
"""
EACH = 300


def payments(life):
    return [f"{life}-{payer}-{serial}" for payer in range(3) for serial in range(EACH)]


def live(machine, life):
    """Returns the script, and what each retry of the last life's payments added."""
    retried = payments(life - 1) if life else []
    requests = ["timer start credit 0 paused persist if-missing", "begin"]
    requests += [f"timer add credit 1s once={payment}" for payment in retried]
    requests += ["commit", "timer get credit", "status", ""]
    machine.put("/run/retries", "\n".join(requests))
    script = machine.spawn(ONE_LIFE, env={"LIFE": str(life), "EACH": str(EACH)})
    script.wait_for_output("settled")

    assert "storage=ok" in script.stdout, script.output
    assert f"remaining={life * 3 * EACH}.000 " in script.stdout
    items = [line for line in script.stdout.splitlines() if line.startswith("item")]
    return script, {id_: "added=1.000" in item for id_, item in zip(retried, items, strict=True)}


def test_a_power_cut_loses_no_acknowledged_add_and_counts_none_twice(staged_build, boot):
    machine = boot(modules=[], state_disk=True)
    machine.put("/var/lib/ooze/oozed", BUILD / "daemon/oozed", 0o755)
    machine.run("sync")
    machine.tools = {}
    rng, acknowledged, total, interrupted = random.Random(1), [], 0, 0
    for life in range(CUTS + 1):
        script, was_missing = live(machine, life)
        assert [payment for payment in acknowledged if was_missing[payment]] == []
        interrupted += any(was_missing.values())
        if life == CUTS:
            break
        script.wait_for_output("paid")
        time.sleep(rng.uniform(0, 0.3))
        output = script.stdout
        machine.power_cut()
        acknowledged = [
            f"{life}-{payer}-{serial}"
            for payer in range(3)
            for serial in range(output.count(f"paid {payer}\n"))
        ]
        total += len(acknowledged)
        machine.boot()
    print(f"{CUTS} cuts, {interrupted} in mid-payment; {total} acknowledged adds, none lost")
    assert interrupted > 0


def test_a_full_or_read_only_disk_is_a_storage_error_that_changes_nothing(vm, ooze):
    vm.run("mkdir -p /var/lib/ooze && mount -t tmpfs -o size=64k none /var/lib/ooze")
    try:
        ooze.start()
        ooze.ctl("timer start credit 60 --paused --persist")
        for harm, mend in [
            ("! cat /dev/zero >/var/lib/ooze/filler", "rm /var/lib/ooze/filler"),
            ("mount -o remount,ro /var/lib/ooze", "mount -o remount,rw /var/lib/ooze"),
        ]:
            before = ooze.field("remaining", "timer get credit")
            vm.run(harm)
            assert ooze.request("timer add credit 60")[0].startswith("error storage")
            assert ooze.field("remaining", "timer get credit") == before
            vm.run(mend)
            ooze.ctl("timer add credit 60")
        ooze.restart()
        assert ooze.field("remaining", "timer get credit") == "180.000"
    finally:
        ooze.stop()
        vm.run("umount /var/lib/ooze")


def test_no_timer_notices_the_wall_clock_jumping_fifty_years(vm, ooze):
    ooze.start()
    ooze.ctl("timer start credit 10h --persist")
    vm.run("date -s '+50 years'")
    try:
        later = float(ooze.field("remaining", "timer get credit"))
    finally:
        vm.run("date -s '-50 years'")
    assert 9 * 3600 < float(ooze.field("remaining", "timer get credit")) < later < 10 * 3600
