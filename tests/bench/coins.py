"""How long a coin waits while the daemon has far too much to draw, or to answer."""

import time
from contextlib import nullcontext
from functools import partial

from hogs import HOGS, hogging
from measure import row, running

import heavy_scenes  # isort: skip (measure has put its folder on the path)

CREDIT = "[timer credit]\nduration = 0\npersist = yes\npaused = yes\nhidden = yes\n"
COINS = 400
SPACING_S = 0.02
SCENES = {
    "1,000 timers with icons": heavy_scenes.timers_with_icons,
    "4,096 shown cones": heavy_scenes.shown_cones,
    "15 timers as high as the screen": partial(heavy_scenes.screen_high_timers, count=15),
    "32 full-screen pictures that fade": heavy_scenes.fading_pictures,
    "4,096 changing texts": heavy_scenes.changing_texts,
}
PERSISTENT = ["1,000 timers with icons", "15 timers as high as the screen"]


def slow_coin_ms(daemon):
    """The 99th in 100. Each counts from when it was due, so a stall delays all that fall in it.

    Every other coin comes on a new connection, as oozectl's do.
    """
    start, waits = time.perf_counter(), []
    for n in range(COINS):
        due = start + n * SPACING_S
        time.sleep(max(due - time.perf_counter(), 0))
        with daemon.connect() if n % 2 else nullcontext(daemon.client) as payer:
            payer.ok("timer add credit 1 value=0.50")
        waits.append((time.perf_counter() - due) * 1000)
    return sorted(waits)[COINS * 99 // 100 - 1]


def main():
    def report(where, daemon):
        ours = slow_coin_ms(daemon)
        work = f"99 coins in 100, {where}"
        row(work, ours, "ms", "within 100 ms more", ours <= idle + 100, idle, "idle")

    with running(clock="real", config=CREDIT) as daemon:
        idle = slow_coin_ms(daemon)
    for name, scene in SCENES.items():
        with running(clock="real", config=CREDIT) as daemon:
            scene(daemon.client)
            report(f"under {name}", daemon)
    for name in PERSISTENT:
        with running(clock="real", config=CREDIT) as daemon:
            SCENES[name](daemon.client, "persist")
            report(f"from a start with {name}", daemon.restart())
    for name, hog in HOGS.items():
        with running(clock="real", config=CREDIT) as daemon, hogging(hog, daemon):
            report(f"under {name}", daemon)


if __name__ == "__main__":
    main()
