"""The package ooze-mqtt, set up by the commands of its guide. tests/e2e has the bridge's tests."""

import re
import subprocess
from pathlib import Path

from qemu import BUILD

GUIDE = (Path(__file__).resolve().parents[2] / "docs/guides/fleet.md").read_text()
TOOLS = ["/usr/sbin/mosquitto", "/usr/bin/openssl"]
TOOLS += [f"/usr/bin/mosquitto_{name}" for name in ("passwd", "pub", "sub", "rr")]

# One guest is both the broker's machine and a cabinet. It has the host's copy of Debian's broker.
PREPARE = """set -e
tar -xhf /run/tools.tar -C / --skip-old-files --keep-directory-symlink && ldconfig
useradd --system mosquitto
install -d -o mosquitto /run/mosquitto /var/lib/mosquitto /var/log/mosquitto /etc/mosquitto/conf.d
echo '127.0.0.1 office.local' >>/etc/hosts
busybox ip link set lo up
systemctl daemon-reload
dpkg --no-triggers --ignore-depends=libmosquitto1,libcjson1 -i /run/debs/*.deb
"""
FOLLOW = """set -e
sudo() { "$@"; }
apt-get() { :; }
export HOME=/root
"""


def host_files():
    libraries = re.findall(r"=> (/\S+)", subprocess.check_output(["ldd", *TOOLS], text=True))
    libraries += [str(path) for path in Path("/usr/lib").glob("*/libcjson.so.1")]
    settings = ["/etc/mosquitto/mosquitto.conf", "/lib/systemd/system/mosquitto.service"]
    settings += ["/etc/ssl/openssl.cnf", "/usr/lib/ssl/openssl.cnf"]
    files = sorted({*TOOLS, *libraries, *settings})
    command = ["tar", "-ch", "--hard-dereference", "-C", "/", *(name[1:] for name in files)]
    return subprocess.check_output(command)


def test_it_is_off_until_the_guide_is_followed_and_then_takes_a_payment(boot):
    def follow(*blocks):
        return vm.run(FOLLOW + "cd ~/fleet 2>/dev/null || true\n" + "".join(blocks), timeout=120)

    def log():
        return vm.run("journalctl -o cat -u ooze-mqtt").stdout

    subprocess.run(["make", "-s", "-C", BUILD, "debs"], check=True)
    vm = boot(state_disk=True)
    vm.put("/run/tools.tar", host_files())
    for name in "ooze", "ooze-mqtt":
        vm.put(f"/run/debs/{name}.deb", next(BUILD.glob(f"debs/{name}_*.deb")))
    vm.run(PREPARE, timeout=300)
    assert not vm.succeeds("systemctl is-active ooze-mqtt")

    keys, access, cabinet, listing, tools, payment = re.findall(r"(?s)```sh\n(.*?)```", GUIDE)
    follow(keys, access, cabinet)
    vm.wait_for(lambda: "online at office.local as ooze/pacman" in log(), "the bridge")
    assert re.search(r"pacman +online", follow(listing.rstrip() + " || true").stdout)
    assert follow(tools).stdout == "ok\n"
    assert "We close in ten minutes" in vm.run("oozectl text list").stdout

    vm.run("oozectl timer start credit 0 --persist --paused")
    assert follow(payment).stdout.startswith("error denied")
    vm.run("echo 'credit = yes' >>/etc/ooze/mqtt.conf && systemctl restart ooze-mqtt")
    vm.wait_for(lambda: log().count("online at") == 2, "the bridge's restart")
    assert follow(payment).stdout == "ok added=180.000\n"
    assert "source=user:ooze-mqtt" in vm.run("oozectl takings list").stdout
