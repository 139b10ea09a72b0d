"""What the benchmarks of a headless daemon share."""

import json
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import Daemon


def row(work, ours, unit, target, met, peer=None, peer_name=None):
    print(json.dumps(locals()), flush=True)


@contextmanager
def running(*arguments, **options):
    with tempfile.TemporaryDirectory(prefix="ooze-") as folder:
        daemon = Daemon(Path(folder), *arguments, **{"size": "1920x1080", **options}).start()
        try:
            yield daemon
        finally:
            daemon.stop()


def memory_kib(daemon, key):
    lines = Path(f"/proc/{daemon.process.pid}/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(key + ":"))


def cpu_us(daemon):
    """Of all its threads. The clock's number is what clock_getcpuclockid() gives."""
    return time.clock_gettime_ns(~daemon.process.pid << 3 | 2) / 1000
