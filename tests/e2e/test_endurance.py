"""A crowd of bad neighbours, a year of service, and mixed load for OOZE_ENDURANCE_SECONDS."""

import os
import random
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest
from harness import is_sanitized, wait_for
from mixed_load import MixedLoad

SECONDS = int(os.environ.get("OOZE_ENDURANCE_SECONDS", 0))
SHARE_OF_A_CORE = 0.18


def misbehave(client, chunks, done, pause=0):
    """Sends until told to stop, or until its socket is shut down."""
    with suppress(OSError):
        while not done.wait(pause):
            client.socket.sendall(chunks())


def drain(client):
    with suppress(OSError):
        while client.socket.recv(1 << 16):
            pass


def test_among_250_clients_a_polite_one_gets_every_reply_in_order(start_daemon):
    daemon = start_daemon(clock="real")
    deaf, slow, flood, garbage, *crowd = [daemon.connect() for _ in range(249)]
    done, rng, drip = threading.Event(), random.Random(1), iter(b"timer list\n" * 999)
    threads = [
        threading.Thread(target=target, args=arguments)
        for target, *arguments in [
            (misbehave, deaf, lambda: b"timer list\n" * 999, done),
            (misbehave, slow, lambda: bytes([next(drip)]), done, 1),
            (misbehave, flood, lambda: b"pointer move f 9,9\nactivity\n" * 999, done),
            (misbehave, garbage, lambda: rng.randbytes(9999), done),
            (drain, flood),
            (drain, garbage),
        ]
    ]
    for thread in threads:
        thread.start()
    try:
        wait_for(lambda: daemon.ok("timer start mine 0 paused", "status")["clients"] == "250")
        for round_ in range(10):
            for index, client in enumerate(crowd):
                client.send(f"timer start c{index} {round_ + 1} paused\ntimer get c{index}")
            numbers = range(round_ * 100 + 1, round_ * 100 + 101)
            daemon.client.send("\n".join(f"timer add mine {n}\ntimer get mine" for n in numbers))
            for n in numbers:
                assert float(daemon.client.reply()["added"]) == n
                assert float(daemon.client.reply()["remaining"]) == n * (n + 1) / 2
            for client in crowd:
                assert client.reply().code == "ok"
                assert float(client.reply()["remaining"]) == round_ + 1
        wait_for(lambda: daemon.ask("pointer get f").code == "ok")
    finally:
        done.set()
        for client in (deaf, slow, flood, garbage):
            client.socket.shutdown(2)
        for thread in threads:
            thread.join()


def a_days_requests(day, count):
    """Names change from day to day, so nothing may be kept for a name that has gone."""
    rng = random.Random(day)
    lines = ["watch none", f"timer add credit 1m once=day-{day}", f"space set s{day} 320x240"]
    lines += [f"image set d{day}/i 1x1 owned\nRGB", "timer hold credit"]

    def point():
        return f"{rng.randrange(320)},{rng.randrange(240)}"

    while len(lines) < count:
        name = f"d{day}/{rng.randrange(8)}"
        lines += [
            f"timer start {name} {rng.randint(1, 9000)} at={point()} label={day} icon=d{day}/i",
            f"timer add {name} 5 once={rng.random()}",
            f"timer get {name}",
            f"pointer move {name} {point()} owned",
            f"cone set {name} at={point()} facing=0 fov=90 range=99 show sweep=-9:9 period=3",
            f"wall set {name} {point()} {point()} {point()}",
            f"target set {name} at={point()} radius=3",
            f"sees {name} {point()} {name}",
            "begin",
            f"timer pause {name}",
            rng.choice(["activity", "timer pause nothing", "nonsense"]),
            "commit",
            rng.choice(["clock step 1", f"cone region {name}", "status", *["timer list"] * 9]),
        ]
    return [*lines, "clock advance 1d", f"clear d{day}/*", f"space remove s{day}"]


def footprint(daemon):
    wait_for(lambda: daemon.ok("status")["clients"] == "1")
    process = Path(f"/proc/{daemon.process.pid}")
    status = dict(line.split(":") for line in (process / "status").read_text().splitlines())
    return int(status["RssAnon"].split()[0]), len(os.listdir(process / "fd"))


@pytest.mark.skipif(is_sanitized(), reason="ASan holds freed memory back; it finds leaks itself")
def test_a_million_requests_and_a_year_leave_memory_and_descriptors_as_they_were(start_daemon):
    daemon = start_daemon(size="320x240")
    daemon.ok("timer start credit 0 persist", "timer start tick 1m repeat")

    def live(days):
        made = 0
        for day in days:
            lines = a_days_requests(day, 2750)
            with daemon.connect() as client:
                sender = threading.Thread(target=client.send, args=("\n".join(lines),))
                sender.start()
                answered = 0
                while answered < len(lines):
                    answered += not client.file.readline().startswith(b"item")
                sender.join()
            made += answered
        return made

    live(range(30))
    memory_kib, descriptors = footprint(daemon)
    charged_bytes = int(daemon.ok("status")["memory"])
    assert live(range(30, 395)) > 1_000_000
    memory_after_kib, descriptors_after = footprint(daemon)
    print(f"{memory_kib} KiB and {descriptors} descriptors, then {memory_after_kib} KiB")
    assert descriptors_after == descriptors

    # Every charge to the budget is refunded.
    assert int(daemon.ok("status")["memory"]) <= charged_bytes + 256 * 1024

    # SQLite's caches become resident only as they fill.
    assert memory_after_kib <= memory_kib + 1024


def check_flat(load, before, margin_kib):
    after = load.footprint()
    print(f"{load.count:,} requests: {before}, then {after}")
    assert after.descriptors == before.descriptors
    assert after.charged_kib <= before.charged_kib + margin_kib
    # The heap's holes are touched one by one, however little it holds.
    assert after.resident_kib <= before.resident_kib + 2048


@pytest.mark.skipif(is_sanitized(), reason="ASan holds freed memory back; it finds leaks itself")
def test_days_of_mixed_load_leave_memory_and_descriptors_flat(make_daemon):
    load = MixedLoad(make_daemon, clock="manual")

    def live(days):
        for _ in range(days):
            with load.day():
                load.daemon.ok("clock step 1", "clock advance 1d")

    live(15)
    before = load.footprint()
    live(40)
    check_flat(load, before, margin_kib=128)


def test_the_mixed_load_makes_every_request_that_a_headless_daemon_takes(make_daemon):
    load = MixedLoad(make_daemon, clock="real")
    for _ in range(3):
        with load.day():
            pass
    assert load.never_granted() == {
        "clock advance",
        "clock date",
        "clock step",
        "display lend",
        "display objects",
        "storage backup",
        "storage restore",
    }


@pytest.mark.skipif(not SECONDS, reason="OOZE_ENDURANCE_SECONDS says for how long")
def test_mixed_load_in_real_time_leaves_memory_and_descriptors_flat(make_daemon):
    load = MixedLoad(make_daemon, clock="real")
    start = time.monotonic()

    def live_until(seconds):
        while time.monotonic() - start < seconds:
            with load.day():
                time.sleep(0.3)  # for fades, sweeps and expiries
            used = load.processor_seconds() + time.process_time()
            time.sleep(max(0, start + used / SHARE_OF_A_CORE - time.monotonic()))
        print(f"{seconds:.0f} s, {load.count:,} requests: {load.footprint()}", flush=True)

    # The caches fill in the first quarter.
    for twelfths in range(1, 13):
        live_until(SECONDS * twelfths / 12)
        if twelfths == 3:
            before = load.footprint()
    # In real time, what the last frames left in the caches varies by 300 KiB.
    check_flat(load, before, margin_kib=512)
