"""ooze-mqtt: listing a large fleet, and what a bridge costs while idle or cut off."""

import json
import re
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from measure import memory_kib, row, running

# isort: split
from fleet import Bridge, Broker, Peer, certify

CABINETS = 200
CONFIG = "[timer credit]\nduration = 0\npersist = yes\n"


def wakes(bridge):
    status = Path(f"/proc/{bridge.process.pid}/status").read_text()
    return int(re.search(r"^voluntary_ctxt_switches:\s*(\d+)", status, re.M)[1])


def list_fleet(broker, bridge):
    """Each simulated cabinet retains what the real one does."""
    peer = Peer(broker, "ooze/cab/#")
    summary, status = peer.sees("ooze/cab/summary"), peer.sees("ooze/cab/status")
    texts = {"availability": "online", "status": json.dumps(status), "summary": json.dumps(summary)}
    for number in range(CABINETS - 1):
        for leaf, text in texts.items():
            peer.publish(f"ooze/cab{number}/{leaf}", text, retain=True)
    peer.close()
    start = time.monotonic()
    table = bridge.list().stdout
    seconds = time.monotonic() - start
    assert table.count(" online ") == table.count(" ok ") == CABINETS
    row(f"ooze-mqtt --list: {CABINETS} cabinets, through TLS", seconds, "s", "2 s", seconds < 2)


def idle(bridge):
    time.sleep(3)
    before = wakes(bridge)
    time.sleep(20)
    count = wakes(bridge) - before
    row("An idle ooze-mqtt: wake-ups between two keep-alives", count, "", "none", count == 0)
    size = memory_kib(bridge, "Pss") / 1024
    row("An idle ooze-mqtt, with TLS: memory (Pss)", size, "MiB", "5 MiB", size < 5)
    size = memory_kib(bridge, "Rss") / 1024
    row("The same with all of its shared libraries (Rss)", size, "MiB", None, None)


def cut_off(broker, bridge, daemon):
    broker.stop()
    bridge.says("cannot reach the broker")
    before = memory_kib(bridge, "Anonymous")
    for _ in range(2000):
        daemon.ok("timer add credit 1s")
    time.sleep(4)
    growth = memory_kib(bridge, "Anonymous") - before
    row("ooze-mqtt with no broker: growth over 2,000 coins", growth, "KiB", "64 KiB", growth <= 64)


with ExitStack() as stack:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ooze-")))
    daemon = stack.enter_context(running(config=CONFIG, clock="real"))
    certificate = certify(folder, "broker")
    broker = Broker(folder, certificate=certificate).start()
    stack.callback(broker.stop)
    bridge = Bridge(broker, daemon, host="localhost", port=broker.tls_port, ca_file=certificate)
    stack.callback(bridge.stop)
    idle(bridge.start().says("online at"))
    list_fleet(broker, bridge)
    cut_off(broker, bridge, daemon)
