"""Draw clients send random requests from the protocol's description, at the limits.

Beside them a metered game plays, coins are paid, and a client of the main socket times the loop.
OOZE_SEED and OOZE_SECONDS choose another run.
"""

import multiprocessing
import os
import random
import socket
import subprocess
import tempfile
import threading
import time
import tomllib
from contextlib import suppress
from pathlib import Path

from measure import memory_kib, row, running

from harness import OOZECTL, SOURCE, wait_for  # isort: skip (measure has put it on the path)

DESCRIPTION = tomllib.loads((SOURCE / "protocol/ooze.toml").read_text())
LIMITS = DESCRIPTION["limits"]
CONFIG = "[timer credit]\nduration = 1h\npersist = yes\nmetered = yes\n"
SECONDS = float(os.environ.get("OOZE_SECONDS", "30"))
CLIENTS = 4
NAMES = LIMITS["timers"] // 2
PATTERNS = ["*", "a*", "*a" * 30 + "*b"]
WORDS = ["%c", "W", "日本語", "{time}", "مرحبا ", "🙂"]


def options_of(name):
    """Of a named table, or of one that a request has in place."""
    table = name if isinstance(name, dict) else DESCRIPTION["options"].get(name, {})
    options = options_of(table["extends"]) if "extends" in table else {}
    for key, field in table.items():
        if isinstance(field, dict):
            like = options_of(field["like"])[key] if "like" in field else options.get(key, {})
            options[key] = like | field
    return options


def bound(field, key, default):
    value = field.get(key, default)
    return LIMITS[value] if isinstance(value, str) else value


def random_value(field, dice):
    def point():
        return dice.choice(
            [f"{dice.randrange(1920)},{dice.randrange(1080)}", "1e7,-1e7", "50%,50%"]
        )

    def text():
        word = dice.choice(WORDS)
        size = dice.choice([20, min(bound(field, "max", 256), LIMITS["text-bytes"])])
        return '"' + word * (size // len(word.encode())) + '"'

    name = f"{dice.randrange(NAMES):a>64}"
    choices = {
        "boolean": lambda: ["yes", "no"],
        "integer": lambda: [bound(field, "min", 0), bound(field, "max", 1)],
        "number": lambda: [bound(field, "min", 0), bound(field, "max", 1)],
        "distance": lambda: [1, 300, "1e7"],
        "angle": lambda: [0, 70, 360],
        "span": lambda: ["-180:180"],
        "duration": lambda: ["1ms", "0.2", "400d"],
        "size": lambda: [8, "20%", "full", "1e7"],
        "dimensions": lambda: ["1x1", "64x64", "1920x1200", "4096x4096"],
        "color": lambda: ["red", "#12345678"],
        "choice": lambda: field["choices"],
        "choices": lambda: field["choices"],
        "name": lambda: [name],
        "pattern": lambda: [name, dice.choice(PATTERNS)],
        "text": lambda: [text()],
    }
    return str(dice.choice(choices.get(field["type"], lambda: [point()])()))


def random_request(name, request, dice):
    """Returns its line, with {} for its first argument; that argument; and its payload."""
    fields = request.get("arguments", [])
    words = [random_value(field, dice) for field in fields]
    flags = request.get("flags", [])
    if "repeats" in flags:
        words += [random_value(fields[-1], dice) for _ in range(dice.choice([0, 30, 5000]))]
    payload = b""
    if "payload" in flags:
        width, height = map(int, words[1].split("x"))
        payload = bytes(width * height * 4)

    # What names another object is mostly refused, and would spoil most requests.
    options = options_of(request.get("options"))
    keys = [key for key in options if options[key]["type"] != "name" or dice.random() < 0.1]
    keys = [key for key in keys if options[key].get("rights") != "full" and key != "font"]
    chosen = dice.sample(keys, min(len(keys), dice.choice([1, 3, 6])))
    chosen += [key for key in ("text", "at", "show") if key in keys]
    words += [f"{key}={random_value(options[key], dice)}" for key in chosen]
    words += ["timeout=0"] * (name == "timer wait")
    return words[0] if fields else "", " ".join(words[bool(fields) :]), payload


def random_burst(dice):
    """One request; or the same to each name that a draw client may have; maybe as a batch."""
    usable = [
        (name, request)
        for name, request in DESCRIPTION["request"].items()
        if request["rights"] == "draw"
        and not {"internal", "descriptor"} & set(request.get("flags", []))
        and name not in ("begin", "commit")
    ]
    name, request = dice.choice([*usable, *(each for each in usable if each[0].endswith(" set"))])
    first, rest, payload = random_request(name, request, dice)
    is_change = not {"question", "control"} & set(request.get("flags", []))
    most = LIMITS["batch-bytes"] // 4 // (len(rest) + len(payload) + 100)
    count = max(min(dice.choice([1, 14, NAMES]) if is_change else 1, most), 1)
    in_batch = is_change and dice.random() < 0.4
    if "*" in first and not in_batch:
        count = min(count, 14)
    names = [first] * count if "*" in first or count == 1 else [f"{n:a>64}" for n in range(count)]
    data = b"".join(f"{name} {each * bool(first)} {rest}\n".encode() + payload for each in names)
    return b"begin\n" + data + b"commit\n" if in_batch else data


def hog(path, seed):
    def discard_replies():
        with suppress(OSError):
            while client.recv(1 << 20):
                pass

    dice = random.Random(seed)
    while True:
        with socket.socket(socket.AF_UNIX) as client, suppress(OSError):
            client.connect(str(path))
            threading.Thread(target=discard_replies, daemon=True).start()
            while True:
                client.sendall(random_burst(dice))


def time_requests(daemon):
    """The longest wait for a question, which is no less than the loop was held, and each coin's."""
    longest, coins = 0, []
    end = time.perf_counter() + SECONDS
    while (start := time.perf_counter()) < end:
        pays = len(coins) < (start - end + SECONDS) * 20
        daemon.ok("timer add credit 1 value=0.50" if pays else "timer get credit")
        waited = time.perf_counter() - start
        if pays:
            coins.append(waited)
        else:
            longest = max(longest, waited)
        time.sleep(0.001)
    return longest * 1000, sorted(coins)[len(coins) * 99 // 100 - 1] * 1000


def settled_kib(daemon, at_most):
    """A heavy frame that is still being painted holds what it shows."""
    wait_for(lambda: time.sleep(0.2) or daemon.ok("status")["drawing"] == "ok")
    deadline = time.monotonic() + 15
    while memory_kib(daemon, "Anonymous") > at_most and time.monotonic() < deadline:
        time.sleep(0.2)
    return memory_kib(daemon, "Anonymous")


def main(folder):
    seed, path, log = int(os.environ.get("OOZE_SEED", "1")), folder / "draw", folder / "meter"
    with running("--draw-socket", path, clock="real", config=CONFIG) as daemon:
        with log.open("w") as errors:
            command = [OOZECTL, "meter", "credit", "--", "sleep", "1d"]
            meter = subprocess.Popen(command, env=daemon.environment, stderr=errors)
        wait_for(lambda: daemon.ok("timer get credit")["state"] == "running")
        before_kib, before_log = memory_kib(daemon, "Anonymous"), log.read_text()
        hogs = [
            multiprocessing.Process(target=hog, args=(path, seed * CLIENTS + n))
            for n in range(CLIENTS)
        ]
        for each in hogs:
            each.start()
            os.setpriority(os.PRIO_PROCESS, each.pid, 10)
        try:
            longest_ms, coin_ms = time_requests(daemon)
            assert all(each.is_alive() for each in hogs)
        finally:
            for each in hogs:
                each.kill()
                each.join()
            freezes = log.read_text().removeprefix(before_log).count("frozen")
            meter.terminate()
            meter.wait()

        wait_for(lambda: daemon.ok("status")["clients"] == "1")
        daemon.ok("timer cancel a* force", "clear *", "space remove *")
        grown_mib = (settled_kib(daemon, before_kib + 16 * 1024) - before_kib) / 1024

    under = "under random requests of draw clients"
    row(f"The longest wait for the loop, {under}", longest_ms, "ms", "under 50", longest_ms < 50)
    row(f"99 coins in 100, {under}", coin_ms, "ms", "within 30", coin_ms <= 30)
    row(f"Freezes of a metered game, {under}", freezes, "", "none", freezes == 0)
    row("Memory left over from those requests", grown_mib, "MiB", "within 16", grown_mib <= 16)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="ooze-") as temporary:
        main(Path(temporary))
