"""A sleeping daemon notices a step of the system's date, and a new time zone."""

from pathlib import Path

CONFIG = """
[timer credit]
duration = 0
paused
persist
[schedule later]
hours = daily {:02}:00-{:02}:00
[rule began]
on = schedule.began later
request = timer add credit 1
[rule ended]
on = schedule.ended later
request = timer add credit 2
"""


def test_a_schedule_follows_the_date_and_the_zone_with_no_request_to_wake_it(vm, ooze):
    hour = int(vm.run("date -u +%H").stdout)
    ooze.start(CONFIG.format((hour + 4) % 24, (hour + 8) % 24))
    vm.put("/run/tokyo", Path("/usr/share/zoneinfo/Asia/Tokyo").read_bytes())
    vm.run("date -s '5 hours'")
    try:
        vm.wait_for(lambda: "rule:began: added" in ooze.journal())
        assert "rule:ended" not in ooze.journal()
        vm.run("rm -f /etc/localtime; cp /run/tokyo /etc/zone; mv /etc/zone /etc/localtime")
        vm.wait_for(lambda: "rule:ended: added" in ooze.journal())
    finally:
        vm.run("rm -f /etc/localtime; date -s '5 hours ago'")
