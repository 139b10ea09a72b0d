"""The takings and the log: what an operator can learn of the money."""

import csv
import datetime
import io
import json
import os
import pwd
import re
import subprocess
import sys

import pytest
from disk import full_disk
from harness import SOURCE, quote
from stored import add_rows

ME = f"user:{pwd.getpwuid(os.getuid()).pw_name}"
MINUTE = 60 * 10**9


def takings(daemon, options="", keys=("kind", "seconds")):
    rows = daemon.ok(f"takings list {options}").rows
    return [" ".join(row.get(key, "-") for key in keys) for row in rows]


def with_history(daemon, rows):
    """The timer's own start is row 1."""
    daemon.ok("timer start other 0 paused persist")
    daemon.stop()
    add_rows(daemon.state, "takings", rows)
    assert daemon.start().ok("status")["storage"] == "ok"
    return daemon


@pytest.fixture
def christmas(start_daemon):
    """Rows 2 to 7. The clock was put back before the last."""
    coins = [
        ("2006-12-23T23:59:59+01:00", "p/1", "0.50", "button:coin"),
        ("2006-12-24T00:00:00+01:00", "p/1", "0.50", "button:coin"),
        ("2006-12-24T06:00:00+01:00", "p/2", "1", "user:card"),
        ("2006-12-24T23:59:59+01:00", "p/1", None, "button:coin"),
        ("2007-01-01T00:00:00+01:00", "p/1", "0.205", "user:card"),
        ("2006-12-24T12:00:00+01:00", "p/1", "2.00", "button:coin"),
    ]
    rows = [(time, timer, "add", MINUTE, value, who, None) for time, timer, value, who in coins]
    return with_history(start_daemon(env={**os.environ, "TZ": "CET-1"}), rows)


def test_each_change_to_credit_is_a_row_and_nothing_else_is(daemon):
    daemon.ok("timer start passing 9", "timer add passing 1", "timer cancel passing")
    daemon.ok("timer start credit 10 persist paused", "timer start credit 9 persist if-missing")
    daemon.ok("timer add credit 3m value=0.50 once=a", "timer add credit 3m value=0.50 once=a")
    daemon.ok("timer set credit color=red at=top label=x", "timer resume credit", "clock advance 1")
    daemon.ok("timer pause credit", "timer add credit -9", "timer set credit max=1h")
    daemon.ok("timer start credit 5 persist paused", "timer set credit persist=no")
    daemon.ok("timer set credit persist", "timer cancel *")
    assert takings(daemon, keys=("id", "timer", "kind", "seconds", "value", "source", "once")) == [
        f"1 credit start 10.000 - {ME} -",
        f"2 credit add 180.000 0.50 {ME} a",
        f"3 credit add -9.000 - {ME} -",
        f"4 credit set 0.000 - {ME} -",
        f"5 credit start -175.000 - {ME} -",
        f"6 credit set -5.000 - {ME} -",
        f"7 credit set 5.000 - {ME} -",
        f"8 credit cancel -5.000 - {ME} -",
    ]
    assert (
        daemon.ok("takings total").items()
        >= {"count": "2", "seconds": "171.000", "value": "0.50"}.items()
    )


def test_a_refused_change_is_no_row(daemon):
    daemon.ok("timer start credit 0 persist paused")
    assert daemon.batch("timer add credit 1", "timer add nobody 1").code == "not-found"
    with full_disk(daemon):
        assert daemon.ask("timer add credit 2").code == "storage"
    daemon.ok("timer add credit 3")
    assert takings(daemon, keys=("id", "seconds")) == ["1 0.000", "2 3.000"]


def test_a_coin_that_meets_max_still_has_its_value(daemon):
    daemon.ok("timer start credit 50 persist paused max=60")
    daemon.ok("timer add credit 60 value=0.50", "timer add credit 60 value=0.50")
    assert (
        daemon.ok("takings total").items()
        >= {"count": "2", "seconds": "10.000", "value": "1.00"}.items()
    )


def test_a_coin_for_several_timers_is_paid_once(daemon):
    daemon.ok("timer start p/0 0", "timer start p/1 0 persist", "timer start p/2 0 persist")
    daemon.ok("timer add p/* 60 value=2")
    assert (
        daemon.ok("takings total").items()
        >= {"count": "2", "seconds": "120.000", "value": "2"}.items()
    )


def test_ten_coins_while_an_event_logger_restarts_are_ten_rows(daemon):
    daemon.ok("timer start credit 0 persist paused")
    logger = daemon.watch()
    daemon.ok(*["timer add credit 1"] * 5)
    assert len(logger.events()) == 5
    daemon.hang_up(logger)
    daemon.ok(*["timer add credit 1"] * 5)
    assert daemon.ok("takings total")["count"] == "10"
    assert takings(daemon, "after=6", ["id"]) == ["7", "8", "9", "10", "11"]


def test_a_configured_timer_is_started_by_config(start_daemon):
    daemon = start_daemon(config="[timer credit]\nduration=5\npaused=yes\npersist=yes\n")
    daemon.ok("timer add credit 1")
    assert takings(daemon.restart(), keys=("kind", "source")) == ["start config", f"add {ME}"]


@pytest.mark.parametrize(("zone", "offset"), [("UTC0", "+00:00"), ("NST3:30", "-03:30")])
def test_a_row_has_the_cabinets_own_time(start_daemon, zone, offset):
    daemon = start_daemon(env={**os.environ, "TZ": zone})
    before = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    daemon.ok("timer start credit 0 persist")
    (time,) = takings(daemon, "since=yesterday until=today", ["time"])
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d" + re.escape(offset), time)
    assert before <= datetime.datetime.fromisoformat(time) <= datetime.datetime.now(datetime.UTC)


def test_values_are_exact_however_they_are_typed(daemon):
    daemon.ok("timer start credit 0 persist paused")
    typed = ["0,50", ".1", "+2", "0,125", "1.250", "007.00", "-0.20", "999999999.999999999"]
    daemon.ok(*(f"timer add credit 1 value={value}" for value in typed))
    assert takings(daemon, "after=1", ["value"]) == [
        *("0.50", "0.1", "2", "0.125", "1.250", "7.00", "-0.20", "999999999.999999999")
    ]
    assert daemon.ok("takings total")["value"] == "1000000010.774999999"
    daemon.ok("timer start refund 9 persist", "timer add refund -0.0001 value=-1.05")
    assert (
        daemon.ok("takings total refund").line
        == "ok count=1 seconds=-0.001 value=-1.05 paid=1 unpaid=0"
    )


def test_a_value_that_is_malformed_or_ambiguous_is_refused_with_the_cause(daemon):
    daemon.ok("timer start credit 0 persist paused")
    for value, cause in {
        "1,000": "ambiguous: write 1000 or 1.000",
        "1,234.50": "thousands",
        "1.234,50": "thousands",
        "1 000": "thousands",
        "€0.50": "currency",
        "50p": "currency",
        "1e3": "amount",
        "nan": "amount",
        "-": "amount",
        "": "amount",
        "1234567890": "9 digits",
        "0.0000000001": "9 digits",
    }.items():
        reply = daemon.ask(f"timer add credit 60 value={quote(value)}")
        assert (reply.code, cause in reply.message) == ("invalid", True), reply.line
    assert daemon.ok("timer get credit")["remaining"] == "0.000"
    assert daemon.ok("takings total").line == "ok count=0 seconds=0.000 value=0 paid=0 unpaid=0"


def test_a_day_is_the_same_however_it_is_typed(christmas):
    for date in [
        *("2006-12-24", "2006/12/24", "24.12.2006", "2006.12.24.", "20061224", " 2006-12-24 "),
        *("24/12/2006", "12/24/2006", "24-12-2006", "24 Dec 2006", "DECEMBER 24, 2006"),
    ]:
        options = f"since={quote(date)} until={quote(date)}"
        assert takings(christmas, options, ["id"]) == ["3", "4", "5", "7"], date


def test_since_and_until_take_months_and_times(christmas):
    for options, ids in {
        "until=2006-12-23": "2",
        "since=2006-12 until=2006-12": "2 3 4 5 7",
        "since=1.1.2007 until=01/01/2007": "6",
        "since=1.2.2007 until=2007-12": "",
        'since="2006-12-24 06:00" until=2006-12-24T12:00:01': "4 7",
        'until="24.12.2006 6:00"': "2 3",
        "since=2006-12-24T11:00:00Z until=2006-12-24T23:59:59+01:00": "7",
        "p/2 until=2007-01-01": "4",
        "until=2007-01-01 after=3 limit=2": "4 5",
    }.items():
        assert takings(christmas, options, ["id"]) == ids.split(), options


def test_a_date_that_is_malformed_or_ambiguous_is_refused_with_the_cause(daemon):
    for date, cause in {
        "03/04/2026": "ambiguous: write 2026-03-04 or 2026-04-03",
        "3-4-2026": "ambiguous",
        "24.12.26": "four digits",
        "24.12.": "four digits",
        "2026-02-30": "not a day of the calendar",
        "2026-13-01": "not a day of the calendar",
        "2026-12-24 25:00": "not a date",
        "2026-12-24x": "not a date",
        "2026": "not a date",
        "soon": "not a date",
        "": "not a date",
    }.items():
        for request in ("takings list since=", "takings total until="):
            reply = daemon.ask(request + quote(date))
            assert (reply.code, cause in reply.message) == ("invalid", True), reply.line
    assert daemon.ask("takings list since=2026-12-25 until=2026-12-24").code == "invalid"


def test_totals_by_day_and_by_source(christmas):
    def lines(options):
        reply = christmas.ok(f"takings total {options}")
        return [" ".join(row.values()) for row in [*reply.rows, reply]]

    assert lines("by=day") == [
        "2006-12-23 1 60.000 0.50 1 0",
        "2006-12-24 4 240.000 3.50 3 1",
        "2007-01-01 1 60.000 0.205 1 0",
        "6 360.000 4.205 5 1",
    ]
    assert lines("p/* by=source since=2006-12-24") == [
        "button:coin 3 180.000 2.50 2 1",
        "user:card 2 120.000 1.205 2 0",
        "5 300.000 3.705 4 1",
    ]
    done = christmas.ctl("--field", "value", "takings", "total", "--until", "23.12.2006")
    assert done.stdout == "0.50\n"


def test_an_id_stays_text_in_replies_in_json_and_in_csv(daemon):
    ids = [
        "=1+1",
        "+1",
        "-1",
        "@a",
        " =1",
        "'q",
        'a,"b"\nc',
        "a;b",
        "'); DROP TABLE once",
        "é",
    ]
    daemon.ok("timer start credit 9 persist paused")
    daemon.ok(*(f"timer add credit -0.5 value=0,50 once={quote(id_)}" for id_ in ids))
    assert takings(daemon.restart(), "after=1", ["once"]) == ids
    listed = json.loads(daemon.ctl("--json", "takings", "list", "--after", "1").stdout)
    assert [row["once"] for row in listed] == ids

    heading, start, *rows = csv.reader(io.StringIO(daemon.ctl("takings", "list", "--csv").stdout))
    assert heading == ["id", "time", "timer", "kind", "seconds", "value", "source", "once"]
    assert start[2:] == ["credit", "start", "9.000", "", ME, ""]
    assert {tuple(row[2:7]) for row in rows} == {("credit", "add", "-0.500", "0.50", ME)}
    assert [row[7].removeprefix("'") for row in rows] == ids
    assert not any(row[7].lstrip().startswith(tuple("=+-@")) for row in rows)


def test_a_long_list_comes_in_pages_and_a_csv_has_all_of_it(daemon):
    daemon.ok(*(f"timer start t{n} 0 persist paused" for n in range(101)))
    daemon.batch(*["timer add * 1"] * 495)
    assert "'limit' and 'after'" in daemon.ask("takings list").message
    assert daemon.ok("takings list limit=2")["more"] == "yes"
    assert "more" not in daemon.ok("takings list limit=2 after=50094")
    lines = daemon.ctl("takings", "list", "--csv").stdout.splitlines()
    assert [int(line.partition(",")[0]) for line in lines[1:]] == list(range(1, 50097))
    assert daemon.ctl("takings", "list", "t7", "--csv", "--limit", "3").stdout.count("\n") == 4
    refused = daemon.ctl("takings", "list", "--csv", "--since", "03/04/2026")
    assert (refused.returncode, refused.stdout, "ambiguous" in refused.stderr) == (2, "", True)


def test_a_client_that_leaves_before_its_answer_harms_nobody(daemon):
    daemon.ok("timer start credit 0 persist")
    for _ in range(20):
        with daemon.connect() as client:
            client.send("takings total by=source\nstorage acknowledge")
    assert takings(daemon) == ["start 0.000"]


def test_the_log_says_who_paid_who_wiped_and_who_was_refused(daemon):
    daemon.ok("timer start credit 0 persist paused protected")
    daemon.ok('timer add credit 3m value=0,50 once="a\\noozed: forged"')
    daemon.ask("timer cancel credit")
    daemon.ask("timer add credit 3m value=1,000")
    daemon.ask("timer start passing soon")
    daemon.ok("timer cancel credit force")
    lines = [line for line in daemon.log().splitlines() if ME in line or "forged" in line]
    assert lines == [
        f"oozed: {ME}: started 'credit'; 0.000 s remain",
        f"oozed: {ME}: added 180.000 s to 'credit' for 0.50 (ID 'a\\noozed: forged'); "
        "180.000 s remain",
        f"oozed: warning: {ME}: 'timer cancel credit' is refused: denied the timer 'credit' is "
        "protected: to cancel it, add 'force'",
        f"oozed: warning: {ME}: 'timer add credit 3m value=1,000' is refused: invalid value "
        "'1,000' is ambiguous: write 1000 or 1.000",
        f"oozed: warning: {ME}: cancelled 'credit', which wiped 180.000 s of credit",
    ]


def test_a_flood_of_coins_is_cut_short_in_the_log_but_not_in_the_takings(daemon):
    daemon.ok("timer start credit 0 persist paused")
    daemon.batch(*["timer add credit 1"] * 1000)
    assert daemon.log().count("added") == 120
    assert daemon.ok("takings total")["count"] == "1000"


def test_payments_that_are_replayed_are_not_credited_again(daemon):
    def pay(lines):
        command = [sys.executable, "-B", SOURCE / "client/python/payments.py"]
        return subprocess.check_output(command, input=lines, env=daemon.environment, text=True)

    payments = "".join(f"card-{number} 0.50\n" for number in range(1025))
    daemon.ok("timer start credit 0 persist paused")
    answers = pay(payments)
    daemon.restart()
    assert pay(payments) == answers == "".join(f"ok card-{number}\n" for number in range(1025))
    assert pay("card-0 2.00\n").startswith("refused card-0")
    assert daemon.ok("takings total")["value"] == "512.50"
    assert daemon.ok("timer get credit")["remaining"] == f"{1025 * 180}.000"
