"""ooze-mqtt between a real daemon and a real broker. OOZE_MQTT_COINS=1000 is the long run."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack

import pytest
from fleet import CORRELATION_DATA, OOZE_MQTT, Bridge, Broker, Peer, certify, sized
from harness import SOURCE, wait_for

pytestmark = pytest.mark.skipif(not OOZE_MQTT.exists(), reason="built without libmosquitto")

CABINET = """
[books]
currency = EUR
[timer credit]
duration = 0
persist = yes
protected = yes
metered = yes
[timer idle]
duration = 90s
reset-on-input = yes
arm-on-input = yes
log = yes
"""
GUIDE = (SOURCE / "docs/guides/fleet.md").read_text()
ACCESS_LIST = re.search(r"(?s)ooze\.acl.*?<<'EOF'\n(.*?)EOF", GUIDE)[1]


class Room(ExitStack):
    def __init__(self, folder, start_daemon):
        super().__init__()
        self.folder, self.start_daemon = folder, start_daemon

    def run(self, program):
        self.callback(program.stop)
        return program.start()

    def open(self, *arguments, **options):
        self.broker = self.run(Broker(self.folder, *arguments, **options))
        return self.broker

    def open_lasting(self):
        keep = f"persistence true\npersistence_location {self.folder}/\nmax_queued_messages 100000"
        return self.open(keep)

    def cabinet(self, name="cab", config=CABINET, **keys):
        daemon = self.start_daemon(config=config)
        return daemon, self.run(Bridge(self.broker, daemon, name, **keys)).says("online at")

    def peer(self, *filters, **options):
        peer = Peer(self.broker, *(filters or ["#"]), **options)
        self.callback(peer.close)
        return peer


@pytest.fixture
def room(tmp_path, start_daemon):
    with Room(tmp_path, start_daemon) as room:
        yield room


def credit(daemon):
    return float(daemon.ok("timer get credit")["remaining"])


def first_arrivals(peer, topic="ooze/cab/takings"):
    return list({row["id"]: row for row in peer.rows(topic)}.values())


def books(daemon, name="takings"):
    return json.loads(daemon.ctl("--json", name, "list").stdout)


def test_the_topics_follow_a_cabinet_through_its_day(room):
    room.open()
    peer = room.peer()
    daemon, _ = room.cabinet()
    peer.sees("ooze/cab/availability", "online")
    status = peer.sees("ooze/cab/status", storage="ok", visible=False)
    assert status.keys() == json.loads(daemon.ctl("--json", "status").stdout).keys()

    daemon.ok("timer start tea 3m", "timer add credit 3m value=0.50")
    game = daemon.connect()
    game.ok('timer run credit tag="Pac \\"Man\\""')
    peer.sees("ooze/cab/summary", credit=180, takings="0.50", playing=True, game='Pac "Man"')
    shown = json.loads(daemon.ctl("--json", "timer", "get", "credit").stdout)
    peer.sees("ooze/cab/timer/credit", **shown)
    assert peer.texts("ooze/cab/timer/idle") and not peer.texts("ooze/cab/timer/tea")
    added = next(row for row in peer.rows("ooze/cab/event") if row["event"] == "timer.added")
    assert (added["name"], added["added"]) == ("credit", 180)

    daemon.ok("activity", "clock advance 5s", "activity", "clock advance 95s")
    game.ok("timer stop credit")
    peer.sees("ooze/cab/summary", credit=80, playing=False, game="", visits=1)
    wait_for(lambda: len(peer.rows("ooze/cab/usage")) == 2)
    assert peer.rows("ooze/cab/usage") == books(daemon, "usage")
    assert peer.rows("ooze/cab/takings") == books(daemon)


def test_a_cabinet_is_offline_while_its_daemon_or_its_bridge_is_down(room):
    room.open()
    daemon, bridge = room.cabinet()
    peer = room.peer()
    for program in daemon, bridge:
        program.kill()
        peer.sees("ooze/cab/availability", "offline")
        program.start()
        peer.sees("ooze/cab/availability", "online")


def test_online_expires_since_a_broker_that_is_killed_sends_no_will(room):
    room.open()
    room.cabinet()
    peer = room.peer("ooze/cab/availability")
    peer.sees("ooze/cab/availability", "online")
    assert peer.properties[0][0] == 2 and 0 < int.from_bytes(peer.properties[0][1:], "big") <= 100


def test_every_coin_arrives_in_order_whoever_is_killed(room):
    coins = int(os.environ.get("OOZE_MQTT_COINS", 120))
    chance = random.Random(int(os.environ.get("OOZE_SEED", 1)))
    broker = room.open_lasting()
    till = room.peer("ooze/cab/takings", session="till")
    broker.save()
    daemon, bridge = room.cabinet()
    victims = []
    for coin in range(coins):
        daemon.ok(f"timer add credit 1s value=0.50 once=coin-{coin}")
        if chance.random() < 0.02:
            broker.save()
        if chance.random() < 0.1:
            victims = victims or chance.sample([broker, bridge, daemon], 3)
            time.sleep(chance.random() * 0.4)
            (victim := victims.pop()).kill()
            victim.start()
            if victim is broker:
                till.close()
                till.connect()
    expected = books(daemon)
    assert sum(row["kind"] == "add" for row in expected) == coins == credit(daemon)
    wait_for(lambda: len(first_arrivals(till)) >= len(expected), "every coin")
    assert first_arrivals(till) == expected


def test_rows_that_a_killed_broker_had_acknowledged_are_sent_again(room):
    broker = room.open_lasting()
    till = room.peer("ooze/cab/takings", session="till")
    till.close()
    daemon, _ = room.cabinet()
    broker.save()
    witness = room.peer()
    for _ in range(250):
        daemon.ok("timer add credit 1s")
    last = books(daemon)[-1]
    witness.sees("ooze/cab/sent/takings", f"{last['id']} {last['time']}")
    broker.kill()
    broker.start()
    till.connect()
    till.sees("ooze/cab/takings", id=last["id"])
    assert first_arrivals(till) == books(daemon)


def test_a_restart_repeats_no_row_and_a_new_card_hides_none(room):
    room.open()
    daemon, bridge = room.cabinet()
    peer = room.peer()

    def pay(value):
        daemon.ok(f"timer add credit 1s value={value}")
        last = books(daemon)[-1]
        peer.sees("ooze/cab/takings", value=value)
        peer.sees("ooze/cab/sent/takings", f"{last['id']} {last['time']}")

    pay(1)
    bridge.kill()
    bridge.start()
    pay(2)
    bridge.stop()
    room.broker.stop()
    room.broker.start()
    peer.close()
    peer = room.peer()
    bridge.start()
    pay(3)
    assert [row["value"] for row in peer.rows("ooze/cab/takings")] == [2, 3]

    bridge.stop()
    daemon.stop()
    shutil.rmtree(daemon.state)
    daemon.start().ok("clock advance 1h", *["timer add credit 1s value=4"] * 5)
    peer.messages.clear()
    bridge.start()
    pay(5)
    assert peer.rows("ooze/cab/takings") == books(daemon)


def test_a_payment_that_is_sent_twice_is_credited_once(room):
    room.open()
    daemon, bridge = room.cabinet(credit="yes")
    peer = room.peer()
    payment = "timer add credit 3m value=2.00 once=card-1"
    correlation = CORRELATION_DATA + sized("card-1")
    assert peer.request(payment + "\r\n", properties=correlation) == "ok added=180.000"
    assert (
        peer.properties[peer.messages.index(("ooze/cab/reply", "ok added=180.000"))] == correlation
    )
    for program, state in (daemon, "offline"), (bridge, "offline"):
        program.kill()
        peer.sees("ooze/cab/availability", state)
        program.start()
        peer.sees("ooze/cab/availability", "online")
        assert peer.request(payment) == "ok added=0.000 repeated=yes"
        assert peer.request("timer cancel credit force").startswith("error denied")
    assert (credit(daemon), daemon.ok("takings total")["value"]) == (180, "2.00")


@pytest.mark.parametrize("allowed", ["no", "yes"])
def test_nothing_else_from_the_network_changes_credit_or_stalls_the_bridge(room, allowed):
    room.open()
    peer = room.peer("ooze/cab/reply")
    peer.publish("ooze/cab/request", "timer add credit 1m once=old", retain=True)
    daemon, _ = room.cabinet(**({"credit": "yes"} if allowed == "yes" else {}))
    daemon.ok("timer add credit 3m")
    before = books(daemon)
    refused = {
        "denied": [
            *("timer add credit 1m", 'timer add credit 1m once=""', "timer add credit 0 once=a"),
            *("timer add credit -1m once=a force", "timer add credit 1m once=a value=-5"),
            *("timer start credit 1h force", "timer set credit free", "timer add * 1m"),
            *("takings list", "takings collect", "reload", "button press coin"),
            *(["timer add credit 1m once=a"] if allowed == "no" else []),
        ],
        "invalid": [
            *("begin", "watch", "snapshot", "timer wait credit", "timer run credit"),
            *("image set a 100x100", "text set a text=b owned", "storage restore", "# only this"),
            *("status\ntimer add credit 1m once=a", b"timer add credit 1m once=a\0b", b"\xff\xfe"),
            *('timer add credit 1m once="a', "{}", " "),
        ],
        "limit": ["timer add credit 1m once=a " + " " * 70000],
    }
    for code, lines in refused.items():
        for line in lines:
            assert peer.request(line).startswith(f"error {code} "), line
    peer.publish("ooze/cab/request", "timer add credit 1m once=new", retain=True)
    for _ in range(25):
        peer.publish("ooze/cab/request", "timer add credit 1m once=big" + " " * 200000)
    assert peer.request("timer start tea 1m") == "ok"
    assert re.fullmatch(r"item name=tea state=running .*\nok", peer.request("timer list t*"))
    assert (credit(daemon), books(daemon)) == (180, before)


def test_a_notice_is_shown_as_plain_words_and_goes_by_itself(room):
    room.open()
    daemon, bridge = room.cabinet()
    peer = room.peer()
    peer.publish("ooze/cab/notify", b"\xff")
    peer.publish("ooze/cab/notify", "x" * 5000)
    bridge.says("not UTF-8").says("longer than 4096 bytes")
    words = 'Closing at 6" for=0\n<b>Tschüss</b>'
    peer.publish("ooze/cab/notify", words + "\r\n")
    assert wait_for(lambda: daemon.ok("text list").rows)[0]["text"] == words
    daemon.ok("clock advance 20s")
    assert daemon.ok("text list").rows == []


def test_a_timers_name_reaches_no_other_topic_and_goes_with_its_timer(room):
    room.open()
    daemon, bridge = room.cabinet(config="")
    peer = room.peer()
    names = {"#": "%23", "a/+": "a/%2B", "%23": "%2523", "../request": "../request", "é": "é"}
    names["\uffff"] = "%EF%BF%BF"
    for name, leaf in names.items():
        daemon.ok(f'timer start "{name}" 1m persist')
        peer.sees(f"ooze/cab/timer/{leaf}", name=name)
    daemon.ok("timer cancel é")
    peer.sees("ooze/cab/timer/é", "")
    bridge.stop()
    daemon.ok("timer cancel a/+")
    bridge.start()
    peer.sees("ooze/cab/timer/a/%2B", "")


def test_home_assistant_is_told_of_each_entity_and_again_when_it_starts(room):
    room.open()
    room.cabinet()
    peer = room.peer()
    topic = "homeassistant/device/cab/config"
    found = peer.sees(topic)
    parts = found["components"]
    assert found["device"]["identifiers"] and found["origin"]["name"]
    assert " ".join(parts) == "alive visible storage credit game takings visits notice"
    assert len({part["unique_id"] for part in parts.values()}) == len(parts)
    assert parts["takings"]["unit_of_measurement"] == "EUR"
    assert parts.pop("notice")["command_topic"] == "ooze/cab/notify"
    peer.sees(parts["alive"]["state_topic"], parts.pop("alive")["payload_on"])
    for part in parts.values():
        keys = set(re.findall(r"value_json\.(\w+)", part["value_template"]))
        assert keys and keys <= peer.sees(part["state_topic"]).keys()
    peer.publish("homeassistant/status", "online")
    wait_for(lambda: len(peer.texts(topic)) == 2)


def test_the_list_marks_the_cabinets_that_need_attention(room):
    lister = Bridge(room.open())
    assert "no cabinet is on the broker" in lister.list().stderr
    peer = room.peer()

    def simulate(name, availability="online", **status):
        summary = {"credit": 95, "takings": "12.50", "visits": 3, "game": "Pac\x1b[2J"}
        peer.publish(f"ooze/{name}/availability", availability, retain=True)
        status = {"visible": True, "storage": "ok", **status}
        peer.publish(f"ooze/{name}/status", json.dumps(status), retain=True)
        peer.publish(f"ooze/{name}/summary", json.dumps(summary), retain=True)

    simulate("cab10")
    assert lister.list().returncode == 0
    simulate("cab2", "offline")
    simulate("cab3", visible=False, reason="covered")
    simulate("cab4", storage="failing")
    peer.publish("ooze/cab5/status", "[" * 5000, retain=True)
    result = lister.list()
    assert result.returncode == 1
    assert [" ".join(line.split()) for line in result.stdout.splitlines()] == [
        "CABINET STATE VISIBLE STORAGE CREDIT TAKINGS VISITS GAME",
        r"! cab2 offline yes ok 1:35 12.50 3 Pac\x1b[2J",
        r"! cab3 online no:covered ok 1:35 12.50 3 Pac\x1b[2J",
        r"! cab4 online yes failing 1:35 12.50 3 Pac\x1b[2J",
        "! cab5 offline no:- - - - - -",
        r"cab10 online yes ok 1:35 12.50 3 Pac\x1b[2J",
    ]


def test_a_wrong_certificate_host_port_or_password_is_named(room):
    right, wrong = certify(room.folder, "right"), certify(room.folder, "wrong")
    broker = room.open(users=["cab"], certificate=right)
    good = {"host": "localhost", "port": broker.tls_port, "ca_file": right, "password": "bac"}
    daemon, _ = room.cabinet(**good)
    for mistake, cause in [
        ({"ca_file": wrong}, f"is not signed by an authority in {wrong}"),
        ({"ca_file": "/nowhere.crt"}, "cannot read the certificates in /nowhere.crt"),
        ({"host": "127.0.0.1"}, "certificate is not for the host '127.0.0.1'"),
        ({"port": broker.port}, "TLS"),
        ({"ca_file": '""'}, "without TLS?"),
        ({"password": "secret"}, "refuses the user 'cab' with the password in"),
        ({"password": None}, "wants a password"),
    ]:
        bridge = Bridge(broker, daemon, "other", user="cab", **(good | mistake))
        result = bridge.list()
        assert result.returncode == 3 and cause in result.stderr, result.stderr
        room.run(bridge).says(cause).stop()
        assert "secret" not in bridge.log()


def test_any_host_but_a_loopback_address_gets_tls_with_the_systems_authorities(room):
    broker = room.open(certificate=certify(room.folder, "own"))
    # The resolver reads 127.1 as loopback; the bridge takes it for a name.
    result = Bridge(broker, host="127.1", port=broker.tls_port).list()
    assert result.returncode == 3 and "/etc/ssl/certs/ca-certificates.crt" in result.stderr


@pytest.mark.parametrize(
    ("acl", "cause"),
    [
        ("pattern read ooze/%u/#", "'cab' may not write ooze/cab/"),
        ("pattern write ooze/%u/#", "'cab' may not read ooze/cab/request"),
        ("pattern readwrite ooze/%u/#", "'cab' may not write homeassistant/device/cab/config"),
    ],
)
def test_a_missing_permission_is_named(room, daemon, acl, cause):
    bridge = room.run(Bridge(room.open(users=["cab"], acl=acl + "\n"), daemon, password="bac"))
    assert "access list lacks that permission" in bridge.says(cause).log()


def test_a_row_that_the_broker_refuses_is_sent_once_it_is_allowed(room):
    acl = "topic readwrite #\n"
    broker = room.open(acl="topic deny ooze/cab/takings\n" + acl)
    peer = room.peer()
    daemon = room.start_daemon(config=CABINET)
    daemon.ok("timer add credit 1m value=1")
    room.run(Bridge(broker, daemon)).says("may not write ooze/cab/takings")
    (room.folder / "acl").write_text(acl)
    broker.process.send_signal(signal.SIGHUP)
    peer.sees("ooze/cab/takings", value=1)


def test_under_the_guides_access_list_no_cabinet_speaks_for_another(room):
    own_ids = re.search("(?m)^use_username_as_clientid .*", GUIDE)[0]
    room.open(own_ids, users=["one", "two", "operator", "homeassistant"], acl=ACCESS_LIST)
    daemon, bridge = room.cabinet("one", password="eno", credit="yes")
    operator, two = (
        room.peer(user="operator"),
        room.peer(user="two", session="ooze/one/availability"),
    )
    room.peer(user="homeassistant").sees("homeassistant/device/one/config")
    for topic in "ooze/one/request", "ooze/one/takings", "homeassistant/device/one/config":
        assert not two.publish(topic, "timer add credit 1h once=a")
    assert operator.request("timer add credit 1m once=b", "one") == "ok added=60.000"
    assert (credit(daemon), two.messages, bridge.log().count("\n")) == (60, [], 1)


def run_with(tmp_path, text):
    (tmp_path / "mqtt.conf").write_bytes(text if isinstance(text, bytes) else text.encode())
    command = [OOZE_MQTT, "--config", tmp_path / "mqtt.conf", "--list"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs the broker's 'host'"),
        ("hots = localhost", ":2: there is no key 'hots'; did you mean 'host'?"),
        ("host = mqtt://localhost:1", "'host' is only a name or an address"),
        ("host = localhost\nname = a/#", "'name' may have only"),
        ("host = localhost\nport = 0", ":3: port: "),
        ("host = localhost\npassword = secret", "'password-file'"),
        ("host = localhost\npassword-file = /dev/null", "must be the password"),
        ("[broker]", "the only section is [mqtt]"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, text, cause):
    result = run_with(tmp_path, f"[mqtt]\n{text}\n")
    assert result.returncode == 2 and cause in result.stderr and "secret" not in result.stderr


def test_files_saved_on_windows_read_the_same(room):
    broker = room.open(users=["cab"])
    (room.folder / "password").write_text("\ufeffbac\r\n")
    lines = ["\ufeff[MQTT]", "Host: LocalHost ; here", f"PORT={broker.port}", "", 'User = "cab"']
    text = "\r\n".join([*lines, f"Password-File = {room.folder}/password"])
    assert "no cabinet is on the broker" in run_with(room.folder, text).stderr
