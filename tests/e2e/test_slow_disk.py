"""What else happens while a write waits for the disk: reloads, hang-ups, expiries and stops."""

import shutil
import signal

import pytest
from disk import Disk
from harness import PATIENCE, wait_for

CREDIT = "[timer credit]\nduration = 10s\npersist = yes\n"


@pytest.fixture
def start_on_disk(make_daemon):
    disks = []

    def start(*arguments, config=CREDIT):
        daemon = make_daemon(*arguments, config=config)
        disks.append(Disk(daemon))
        daemon.start()
        settle(daemon)
        return daemon, disks[-1]

    yield start
    for disk in disks:
        disk.daemon.stop()
        disk.close()


def settle(daemon):
    """This question comes after all that is due to be written."""
    daemon.ok("usage list")


def send(daemon, request):
    """Returns the client, once the daemon has read the request."""
    client = daemon.connect()
    client.ok("space list")
    client.send(request)
    daemon.ok("space list", "space list")
    return client


def begin_to_stop(daemon):
    daemon.process.send_signal(signal.SIGTERM)
    daemon.client.socket.settimeout(0.2)
    with pytest.raises(TimeoutError):
        wait_for(lambda: not daemon.ok("space list") and False, "the end of its answers")


def test_a_timer_cancelled_during_a_reload_stays_cancelled(start_on_disk):
    daemon, disk = start_on_disk()
    with disk.hung() as wait_for_write:
        client = send(daemon, "timer cancel credit")
        wait_for_write()
        daemon.config.write_text(CREDIT + "label = Credit\n")
        daemon.ok("reload")
    assert client.reply()["wiped"] == "10.000"
    daemon.config.write_text("")
    assert daemon.restart().ok("timer list").rows == []


def test_a_stop_ends_though_a_request_to_the_books_waits(start_on_disk):
    daemon, disk = start_on_disk(config=CREDIT + "paused = yes\nhidden = yes\n")
    with disk.hung() as wait_for_write:
        coin = send(daemon, "timer add credit 1m value=1")
        wait_for_write()
        send(daemon, "takings collect")
        begin_to_stop(daemon)
    assert coin.reply().code == "ok"
    assert daemon.process.wait(PATIENCE) == 0


def test_a_sighup_during_a_stop_loses_no_coin(start_on_disk):
    daemon, disk = start_on_disk()
    with disk.hung() as wait_for_write:
        coin = send(daemon, "timer add credit 1m value=1")
        wait_for_write()
        begin_to_stop(daemon)
        daemon.process.send_signal(signal.SIGHUP)
    assert coin.reply().code == "ok"
    assert daemon.process.wait(PATIENCE) == 0


def test_requests_that_overlap_do_not_put_off_an_expiry_for_ever(start_on_disk):
    daemon, disk = start_on_disk(config=CREDIT.replace("10s", "1s"))
    states = []

    def ask_again():
        if len(states) < 20:
            daemon.ok("clock advance 0.25")
            send(daemon, f"timer set credit label={len(states)}")
            states.append(daemon.ok("timer get credit")["state"])

    first = daemon.connect()
    disk.before_sync = ask_again
    first.ok("timer set credit label=first")
    wait_for(lambda: len(states) == 20)
    assert states[:3] == ["running"] * 3
    assert states[12:] == ["expired"] * 8


def test_a_pause_goes_ahead_beside_a_coin_whose_id_cannot_be_looked_up(start_on_disk):
    daemon, _ = start_on_disk()
    shutil.rmtree(daemon.state)
    assert daemon.ask("timer add credit 1m").code == "storage"
    payer, game = daemon.connect(), daemon.connect()
    payer.ok("space list")
    game.ok("space list")
    daemon.process.send_signal(signal.SIGSTOP)
    payer.send("timer add credit 1m once=card")
    game.send("timer pause credit")
    daemon.process.send_signal(signal.SIGCONT)
    assert payer.reply().code == "storage"
    assert game.reply().code == "ok"
    assert daemon.ok("timer get credit")["state"] == "paused"


def test_a_timer_that_is_made_persistent_outlives_its_owners_hang_up(start_on_disk):
    daemon, disk = start_on_disk(config="")
    owner = daemon.connect()
    owner.ok("timer start credit 1m owned")
    with disk.hung() as wait_for_write:
        client = send(daemon, "timer set credit owned=no persist")
        wait_for_write()
        daemon.hang_up(owner)
    assert client.reply().code == "ok"
    assert daemon.ok("timer get credit")["remaining"] == "60.000"
