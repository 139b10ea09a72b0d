"""The build tree, installed in a guest and run by the units that it ships."""

import functools
import json
import shlex
import subprocess
import tempfile

from qemu import BUILD

CONFIG = "/etc/ooze/ooze.conf"
SOCKET = "/run/ooze/ooze.sock"
UNITS = "oozed.service oozed.socket oozed-draw.socket ooze-lease.socket 'ooze-lease@*.service'"


@functools.cache
def installed_tree():
    with tempfile.TemporaryDirectory() as stage:
        make = ["make", "-s", "-C", BUILD, "install", f"DESTDIR={stage}"]
        result = subprocess.run(make, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stdout + result.stderr
        return subprocess.check_output(["tar", "-c", "--owner=0", "--group=0", "-C", stage, "."])


def install(machine):
    if machine.installed:
        return
    machine.put("/run/ooze.tar", installed_tree())
    machine.run(
        "tar -xmf /run/ooze.tar -C / --keep-directory-symlink --no-overwrite-dir"
        " && systemd-sysusers ooze.conf"
    )
    machine.installed = True


class Service:
    """ooze in one guest. Nothing runs until start()."""

    def __init__(self, machine):
        self.machine = machine
        self.attach()

    def attach(self):
        """Install; needed again after each boot."""
        install(self.machine)
        self.cursor = self.machine.run("journalctl -n1 -o cat --show-cursor").stdout.split()[-1]

    def configure(self, text):
        self.machine.put(CONFIG, text)

    def override(self, text, unit="oozed.service"):
        """Add a drop-in to a unit, for this test."""
        self.machine.put(f"/run/systemd/system/{unit}.d/test.conf", text)
        self.machine.run("systemctl daemon-reload")

    def allow_uinput(self):
        """Opt in to `forward`, as the manual says to."""
        self.machine.run(
            "usermod -aG ooze-uinput oozed"
            " && udevadm control --reload && udevadm trigger --settle --name-match=uinput"
        )

    def start(self, config=None, lease=True):
        """Returns once the daemon has said that it is ready."""
        if config is not None:
            self.configure(config)
        helper = "ooze-lease.socket" if lease else ""
        self.machine.run(f"systemctl start {helper} oozed.socket oozed.service")
        return self

    def listen_for_leases(self):
        """Run the helper as machines without systemd do, in place of its socket unit."""
        self.machine.spawn("exec $(find /usr/libexec /usr/local -name ooze-lease) --listen")

    def stop(self):
        """Stop the daemon and its socket, so that no request starts it again."""
        self.machine.run("systemctl stop oozed.socket oozed.service")

    def restart(self):
        self.machine.run("systemctl restart oozed.service")

    def reload(self, config=None):
        if config is not None:
            self.configure(config)
        self.machine.run("systemctl reload oozed.service")

    def signal(self, number):
        """After a fatal signal, systemd starts the daemon again."""
        self.machine.run(f"kill -{int(number)} {self.pid}")

    @property
    def pid(self):
        pid = int(self.machine.run("systemctl show -P MainPID oozed.service").stdout)
        assert pid, "the daemon is not running"
        return pid

    def ctl(self, words, user="member", **options):
        """Run oozectl with a line of shell words, or a list of them."""
        line = words if isinstance(words, str) else shlex.join(map(str, words))
        return self.machine.run(f"oozectl {line}", user, **options)

    def json(self, words):
        return json.loads(self.ctl(f"--json {words}").stdout)

    def field(self, key, words):
        return self.ctl(f"--field {key} {words}").stdout.rstrip("\n")

    def request(self, *lines):
        """Send lines straight to the socket, and return the lines that come back."""
        text = "".join(f"{line}\n" for line in lines)
        command = ["socat", "-t", "60", "-", f"UNIX:{SOCKET}"]
        return self.machine.run(command, "member", input=text).stdout.splitlines()

    def wait_until_visible(self):
        self.machine.wait_for(lambda: self.field("visible", "status") == "yes", "visible=yes")

    def journal(self):
        """What the daemon and the lease helper have logged during this test."""
        cursor = shlex.quote(self.cursor)
        return self.machine.run(
            f"journalctl --sync; journalctl -q -o short-monotonic --after-cursor {cursor}"
            " | grep -i ooze || true"
        ).stdout

    def clean_up(self):
        self.machine.run(
            f"""systemctl kill -s CONT oozed.service; systemctl stop {UNITS}; systemctl reset-failed
            rm -rf /etc/ooze/* /var/lib/ooze/*
            ! id -nG oozed | grep -q ooze-uinput || gpasswd -d oozed ooze-uinput
            if compgen -G '/run/systemd/system/ooze*'; then
                rm -r /run/systemd/system/ooze* && systemctl daemon-reload
            fi"""
        )
