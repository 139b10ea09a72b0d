"""Lines, batches and the socket."""

import os
import random
import socket
import stat
import subprocess

import pytest
from harness import OOZED, PATIENCE, wait_for


def socat(daemon, text):
    command = ["socat", "-t", str(PATIENCE), "-", f"UNIX:{daemon.socket}"]
    return subprocess.run(command, input=text, capture_output=True, check=True).stdout.decode()


def test_printf_and_socat_are_a_whole_client(daemon):
    assert socat(daemon, b"timer start tea 3m\n") == "ok\n"
    assert daemon.ok("timer get tea")["text"] == "3:00"


def test_a_misspelt_request_is_named_and_the_daemon_carries_on(daemon):
    assert socat(daemon, b"timer strat tea 3m\ntimer start tea 3m\n").splitlines() == [
        "error invalid unknown request 'timer strat'; did you mean 'timer start'?",
        "ok",
    ]


def test_lines_are_taken_as_people_save_them(daemon):
    text = b"\xef\xbb\xbf# a comment\r\n\r\n  \t\nTIMER\tStart a 5 Paused  \r\ntimer add a 1"
    assert socat(daemon, text) == "ok\nok added=1.000\n"


def test_no_bytes_end_the_daemon_or_break_a_reply(daemon):
    rng = random.Random(1)
    words = [b"timer", b"start", b"cone", b"set", b"a", b"5", b"=", b'"', b"\\", b"\0", b"\xff"]
    for _ in range(2000):
        line = b" ".join(rng.choices(words, k=rng.randint(1, 6))) + rng.randbytes(2)
        assert daemon.ask(line.replace(b"\n", b"") + b"\n").code in ("ok", "invalid")


def test_a_watch_outlasts_a_half_close(daemon):
    watcher = daemon.watch()
    watcher.socket.shutdown(socket.SHUT_WR)
    daemon.ok("status", "timer start t 5")
    assert watcher.event() == "timer.started name=t"
    daemon.hang_up(watcher)


def test_a_batch_is_one_frame(daemon):
    frames = int(daemon.ok("status")["frames"])
    daemon.ok("begin", "timer start a 5 at=left", "timer start b 5 at=right")
    assert daemon.connect().ok("timer list").rows == []
    assert len(daemon.ok("commit").rows) == 2
    assert int(daemon.ok("status")["frames"]) == frames + 1


def test_a_failed_batch_changes_nothing_and_names_its_line(daemon):
    daemon.ok("timer start a 5", "pointer move p 9,9", "wall set w 300,0 300,400")
    daemon.ok("cone set c at=100,100 facing=0 fov=90 range=400 show", "target set t at=200,100")
    kinds = ("timer", "pointer", "cone", "wall", "target", "space", "image")
    before, picture = [daemon.ok(f"{kind} list").rows for kind in kinds], daemon.snapshot()
    watcher = daemon.watch()
    reply = daemon.batch(
        "timer add a 9",
        "# a comment\nspace set s 9x9",
        b"image set i 1x1\n\n\n\n\n",
        "pointer move p 50,50",
        "wall add w 150,0 150,400",
        "cone set c facing=180",
        "clear *",
        "timer start b never",
    )
    assert reply.line.startswith("error invalid line 9: 'never'")
    assert reply.rows == []
    assert [daemon.ok(f"{kind} list").rows for kind in kinds] == before
    assert (daemon.snapshot() == picture).all()
    assert watcher.events() == []


def test_not_ready_skips_only_its_own_request(daemon):
    reply = daemon.batch("timer start a 5 if-ready", "timer start a 5 if-ready", "timer add a 1")
    assert reply.rows == [
        {"line": "1", "result": "ok"},
        {"line": "2", "result": "not-ready"},
        {"line": "3", "result": "ok", "added": "1.000"},
    ]


@pytest.mark.parametrize("request_", ["timer list", "begin", "clock step 1", "watch"])
def test_a_question_spoils_a_batch(daemon, request_):
    daemon.ok("begin", "timer start a 5")
    assert daemon.ask(request_).code == "invalid"
    assert daemon.ask("commit").line.startswith("error invalid line 2:")
    assert daemon.ask("commit").code == "invalid"
    assert daemon.ok("timer list").rows == []


def test_disconnecting_discards_a_batch(daemon):
    assert socat(daemon, b"begin\ntimer start a 5\n") == "ok\nok queued\n"
    assert daemon.ok("timer list").rows == []


@pytest.mark.parametrize(
    "claim",
    [
        "timer start t 9 owned",
        "timer hold idle",
        "pointer move p 1,1 owned",
        "cone set c owned",
        "target set t at=1,1 owned",
        "wall set w 1,1 2,2 owned",
        "image set i 1x1 owned\nRGB",
    ],
)
def test_a_connection_that_claimed_only_one_thing_gives_it_up(daemon, claim):
    daemon.ok("timer start idle 9")
    listing = f"{claim.split()[0]} list"
    before, client = daemon.ok(listing).rows, daemon.connect()
    client.ok(claim)
    assert daemon.ok(listing).rows != before
    daemon.hang_up(client)
    assert daemon.ok(listing).rows == before


def test_the_bytes_of_a_refused_image_are_not_requests(daemon):
    daemon.ok("timer start a 5")
    assert daemon.ask(b"image set -bad 2x2\n\ntimer cancel a\n").code == "invalid"
    assert daemon.ok("timer get a")["state"] == "running"
    assert socat(daemon, b"image set i 2x2\nshort").startswith("error invalid")


def test_a_space_places_what_is_in_it(daemon):
    assert daemon.ask("timer start t 5 space=game").code == "not-found"
    daemon.ok("timer start t 5 style=plain color=red", "space set game 100x100")
    for fit, box in (("contain", (80, 175, 96, 191)), ("stretch", (0, 127, 96, 191))):
        daemon.ok(f"space set game 100x100 fit={fit}", "timer set t space=game at=10,30 size=20")
        rows, columns = (daemon.snapshot()[..., 3] > 127).nonzero()
        assert (columns.min(), columns.max(), rows.min(), rows.max()) == box


def test_the_socket_is_for_its_owner_and_group(daemon):
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o660


def test_a_stale_socket_is_replaced_and_a_live_one_refused(daemon):
    daemon.kill()
    assert daemon.socket.exists()
    daemon.start()
    second = subprocess.run(daemon.command, capture_output=True, text=True, check=False)
    assert second.returncode == 1
    assert "another daemon" in second.stderr
    daemon.connect().ok("status")


def test_a_file_in_the_way_of_the_socket_is_not_removed(make_daemon):
    daemon = make_daemon()
    daemon.socket.write_text("precious")
    assert subprocess.run(daemon.command, capture_output=True, check=False).returncode == 1
    assert daemon.socket.read_text() == "precious"


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--sockte", "x"], "'--socket'"),
        (["--clock", "manul"], "'manual'"),
        (["--size", "big"], "'big'"),
        (["--output"], "needs a value"),
        (["stray"], "'stray'"),
    ],
)
def test_a_bad_flag_is_named(flags, says):
    command = [OOZED, "--check-config", "--config", os.devnull, *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert says in result.stderr


def test_systemd_hears_of_readiness_and_of_a_live_loop(make_daemon):
    daemon = make_daemon()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(path := f"{daemon.socket}.notify")
        systemd.settimeout(PATIENCE)
        daemon.popen["env"] = {**os.environ, "NOTIFY_SOCKET": path, "WATCHDOG_USEC": "30000"}
        daemon.start()
        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]


def test_descriptors_sent_for_no_reason_are_closed(daemon):
    def count():
        return len(os.listdir(f"/proc/{daemon.process.pid}/fd"))

    before = count()
    with daemon.connect() as client, open(os.devnull) as null:
        for _ in range(20):
            socket.send_fds(client.socket, [b"activity\n"], [null.fileno()] * 5)
            client.reply()
    wait_for(lambda: count() == before)
