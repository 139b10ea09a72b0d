"""Today's Debian packages, installed over the last release's on a cabinet that holds credit."""

import subprocess
from pathlib import Path

from devices import KEYBOARD, Device
from qemu import BUILD, HERE
from service import CONFIG, Service

PAY_TO_PLAY = "/usr/share/ooze/recipes/pay-to-play"
STYLE = "[style gold]\ncolor = yellow\n"


def install(machine, folder):
    machine.run("rm -rf /run/debs")
    for package in Path(folder).glob("*.deb"):
        if "dbgsym" not in package.name:
            machine.put(f"/run/debs/{package.name}", package)
    machine.run("dpkg --no-triggers --force-confold -i /run/debs/*.deb", timeout=300)
    machine.installed = True


def test_credit_and_configuration_are_kept(boot):
    released = subprocess.check_output([HERE.parent / "compat/build-release"], text=True)
    subprocess.run(["make", "-s", "-C", BUILD, "debs"], check=True)
    machine = boot(state_disk=True)
    install(machine, f"{released.strip()}/debs")
    ooze = Service(machine)
    machine.run(
        f"""set -e
        cat >>{CONFIG}
        cp {PAY_TO_PLAY}/pay-to-play.conf /etc/ooze/ooze.conf.d/
        systemctl restart oozed
        systemctl enable --now ooze-lease.socket""",
        input=STYLE,
    )
    ooze.ctl("timer add credit 7m --once payment-1")
    old_version = ooze.field("version", "status")

    install(machine, BUILD / "debs")
    status = ooze.json("status")
    assert (status["version"] != old_version, status["storage"]) == (True, "ok")
    assert ooze.json("timer add credit 7m --once payment-1")["added"] == 0
    assert ooze.json("timer get credit")["remaining"] == 420
    ooze.ctl("timer start tea 3m --style gold")
    Device(machine, KEYBOARD, ooze).press("KEY_5")
    machine.wait_for(lambda: ooze.json("timer get credit")["remaining"] == 600, "the coin")
    assert ooze.json("takings total")["count"] == 2
    machine.run("systemctl is-active ooze-lease.socket")
    machine.run("setpriv --reuid stranger --regid stranger --groups ooze-draw oozectl status")
    assert not machine.succeeds("systemctl is-enabled ooze-web.service")
