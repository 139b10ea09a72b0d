"""What a coin costs, against a bare synced SQLite transaction on the same disk."""

import datetime
import itertools
import sqlite3
import statistics
import threading
import time
from contextlib import closing

import numpy
from measure import row, running

import stored  # isort: skip (measure has put its folder on the path)

TAKINGS = 1_000_000
A_DAY = 2880
SERIALS = itertools.count()


def coin(daemon):
    return lambda: daemon.ok(f"timer add credit 1 value=0.50 once=card-{next(SERIALS)}")


def bare_transaction(db):
    """The least that a program could do: the credit and a row, with no checksum and no index."""
    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE credit (seconds);"
        "INSERT INTO credit VALUES (0); CREATE TABLE takings (time, seconds, value, once);"
    )

    def transact():
        db.execute("BEGIN")
        db.execute("UPDATE credit SET seconds = seconds + 1")
        db.execute("INSERT INTO takings VALUES (?, 1, '0.50', ?)", (time.time(), next(SERIALS)))
        db.execute("COMMIT")

    return transact


def mean_us(work, count=500):
    start = time.perf_counter()
    for _ in range(count):
        work()
    return (time.perf_counter() - start) / count * 1e6


def quick_checksums(rows):
    """Of rows that are all as long, a byte of each at a time."""
    data = numpy.frombuffer(b"".join(map(stored.packed, rows)), numpy.uint8)
    state = numpy.full(len(rows), 0xCBF29CE484222325, numpy.uint64)
    for column in data.reshape(len(rows), -1).T.copy():
        state = (state ^ column) * numpy.uint64(0x100000001B3)
    return state.view(numpy.int64).tolist()


def give_history(daemon):
    """A coin every half minute, for most of a year. Returns how long the next start takes."""
    first = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    times = ((first + datetime.timedelta(days=n / A_DAY)).isoformat()[:19] for n in range(TAKINGS))
    rest = ("credit", "add", 180 * 10**9, "0.50", "button:coin", None)
    daemon.stop()
    stored.add_rows(
        daemon.state, "takings", ((f"{at}+00:00", *rest) for at in times), quick_checksums
    )
    start = time.perf_counter()
    assert daemon.start().ok("status")["storage"] == "ok"
    return time.perf_counter() - start


def coins(one, many, old):
    """In turns, so that the disk's moods fall on all alike. The first turns fill the logs."""
    with closing(sqlite3.connect(one.state.with_name("bare.db"), isolation_level=None)) as db:
        works = [bare_transaction(db), coin(one), coin(many), coin(old)]
        turns = [[mean_us(work) for work in works] for _ in range(13)][2:]
    bare, *ours = map(statistics.median, zip(*turns, strict=True))
    for where, cost in zip(["", ", among 400 timers", ", after a million"], ours, strict=True):
        work = f"A coin, from request to reply{where}"
        row(work, cost, "µs", "2x as much", cost <= 2 * bare, bare, "a synced transaction")


def totals(daemon):
    def days_total():
        assert daemon.ok("takings total since=2020-06-01 until=2020-06-01")["count"] == str(A_DAY)

    cost = mean_us(days_total, 20) / 1000
    row("A day's total, among a million takings", cost, "ms", "100 ms", cost < 100)

    def report():
        done = daemon.ctl("report", daemon.state.with_name("report.html"), "--since", "2020-01-01")
        assert done.returncode == 0, done.stderr

    cost = mean_us(report, 3) / 1e6
    row("A year's report, from a million rows", cost, "s", "2 s", cost < 2)

    alone, reporter = mean_us(coin(daemon), 100), threading.Thread(target=report)
    reporter.start()
    waits = []
    while reporter.is_alive():
        waits.append(mean_us(coin(daemon), 1))
        time.sleep(0.005)
    slow = sorted(waits)[len(waits) * 99 // 100] / 1000
    row(
        "99 coins in 100, during that report",
        slow,
        "ms",
        "100 ms",
        slow < 100,
        alone / 1e3,
        "alone",
    )


def main():
    with running() as one, running() as many, running() as old:
        for daemon in one, many, old:
            daemon.ok("timer start credit 0 persist protected metered hidden")
        many.batch(*(f"timer start t{n} 1h persist paused hidden" for n in range(399)))
        row("A start, which checks a million takings twice", give_history(old), "s", None, None)
        coins(one, many, old)
        totals(old)


if __name__ == "__main__":
    main()
