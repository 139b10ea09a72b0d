"""A reply or an event about credit says what really happened."""

import pytest
from disk import Disk, full_disk

CONFIG = """
[timer credit]
duration=0
persist
[button coin]
code=KEY_5
request=timer add credit 60 value=0.50
[button pause]
code=KEY_P
request=timer pause credit
"""


def test_a_caller_that_presses_until_it_succeeds_pays_once(start_daemon):
    daemon = start_daemon(config=CONFIG)
    assert daemon.ok("button press coin").line == "ok"
    with full_disk(daemon):
        assert any(daemon.ctl("button", "press", "coin").returncode == 0 for _ in range(3))
        assert daemon.ok("button press pause")["stored"] == "no"
    assert daemon.restart().ok("takings total")["value"] == "1.00"


@pytest.mark.parametrize("options", ["persist", ""])
def test_an_id_that_comes_again_with_another_time_is_refused(daemon, options):
    daemon.ok(f"timer start t 0 paused {options}", "timer add t 60 once=a")
    assert daemon.ask("timer add t 90 once=a").code == "invalid"
    assert daemon.ok("timer add t 1m once=a")["repeated"] == "yes"
    assert daemon.ok("timer get t")["remaining"] == "60.000"


def test_a_restore_announces_only_the_timers_of_the_backup(daemon, tmp_path):
    daemon.ok("timer start old 1h persist")
    assert daemon.ctl("storage", "backup", tmp_path / "backup.db").returncode == 0
    daemon.ok("timer start new 1h persist", "clock advance 5")
    watcher = daemon.watch()
    assert daemon.ctl("storage", "restore", tmp_path / "backup.db").returncode == 0
    assert watcher.events() == ["timer.started name=old"]
    assert daemon.ok("timer get new")["remaining"] == "3595.000"


def test_a_repeat_that_shares_a_write_with_other_changes_spoils_none(make_daemon):
    disk = Disk(make_daemon(config=CONFIG))
    daemon = disk.daemon.start()
    daemon.ok("timer add credit 60 value=1 once=old", "timer start other 1h persist")
    requests = [f"timer add credit 60 value=1 once={id_}" for id_ in ("first", "new", "old")]
    clients = {request: daemon.connect() for request in [*requests, "timer pause other"]}
    with disk.hung():
        for request, client in clients.items():
            client.send(f"space list\n{request}")
            client.reply()
            daemon.ok("status", "status")
    replies = [client.reply() for client in clients.values()]
    assert [reply.get("added") for reply in replies] == ["60.000", "60.000", "0.000", None]
    assert daemon.restart().ok("takings total")["value"] == "3"
    assert daemon.ok("timer get other")["halted"] == "yes"
    daemon.stop()
    disk.close()
