"""A year of schedules, with restarts, kills and steps of the date, against Python's zoneinfo.

OOZE_YEAR_SEEDS makes it longer.
"""

import os
import random
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from disk import Disk

ZONES = ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"]
SEEDS = int(os.environ.get("OOZE_YEAR_SEEDS", 2))
DAY = 86400

# Each schedule's hours, and the same as (weekdays, hour of beginning, hour of end).
SCHEDULES = {
    "open": (
        "hours=Mon-Fri 09:00-17:30\nhours=Sat,Sun 10:00-02:30\nexcept=2027-12-25, 2027-08",
        [(range(5), 9, 17.5), ((5, 6), 10, 26.5)],
    ),
    "day": ("hours=daily", [(range(7), 0, 24)]),
    "small-hours": ("hours=Sun 02:15-02:45", [((6,), 2.25, 2.75)]),
}
CONFIG = "[timer count]\nduration=0\npaused\npersist\n" + "".join(
    f"[schedule {name}]\n{keys}\n"
    + "".join(
        f"[rule {name}/{edge}]\non=schedule.{edge} {name}\nrequest=timer add count 1\n"
        for edge in ("began", "ended")
    )
    for name, (keys, _) in SCHEDULES.items()
)


class Model:
    def __init__(self, zone):
        self.zone = zone
        self.begun = set()
        self.unended = set()
        self.fired = {f"rule:{name}/{edge}": 0 for name in SCHEDULES for edge in ("began", "ended")}

    def day_of(self, now):
        return datetime.fromtimestamp(now, self.zone).date()

    def instant(self, day, hours):
        local = datetime.combine(day, time()) + timedelta(hours=hours)
        return int(local.replace(tzinfo=self.zone).timestamp())

    def period(self, name, now):
        """The one that lasts, or the next: its day, beginning and end."""
        day = self.day_of(now) - timedelta(2)
        while True:
            day += timedelta(1)
            closed = day == date(2027, 12, 25) or (day.year, day.month) == (2027, 8)
            for weekdays, begin, end in [] if name == "open" and closed else SCHEDULES[name][1]:
                begin, end = self.instant(day, begin), self.instant(day, end)
                if day.weekday() in weekdays and max(begin, now) < end:
                    return day, begin, end

    def boundary(self, name, now):
        _, begin, end = self.period(name, now)
        return end if begin <= now else begin

    def look(self, now):
        """The daemon is running at this moment."""
        for name in SCHEDULES:
            day, begin, _ = self.period(name, now)
            for other in [other for owner, other in self.unended if owner == name]:
                if not day <= other <= self.day_of(now) + timedelta(1):
                    self.unended.remove((name, other))
                    self.fired[f"rule:{name}/ended"] += 1
            if begin <= now and (name, day) not in self.begun:
                self.begun.add((name, day))
                self.unended.add((name, day))
                self.fired[f"rule:{name}/began"] += 1

    def run(self, now, until):
        while (now := min(self.boundary(name, now) for name in SCHEDULES)) <= until:
            self.look(now)


class Year:
    def __init__(self, disk, zone, seed):
        self.disk, self.daemon = disk, disk.daemon
        self.model = Model(zone)
        self.rng = random.Random(seed)
        self.command = self.daemon.command
        self.true_now = self.model.instant(date(2027, 1, 1), 12)
        self.start(self.true_now)

    def text(self, now):
        return datetime.fromtimestamp(now, self.model.zone).isoformat()

    def start(self, now):
        self.daemon.command = [*self.command, "--date", self.text(now)]
        self.daemon.start()
        self.now = now
        self.model.look(now)

    def step_date(self, now):
        self.daemon.ok(f"clock date {self.text(now)}")
        self.now = now
        self.model.look(now)

    def wrong_date(self):
        errors = [5, 3600, DAY, 3 * DAY, 40 * DAY]
        error = self.rng.choice([-1, 1]) * self.rng.randint(2, self.rng.choice(errors))
        return self.true_now + self.rng.choice([error] * 9 + [49 * 365 * DAY])

    def advance(self):
        boundary = self.model.boundary(self.rng.choice(list(SCHEDULES)), self.now) - self.now
        seconds = self.rng.choice(
            [self.rng.randint(1, 2 * DAY), boundary + self.rng.randint(-1, 1)]
        )
        seconds = min(seconds, 3 * DAY)
        self.daemon.ok(f"clock advance {seconds}")
        self.model.run(self.now, self.now + seconds)
        self.now += seconds
        self.true_now += seconds

    def go_down(self):
        self.rng.choice([self.daemon.stop, self.daemon.kill, self.disk.cut_power])()
        self.true_now += self.rng.randint(0, self.rng.choice([60, 6 * 3600, 3 * DAY]))
        self.start(self.rng.choice([self.true_now, self.true_now, self.wrong_date()]))

    def move(self):
        chance = self.rng.random()
        if chance < 0.08:
            self.go_down()
        elif chance < 0.2:
            self.step_date(self.wrong_date())
        elif chance < 0.6 and self.now != self.true_now:
            self.step_date(self.true_now)
        elif chance > 0.98:
            self.daemon.ok("reload")
        else:
            self.advance()

    def compare(self):
        # Changes to one timer are made in order, so this is answered after the rules' own.
        self.daemon.ok("timer add count 0")
        totals = self.daemon.ok("takings total by=source").rows
        fired = {row["source"]: int(row["count"]) for row in totals if "rule:" in row["source"]}
        assert fired == {source: count for source, count in self.model.fired.items() if count}
        for row in self.daemon.ok("schedule list").rows:
            active = self.model.period(row["name"], self.now)[1] <= self.now
            assert row["active"] == ("yes" if active else "no")
            assert row["next"] == self.text(self.model.boundary(row["name"], self.now))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_each_periods_rule_fires_once_through_a_year(make_daemon, seed):
    zone = ZONES[seed % len(ZONES)]
    daemon = make_daemon(config=CONFIG, size="64x48", env={**os.environ, "TZ": zone})
    disk = Disk(daemon)
    year = Year(disk, ZoneInfo(zone), seed)
    while year.model.day_of(year.true_now).year == 2027:
        year.move()
        year.compare()
    assert float(daemon.ok("timer get count")["remaining"]) == sum(year.model.fired.values())
    assert year.model.fired["rule:day/began"] > 250
    daemon.stop()
    disk.close()
