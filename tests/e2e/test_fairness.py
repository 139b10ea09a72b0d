"""No client keeps a coin or another client waiting. These check order, and never time."""

import signal
import threading
import time
from itertools import pairwise

import pytest
from harness import Client, pipeline, wait_for

CREDIT = "timer start credit 0 paused persist"
SLOW_PATTERN = "*a" * 30 + "*b"


def long_name(number):
    return f"{number:a>64}"


def crowd(daemon, count=4095):
    pipeline(daemon.client, [f"timer start {long_name(n)} 0 paused hidden" for n in range(count)])


def open_batch(daemon, line, count):
    client = daemon.connect()
    assert set(pipeline(client, ["begin", *[line] * count])) == {"ok", "ok queued"}
    return client


def send_together(daemon, *requests):
    """Each client's request is there when the daemon next looks, and in this order."""
    daemon.process.send_signal(signal.SIGSTOP)
    for client, request in requests:
        client.send(request)
    daemon.process.send_signal(signal.SIGCONT)


def test_a_long_batch_gives_way_and_is_then_made_once(daemon):
    crowd(daemon)
    daemon.ok(CREDIT)
    hog = open_batch(daemon, "timer add a* 1", 20)
    other = daemon.connect()
    other.ok("status")
    send_together(daemon, (hog, "commit"), (other, f"timer get {long_name(0)}"))
    assert float(other.reply()["remaining"]) == 0
    assert len(hog.reply().rows) == 20
    assert float(daemon.ok(f"timer get {long_name(0)}")["remaining"]) == 20


@pytest.mark.parametrize(
    ("credit", "talk", "code"),
    [(CREDIT, "timer add", "limit"), (CREDIT, "timer get", "ok"), ("activity", "timer add", "ok")],
)
def test_a_long_batch_that_never_finds_a_gap_is_refused_only_for_coins(daemon, credit, talk, code):
    crowd(daemon)
    daemon.ok(credit)
    hog = open_batch(daemon, "timer add a* 1", 12)
    done = threading.Event()

    # Comments are never answered, so there is always more of them to read.
    with Client(daemon.socket) as chatter:

        def keep_talking():
            while not done.is_set():
                chatter.send(f"# {talk}\n" * 50000)

        chatter.send(f"# {talk}\n" * 50000)
        talker = threading.Thread(target=keep_talking)
        talker.start()
        reply = hog.ask("commit")
        done.set()
        talker.join()
    assert reply.code == code
    made = float(daemon.ok(f"timer get {long_name(0)}")["remaining"])
    assert made == (12 if code == "ok" else 0)


def test_clients_that_call_once_do_not_keep_a_lasting_one_waiting(daemon):
    crowd(daemon, 1000)
    daemon.ok("timer start count 0 paused")
    request = "begin\ntimer set a* z=1\ntimer set a* z=2\ntimer add count 1\ncommit"

    def call_again_and_again():
        for _ in range(40):
            with Client(daemon.socket) as caller:
                caller.send(request)
                assert [caller.reply().code for _ in range(5)] == ["ok"] * 5

    callers = [threading.Thread(target=call_again_and_again) for _ in range(8)]
    for caller in callers:
        caller.start()
    counts, most_clients = [0], 0
    while any(caller.is_alive() for caller in callers):
        counts.append(float(daemon.ok("timer get count")["remaining"]))
        most_clients = max(most_clients, int(daemon.ok("status")["clients"]))
    assert max(after - before for before, after in pairwise(counts)) < 160
    assert most_clients < 40


@pytest.mark.parametrize("busy", ["timer list a*", "timer add a* 1"])
def test_a_coin_goes_before_a_burst_of_others_though_its_sender_has_been_busy(daemon, busy):
    """Each of the others also counts itself, and the coin's sender reads that count."""
    others = [daemon.connect() for _ in range(20)]
    crowd(daemon, 4000)
    daemon.ok(CREDIT, "timer start count 0 paused")
    for other in others:
        other.ok("status")
    burst = [(other, f"timer add count 1\n{busy}") for other in others]
    send_together(daemon, *burst, (daemon.client, "timer get count\ntimer add credit 1"))
    assert float(daemon.client.reply()["remaining"]) < 10
    assert daemon.client.reply()["added"] == "1.000"


def test_a_coin_on_a_spare_connection_is_taken_though_the_daemon_stalls(daemon):
    daemon.ok(CREDIT)
    assert [daemon.connect() for _ in range(255)][-1].ok("status")["clients"] == "256"
    slot = daemon.connect()
    wait_for(lambda: daemon.ok("status")["clients"] == "257")
    daemon.process.send_signal(signal.SIGSTOP)
    slot.send("timer add credit 1")
    time.sleep(1.1)  # a spare connection's whole life
    daemon.process.send_signal(signal.SIGCONT)
    assert slot.reply().code == "ok"


def test_a_batch_of_slow_patterns_is_refused_after_a_coin_that_came_behind_it(daemon):
    crowd(daemon)
    daemon.ok(CREDIT)
    hog = open_batch(daemon, f"timer pause {SLOW_PATTERN}", 1000)
    slot = daemon.connect()
    slot.ok("status")
    watcher = daemon.watch("credit")
    send_together(daemon, (hog, "commit\ntimer add credit 2"), (slot, "timer add credit 1"))
    assert slot.reply().code == "ok"
    assert hog.reply().code == "limit"
    assert "added=1.000" in watcher.event()


def test_a_long_listing_lets_others_in(daemon):
    pipeline(daemon.client, [f"wall add w{n:06} 0,0 1,1" for n in range(30000)])
    lister, other = daemon.connect(), daemon.connect()
    lister.ok("status"), other.ok("status")
    send_together(daemon, (lister, "wall list"), (other, "wall remove w029999"))
    assert [row["name"] for row in lister.reply().rows] == [f"w{n:06}" for n in range(29999)]


def test_a_quiet_client_does_not_queue_behind_busy_ones(daemon):
    crowd(daemon, 1000)
    daemon.ok("timer start count 0 paused")
    busy = [daemon.connect() for _ in range(40)]
    for client in busy:
        client.send("begin\ntimer set a* z=1\ntimer set a* z=2\ntimer add count 1\ncommit\n" * 30)

    def count():
        return float(daemon.ok("timer get count")["remaining"])

    wait_for(lambda: count() > 3 * len(busy))
    counts = [count() for _ in range(21)]
    steps = sorted(after - before for before, after in pairwise(counts))
    assert counts[-1] < 30 * len(busy)
    assert steps[10] < len(busy) / 2


@pytest.mark.parametrize("idle", ["status", "watch"])
def test_a_coin_gets_in_when_every_connection_is_taken(daemon, idle):
    daemon.ok(CREDIT)
    clients = [daemon.connect() for _ in range(255)]
    for client in clients:
        client.ok(idle)
    silent = [daemon.connect() for _ in range(100)]
    assert daemon.ctl("timer", "add", "credit", "3m").returncode == 0
    assert float(daemon.ok("timer get credit")["remaining"]) == 180
    assert {client.reply().code for client in silent} == {"limit"}
    assert {client.ask("space list").code for client in clients} == {"ok"}


def test_a_watcher_that_reads_hears_all_of_clearing_a_full_scene(daemon):
    crowd(daemon)
    daemon.batch(*(f"target set {long_name(n)} at=9,9" for n in range(10)))
    daemon.batch(*(f"cone set {long_name(n)} at=5,5 fov=360 range=99" for n in range(4096)))
    daemon.ok("clock step")
    watcher = daemon.watch()
    daemon.client.send("clear *")
    heard = {watcher.event() for _ in range(4095 + 40960)}
    assert len(heard) == 4095 + 40960
    assert daemon.client.reply().code == "ok"
    assert watcher.events() == []


@pytest.mark.parametrize("kind", ["cone", "target"])
def test_what_is_removed_leaves_before_its_namesake_enters(daemon, kind):
    make = {
        "cone": [f"cone set c{n} at=5,5 fov=360 range=99" for n in range(100)],
        "target": [f"target set t{n} at=9,9" for n in range(100)],
    }
    daemon.batch(*make["cone"], *make["target"])
    daemon.ok("clock step")
    watcher = daemon.watch()
    daemon.batch(f"{kind} remove *", *make[kind])
    kinds = [watcher.event().split()[0] for _ in range(20000)]
    assert kinds == ["sight.leave"] * 10000 + ["sight.enter"] * 10000


def test_watchers_patterns_are_bounded_together(daemon):
    crowd(daemon)
    for _ in range(4):
        assert set(pipeline(daemon.connect(), [f"watch {n}" for n in range(512)])) == {"ok"}
    late = daemon.connect()
    assert [late.ask(f"watch {n}").code for n in range(9)] == ["ok"] * 8 + ["limit"]
    assert "too many events" in daemon.batch(*["timer add a* 1"] * 4).message
