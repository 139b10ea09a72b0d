"""`oozectl report` in a real Chromium."""

import base64
import datetime
import random
import re

import pytest
from stored import add_rows

GAMES = ["Galaga", "<img src=//x.invalid onerror=alert(1)>&amp;", "ストリートファイター", "x" * 200]
GAMES += [f"Game {number}" for number in range(30)]
TABLES = """return [...document.querySelectorAll('section')].map(section => [
    section.firstChild.textContent,
    [...section.querySelectorAll('table:not(.week) tbody tr')].map(
        row => [...row.cells].slice(0, 3).map(cell => cell.textContent))])"""
TILES = "return [...document.querySelectorAll('dd')].map(each => each.textContent.trim())"


def give_a_year(daemon):
    rng, takings, usage = random.Random(1), [], []
    for day in range(365):
        date = datetime.date(2026, 1, 1) + datetime.timedelta(day)
        for _ in range(rng.randrange(12 + 25 * (date.weekday() > 3))):
            time = f"{date}T{int(rng.triangular(10, 24, 20)):02}:30:00+01:00"
            value = rng.choice(["0.50", "0.50", "2", None])
            takings.append((time, "credit", "add", 180 * 10**9, value, "button:coin", None))
            game = GAMES[int(rng.random() ** 3 * len(GAMES))]
            usage.append((time, "credit", "run", rng.randrange(600) * 10**9, game))
            usage.append((time, "idle", "visit", int(rng.expovariate(0.004)) * 10**9, None))
    daemon.ok("timer start credit 0 persist")
    daemon.stop()
    add_rows(daemon.state, "takings", takings)
    add_rows(daemon.state, "usage", usage)
    daemon.config.write_text("[books]\ncurrency=EUR\n")
    daemon.start()


def clock(seconds):
    whole = round(float(seconds))
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"


def open_report(browser, daemon, path, *options):
    assert daemon.ctl("report", path, *options).returncode == 0
    browser.get_log("browser")
    browser.get(path.as_uri())
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    return dict(browser.execute_script(TABLES))


@pytest.mark.parametrize("dates", [{}, {"since": "2026-03-01", "until": "2026-04"}], ids=len)
def test_the_figures_are_those_of_the_totals(browser, daemon, tmp_path, dates):
    def total(request):
        return daemon.ok(request + "".join(f" {key}={date}" for key, date in dates.items()))

    def lines(request, *keys):
        return [
            [row[key], row["count"], row.get("value") or clock(row["seconds"])]
            for key in keys
            for row in total(f"{request} by={key}").rows
        ]

    give_a_year(daemon)
    options = [f"--{key}={date}" for key, date in dates.items()]
    tables = open_report(browser, daemon, tmp_path / "report.html", *options)
    visits = "usage total kind=visit"
    assert tables["Takings by day"] == lines("takings total", "month", "day")
    assert tables["Takings by hour of the week"] == lines("takings total", "weekday", "week-hour")
    assert sorted(tables["Time by game"]) == sorted(lines("usage total kind=run", "tag"))
    assert tables["Visits by day"] == lines(visits, "month", "day")
    assert [row[1:] for row in tables["Visits by length"]] == [
        row[1:] for row in lines(visits, "length")
    ]
    money, games, visits = total("takings total"), total("usage total kind=run"), total(visits)
    assert browser.execute_script(TILES) == [
        *(f"{money['value']} EUR", money["paid"], money["unpaid"], clock(money["seconds"])),
        *(games["count"], clock(games["seconds"]), visits["count"], clock(visits["seconds"])),
    ]


def test_a_year_fits_a_phone_and_prints_on_two_pages(browser, daemon, tmp_path):
    give_a_year(daemon)
    phone = {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        open_report(browser, daemon, tmp_path / "report.html")
        assert browser.execute_script("return document.documentElement.scrollWidth") == 320
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert len(re.findall(rb"/Type /Page\b", base64.b64decode(browser.print_page()))) in (1, 2)


@pytest.mark.parametrize(("last", "charts"), [(6, 0), (8, 0), (12, 2)])
def test_less_than_a_week_is_a_table_and_no_huge_columns(browser, daemon, tmp_path, last, charts):
    give_a_year(daemon)
    dates = "--since=2026-03-06", f"--until=2026-03-{last:02}"
    tables = open_report(browser, daemon, tmp_path / "report.html", *dates)
    assert tables["Takings by day"][-1][0] == f"2026-03-{last:02}"
    assert browser.execute_script("return document.querySelectorAll('svg').length") == charts


def test_a_report_of_nothing_says_so(browser, daemon, tmp_path):
    assert list(open_report(browser, daemon, tmp_path / "report.html")) == [
        f"No {what} were recorded in this period." for what in ("takings", "games", "visits")
    ]
    done = daemon.ctl("report", tmp_path / "other.html", "--since", "03/04/2026")
    assert (done.returncode, "ambiguous" in done.stderr) == (2, True)
    assert not (tmp_path / "other.html").exists()
