"""Types the commands of docs/guides/fleet.md, with folders for its machines, on loopback."""

import getpass
import json
import os
import re
import subprocess
from contextlib import ExitStack

import pytest
from fleet import OOZE_MQTT, Bridge, Broker
from harness import PATIENCE, SOURCE, wait_for

pytestmark = pytest.mark.skipif(not OOZE_MQTT.exists(), reason="built without libmosquitto")

GUIDE = (SOURCE / "docs/guides/fleet.md").read_text()
CABINETS = ["galaga", "pacman", "tetris"]

# The test installs nothing, and starts the services itself.
SHELL = """set -e
sudo() { "$@"; }
apt-get() { :; }
systemctl() { :; }
cd ~/fleet 2>/dev/null || cd
"""


def test_three_cabinets_join_one_broker(tmp_path, start_daemon):
    broker = Broker(tmp_path)
    places = {
        "/etc/": f"{tmp_path}/",
        "host = office.local": f"host = localhost\nport = {broker.port}",
        "office.local": "localhost",
        "listener 8883": f"listener {broker.port} 127.0.0.1\nuser {getpass.getuser()}",
        "8883": str(broker.port),
        " -o mosquitto": "",
        " -g ooze-mqtt": "",
    }
    environment = os.environ | {"HOME": str(tmp_path), "XDG_CONFIG_HOME": f"{tmp_path}/.config"}
    environment["PATH"] = f"{OOZE_MQTT.parent}:{environment['PATH']}"

    def follow(block):
        script = SHELL + re.sub("|".join(map(re.escape, places)), lambda m: places[m[0]], block)
        options = {"env": environment, "capture_output": True, "text": True, "timeout": PATIENCE}
        result = subprocess.run(["bash", "-c", script], **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    keys, access, cabinet, listing, tools, payment = re.findall(r"(?s)```sh\n(.*?)```", GUIDE)
    (tmp_path / "mosquitto/conf.d").mkdir(parents=True)
    follow(keys + access)
    broker.command[-1] = tmp_path / "mosquitto/conf.d/ooze.conf"
    daemons = {}
    with ExitStack() as stack:
        stack.callback(broker.stop)
        broker.start()
        for name in CABINETS:
            (tmp_path / name).mkdir()
            follow(cabinet.replace("pacman", name).replace("/etc/ooze", f"/etc/{name}"))
            config = tmp_path / name / "mqtt.conf"
            config.write_text(f"{config.read_text()}credit = yes\nstate-dir = {config.parent}\n")
            daemons[name] = start_daemon(config="[timer credit]\nduration = 0\npersist = yes\n")
            bridge = Bridge(broker, daemons[name], name)
            bridge.command[-1] = config
            stack.callback(bridge.stop)
            bridge.start().says(f"online at localhost as ooze/{name}")

        # Headless cabinets are not visible, so they need attention.
        table = follow(listing.rstrip() + " || [ $? = 1 ]")
        assert re.findall(r"! (\w+) +online +no:headless +ok", table) == CABINETS
        tools = tools.replace("-W 5", "-W 1")
        assert follow(tools) == "ok\n"
        assert daemons["pacman"].ok("text list").rows[0]["text"] == "We close in ten minutes"
        assert follow(payment) == "ok added=180.000\n"

        def collect():
            follow(tools.splitlines()[-1])
            return (tmp_path / "fleet/takings.log").read_text()

        topic, row = wait_for(collect, "the payment's row").split(" ", 1)
        assert (topic, json.loads(row)["once"]) == ("ooze/pacman/takings", "card-8841")
