#!/usr/bin/python3
"""Lead the thief to the diamond with the mouse, without being seen."""

import math
import time
from contextlib import suppress
from pathlib import Path

import ooze
import ooze.walls

Point = tuple[float, float]

START, DIAMOND = (90, 450), (870, 90)
STEP = 4  # pixels a frame
GUARDS = {"guard/hall": ((330, 90), -60, 25), "guard/vault": ((870, 450), 150, 30)}


def build_level(overlay: ooze.Connection) -> None:
    walls = ooze.walls.read(Path(__file__).with_name("level.tmx"), ["Statues"], solid=["Walls"])
    points = [point for wall in walls for point in wall]
    overlay.space_set("level", (960, 540))
    overlay.wall_set("level", points, segments=True, space="level", owned=True)
    for name, (eye, facing, sweep) in GUARDS.items():
        overlay.cone_set(name, at=eye, facing=facing, fov=60, range=400, space="level", owned=True)
        overlay.cone_set(name, sweep=(-sweep, sweep), period=6, show=True)
    overlay.cone_set("feet", fov=360, range=100, space="level", owned=True)
    # A pointer is a target too. This makes the mouse's position read in the map's pixels.
    overlay.pointer_move("main", START, space="level", radius=4, trail=1)


def step_towards(overlay: ooze.Connection, thief: Point, goal: Point) -> Point:
    distance = math.dist(thief, goal)

    def ahead(pixels: float) -> Point:
        share = pixels / distance
        return thief[0] + share * (goal[0] - thief[0]), thief[1] + share * (goal[1] - thief[1])

    overlay.cone_set("feet", at=thief)
    if distance == 0 or not overlay.sees("feet", ahead(3 * STEP)).flag("visible"):
        return thief
    return goal if distance <= STEP else ahead(STEP)


def play(overlay: ooze.Connection) -> str:
    thief: Point = START
    overlay.pointer_move("thief", thief, space="level", color="#ff5d8f", owned=True)
    with overlay.watch("guard/*") as events:
        while math.dist(thief, DIAMOND) > 30:
            mouse = overlay.pointer_get("main")
            thief = step_towards(overlay, thief, (mouse.number("x"), mouse.number("y")))
            overlay.pointer_move("thief", thief)
            while event := events.get(0):
                if event.type == "sight.enter" and event["target"] == "thief":
                    return "Caught!"
            time.sleep(1 / 60)
    return "You have the diamond!"


with suppress(KeyboardInterrupt), ooze.connect() as connection:
    build_level(connection)
    while True:
        connection.text_set("verdict", text=play(connection), size="12%", for_=2, owned=True)
        time.sleep(2)
