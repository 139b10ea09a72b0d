"""What a reload does to the timer of a section."""

import pytest


def reload(daemon, config):
    daemon.config.write_text(config)
    daemon.ok("reload")


def remaining(daemon):
    return float(daemon.ok("timer get t")["remaining"])


def test_a_running_timer_gets_its_new_looks_and_loses_its_old(start_daemon):
    new = "[timer t]\nduration=60\nshape=ring\ncolor=red\nshow-last=55s\n"
    pictures = []
    for config in "[timer t]\nduration=60\nlabel=Old\ncolor=blue\nshow-last=5s\n", new:
        daemon = start_daemon(config=config)
        daemon.ok("clock advance 10")
        reload(daemon, new)
        daemon.ok("clock advance 1")
        assert remaining(daemon) == 49
        pictures.append(daemon.snapshot())
        daemon.stop()
    assert pictures[0].any() and (pictures[0] == pictures[1]).all()


@pytest.mark.parametrize("persist", ["no", "yes"])
@pytest.mark.parametrize(
    ("option", "restart"), [("reset-on-input", "activity"), ("repeat", "clock advance 50")]
)
def test_a_new_duration_counts_from_the_next_start(start_daemon, persist, option, restart):
    section = f"[timer t]\npersist={persist}\n{option}\nduration="
    daemon = start_daemon(config=section + "60\n")
    daemon.ok("clock advance 10")
    reload(daemon, section + "20\n")
    assert remaining(daemon) == 50
    daemon.ok(restart)
    assert remaining(daemon) == 20


def test_an_armed_timer_has_it_at_once_and_a_clients_start_has_its_own(start_daemon):
    daemon = start_daemon(config="[timer t]\narm-on-input\nduration=60\n")
    reload(daemon, "[timer t]\narm-on-input\nduration=20\n")
    assert (daemon.ok("timer get t")["state"], remaining(daemon)) == ("armed", 20)
    daemon.ok("activity")
    reload(daemon, "[timer t]\narm-on-input\nduration=30\n")
    daemon.ok("timer start t 7")
    assert remaining(daemon) == 7


def test_a_timer_that_runs_to_a_time_of_day_follows_a_new_one_at_once(start_daemon):
    daemon = start_daemon(config="[timer t]\nduration=60\n")
    daemon.ok('clock date "2027-01-04 08:00"')
    reload(daemon, "[timer t]\nduration=@09:00\n")
    assert remaining(daemon) == 3600
