#!/usr/bin/python3
"""Cross a museum of four screens, with twenty guards and fifty doors. The mouse leads the thief."""

import math
import time
from contextlib import suppress
from pathlib import Path

import ooze
import ooze.walls

Point = tuple[float, float]

VIEW, WORLD = (960, 540), (1920, 1080)
STEP = 3  # pixels a frame
REACH = 70  # a door opens when the thief is this near
HERE: dict[str, str | bool] = {"space": "museum", "owned": True}


def middle(wall: ooze.walls.Wall) -> Point:
    (x1, y1), (x2, y2) = wall
    return (x1 + x2) / 2, (y1 + y2) / 2


def add_wall(batch: ooze.Batch, name: str, wall: ooze.walls.Wall, color: str) -> None:
    """The box stands in for your engine's picture."""
    (x1, y1), (x2, y2) = wall
    size = abs(x2 - x1) + 6, abs(y2 - y1) + 6
    batch.wall_set(name, wall, **HERE)
    batch.box_set(name, at=middle(wall), size=size, color=color, **HERE)


def build(overlay: ooze.Connection, level: ooze.walls.Level) -> None:
    with overlay.batch() as batch:
        batch.space_set("museum", VIEW, follow="thief", bounds=WORLD)
        for number, wall in enumerate(level.walls):
            add_wall(batch, f"museum/wall{number}", wall, "#8d99ae")
        for name, walls in level.named.items():
            add_wall(batch, f"museum/{name}", walls[0], "#c97b3c")
        posts = [point for name, point in level.points.items() if name.startswith("guard")]
        for number, post in enumerate(posts):
            name = f"guard/{number}"
            batch.cone_set(name, at=post, facing=97 * number, fov=60, range=260, show=True, **HERE)
            batch.cone_set(name, sweep=(-70, 70), period=6 + number % 4)
            batch.box_set(name, follow=name, size=16, radius=8, color="#ffd24a", **HERE)
        batch.box_set("diamond", at=level.points["diamond"], size=20, color="#5ce1e6", **HERE)
        batch.cone_set("feet", at=level.points["start"], fov=360, range=100, **HERE)
        batch.pointer_move("thief", level.points["start"], color="#ff5d8f", radius=16, **HERE)
        batch.pointer_move("main", level.points["start"], space="museum", radius=4, trail=1)


def step(overlay: ooze.Connection, thief: Point) -> Point:
    """Towards the mouse, whose place reads in the world's coordinates."""
    mouse = overlay.pointer_get("main")
    x, y = mouse.number("x") - thief[0], mouse.number("y") - thief[1]
    if (distance := math.hypot(x, y)) < STEP:
        return thief
    x, y = x * STEP / distance, y * STEP / distance
    is_clear = overlay.sees("feet", (thief[0] + 4 * x, thief[1] + 4 * y)).flag("visible")
    return (thief[0] + x, thief[1] + y) if is_clear else thief


def play(overlay: ooze.Connection, level: ooze.walls.Level) -> str:
    doors = {f"museum/{name}": middle(walls[0]) for name, walls in level.named.items()}
    thief, opened = level.points["start"], set(doors)
    with overlay.watch("guard/*") as events:
        while math.dist(thief, level.points["diamond"]) > 30:
            near = {name for name, door in doors.items() if math.dist(door, thief) < REACH}
            with overlay.batch() as frame:
                frame.pointer_move("thief", thief)
                frame.cone_set("feet", at=thief)
                for name in near ^ opened:
                    (frame.wall_open if name in near else frame.wall_close)(name)
                    frame.box_set(name, hidden=name in near)
            opened = near
            while event := events.get(0):
                if event.type == "sight.enter" and event["target"] == "thief":
                    return "Caught!"
            time.sleep(1 / 60)
            thief = step(overlay, thief)
    return "You have the diamond!"


with suppress(KeyboardInterrupt), ooze.connect() as connection:
    museum = ooze.walls.read_split(Path(__file__).with_name("museum.tmx"))
    build(connection, museum)
    while True:
        verdict = play(connection, museum)
        connection.text_set("verdict", text=verdict, size="12%", for_=2, owned=True)
        time.sleep(2)
