"""Totals, collections, [books] and CSV, which the takings and the usage share."""

import csv
import datetime
import io
import os
import random
import subprocess
from collections import Counter
from zoneinfo import ZoneInfo

import pytest
from disk import Disk, full_disk, write_tree
from harness import OOZED
from stored import add_rows

MINUTE = 60 * 10**9
GAME = '=1+1;"<b>Pac, Man'


def coin(time, value="0.50"):
    return (time, "credit", "add", MINUTE, value, "button:coin", None)


def with_books(daemon, **tables):
    daemon.ok("timer start credit 0 paused persist")
    daemon.stop()
    for table, rows in tables.items():
        add_rows(daemon.state, table, rows)
    return daemon.start()


def counts(daemon, request, key):
    return [(row[key], int(row["count"])) for row in daemon.ok(request).rows if key in row]


def test_a_moment_is_compared_as_a_moment_on_the_night_that_clocks_go_back(start_daemon):
    night = [coin("2026-10-25T02:45:00+02:00"), coin("2026-10-25T02:15:00+01:00")]
    daemon = start_daemon(env={**os.environ, "TZ": "Europe/Berlin"})
    with_books(daemon, takings=night)
    for options, count in {
        "since=2026-10-25T02:30:00+02:00": "2",
        "until=2026-10-25T02:00:00+01:00": "1",
        "since=2026-10-25T02:45:00+02:00 until=2026-10-25T02:15:01+01:00": "2",
        "since=2026-10-24T16:00:00-09:00": "1",
        'since="2026-10-25 02:30"': "1",
    }.items():
        assert daemon.ok(f"takings total {options}")["count"] == count, options


def test_the_value_of_one_day_is_printed_once(daemon):
    daemon.ok("timer start credit 0 persist", "timer add credit 1 value=1.50")
    assert daemon.ctl("--field", "value", "takings", "total", "--by", "day").stdout == "1.50\n"
    assert daemon.ctl("--field", "value", "takings", "total").stdout == "1.50\n"


@pytest.mark.parametrize("start", ["04:00", "4", "4am", "4:00 AM"])
def test_a_night_is_one_day_with_day_starts(start_daemon, start):
    times = ["2026-12-31T03:59:59", "2026-12-31T22:00:00", "2027-01-01T01:59:00"]
    daemon = start_daemon(config=f"[books]\nday-starts={start}\n")
    with_books(daemon, takings=[coin(f"{time}+01:00") for time in times])
    assert counts(daemon, "takings total by=day", "day") == [("2026-12-30", 1), ("2026-12-31", 2)]
    assert counts(daemon, "takings total by=month", "month") == [("2026-12", 3)]
    assert daemon.ok("takings total since=2026-12-31 until=2026-12-31")["count"] == "2"
    assert daemon.ok("takings total until=2026-12")["count"] == "3"


@pytest.mark.parametrize("book", ["takings", "usage"])
def test_every_grouping_agrees_with_the_calendar(start_daemon, book):
    rng, zone = random.Random(1), ZoneInfo("America/St_Johns")
    seconds = [rng.randrange(1_690_000_000, 1_790_000_000) for _ in range(2000)]
    times = [datetime.datetime.fromtimestamp(second, zone) for second in seconds]
    stamps = [time.isoformat() for time in times]
    daemon = with_books(
        start_daemon(config="[books]\nday-starts=05:30\n"),
        takings=[coin(stamp) for stamp in stamps],
        usage=[(stamp, "credit", "run", MINUTE, None) for stamp in stamps],
    )
    early = datetime.timedelta(hours=5.5)
    for key, name in {
        "hour": lambda time: str(time.hour),
        "weekday": lambda time: f"{time - early:%a}",
        "week-hour": lambda time: f"{time - early:%a}-{time:%H}",
        "day": lambda time: f"{time - early:%F}",
        "month": lambda time: f"{time - early:%Y-%m}",
    }.items():
        found = counts(daemon, f"{book} total by=timer,{key}", key)
        assert dict(found) == Counter(map(name, times)), key
    for second, stamp in zip(seconds[:20], stamps, strict=False):
        later = sum(other >= second for other in seconds)
        assert daemon.ok(f"{book} total since={stamp}")["count"] == str(later)


def test_usage_is_listed_and_added_up_by_game_and_by_length(daemon):
    time = "2026-12-24T17:30:05+01:00"
    rows = [
        (time, "credit", "run", MINUTE, GAME),
        (time, "credit", "run", 2 * MINUTE, "Galaga"),
        (time, "credit", "run", 2 * MINUTE - 1, GAME),
        (time, "idle", "visit", 0, None),
    ]
    with_books(daemon, usage=rows)
    assert daemon.ok("usage list after=3").rows == [
        {"id": "4", "time": time, "timer": "idle", "tag": "", "seconds": "0.000"}
    ]
    assert daemon.ok("usage total cr*").line == "ok count=3 seconds=300.000"
    assert counts(daemon, "usage total kind=run by=tag", "tag") == [(GAME, 2), ("Galaga", 1)]
    assert counts(daemon, "usage total by=length", "length") == [("0", 1), ("60", 2), ("120", 1)]
    assert daemon.ask("usage total by=source").code == "invalid"
    sheet = daemon.ctl("usage", "total", "credit", "--by", "tag", "--csv").stdout
    assert list(csv.reader(io.StringIO(sheet))) == [
        ["tag", "count", "seconds"],
        [f"'{GAME}", "2", "180.000"],
        ["Galaga", "1", "120.000"],
    ]
    sheet = daemon.ctl("usage", "list", "--csv", "--limit", "1").stdout
    assert list(csv.reader(io.StringIO(sheet)))[1] == ["1", time, "credit", f"'{GAME}", "60.000"]


def test_a_collection_gives_what_came_since_the_last(daemon):
    assert daemon.ok("takings collect")["count"] == "0"
    daemon.ok("timer start credit 0 persist", *["timer add credit 60 value=0.50"] * 3)
    daemon.ok("timer add credit 30")
    total = "ok count=4 seconds=210.000 value=1.50 paid=3 unpaid=1"
    assert daemon.ok("takings total since=collection").line == total
    assert daemon.ok("takings collect").line == total
    daemon.ok("timer add credit 60 value=2")
    with full_disk(daemon):
        assert daemon.ask("takings collect").code == "storage"
    daemon.kill()
    assert [row["value"] for row in daemon.start().ok("takings list since=collection").rows] == [
        "2"
    ]
    assert [daemon.ok("takings collect")["value"] for _ in range(2)] == ["2", "0"]
    assert daemon.ok("takings total")["value"] == "3.50"


def test_usage_since_a_collection_goes_by_its_time(daemon):
    times = ["2006-12-24T17:30:05+01:00", "2036-12-24T17:30:05+01:00"]
    with_books(daemon, usage=[(time, "credit", "run", MINUTE, None) for time in times])
    assert daemon.ok("usage total since=collection")["count"] == "2"
    assert daemon.ok("takings collect", "usage total since=collection")["count"] == "1"


def test_a_power_cut_in_a_collection_leaves_it_whole_or_not_made(make_daemon):
    daemon = make_daemon(size="64x48")
    disk, found = Disk(daemon), []
    daemon.start().ok("timer start credit 0 persist paused", "timer add credit 60 value=1")
    for outcome in disk.outcomes_during(lambda: daemon.ok("takings collect")):
        daemon.kill()
        write_tree(daemon.state, outcome)
        found.append(daemon.start().ok("takings total since=collection")["value"])
        assert daemon.ok("status")["storage"] == "ok"
    assert (set(found), found[-1]) == ({"0", "1"}, "0")
    daemon.stop()
    disk.close()


@pytest.mark.parametrize(
    ("currency", "refused", "taken", "total"),
    [
        ("VND", "5.000", "5000", "5000"),
        ("eur", "1.000", "2", "2.00"),
        ("KWD", ".1234", ".25", "0.250"),
    ],
)
def test_a_currency_settles_the_decimals(start_daemon, currency, refused, taken, total):
    daemon = start_daemon(config=f"[books]\ncurrency={currency}\n")
    daemon.ok("timer start credit 0 persist")
    reply = daemon.ask(f"timer add credit 60 value={refused}")
    assert (reply.code, f"decimals than {currency.upper()}" in reply.message) == ("invalid", True)
    assert daemon.ok(f"timer add credit 60 value={taken}", "takings total")["value"] == total


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("currency=€", "such as EUR"),
        ("currency=EURO", "such as EUR"),
        ("day-starts=25:00", "such as 04:00"),
        ("csv=tab", "semicolon"),
        (
            "currency=VND\n[timer c]\nduration=0\npersist\n"
            "[button b]\ncode=KEY_5\nrequest=timer add c 3m value=5.000",
            "decimals than VND",
        ),
    ],
)
def test_a_mistake_in_the_books_fails_the_check(tmp_path, lines, cause):
    (tmp_path / "c").write_text(f"[books]\n{lines}\n")
    command = [OOZED, "--check-config", "--config", tmp_path / "c"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode != 0, cause in done.stderr) == (True, True), done.stderr


def test_csv_for_a_spreadsheet_with_decimal_commas(start_daemon):
    daemon = start_daemon(config="[books]\ncsv=semicolon\n")
    daemon.ok("timer start p.1 0 persist", "timer add p.1 1.5 value=0.50 once=1.2;3")
    sheet = daemon.ctl("takings", "list", "--csv", "--after", "1").stdout
    heading, row = csv.reader(io.StringIO(sheet), delimiter=";")
    assert heading[:2] == ["\ufeffid", "time"]
    assert [*row[2:6], row[7]] == ["p.1", "add", "1,500", "0,50", "1.2;3"]
    assert daemon.ctl("takings", "total", "--csv").stdout == (
        "\ufeffcount;seconds;value;paid;unpaid\n1;1,500;0,50;1;0\n"
    )
