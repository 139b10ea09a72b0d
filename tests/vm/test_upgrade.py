"""Today's Debian packages, installed by ./quickstart over the last release's, with credit held."""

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


def quickstart_install(machine):
    """As under sudo. The guest has no compiler, so the source is one whose packages are built."""
    for name in "quickstart", "build-aux/steps.sh":
        machine.put(f"/srv/ooze/{name}", HERE.parents[1] / name, 0o755)
    for name in "build", "install":
        machine.put(f"/srv/ooze/build-aux/packages/{name}", "bash\n")
    for name in "srv/ooze/configure", "srv/ooze/build/config.status", "usr/local/bin/make":
        machine.put(f"/{name}", "#!/bin/sh\n", 0o755)
    machine.put("/srv/ooze/build/Makefile", "")
    for package in (BUILD / "debs").glob("*.deb"):
        machine.put(f"/srv/ooze/build/debs/{package.name}", package)
    return machine.run("SUDO_USER=stranger /srv/ooze/quickstart install", timeout=600).stdout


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

    said = quickstart_install(machine)
    assert "overlay  visible" in said and said.splitlines()[-1].startswith("next ")
    assert "ooze" in machine.run("id -nG stranger").stdout.split()
    versions = machine.run("dpkg-query -Wf '${Version}\\n' '*ooze*'").stdout.split()
    assert versions == [ooze.field("version", "status")] * 5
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
