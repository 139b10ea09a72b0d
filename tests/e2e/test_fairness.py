"""No client keeps a coin or another client waiting. These check order, and never time."""

import signal
import threading
import time
from itertools import pairwise

import pytest
from harness import Client, pipeline, wait_for

CREDIT = "timer start credit 0 paused persist"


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


@pytest.mark.parametrize("socket", ["socket", "draw_socket"])
def test_a_batch_that_has_used_its_time_is_refused_and_changes_nothing(make_daemon, socket):
    daemon = make_daemon()
    daemon.draw_socket = daemon.socket.with_name("draw")
    daemon.command += ["--draw-socket", daemon.draw_socket]
    crowd(daemon.start())
    with Client(getattr(daemon, socket)) as hog:
        assert set(pipeline(hog, ["begin", *["timer add a* 1"] * 20000])) == {"ok", "ok queued"}
        reply = hog.ask("commit")
    assert reply.code == "limit" and "split it" in reply.message
    assert float(daemon.ok(f"timer get {long_name(0)}")["remaining"]) == 0


def test_clients_that_rest_after_a_slow_batch_are_all_served_though_one_leaves(daemon):
    crowd(daemon)
    leaver, *hogs = (open_batch(daemon, "timer add a* 1", 2000) for _ in range(3))
    send_together(daemon, *((hog, "commit\ntimer start after 1h") for hog in (leaver, *hogs)))
    assert leaver.reply().code == "limit"
    leaver.close()
    for hog in hogs:
        assert [hog.reply().code, hog.reply().code] == ["limit", "ok"]


def test_a_comment_is_no_coin(daemon):
    crowd(daemon, 1000)
    daemon.ok(CREDIT)
    hog, chatter = open_batch(daemon, "timer add a* 1", 4), daemon.connect()
    send_together(daemon, (chatter, "# timer add credit 1\n" * 5000), (hog, "commit"))
    assert len(hog.reply().rows) == 4
    assert chatter.ok("takings total")["count"] == "0"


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


@pytest.mark.parametrize("busy", ["timer set a* z=1", "timer add a* 1"])
def test_a_coin_goes_before_a_burst_of_others_though_its_sender_has_been_busy(daemon, busy):
    """Each of the others counts itself after its work."""
    others = [daemon.connect() for _ in range(100)]
    crowd(daemon, 4000)
    daemon.ok(CREDIT, "timer start count 0 paused")
    for other in others:
        other.ok("status")
    burst = [(other, f"{busy}\n" * 3 + "timer add count 1") for other in others]
    pipeline(daemon.client, ["timer add a* 1"] * 5)
    watcher = daemon.watch("c*")
    send_together(daemon, *burst, (daemon.client, "timer add credit 1"))
    assert daemon.client.reply()["added"] == "1.000"
    assert ["name=credit" in watcher.event() for _ in range(101)].index(True) < 50


def test_a_coin_on_an_overflow_connection_is_taken_though_the_daemon_stalls(daemon):
    daemon.ok(CREDIT)
    assert [daemon.connect() for _ in range(255)][-1].ok("status")["clients"] == "256"
    slot = daemon.connect()
    wait_for(lambda: daemon.ok("status")["clients"] == "257")
    daemon.process.send_signal(signal.SIGSTOP)
    slot.send("timer add credit 1")
    time.sleep(1.1)  # an overflow connection's whole life
    daemon.process.send_signal(signal.SIGCONT)
    assert slot.reply().code == "ok"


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
    pipeline(
        daemon.client, [f"cone set {long_name(n)} at=5,5 fov=360 range=99" for n in range(4096)]
    )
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


def test_a_watcher_with_slow_patterns_misses_nothing(daemon):
    crowd(daemon)
    slow = daemon.connect()
    slow.ok(*(f"watch {'*a' * 28}*b{n}" for n in range(60)), "watch last")
    daemon.ok("timer add a* 1", "timer start last 1")
    assert slow.events() == ["timer.started name=last"]


def test_a_connections_patterns_may_take_4_kib(daemon):
    codes = [daemon.ask(f"watch {n:063}").code for n in range(65)]
    assert codes == ["ok"] * 64 + ["limit"]


def test_a_watcher_has_the_events_of_its_request_before_the_reply(daemon):
    crowd(daemon, 1000)
    daemon.ok(CREDIT, "watch")
    for request, count in ("timer add a* 1", 1000), ("timer add * 1", 1001):
        daemon.client.pending.clear()
        daemon.ok(request)
        assert len(daemon.client.pending) == count
