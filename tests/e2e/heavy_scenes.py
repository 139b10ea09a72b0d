"""Scenes that are within every limit, but far too heavy to draw at each frame on a 1080p screen."""

import threading

from harness import is_sanitized

PIXEL = b"\x40\x80\xc0\xc8"


def ask_all(client, lines):
    """Without waiting for one reply before the next request."""
    sender = threading.Thread(target=client.send, args=("\n".join(lines),))
    sender.start()
    replies = [client.reply() for _ in lines]
    sender.join()
    assert all(reply.code == "ok" for reply in replies), {reply.line for reply in replies}


def commit(client, lines):
    ask_all(client, ["begin", *lines, "commit"])


def set_image(client, name, width, height):
    pixels = (PIXEL + PIXEL[::-1]) * (width * height // 2)
    client.send(f"image set {name} {width}x{height}\n".encode() + pixels)
    assert client.reply().code == "ok"


def timers_with_icons(client, options=""):
    """Each has another size, so together they need several times the sprite cache."""
    set_image(client, "icon", 64, 64)
    look = f"repeat icon=icon at=50%,50% {options}"
    sizes = [f"{100 + n % 40}x{300 + n // 40}" for n in range(1000)]
    commit(client, [f"timer start t{n} {200 + n}ms size={sizes[n]} {look}" for n in range(1000)])


def shown_cones(client):
    look = "fov=90 range=600 sweep=-40:40 period=3s show"
    commit(
        client,
        [
            f"cone set c{n} at={n % 64 * 30},{n // 64 * 16} facing={n % 360} {look}"
            for n in range(4096)
        ],
    )


def screen_high_timers(client, options="", count=None):
    """A small computer is overloaded by 15. Unless told, this starts enough for the fastest."""
    count = count or (30 if is_sanitized() else 150)
    look = f"repeat at=50%,50% size=100% shape=circle opacity=0.9 {options}"
    commit(client, [f"timer start t{n} {200 + n}ms {look}" for n in range(count)])


def fading_pictures(client):
    set_image(client, "bezel", 1920, 1080)
    look = "image=bezel size=full fade=500ms"
    commit(client, [f"picture set p{n} blink={1000 + n}ms {look}" for n in range(32)])


def changing_texts(client):
    client.ok("timer start clock 9s repeat hidden", "text set t0 text=first")
    look = 'timer=clock text="{time} to go" size=20'
    commit(client, [f"text set t{n} at={n % 64 * 30},{n // 64 * 16} {look}" for n in range(4096)])
