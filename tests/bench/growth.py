"""The whole daemon with ten times the usual number of each kind of object, coins and clients."""

import math
import statistics
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import cache, partial

from measure import cpu_us, memory_kib, row, running

from harness import Client  # isort: skip (measure has put its folder on the path)

WIDTH, HEIGHT = 3840, 2160
ROUNDS = 9
BOUND = 13  # times the cost, for ten times the work
WALLS_LENGTH = 8000  # in all, so that more walls do not leave the cones less to draw
TRIFLE = "timer start trifle 1s at=8,8 size=8 style=plain repeat"  # changes at every frame
PIXEL = "image set pixel 1x1\nRGB"
FIRST_WORDS = ("text set first text=0123456789", "text get first")  # which load the fonts
WIDGETS = {
    "text": "text={n} size=48",
    "picture": "image=pixel size=128",
    "box": "size=128 radius=16",
    "gauge": "value={n} max=4000 size=128x32",
}


def converse(client, lines):
    sender = threading.Thread(target=client.send, args=("\n".join(lines),))
    sender.start()
    assert all(client.reply().code == "ok" for _ in lines)
    sender.join()


def report(subject, usual, large):
    """`usual` and `large` are samples of processor time and memory."""
    few, many = (map(statistics.median, zip(*samples, strict=True)) for samples in (usual, large))
    for what, unit, base, ours in zip(("Time", "Memory"), ("µs", "KiB"), few, many, strict=True):
        met = ours <= base * BOUND
        row(f"{what} for {subject}", ours, unit, f"at most {BOUND}x", met, base, "a tenth")


def timers_work(daemon, count):
    """Starts, adds to, reads and expires that many timers."""
    converse(daemon.client, [f"timer start t{n} {n + 1} hidden" for n in range(count)])
    converse(daemon.client, [f"timer add t{n} 1" for n in range(count)])
    converse(daemon.client, [f"timer get t{n}" for n in range(count)])
    daemon.ok("clock advance 1d")


def deadlines_work(daemon, count):
    """Each change is to the timer that is due next: it is put off, and then expires or goes."""
    for start in 0, count:
        converse(daemon.client, [f"timer start t{n} {start + n + 1} hidden" for n in range(count)])
    daemon.ok(f"clock advance {count}")
    converse(
        daemon.client, ["clock advance 1" if n % 2 else f"timer cancel t{n}" for n in range(count)]
    )


def fleeting_work(daemon, count):
    """Every timer has a new name, so past the limit each takes the place of an expired one."""
    for hundred in range(count // 100):
        starts = [f"timer start t{hundred}.{n} 1 hidden" for n in range(100)]
        converse(daemon.client, [*starts, "clock advance 2", "activity"])


def credit_work(daemon, count):
    """Starts persistent timers one by one, each of which waits for the disk."""
    converse(daemon.client, [f"timer start t{n} 1h hidden persist" for n in range(count)])


def coins_work(daemon, count):
    """Takes payments, and then reads the takings."""
    daemon.ok("timer start credit 0 hidden persist")
    converse(daemon.client, [f"timer add credit 1m value=0.50 once={n}" for n in range(count)])
    daemon.ok("takings list", "takings total by=day")


def widget(kind, n):
    return f"{kind} set w{n} at={apart(n, 144)} {WIDGETS[kind].format(n=n)}"


def widgets_work(kind, daemon, count):
    """Shows, moves, reads and lists that many, and has each go when its time is up."""
    converse(daemon.client, [PIXEL, *(widget(kind, n) for n in range(count))])
    converse(daemon.client, [f"{kind} set w{n} z={n % 7} for={n + 1}" for n in range(count)])
    converse(daemon.client, [f"{kind} get w{n}" for n in range(count)])
    daemon.ok(f"{kind} list", "clock advance 1d")


def images(count):
    return [f"image set i{n} 16x16\n{'RGBA' * 255}RGB" for n in range(count)]


def images_work(daemon, count):
    converse(daemon.client, images(count))


def guest_work(daemon, count):
    """On the draw socket, each request is checked against the credit and the socket's shares."""
    daemon.ok("timer start credit 1h hidden persist")
    with Client(daemon.draw_socket) as guest:
        converse(guest, images(count))
        converse(guest, [f"timer start t{n} 1h hidden icon=i{n}" for n in range(count)])
        converse(guest, [f"wall set w{n} {wall(n, 4)}" for n in range(count)])


def callers_work(daemon, count):
    """As a script does with oozectl, each connects to start one timer."""
    for n in range(count):
        with daemon.connect() as client:
            client.ok(f"timer start t{n} 1h hidden")


def watchers_work(daemon, count):
    for n in range(count):
        daemon.watch(f"p{n}.*")
    for _ in range(20):
        converse(daemon.client, [f"timer start p{n}.dash 1h hidden" for n in range(count)])


def names_work(daemon, count):
    """Each wall has a name and a request of its own, and a cone keeps up with them."""
    daemon.ok("cone set eye at=0,0")
    converse(daemon.client, [f"wall set w{n} {wall(n, 4)}" for n in range(count)])


def clients_work(daemon, count):
    clients = [daemon.connect() for _ in range(count)]
    for _ in range(100):
        for index, client in enumerate(clients):
            client.send(f"timer start c{index} 1h hidden")
        assert all(client.reply().code == "ok" for client in clients)


def walls_work(daemon, count):
    """Loads a file, and asks a question, whose answer waits for the index."""
    path = daemon.config.with_name("map.txt")
    path.write_text("".join(f"{wall(n, 4)}\n" for n in range(count)))
    assert daemon.ctl("wall", "load", "map", path).returncode == 0
    daemon.ok("cone set eye at=0,0", "sees eye 100,0")


@contextmanager
def prepared(setting, **options):
    with (
        tempfile.TemporaryDirectory(prefix="ooze-") as folder,
        running("--draw-socket", f"{folder}/draw", **options) as daemon,
    ):
        daemon.draw_socket = f"{folder}/draw"
        daemon.ok(*setting, "clock step 1")
        yield daemon


def cost(setting, work, count):
    with prepared(setting) as daemon:
        time_before, memory_before = cpu_us(daemon), memory_kib(daemon, "Anonymous")
        work(daemon, count)
        return cpu_us(daemon) - time_before, memory_kib(daemon, "Anonymous") - memory_before


@cache
def instructions(setting, work=None, count=0):
    """Thousands of them, outside the kernel. Unlike time, they hardly vary from run to run."""
    with tempfile.NamedTemporaryFile("r") as log:
        counter = ["valgrind", "-q", "--tool=cachegrind", "--cache-sim=no"]
        with prepared(setting, wrapper=[*counter, f"--cachegrind-out-file={log.name}"]) as daemon:
            if work:
                work(daemon, count)
        return int(log.read().split("summary:")[1]) / 1000


def requests():
    jobs = [
        ("timers", timers_work, 400),
        ("timers that fall due in turn", deadlines_work, 400),
        ("short timers", fleeting_work, 800),
        ("persistent timers", credit_work, 40),
        ("coins", coins_work, 100),
        ("texts", partial(widgets_work, "text"), 400, *FIRST_WORDS),
        ("pictures", partial(widgets_work, "picture"), 400),
        ("boxes", partial(widgets_work, "box"), 400),
        ("gauges", partial(widgets_work, "gauge"), 400),
        ("images", images_work, 400),
        ("images, timers and walls on the draw socket", guest_work, 200),
        ("clients", clients_work, 25),
        ("clients that call once", callers_work, 400),
        ("watchers", watchers_work, 25),
        ("walls", walls_work, 34804),
        ("named walls", names_work, 10000),
    ]
    for noun, work, count, *lines in jobs:
        setting, sizes = tuple(lines), (count, count * 10)
        subject = f"{count * 10:,} {noun}"
        samples = [[cost(setting, work, size) for size in sizes] for _ in range(ROUNDS)]
        report(subject, *zip(*samples, strict=True))
        if isinstance(work, partial):
            continue  # widgets are drawn meanwhile, and under valgrind for many more frames
        few, many = (instructions(setting, work, size) - instructions(setting) for size in sizes)
        row(f"Instructions for {subject}", many, "thousand", None, None, few, "a tenth")


def apart(n, pitch):
    """The n-th of some places, all over the screen, at which things do not overlap."""
    down, across = divmod(n * 37 % (WIDTH // pitch * (HEIGHT // pitch)), WIDTH // pitch)
    return f"{(across + 0.5) * pitch + 3},{(down + 0.5) * pitch + 3}"


def wall(n, length):
    x, y = n * 0.7548776662 % 1 * WIDTH, n * 0.5698402910 % 1 * HEIGHT
    return f"{x:.2f},{y:.2f} {x + length * math.cos(n):.2f},{y + length * math.sin(n):.2f}"


def scene(timers=0, cones=0, walls=0, texts=0, pictures=0, boxes=0, gauges=0):
    widgets = {"text": texts, "picture": pictures, "box": boxes, "gauge": gauges}
    timer = "timer start t{} {}ms at={} size=128 shape={} repeat"
    return [
        *(f"wall set w{n} {wall(n, WALLS_LENGTH / walls)}" for n in range(walls)),
        *(
            f"cone set c{n} at={apart(n, 420)} fov=70 range=180 show sweep={n * 9}:{n * 9 + 180}"
            for n in range(cones)
        ),
        *(
            timer.format(n, 8000 + n % 16 * 1370, apart(n, 144), ("rect", "circle")[n % 2])
            for n in range(timers)
        ),
        *(f"{widget(kind, n)} blink=50ms" for kind in widgets for n in range(widgets[kind])),
    ]


def frame_cost(lines):
    """Processor time for each frame at 60 Hz, and memory beyond that of an empty screen."""
    with running(clock="real", size=f"{WIDTH}x{HEIGHT}") as daemon:
        daemon.ok(PIXEL, *FIRST_WORDS)
        memory_before = memory_kib(daemon, "Anonymous")
        converse(daemon.client, [TRIFLE, *lines])
        time.sleep(0.2)
        frames_before, time_before = int(daemon.ok("status")["frames"]), cpu_us(daemon)
        frames = frames_before
        while frames - frames_before < 50:
            time.sleep(1)
            used, frames = cpu_us(daemon) - time_before, int(daemon.ok("status")["frames"])
        return used / (frames - frames_before), memory_kib(daemon, "Anonymous") - memory_before


def added_costs(usual, large):
    """Waking for a frame costs the same whatever it holds, and would flatter the larger scene."""
    bare, *costs = (frame_cost(scene(**counts)) for counts in ({}, usual, large))
    return [(used - bare[0], memory - bare[1]) for used, memory in costs]


def frames():
    usual_mix = {"timers": 16, "cones": 4, "walls": 200}
    widgets = [{noun: 16} for noun in ("texts", "pictures", "boxes", "gauges")]
    for usual in {"timers": 16}, {"cones": 4}, *widgets, usual_mix:
        large = {noun: count * 10 for noun, count in usual.items()}
        samples = [added_costs(usual, large) for _ in range(ROUNDS)]
        subject = ", ".join(f"{count:,} {noun}" for noun, count in large.items())
        report(f"a frame of {subject}", *zip(*samples, strict=True))


if __name__ == "__main__":
    frames()
    requests()
