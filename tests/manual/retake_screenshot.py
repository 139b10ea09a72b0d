#!/usr/bin/python3
"""Takes the README's picture: grim's screenshot of a headless sway, with ooze above Chromium.

It needs a build in $OOZE_BUILD, and the packages of the test tiers `window` and `web`.
"""

import math
import sys
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "window"))
from sessions import Sway

# isort: split
from checks import draw_the_words, wait_for_overlay, wait_for_status
from harness import SOURCE, Daemon, wait_for

FOLDER = SOURCE / "docs/screenshot"
SIZE = (1600, 900)
REQUESTS = [
    'timer start turn 3m at=top-right shape=ring size=19% label="Your turn"',
    "timer start probe 30s at=bottom-left shape=ring size=13% color=#3d9bff label=Probe charges=3",
    "timer start zoom 48s at=bottom-left shape=ring size=13% color=#ff5a8d label=Zoom",
    "gauge set volume value=65 at=bottom-right label=Volume",
    "pointer set p1 color=#3d9bff",
    "pointer set p2 color=#ff5a8d",
    "clock advance 18s",
]


def drag_two_fingers(daemon):
    for frame in range(30):
        across, down = math.cos(frame / 14), math.sin(frame / 14)
        daemon.ok(
            f"pointer move p1 {480 - 130 * across:.1f},{580 + 110 * down:.1f} radius=32",
            f"pointer move p2 {1290 + 130 * down:.1f},{600 + 100 * across:.1f} radius=32",
            "clock advance 16.667ms",
        )


with Sway(*SIZE) as sway:
    sway.spawn(
        *("chromium", "--ozone-platform=wayland", "--kiosk", "--no-first-run", "--disable-gpu"),
        *("--no-sandbox", "--test-type", "--disable-background-networking"),
        (FOLDER / "exhibit.html").as_uri(),
    )

    def shows_saturn():
        picture = sway.capture()
        return picture[450, 950, 0] > 128 and picture[20, 20, 0] < 32

    wait_for(shows_saturn, "the exhibit")
    exhibit = sway.capture()
    daemon = Daemon(sway.folder / "daemon", "--output", "window").start()
    sway.callback(daemon.stop)
    sway.window(daemon)
    wait_for_status(daemon, visible="yes")
    daemon.ok(*REQUESTS)
    drag_two_fingers(daemon)
    draw_the_words(daemon)
    wait_for_overlay(sway, daemon, exhibit)
    Image.fromarray(sway.capture()).save(FOLDER / "above-chromium.png", optimize=True)
