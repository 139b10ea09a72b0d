"""The shipped units: who may connect, and what happens when things go wrong."""

import re
import signal

import pytest
from flipper import Flipper
from service import SOCKET

LEASE_SOCKET = "/run/ooze/lease.sock"


def test_daemon_is_confined(vm, ooze):
    ooze.start()
    status = dict(re.findall(r"(\w+):\t(.*)", vm.get(f"/proc/{ooze.pid}/status").decode()))
    assert status["Uid"].split()[0] == vm.run("id -u oozed").stdout.strip()
    assert int(status["CapBnd"], 16) == 0
    assert (status["NoNewPrivs"], status["Seccomp"]) == ("1", "2")
    vm.run("systemd-analyze security --threshold=15 oozed.service")


def test_only_the_group_may_use_the_socket(vm, ooze):
    ooze.start()
    ooze.ctl("timer start tea 3m", user="member")
    for user in "stranger", "game":
        refused = ooze.ctl("timer cancel tea", user=user, check=False)
        assert refused.returncode == 5
        assert re.search(r"group.*ooze", refused.stderr)
    assert ooze.field("state", "timer get tea") == "running"


def test_a_member_of_ooze_draw_falls_back_on_the_draw_socket_which_starts_the_daemon(vm, ooze):
    vm.run("systemctl start oozed.socket")
    as_guest = "setpriv --reuid stranger --regid stranger --groups ooze-draw oozectl"
    vm.run(f"{as_guest} timer start tea 3m")
    ooze.ctl("timer start credit 1m --persist --paused")
    refused = vm.run(f"{as_guest} timer add credit 1h", check=False)
    assert refused.returncode == 5 and "draw socket" in refused.stderr
    assert "60" in vm.run(f"{as_guest} --field remaining timer get credit").stdout
    relayed = vm.run(f"printf 'timer pause tea\\ntimer add credit 1h\\n' | {as_guest} relay").stdout
    assert [line.split()[:2] for line in relayed.splitlines()] == [["ok"], ["error", "denied"]]
    ooze.stop()
    assert not vm.succeeds("test -e /run/ooze/draw.sock")


def test_only_the_daemons_user_may_reach_the_lease_socket(vm, ooze):
    ooze.start()
    for user in "stranger", "member", "game":
        result = vm.run(f"socat - UNIX:{LEASE_SOCKET},type=5", user, check=False)
        assert "Permission denied" in result.stderr


def test_first_request_starts_the_daemon_and_a_crash_restarts_it(vm, ooze):
    vm.run("systemctl start oozed.socket")
    assert ooze.request("timer start credit 3m persist paused")[0].startswith("ok")
    first = ooze.pid
    ooze.signal(signal.SIGKILL)
    assert "remaining=180.000" in ooze.request("timer get credit")[0]
    assert ooze.pid != first


def test_reload_takes_a_good_file_and_reports_a_bad_one(vm, ooze):
    ooze.start()
    first = ooze.pid
    ooze.reload("[style big]\nsize=50%\n")
    vm.wait_for(lambda: ooze.ctl("timer start a 1m --style big", check=False).returncode == 0)
    ooze.configure("[style big]\nsighs=50%\n")
    assert not vm.succeeds("systemctl reload oozed")
    assert "sighs" in ooze.journal()
    ooze.ctl("timer start b 1m --style big")
    assert ooze.pid == first


def test_watchdog_restarts_only_a_daemon_that_hangs(vm, ooze):
    ooze.override("[Service]\nWatchdogSec=3s\nWatchdogSignal=KILL\n")
    ooze.start()
    first = ooze.pid
    ooze.ctl("timer start longer-than-the-watchdog 4s")
    ooze.ctl("timer wait longer-than-the-watchdog")
    assert ooze.pid == first
    ooze.signal(signal.SIGSTOP)
    vm.wait_for(lambda: "watchdog" in ooze.journal().lower(), "the watchdog")
    assert ooze.request("status")[0].startswith("ok")
    assert ooze.pid != first


@pytest.fixture
def batocera(vm, ooze):
    def service(verb, **options):
        settings = {"OOZE_LEASE": "yes", "OOZE_STATE_DIR": "/var/lib/ooze/batocera"}
        return vm.run(f"/usr/local/share/ooze/batocera/ooze {verb}", env=settings, **options)

    yield service
    service("stop")
    vm.run("rm -f /run/ooze/*")


def test_service_script_does_without_systemd(vm, ooze, batocera):
    def ask(words):
        return ooze.ctl(words, user="root", check=False).stdout.strip()

    Flipper(vm)
    batocera("start")
    ask("timer start credit 3m --persist --paused")
    vm.wait_for(lambda: ask("--field output status") == "drm", "the plane")
    vm.wait_for(lambda: ask("--field visible status") == "yes", "visible=yes")
    vm.run("pkill -KILL -x oozed")
    vm.wait_for(lambda: ask("--field remaining timer get credit") == "180.000", "the restart")
    assert batocera("status").stdout == "started\n"
    batocera("stop")
    assert batocera("status", check=False).stdout == "stopped\n"
    assert not vm.succeeds(f"pgrep -x 'oozed|ooze-lease' || test -e {SOCKET}")
