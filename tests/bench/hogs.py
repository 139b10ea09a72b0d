"""Clients that ask for as much as the limits allow, over and over, each in a process of its own."""

import multiprocessing
import selectors
from contextlib import contextmanager, suppress
from functools import partial

import measure  # noqa: F401 (it puts the harness on the path)
from harness import Client, pipeline


def long_name(number):
    return f"{number:a>64}"


def crowd(client):
    pipeline(client, [f"timer start {long_name(n)} 0 paused hidden" for n in range(4095)])


def commit_for_ever(client, line, count):
    while True:
        pipeline(client, ["begin", *[line] * count])
        client.ask("commit")


def slow_patterns(client, _path, started):
    crowd(client)
    started.set()
    commit_for_ever(client, "timer pause " + "*a" * 30 + "*b", 5000)


def long_batches(client, _path, started):
    crowd(client)
    started.set()
    commit_for_ever(client, "timer set a* z=1", 256)


def sightings(client, _path, started):
    client.batch(*(f"target set t{n} at=9,9" for n in range(4096)))
    cones = [f"cone set c{n} at=5,5 fov=360 range=99" for n in range(4096)]
    started.set()
    while True:
        client.batch(*cones)
        client.ask(f"sees * {' '.join(['t0'] * 200)} explain")
        client.ask("cone remove *")


def wall_listings(client, _path, started):
    pipeline(client, [f"wall add w{n} {n},0 {n},1" for n in range(690_000)])
    started.set()
    while True:
        client.send("wall list")
        while not client.file.read1(1 << 20).endswith(b"ok\n"):
            pass


def many_listings(client, path, started, ahead=1000):
    """Each client keeps so many requests on their way."""
    crowd(client)
    selector = selectors.DefaultSelector()
    for _ in range(250):
        reader = Client(path)
        reader.send("\n".join(["timer list"] * ahead))
        selector.register(reader.socket, selectors.EVENT_READ, reader)
    started.set()
    while True:
        for key, _ in selector.select():
            if key.fileobj.recv(1 << 20).endswith(b"\nok\n"):
                key.data.send("timer list")


def snapshots(client, _path, started):
    client.ok("box set dim")
    started.set()
    while True:
        client.file.read(int(client.ok("snapshot")["bytes"]))


HOGS = {
    "batches of slow patterns among 4,096 long names": slow_patterns,
    "batches that change 4,096 timers 256 times": long_batches,
    "4,096 cones and targets, asked about and removed": sightings,
    "listings of 690,000 walls": wall_listings,
    "250 clients that list 4,096 timers": many_listings,
    "250 clients that wait for each such list": partial(many_listings, ahead=1),
    "snapshots": snapshots,
}


def run(hog, path, started):
    with suppress(ConnectionError):
        hog(Client(path), path, started)


@contextmanager
def hogging(hog, daemon):
    started = multiprocessing.Event()
    process = multiprocessing.Process(target=run, args=(hog, daemon.socket, started))
    process.start()
    try:
        assert started.wait(300)
        yield
        assert process.is_alive()
    finally:
        process.kill()
        process.join()
