"""Each limit at its edge and past it, with the daemon's memory capped."""

import os
import resource

import pytest
from harness import is_sanitized, pipeline, wait_for

MIB = 1 << 20


@pytest.fixture
def daemon(start_daemon):
    started = start_daemon(size="320x240")

    # ASan's shadow memory counts as data, so there the ordinary build's run has to do.
    if not is_sanitized():
        resource.prlimit(started.process.pid, resource.RLIMIT_DATA, (384 * MIB, 384 * MIB))
    return started


def test_a_line_may_be_64_kib(daemon):
    assert daemon.ask("activity".ljust(65536) + "\r").code == "ok"
    assert daemon.ask("activity".ljust(65537)).code == "limit"
    assert daemon.ask(b"x" * 70000).code == "limit"
    daemon.client.send(b"x" * (8 * MIB) + b"\n")
    daemon.ok("activity")


def fill_batch(client, size):
    line = "activity".ljust(65535)
    return set(pipeline(client, ["begin", *[line] * (size // 65536)]))


def test_a_batch_may_be_16_mib(daemon):
    assert fill_batch(daemon.client, 16 * MIB) == {"ok", "ok queued"}
    assert len(daemon.ok("commit").rows) == 256
    fill_batch(daemon.client, 16 * MIB)
    assert daemon.ask("activity").code == "limit"
    assert daemon.ask("commit").line.startswith("error limit line 257:")


def test_open_batches_are_bounded_by_the_memory_budget(start_daemon):
    daemon = start_daemon(config="[limits]\nmemory=64M\n")
    hoarders = [daemon.connect() for _ in range(4)]
    assert [len(fill_batch(each, 16 * MIB)) > 2 for each in hoarders] == [False] * 3 + [True]
    assert hoarders[3].ask("commit").code == "limit"
    assert daemon.batch("timer start t 5 persist", "timer add t 1").code == "ok"
    daemon.hang_up(hoarders[0])
    assert fill_batch(hoarders[3], 16 * MIB) == {"ok", "ok queued"}


def test_there_may_be_256_connections(daemon):
    clients = [daemon.connect() for _ in range(255)]
    assert clients[-1].ok("status")["clients"] == "256"
    for _ in range(30):
        with daemon.connect() as refused:
            assert refused.ask("status").code == "limit"
    assert daemon.log().count("is refused") == 10
    daemon.hang_up(clients[0])
    daemon.connect().ok("status")


def test_running_out_of_descriptors_refuses_only_newcomers(daemon):
    pid = daemon.process.pid
    limit = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    highest = max(map(int, os.listdir(f"/proc/{pid}/fd")))
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (highest + 4, limit[1]))
    clients = [daemon.connect() for _ in range(20)]
    assert clients[-1].reply().code == "limit"
    daemon.ok("timer start t 5")
    daemon.hang_up(clients[0])
    daemon.connect().ok("timer get t")
    resource.prlimit(pid, resource.RLIMIT_NOFILE, limit)


def test_a_slow_reader_is_not_read_from_and_loses_nothing(daemon):
    daemon.batch(*(f"timer start t{n} 1h hidden" for n in range(100)), "timer start count 0 paused")
    slow = daemon.connect()
    slow.send("timer list\ntimer add count 1\n" * 400)

    def made():
        return float(daemon.ok("timer get count")["remaining"])

    size = len(daemon.ok("timer get t0").line) * 101
    wait_for(lambda: made() >= MIB // size * 0.9)
    assert max(made() for _ in range(500)) < 2 * MIB // size
    assert [len(slow.reply().rows) for _ in range(800)] == [101, 0] * 400
    assert made() == 400


def test_a_stuck_watcher_is_dropped_past_1_mib(daemon):
    name = "n" * 64
    within = MIB // len(f"event timer.started name={name}\n")
    stuck = daemon.watch()
    pipeline(daemon.client, [f"timer start {name} 5"] * within)
    assert len(stuck.events()) == within
    pipeline(daemon.client, [f"timer start {name} 5"] * 3 * within)
    wait_for(lambda: daemon.ok("status")["clients"] == "1")
    assert "dropped" in daemon.log()


def test_unread_snapshots_are_bounded(start_daemon):
    daemon = start_daemon(size="3840x2160", config="[limits]\nmemory=192M\n")
    codes = [daemon.connect().ask("snapshot").code for _ in range(6)]
    assert codes[:3] == ["ok"] * 3 and codes[-1] == "limit"


@pytest.mark.parametrize(
    ("template", "most"),
    [
        ("timer start n{} 1h hidden", 4096),
        ("cone set n{} at=1,1 facing=0 fov=9 range=9", 4096),
        ("target set n{} at=1,1", 4096),
        ("pointer move n{} 1,1", 64),
        ("space set n{} 9x9", 4096),
    ],
)
def test_objects_are_counted(daemon, template, most):
    assert set(pipeline(daemon.client, [template.format(n) for n in range(most)])) == {"ok"}
    assert daemon.ask(template.format("more")).code == "limit"
    daemon.ok(template.format(0))


def test_an_expired_timer_gives_up_its_place_unless_persistent(daemon):
    daemon.ok("timer start paid 1 persist", "timer start done 2", "clock advance 3")
    pipeline(daemon.client, [f"timer start n{n} 1h hidden" for n in range(4095)])
    assert daemon.ask("timer get done").code == "not-found"
    assert daemon.ask("timer start more 1h").code == "limit"
    daemon.ok("timer get paid")


def test_there_may_be_a_million_walls(daemon):
    lines = (" ".join(f"{x},{y}" for x in range(5001)) for y in range(200))
    assert set(pipeline(daemon.client, [f"wall add map {line}" for line in lines])) == {"ok"}
    assert daemon.ask("wall add more 0,0 1,1").code == "limit"
    daemon.ok("cone set c at=5,5.5 facing=0 fov=360 range=1e4")
    assert daemon.ok("sees c 4000,5.5 5,7.5")["visible"] == "1,0"


def test_images_may_be_4096_wide_and_128_mib_in_all(daemon):
    def put(name, size="4096x512", count=8 * MIB, options=""):
        return daemon.ask(f"image set {name} {size} {options}\n".encode() + bytes(count)).code

    assert put("wide", "4097x1", 16388) == "limit"
    assert {put(f"i{n}") for n in range(16)} == {"ok"}
    assert put("more", "1x1", 4) == "limit"
    refused = "image remove i*", b"image set more 1x1\nRGBA", "timer add nobody 1"
    assert daemon.batch(*refused).line.startswith("error not-found line 3:")
    assert put("more", "1x1", 4) == "limit"
    assert put("i0", options="temporary") == put("i1", options="temporary") == "ok"
    daemon.ok("timer start t 5 icon=i0 hidden")
    assert put("more") == "ok"
    assert put("most") == "limit"


@pytest.mark.parametrize(
    ("template", "edge", "past", "code"),
    [
        ("timer start t 5 label={}", "é" * 128, "é" * 128 + "x", "limit"),
        ("timer start {} 5", "n" * 64, "n" * 65, "invalid"),
        ("timer start t {}", "400d", "400d1ms", "limit"),
        ("pointer move p {},0", "-1e7", "-10000000.1", "limit"),
        ("timer start t 5 size={}", "1e7", "1.1e7", "limit"),
        ("cone set c at=0,0 facing=0 fov=9 show range={}", "1e7", "1.1e7", "limit"),
        ("pointer move p 0,{}", "0", "NaN", "invalid"),
        ("cone set c at=0,0 fov=9 range=9 facing={}", "1e300", "inf", "invalid"),
    ],
)
def test_values_are_bounded(daemon, template, edge, past, code):
    daemon.ok(template.format(edge))
    daemon.snapshot()
    assert daemon.ask(template.format(past)).code == code


def test_room_is_made_by_age_and_then_by_name_and_a_refused_batch_makes_none(daemon):
    pipeline(daemon.client, [f"timer start n{n} 1h hidden" for n in range(4091)])
    daemon.ok("timer start idle 1 reset-on-input", "timer start revived 1", "timer start z 2")
    daemon.ok("timer start b 3", "timer start a 3", "clock advance 3", "timer add revived 9")
    watcher = daemon.watch()
    assert daemon.batch("timer start new 9", "timer add b 1", "timer add nobody 1").code != "ok"
    assert [daemon.ask(f"timer start new{n} 9").code for n in range(4)] == ["ok"] * 3 + ["limit"]
    gone = [event for event in watcher.events() if event.startswith("timer.cancelled")]
    assert gone == [f"timer.cancelled name={name}" for name in "zab"]


def test_thousands_of_rapid_timers_leave_the_daemon_able_to_catch_up(daemon):
    pipeline(daemon.client, [f"timer start n{n} 1ms repeat hidden" for n in range(4096)])
    watcher = daemon.watch("n0")
    daemon.ok("clock advance 1h")
    assert 1 <= len(watcher.events()) <= 3
