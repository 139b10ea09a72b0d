"""The memory budget: what clients can make the daemon hold, and the room that credit keeps."""

import os
import random
import resource
import select
from pathlib import Path

import pytest
from harness import Client, is_sanitized, pipeline, wait_for

MIB = 1 << 20
CONFIG = "[limits]\nmemory={}M\n[timer credit]\nduration=0\npaused\npersist\n"


def peak_mib(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


@pytest.fixture
def cabinet(make_daemon):
    """Makes a daemon with a budget, which must then stay under one and a half times that."""
    made = []

    def make(budget_mib=64, **options):
        daemon = make_daemon(config=CONFIG.format(budget_mib), size="320x240", **options)
        daemon.draw_socket = daemon.socket.with_name("draw")
        daemon.command += ["--draw-socket", daemon.draw_socket]
        made.append((daemon.start(), budget_mib))
        return daemon

    yield make
    for daemon, budget_mib in made:
        assert takes_a_coin(daemon)
        assert is_sanitized() or peak_mib(daemon) < budget_mib * 1.5


def takes_a_coin(daemon):
    before = float(daemon.ok("timer get credit")["remaining"])
    with Client(daemon.socket) as slot:
        slot.ok(f"timer add credit 1 once=coin{before:x<200}")
    return float(daemon.ok("timer get credit")["remaining"]) == before + 1


def image(name, side=512):
    return f"image set {name} {side}x{side}\n".encode() + bytes(side * side * 4)


def fill_with_images(client):
    """Returns how many fitted."""
    count = 0
    while (reply := client.ask(image(f"i{count}"))).code == "ok":
        count += 1
    assert reply.code == "limit"
    assert "[limits] memory=" in reply.message
    return count


def long_name(number):
    return f"{number:a>64}"


@pytest.mark.parametrize(
    ("text", "mib"), [("128M", 128), ("128 mb", 128), ("1,5G", 1536), ("0.25GiB", 256)]
)
def test_the_budget_is_read_as_people_write_it(start_daemon, text, mib):
    daemon = start_daemon(config=f"[Limits]\r\nMemory = {text}")
    assert int(daemon.ok("status")["memory-budget"]) == mib * MIB


@pytest.mark.parametrize("text", ["128", "much", "1M", "-1G", ""])
def test_a_bad_budget_is_refused_and_the_old_one_stays(cabinet, text):
    daemon = cabinet()
    daemon.config.write_text(f"[limits]\nmemory={text}\n")
    assert "memory" in daemon.ask("reload").message
    assert int(daemon.ok("status")["memory-budget"]) == 64 * MIB


def test_past_the_budget_nothing_changes_and_removing_makes_room(cabinet):
    daemon = cabinet()
    count = fill_with_images(daemon.client)
    assert 40 <= count < 48
    assert len(daemon.ok("image list").rows) == count
    assert "for lack of memory" in daemon.log()
    daemon.ok("timer start tea 3m", "timer pause tea", "image remove i1*", image("again"))


def test_over_the_budget_what_adds_nothing_is_still_done(cabinet):
    daemon = cabinet(128)
    daemon.ok("text set note text=hello", "box set b")
    fill_with_images(daemon.client)
    daemon.config.write_text(CONFIG.format(32))
    daemon.ok("reload")
    assert daemon.ask(image("another", 8)).code == "limit"
    assert daemon.batch("text set note text=goodbye", "box remove b").code == "ok"
    assert takes_a_coin(daemon)
    daemon.ok("clear *", image("another"))


def test_a_daemon_that_is_full_of_objects_still_lets_replies_wait(cabinet):
    daemon = cabinet()
    fill_with_images(daemon.client)
    daemon.client.send("\n".join(["timer use nobody"] * 20000 + ["activity"] * 40000))
    assert [daemon.client.line() for _ in range(60000)][-1] == "ok"


def test_the_draw_socket_leaves_room_for_the_others(cabinet):
    daemon = cabinet()
    with Client(daemon.draw_socket) as guest:
        assert fill_with_images(guest) < 36
        daemon.ok(image("mine", 1024))


def test_an_image_too_large_for_the_budget_is_refused_before_its_pixels_come(cabinet):
    daemon = cabinet()
    assert daemon.connect().ask("image set huge 4096x4096").code == "limit"


def test_a_limit_of_the_system_is_answered_and_does_not_end_the_daemon(start_daemon):
    if is_sanitized():
        pytest.skip("ASan's shadow memory counts as data")
    daemon = start_daemon(config=CONFIG.format(4096))
    resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (128 * MIB, 128 * MIB))
    assert 0 < fill_with_images(daemon.client) < 100
    assert takes_a_coin(daemon)


def test_named_walls_stop_at_the_budget(cabinet):
    daemon = cabinet()
    replies = pipeline(daemon.client, [f"wall add w{n} {n},0 {n},1" for n in range(150_000)])
    assert replies[-1].startswith("error limit")
    assert len(daemon.ok("wall list").rows) == replies.count("ok") > 50_000
    daemon.ok("wall remove *", "wall add w 0,0 1,1")


def test_the_index_of_a_large_map_has_room_before_the_map_is_taken(cabinet):
    daemon = cabinet()
    lines = (" ".join(f"{x},{y}" for x in range(5001)) for y in range(200))
    replies = pipeline(daemon.client, [f"wall add map {line}" for line in lines])
    assert 40 < replies.count("ok") < 200
    daemon.ok("clock step")


@pytest.mark.parametrize(("options", "last"), [("", "limit"), ("persist", "ok")])
def test_once_ids_stop_at_the_budget_but_not_those_of_credit(cabinet, options, last):
    daemon = cabinet()
    pipeline(daemon.client, [f"timer start t{n} 0 paused hidden {options}" for n in range(1024)])
    fill_with_images(daemon.client)
    daemon.ok("image remove i1*")
    codes = [daemon.ask(f"timer add t* 1 once={n:x<256}").code for n in range(24)]
    assert (codes[0], codes[-1]) == ("ok", last)
    assert float(daemon.ok("timer get t0")["remaining"]) == codes.count("ok")


def test_a_persistent_timer_that_a_script_made_takes_coins_with_ids_over_the_budget(cabinet):
    daemon = cabinet(128)
    daemon.ok("timer start paid 0 paused persist", "timer start free 0 paused")
    fill_with_images(daemon.client)
    daemon.config.write_text(CONFIG.format(32))
    daemon.ok("reload", "timer add paid 1 once=a")
    assert daemon.ask("timer add free 1 once=a").code == "limit"


def fill_with_sightings(daemon, cones, targets):
    daemon.batch(*(f"target set t{n} at=9,9" for n in range(targets)))
    daemon.batch(*(f"cone set c{n} at=5,5 fov=360 range=99" for n in range(cones)))
    daemon.ok("clock step")


@pytest.mark.parametrize("request_", ["cone remove *", "target remove *"])
def test_millions_of_sightings_end_within_the_budget(cabinet, request_):
    daemon = cabinet()
    fill_with_sightings(daemon, 4096 if not is_sanitized() else 256, 1024)
    daemon.ok(request_, "clock step")


def test_sees_stops_at_the_budget(cabinet):
    daemon = cabinet()
    fill_with_sightings(daemon, 4096, 1)
    assert daemon.ask(f"sees * {' '.join(['t0'] * 20000)} explain").code == "limit"
    assert len(daemon.ok("sees * t0").rows) == 4096


def test_unread_listings_stop_at_the_budget(cabinet):
    daemon = cabinet()
    daemon.batch(*(f"timer start {long_name(n)} 1h hidden" for n in range(4095)))
    readers = [daemon.connect() for _ in range(200)]
    for reader in readers:
        reader.send("timer list\n" * 4)
    assert {reader.line().split()[0] for reader in readers} == {"item", "error"}


def test_unfinished_lines_and_stuck_watchers_stop_at_the_budget(cabinet):
    daemon = cabinet(32)
    fill_with_images(daemon.client)
    for _ in range(120):
        daemon.connect().send(b"x" * 65000)
        daemon.watch()
    pipeline(daemon.client, [f"timer start {long_name(0)} 5"] * 8000)
    wait_for(lambda: "and is dropped" in daemon.log())


def test_regions_that_do_not_fit_are_not_drawn(cabinet):
    daemon = cabinet(32)
    posts = " ".join(f"{x / 10},20 {x / 10}5,20" for x in range(3000))
    daemon.ok(f"wall set fence {posts} segments")
    daemon.batch(*(f"cone set c{n} at=150,200 fov=360 range=999 show" for n in range(400)))
    daemon.ok("clock step")
    assert "is not drawn, for lack of memory" in daemon.log()


def resident_mib(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.split("RssAnon:")[1].split()[0]) / 1024


def check_memory_comes_back(daemon, work):
    daemon.ok("text set first text=A漢", "text get first", "clear *", "clock step")
    charged, resident = int(daemon.ok("status")["memory"]), resident_mib(daemon)
    work()
    daemon.ok("clear *", "clock step")
    assert int(daemon.ok("status")["memory"]) < charged + 9 * MIB
    wait_for(lambda: is_sanitized() or resident_mib(daemon) < resident + 16, "the memory")


def test_the_memory_of_large_glyphs_comes_back(start_daemon):
    daemon = start_daemon(size="1920x1080", config=CONFIG.format(256))

    def show_kanji():
        for n in range(int(os.environ.get("OOZE_KANJI", "150"))):
            daemon.ok(f"text set k size=60% style=plain text={chr(0x4E00 + n)}", "text get k")

    check_memory_comes_back(daemon, show_kanji)


def test_the_memory_of_many_small_objects_comes_back(start_daemon):
    daemon = start_daemon(size="320x240", config=CONFIG.format(256))

    def fill():
        kinds = ["text set {} hidden", "gauge set {} hidden", "timer start {} 1h hidden"]
        pipeline(daemon.client, [kind.format(f"o{n}") for kind in kinds for n in range(4000)])
        pipeline(daemon.client, [f"wall add w{n} {n},0 {n},1" for n in range(30_000)])
        daemon.ok("timer start last 1h persist")  # it stays, at the top of the heap

    check_memory_comes_back(daemon, fill)


def request_at_a_limit(dice):
    name = long_name(dice.randrange(4096))
    some = f"*{dice.randrange(10)}"
    points = " ".join(f"{dice.randrange(999)},{n}" for n in range(dice.choice([2, 5000])))
    many = dice.choice(
        [
            "timer start {} 1h label=" + "x" * 256,
            "text set {} hidden text=" + "w" * 4096,
            "box set {}",
            "gauge set {} value=5",
            "cone set {} at=9,9 fov=360 range=999" + dice.choice(["", " show"]),
            "target set {} at=20,20",
            "wall add {} 1,1 2,2",
            "space set {} 9x9",
        ]
    )
    batch = ["begin", *(many.format(long_name(dice.randrange(4096))) for _ in range(1500))]
    return dice.choice(
        [
            lambda: image(name, dice.choice([64, 1024, 2048])),
            lambda: f"picture set {name} image={name}",
            lambda: f"wall add {name} {points}",
            lambda: "\n".join(batch),
            lambda: "\n".join([*batch, "commit"]),
            lambda: "\n".join([*batch, "commit"]),
            lambda: f"timer add a* 1 once={dice.random():x<256}",
            lambda: f"{dice.choice(['timer', 'text', 'wall', 'cone'])} list",
            lambda: f"sees {some} {points} explain",
            lambda: f"cone region {name}",
            lambda: dice.choice(["snapshot", "watch", "commit", "timer hold a*"]),
            lambda: f"{dice.choice(['image remove', 'cone remove', 'clear'])} {some}",
        ]
    )()


class Hog:
    """A client that never waits, and reads its replies only if it is a reader."""

    def __init__(self, path, reads):
        self.client = Client(path)
        self.client.socket.setblocking(False)
        self.fileno = self.client.socket.fileno
        self.reads = reads
        self.unsent = memoryview(b"")
        self.refusals = 0

    def pump(self):
        """Returns whether anything moved."""
        moved = False
        try:
            if select.select([], [self], [], 0)[1] and self.unsent:
                self.unsent = self.unsent[self.client.socket.send(self.unsent) :]
                moved = True
            if self.reads and (replies := self.client.socket.recv(MIB)):
                self.refusals += replies.count(b"there is no memory for this")
                moved = True
        except BlockingIOError:
            pass
        except ConnectionError:
            self.unsent = memoryview(b"")
        return moved


def test_random_requests_at_the_limits_leave_room_for_a_coin(cabinet):
    daemon = cabinet(128, clock="real")
    if not is_sanitized():
        resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (192 * MIB, 192 * MIB))
    dice = random.Random(int(os.environ.get("OOZE_SEED", "17")))
    sockets = [daemon.socket] * 3 + [daemon.draw_socket]
    hogs = [Hog(sockets[n % 4], reads=n % 3 > 0) for n in range(48)]
    refusals = 0
    daemon.ok(*(image(f"ballast{n}", 1024) for n in range(18)))

    for round_ in range(int(os.environ.get("OOZE_ROUNDS", "80"))):
        number = dice.randrange(len(hogs))
        request = request_at_a_limit(dice)
        if dice.random() < 0.05:
            refusals += hogs[number].refusals
            hogs[number].client.close()
            hogs[number] = Hog(sockets[number % 4], reads=number % 3 > 0)
        request = request if isinstance(request, bytes) else request.encode() + b"\n"
        hogs[number].unsent = memoryview(bytes(hogs[number].unsent) + request)
        for _ in range(30):
            if sum(hog.pump() for hog in hogs) == 0:
                break
            daemon.ok("timer get credit")
        if round_ % 20 == 0:
            assert takes_a_coin(daemon)

    refusals += sum(hog.refusals for hog in hogs)
    print(f"{refusals} refusals; at most {peak_mib(daemon):.0f} MiB resident")
    assert refusals > 0
    assert takes_a_coin(daemon)
    for hog in hogs:
        hog.client.close()
