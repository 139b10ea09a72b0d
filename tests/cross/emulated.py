"""A daemon of another architecture beside the host's own."""

from contextlib import contextmanager

import numpy
from harness import OOZED, Daemon

SCENE = [
    "timer start ring 1m paused shape=ring at=80,80 size=120",
    "timer start dash 10s at=240,80",
    "cone set guard at=20,200 facing=0 fov=40 range=280 show",
    "pointer move main 160,160",
    "clock advance 3s",
]


@contextmanager
def running(folder, program=(OOZED,), **options):
    daemon = Daemon(folder, size="320x240", **options)
    daemon.command[:1] = program
    try:
        yield daemon.start()
    finally:
        daemon.stop()


def assert_draws_as_the_host_does(folder, program, requests, **options):
    snapshots = []
    for name, each in ("host", [OOZED]), ("other", program):
        with running(folder / name, each, **options) as daemon:
            daemon.ok(*requests)
            pixels = daemon.snapshot().astype(int)
            snapshots.append(
                numpy.dstack([pixels[..., :3] * pixels[..., 3:] / 255, pixels[..., 3]])
            )
    assert (snapshots[0][..., 3] > 0).sum() > 10_000
    assert abs(snapshots[0] - snapshots[1]).max() <= 3
