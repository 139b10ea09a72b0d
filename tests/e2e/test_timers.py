"""The life of a timer, through the socket."""

import signal

import pytest
from harness import pipeline, quote, wait_for


def get(daemon, name, *keys):
    reply = daemon.ok(f"timer get {name}")
    return " ".join(reply[key] for key in keys)


@pytest.mark.parametrize(
    ("remaining", "text"),
    [
        ("0.04", "0.1"),
        ("0.000000001", "0.1"),
        ("2.91", "3.0"),
        ("3", "3.0"),
        ("3.001", "4"),
        ("59", "59"),
        ("59.2", "1:00"),
        ("3599.5", "1:00:00"),
        ("1h24min", "1:24:00"),
        ("400d", "9600:00:00"),
        ("0", "0"),
    ],
)
def test_digits_round_up_before_the_unit_is_chosen(daemon, remaining, text):
    daemon.ok(f"timer start t {remaining}")
    assert get(daemon, "t", "text") == text


def test_a_timer_runs_down_and_can_still_be_read(daemon):
    watcher = daemon.watch()
    daemon.ok("timer start tea 10s warn=3s", "clock advance 2.5")
    assert daemon.ok("timer get tea").line.startswith(
        "ok name=tea state=running remaining=7.500 duration=10.000 progress=0.250 text=8 charges=0"
    )
    daemon.ok("clock advance 1h")
    assert get(daemon, "tea", "state", "remaining", "progress") == "expired 0.000 1.000"
    daemon.ok("timer cancel tea")
    assert daemon.ask("timer get tea").code == "not-found"
    assert watcher.events() == [
        f"timer.{event} name=tea" for event in ("started", "warning", "expired", "cancelled")
    ]


def test_sixty_steps_make_a_second(daemon):
    daemon.ok("timer start t 1s", "clock step 59")
    assert get(daemon, "t", "state") == "running"
    daemon.ok("clock step 1")
    assert get(daemon, "t", "state") == "expired"


def test_the_real_clock_expires_a_timer_unasked(start_daemon):
    daemon = start_daemon(clock="real")
    watcher = daemon.watch()
    daemon.ok("timer start t 30ms hidden")
    assert [watcher.event(), watcher.event()] == ["timer.started name=t", "timer.expired name=t"]
    assert daemon.ask("clock step 1").code == "invalid"


def test_events_of_one_jump_come_in_the_order_they_happened(daemon):
    daemon.ok("timer start a 5", "timer start b 2 repeat", "timer start c 3")
    watcher = daemon.watch()
    daemon.ok("clock advance 6.5")
    assert "".join(event[-1] for event in watcher.events()) == "bcbab"


def test_a_repeating_timer_keeps_its_phase_through_a_year(daemon):
    daemon.ok("timer start t 7ms repeat", "clock advance 365d")
    assert get(daemon, "t", "remaining") == f"0.00{7 - 365 * 86400_000 % 7}"


def test_a_restart_returns_options_to_their_defaults_and_set_does_not(daemon):
    daemon.ok("timer start t 10 rate=2 label=Hi", "timer set t hidden", "clock advance 1")
    assert get(daemon, "t", "remaining", "label", "shown") == "8.000 Hi no"
    daemon.ok("timer start t 10", "clock advance 1")
    assert get(daemon, "t", "remaining", "shown") == "9.000 yes"
    assert "label" not in daemon.ok("timer get t")


def test_if_missing_changes_nothing(daemon):
    daemon.ok("timer start t 10 if-missing", "clock advance 1", "timer start t 99 if-missing")
    assert get(daemon, "t", "remaining") == "9.000"


def test_charges_return_one_per_duration_and_spending_restarts_nothing(daemon):
    watcher = daemon.watch()
    spend = "timer start dash 10 charges=3 if-ready"
    daemon.ok(spend, "clock advance 4", spend, spend)
    assert daemon.ask(spend).code == "not-ready"
    assert get(daemon, "dash", "charges", "remaining") == "0 6.000"
    watcher.events()
    daemon.ok("clock advance 17")
    assert get(daemon, "dash", "charges", "remaining") == "2 9.000"
    daemon.ok("clock advance 9")
    assert watcher.events() == [
        *(f"timer.charged name=dash charges={count}" for count in (1, 2, 3)),
        "timer.expired name=dash",
    ]


def test_add_clamps_and_never_creates(daemon):
    assert daemon.ask("timer add t 5").code == "not-found"
    daemon.ok("timer start t 10 max=30")
    assert daemon.ok("timer add t 1m")["added"] == "20.000"
    assert get(daemon, "t", "duration") == "30.000"
    assert daemon.ok("timer add t -1m")["added"] == "-30.000"
    assert get(daemon, "t", "state") == "expired"


def test_a_coin_never_takes_time_from_a_timer_above_its_maximum(daemon):
    daemon.ok("timer start t 60", "timer set t max=30")
    assert daemon.ok("timer add t 10")["added"] == "0.000"
    assert get(daemon, "t", "remaining") == "60.000"


def test_pause_is_a_flag_and_resuming_at_zero_expires(daemon):
    daemon.ok("timer start credit 0 paused")
    watcher = daemon.watch()
    daemon.ok("timer resume credit", "timer pause credit", "timer add credit 3m", "clock advance 9")
    assert get(daemon, "credit", "state", "remaining") == "paused 180.000"
    assert watcher.events() == [
        "timer.resumed name=credit",
        "timer.expired name=credit",
        "timer.paused name=credit",
        "timer.added name=credit added=180.000 remaining=180.000",
    ]


@pytest.mark.parametrize("options", ["", "persist"])
def test_a_hundred_adds_at_once_add_exactly_a_hundred(daemon, options):
    daemon.ok(f"timer start credit 0 paused {options}")
    clients = [daemon.connect() for _ in range(200)]
    for index, client in enumerate(clients):
        client.send(f"timer add credit 1s once=payment-{index // 2}")
    added = [client.reply()["added"] for client in clients]
    assert sorted(added) == ["0.000"] * 100 + ["1.000"] * 100
    assert get(daemon, "credit", "remaining") == "100.000"


@pytest.mark.parametrize("at", ["0.999999999", "1", "1.000000001"])
def test_a_coin_at_the_moment_of_expiry_is_kept(daemon, at):
    daemon.ok("timer start credit 1 persist", f"clock advance {at}", "timer add credit 3m")
    assert get(daemon, "credit", "state") == "running"
    assert 180 <= float(get(daemon, "credit", "remaining")) <= 180.001


def test_a_gauge_stands_where_its_client_puts_it(daemon):
    daemon.ok("timer start load 10", "timer set load progress=0.4", "clock advance 1h")
    assert get(daemon, "load", "state", "progress") == "running 0.400"
    daemon.ok("timer set load progress=1")
    assert get(daemon, "load", "state") == "expired"
    daemon.ok("timer set load progress=0")
    assert get(daemon, "load", "state", "remaining") == "running 10.000"


def test_an_idle_timer_fires_once_per_visitor(daemon):
    watcher = daemon.watch()
    daemon.ok("timer start idle 90 arm-on-input reset-on-input show-last=20", "clock advance 1h")
    daemon.ok("pointer move p 5,5")
    assert get(daemon, "idle", "state", "shown") == "armed no"
    daemon.ok("activity", "clock advance 69")
    assert get(daemon, "idle", "state", "shown") == "running no"
    daemon.ok("clock advance 1")
    assert get(daemon, "idle", "shown") == "yes"
    daemon.ok("activity")
    assert get(daemon, "idle", "remaining", "shown") == "90.000 no"
    daemon.ok("clock advance 1h", "clock advance 1h")
    assert watcher.events().count("timer.expired name=idle") == 1
    daemon.ok("activity", "clock advance 1h")
    assert watcher.events() == ["timer.started name=idle", "timer.expired name=idle"]


def test_holds_are_counted_survive_resume_and_restart_an_idle_timer(daemon):
    daemon.ok("timer start idle 90 reset-on-input", "clock advance 30")
    film, song = daemon.connect(), daemon.connect()
    film.ok("timer hold idle")
    song.ok("timer hold idle", "timer hold idle", "timer release idle")
    daemon.ok("timer resume idle", "clock advance 1h")
    daemon.hang_up(film)
    assert get(daemon, "idle", "state", "remaining", "shown") == "paused 60.000 no"
    daemon.hang_up(song)
    assert get(daemon, "idle", "state", "remaining", "shown") == "running 90.000 yes"


def test_a_hold_does_not_pass_to_a_new_timer_of_the_same_name(daemon):
    daemon.ok("timer start t 9", "timer hold t", "timer cancel t", "timer start t 9")
    assert get(daemon, "t", "state") == "running"


def start_waiting(daemon, words):
    waiter = daemon.connect()

    # One segment is taken in order, so the event shows that the wait is at least next.
    waiter.send(f"timer start marker 9\ntimer wait {words}")
    waiter.reply()
    daemon.ok("timer cancel marker", "status")
    return waiter


def test_wait_sees_a_state_however_brief(daemon):
    daemon.ok("timer start r 5 repeat", "timer start p 5 paused")
    expiry, running = start_waiting(daemon, "r"), start_waiting(daemon, "p until=running")
    daemon.ok("clock advance 6")
    daemon.batch("timer resume p", "timer pause p")
    assert expiry.reply()["name"] == "r"
    assert running.reply()["name"] == "p"


def test_wait_ends_with_a_cancellation_or_its_timeout(daemon):
    daemon.ok("timer start t 5")
    assert daemon.ask("timer wait t until=running").code == "ok"
    assert daemon.ask("timer wait t timeout=1ms").code == "timeout"
    waiter = start_waiting(daemon, "t")
    daemon.batch("timer cancel t", "timer start t 0")
    assert waiter.reply().code == "not-found"


def test_requests_behind_a_wait_are_not_made_when_the_client_goes(daemon):
    daemon.ok("timer start t 5")
    daemon.hang_up(start_waiting(daemon, "t\ntimer cancel t"))
    assert get(daemon, "t", "state") == "running"


def test_the_rounds_announced_after_a_jump_are_the_latest(daemon):
    daemon.ok("timer start beat 1 repeat", "timer start half 500")
    watcher = daemon.watch()
    daemon.ok("clock advance 1000")
    names = [event.split("=")[1] for event in watcher.events()]
    assert names[:3] == ["beat", "half", "beat"]


@pytest.mark.parametrize("past", ["none", "first is busy", "second has waited", "second watches"])
def test_those_who_wait_for_a_charge_get_it_in_order_of_coming(daemon, past):
    daemon.ok("timer start t 1", "timer start other 0.5")
    bystander, first, second = daemon.watch("other"), daemon.connect(), daemon.connect()
    if past == "first is busy":
        pipeline(first, ["timer get t"] * 2000)
    elif past == "second has waited":
        second.ok("timer wait t until=running")
    elif past == "second watches":
        second.ok("watch other")
    for client in first, second:
        client.send("timer get t\ntimer wait t\ntimer start t 5 if-ready")
        assert client.reply().code == "ok"
        if client is first:
            daemon.hang_up(bystander)
    daemon.ok("clock advance 1")
    assert [first.reply().code, first.reply().code] == ["ok", "ok"]
    assert [second.reply().code, second.reply().code] == ["ok", "not-ready"]


def test_owned_objects_end_with_their_connection(daemon):
    game = daemon.connect()
    game.ok("timer start mine 9 owned", "timer start kept 9", "pointer move p 1,1 owned")
    game.ok("cone set c at=1,1 facing=0 fov=9 range=9 owned", "wall set w 1,1 2,2 owned")
    assert game.ask("timer start both 9 owned persist").code == "invalid"
    game.close()
    wait_for(lambda: [row["name"] for row in daemon.ok("timer list").rows] == ["kept"])
    assert [daemon.ok(f"{kind} list").rows for kind in ("pointer", "cone", "wall")] == [[]] * 3


def test_patterns_match_several_and_matching_none_is_ok(daemon):
    watcher = daemon.watch("p1/*")
    daemon.ok("timer start p1/a 9", "timer start p1/b 9", "timer start p2/a 9")
    daemon.ok("timer pause p1/*", "timer cancel p3/*")
    assert [row["state"] for row in daemon.ok("timer list").rows] == ["paused", "paused", "running"]
    assert [row["name"] for row in daemon.ok("timer list */a").rows] == ["p1/a", "p2/a"]
    assert len(watcher.events()) == 4


def test_a_pattern_that_fails_on_one_timer_changes_none(daemon):
    daemon.ok("timer start a 1", "timer start b 400d")
    assert daemon.ask("timer add * 1s once=x").code == "limit"
    assert daemon.ok("timer add a 1s once=x")["added"] == "1.000"
    assert get(daemon, "a", "remaining") == "2.000"


def test_clear_leaves_what_is_persistent(daemon):
    daemon.ok("timer start a 9", "timer start b 9 persist", "pointer move p 1,1", "clear *")
    assert [row["name"] for row in daemon.ok("timer list").rows] == ["b"]
    assert daemon.ok("pointer list").rows == []


def test_a_style_fills_in_what_the_request_leaves_out(start_daemon):
    daemon = start_daemon(config="[style fast]\nrate=2\nlabel=Fast\n")
    daemon.ok("timer start t 10 style=fast label=Mine", "clock advance 1")
    assert get(daemon, "t", "remaining", "label") == "8.000 Mine"
    assert "'fast'" in daemon.ask("timer start t 10 style=fats").message


def test_a_label_stays_text(daemon):
    label = 'a "b" \\ c\nerror invalid\r $(x) 日本語 #'
    daemon.ok(f"timer start t 9 persist label={quote(label)}")
    assert daemon.ok("timer get t")["label"] == label
    assert daemon.restart().ok("timer get t")["label"] == label


def test_a_reload_starts_new_timers_but_not_cancelled_ones(start_daemon):
    daemon = start_daemon(config="[timer old]\nduration=5\n")
    daemon.ok("timer cancel old")
    daemon.config.write_text("[timer old]\nduration=5\n[timer new]\nduration=5\n")
    daemon.process.send_signal(signal.SIGHUP)
    assert [row["name"] for row in wait_for(lambda: daemon.ok("timer list").rows)] == ["new"]
