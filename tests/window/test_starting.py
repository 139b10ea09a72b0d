"""The autostart entry, and what `doctor` says in a session."""

import subprocess

from checks import wait_for_status
from harness import BUILD


def test_the_autostart_entry_is_valid():
    entry = BUILD / "systemd" / "ooze-window.desktop"
    assert subprocess.check_output(["desktop-file-validate", entry]) == b""


def test_doctor_finds_the_session_and_advises_a_window(desktop, make_daemon):
    daemon = make_daemon(desktop).start()

    def doctor(field):
        return daemon.ctl(
            "--socket", daemon.socket, "--field", field, "doctor", env=desktop.environment
        )

    assert doctor("session").stdout.lower().startswith(desktop.kind)
    assert doctor("next").stdout.startswith("ooze-window &")
    desktop.window(daemon)
    wait_for_status(daemon, visible="yes")
    assert (doctor("route").returncode, "ooze-window" in doctor("route").stdout) == (0, True)
