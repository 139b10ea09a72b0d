"""ooze-web.service as it is shipped. tests/web has the browser's side."""

import shutil
from pathlib import Path

# Sends one line through a WebSocket, as a page of that origin would, and prints the answer.
PAGE = r"""
import socket, sys
origin, line = sys.argv[1], sys.argv[2].encode()
link = socket.create_connection(("127.0.0.1", 8642)).makefile("rwb", 0)
link.write(
    f"GET / HTTP/1.1\r\nHost: localhost:8642\r\nOrigin: {origin}\r\nConnection: Upgrade\r\n"
    "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
)
status = link.readline().split()[1]
if status != b"101":
    sys.exit(print(status.decode()))
while link.readline().strip():
    pass
link.write(bytes([0x81, 0x80 | len(line), 0, 0, 0, 0]) + line)
length = link.read(2)[1]
print(link.read(length if length < 126 else int.from_bytes(link.read(2))).decode())
"""
LISTED = "http://localhost:8642"


def test_it_needs_an_origin_listens_on_loopback_and_cannot_change_credit(vm, ooze):
    def ask(line, origin=LISTED):
        return vm.run(["python3", "-c", PAGE, origin, line], "stranger", check=False).stdout

    vm.put("/usr/local/bin/websocketd", Path(shutil.which("websocketd")), 0o755)
    ooze.start()
    ooze.ctl("timer start credit 1m --persist --paused")
    vm.run("systemctl start ooze-web")
    vm.wait_for(lambda: vm.succeeds("systemctl is-failed ooze-web"), "the unit to refuse")
    assert "OOZE_WEB_ORIGINS" in ooze.journal()

    vm.put("/etc/ooze/web.conf", f"OOZE_WEB_ORIGINS={LISTED}\n")
    vm.run("systemctl start ooze-web")
    try:
        vm.wait_for(lambda: ask("timer start tea 3m").startswith("ok"), "the page's timer")
        assert "denied" in ask("timer add credit 1h")
        assert ask("timer cancel tea", "http://localhost:8643") == "403\n"
        rows = [row.split() for row in vm.run("tail -qn+2 /proc/net/tcp*").stdout.splitlines()]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{8642:X}")]
        assert listening == [f"0100007F:{8642:X}"]
    finally:
        vm.run("systemctl stop ooze-web")
