"""The marquee recipe's follower: `marquee` starts it, with the folder in which it leaves notes.

It shows only what the newest note says, so a quick scroll skips the games between. It keeps each
gamelist.xml that it has read, shows everything again when the daemon restarts, and ends once the
daemon has been away for a while.
"""

from __future__ import annotations

import os
import re
import select
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

HOME = Path.home()
ART = Path(os.environ.get("MARQUEE_ART") or HOME / ".local/share/ooze")
BEZELS = Path(os.environ.get("MARQUEE_BEZELS") or ART / "bezels")
SCREEN = os.environ.get("MARQUEE_SCREEN") or "marquee"
ROM_FOLDERS = [HOME / "RetroPie/roms", HOME / "ROMs", Path("/userdata/roms")]
ROM_FOLDERS += [Path("/recalbox/share/roms")]
LIST_FOLDERS = [HOME / ".emulationstation/gamelists", HOME / "ES-DE/gamelists"]
MEDIA_FOLDERS = [HOME / "ES-DE/downloaded_media", HOME / ".emulationstation/downloaded_media"]
MAME_FOLDERS = [HOME / ".mame", HOME / "mame"]
SUFFIXES = [".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg"]

DAEMON_PATIENCE_SECONDS = 30
RETRY_SECONDS = 0.5
LOG_BYTES = 1_000_000


class Choice(NamedTuple):
    system: str = ""
    rom: Path | None = None
    name: str = ""


class Listed(NamedTuple):
    name: str
    marquee: str


said: set[str] = set()


def say_once(message: str) -> None:
    if message not in said and os.fstat(2).st_size < LOG_BYTES:
        printable = re.sub(r"[\x00-\x1f\x7f]", " ", message)
        print(time.strftime("%F %T"), "marquee:", printable, file=sys.stderr, flush=True)
    said.add(message)


# ---- What the front ends say ---------------------------------------------------------------------


def choose(folder: str, system: str, rom: str, name: str = "") -> Choice:
    """RetroPie passes NULL for what it lacks, and some front ends escape or quote a path."""
    system, rom, name = ("" if word == "NULL" else word for word in (system, rom, name))
    if not rom:
        return Choice(system, None, name)
    plain = re.sub(r"\\(.)", r"\1", re.sub(r'^"(.*)"$', r"\1", rom))
    places = [Path(folder), *(top / system for top in ROM_FOLDERS)]
    paths = [place / spelling for spelling in (rom, plain) for place in places]
    path = next(filter(os.path.exists, paths), places[0] / plain)
    return Choice(system, Path(os.path.normpath(path)), name)


def read_recalbox(folder: str, words: list[str]) -> tuple[str, Choice]:
    given = dict(zip(words[::2], words[1::2]))  # noqa: B905 (strict is Python 3.10's)
    state = dict(line.partition("=")[::2] for line in re.split("\r?\n", given.get("-state", "")))
    action = given.get("-action", "").lower()
    if action == "systembrowsing":
        return "select", Choice(state.get("SystemId", ""), None, state.get("System", ""))
    rom = given.get("-param", "") or str(state.get("GamePath", ""))
    if state.get("GamePath") != rom:  # it tells of a later event already
        state = {}
    verbs = {"gamelistbrowsing": "select", "rungame": "start", "endgame": "end"}
    return verbs.get(action, ""), choose(
        folder, state.get("SystemId", ""), rom, state.get("Game", "")
    )


def read_words(folder: str, words: list[str]) -> tuple[str, Choice]:
    """Gives select, start, end, stop or nothing, and the game."""
    event, first, second, third, fourth, *_ = words + [""] * 4
    if event == "-action":
        return read_recalbox(folder, words)
    if event in ("game-select", "game-selected", "game-start"):
        verb = "start" if event == "game-start" else "select"
        if "/" not in first:
            return verb, choose(folder, first, second, third)
        if fourth:  # ES-DE
            return verb, choose(folder, third, first, second)
        return verb, choose(folder, "", first, third)
    if event in ("system-select", "system-selected"):
        return "select", choose(folder, first, "", second if third else "")
    if event == "gameStart":
        return "start", choose(folder, first, fourth)
    if event in ("game-end", "gameStop"):
        return "end", Choice()
    return event, choose(folder, first, second)


# ---- Where the art is ----------------------------------------------------------------------------


def system_folder(rom: Path, system: str) -> Path:
    """The folder of the ROM's system, in which it may lie several folders deep."""
    for folder in rom.parents:
        if folder.name == system or folder.parent.name.lower() == "roms":
            return folder
    return rom.parent


def parse_list(path: Path, top: Path) -> dict[str, Listed]:
    parser = ElementTree.XMLPullParser(["end"])
    games = {}
    with path.open("rb") as file:
        # ES-DE writes a second element beside <gameList>, so they need one around them.
        start = file.read(4096)
        wrapped, count = re.subn(
            rb"<(?=alternativeEmulator\b|gameList\b)", b"<all><", start, count=1
        )
        while wrapped:
            parser.feed(wrapped)
            for _, game in parser.read_events():
                if game.tag in ("game", "folder"):
                    name, marquee, rom = (
                        game.findtext(tag, "").strip() for tag in ("name", "marquee", "path")
                    )
                    games[os.path.normpath(os.path.join(top, os.path.expanduser(rom)))] = Listed(
                        name, marquee
                    )
                    game.clear()
            wrapped = file.read(65536)
    parser.feed(b"</all>" * count)
    parser.close()
    return games


lists: dict[tuple[Path, Path], tuple[tuple[int, int], dict[str, Listed]]] = {}


def read_list(path: Path, top: Path) -> dict[str, Listed]:
    try:
        status = path.stat()
    except OSError:
        return {}
    version = status.st_mtime_ns, status.st_size
    if (path, top) not in lists or lists[path, top][0] != version:
        try:
            lists[path, top] = version, parse_list(path, top)
        except (ElementTree.ParseError, OSError, ValueError, LookupError) as error:
            say_once(f"{path} is damaged, so it is not used: {error}")
            lists[path, top] = version, {}
    return lists[path, top][1]


def list_paths(top: Path, systems: Iterable[str]) -> list[Path]:
    own = [folder / system / "gamelist.xml" for folder in LIST_FOLDERS for system in systems]
    return [top / "gamelist.xml", *own]


def pictures(stems: Iterable[Path]) -> Iterator[Path]:
    for stem in stems:
        for suffix in SUFFIXES:
            yield Path(f"{stem}{suffix}")
            yield Path(f"{stem}{suffix.upper()}")


class Game:
    def __init__(self, choice: Choice) -> None:
        self.rom = choice.rom
        self.top = system_folder(choice.rom, choice.system) if choice.rom else Path()
        # A collection, such as the favourites, may be given in place of the ROM's own system.
        self.systems = [name for name in dict.fromkeys([self.top.name, choice.system]) if name]
        found = (
            read_list(path, self.top).get(str(self.rom))
            for path in (list_paths(self.top, self.systems) if self.rom else [])
        )
        self.listed = next(filter(None, found), Listed("", ""))
        self.name = (
            choice.name or self.listed.name or (self.rom.stem if self.rom else choice.system)
        )

    def own_stems(self, folder: Path) -> list[Path]:
        if not self.rom:
            return []
        places = [*(folder / "games" / system for system in self.systems), folder / "games"]
        return [place / self.rom.stem for place in places]

    def general_stems(self, folder: Path) -> list[Path]:
        return [*(folder / "systems" / system for system in self.systems), folder / "default"]

    def scraped_stems(self, rom: Path) -> Iterator[Path]:
        inner = rom.parent.relative_to(self.top) / rom.stem
        yield rom.parent / "images" / f"{rom.stem}-marquee"
        yield self.top / "images" / f"{rom.stem}-marquee"
        for folder in MEDIA_FOLDERS:
            yield from (folder / system / "marquees" / inner for system in self.systems)
        for folder in self.top / "media", self.top, self.top.parent, *MAME_FOLDERS:
            yield folder / "marquees" / rom.stem

    def marquees(self) -> Iterator[Path]:
        yield from pictures(self.own_stems(ART / "marquees"))
        if self.listed.marquee:
            yield self.top / os.path.expanduser(self.listed.marquee)
        if self.rom:
            yield from pictures(self.scraped_stems(self.rom))
        yield from pictures(self.general_stems(ART / "marquees"))

    def bezels(self) -> Iterator[Path]:
        return pictures(self.own_stems(BEZELS) + self.general_stems(BEZELS))


# ---- Showing it ----------------------------------------------------------------------------------


def oozectl(*words: str | Path) -> tuple[int, str]:
    result = subprocess.run(["oozectl", *words], capture_output=True, check=False)
    return result.returncode, result.stderr.decode(errors="replace").partition("\n")[0]


def show_first(name: str, paths: Iterable[Path], *options: str) -> bool:
    for path in filter(os.path.isfile, paths):
        status, complaint = oozectl(
            "picture", "set", name, path.absolute(), "--size=full", *options
        )
        if status == 0:
            return True
        say_once(f"{path} is not shown: {complaint}")
    return False


def show_marquee(choice: Choice) -> None:
    game = Game(choice)
    screen = f"--screen={SCREEN}"
    if show_first("marquee/art", game.marquees(), screen, "--z=-100"):
        oozectl("clear", "marquee/name")
        return
    name = os.fsencode(game.name).decode(errors="replace")[:200]
    size = "30%" if len(name) <= 24 else "18%" if len(name) <= 60 else "10%"
    looks = f"--size={size}", "--width=94%", "--z=-100"
    status, complaint = oozectl("text", "set", "marquee/name", f"--text={name}", screen, *looks)
    if status != 0:
        say_once(complaint)
    oozectl("clear", "marquee/art")


def show_bezel(choice: Choice | None) -> None:
    options = "--fit=stretch", "--z=-100"
    if not choice or not show_first("marquee/bezel", Game(choice).bezels(), *options):
        oozectl("clear", "marquee/bezel")


def prepare(choice: Choice) -> None:
    """A system has been selected, so one of its games is likely to be next."""
    for top in filter(os.path.isdir, (folder / choice.system for folder in ROM_FOLDERS)):
        for path in list_paths(top, [choice.system]):
            read_list(path, top)


# ---- Following -----------------------------------------------------------------------------------


class Note(NamedTuple):
    order: tuple[int, ...]
    path: Path
    verb: str
    choice: Choice


def read_notes(folder: Path) -> list[Note]:
    """Oldest first. One that is still being written is left for the bell that follows it."""
    notes = []
    for path in folder.glob("note.*"):
        order = tuple(map(int, path.name.split(".")[1:]))
        words = os.fsdecode(path.read_bytes()).split("\0")
        if words[-2:] == [f"{order[1]} ends", ""]:
            notes.append(Note(order, path, *read_words(words[0], words[1:-2])))
    return sorted(notes, key=lambda note: note.order)


def newest(notes: list[Note], *verbs: str) -> Note | None:
    return next((note for note in reversed(notes) if note.verb in verbs), None)


def sort_out(folder: Path) -> dict[str, Note | None] | None:
    """The notes that count, which are kept for a later follower too; None if it is to stop."""
    notes = read_notes(folder)
    stopping = bool(notes) and notes[-1].verb == "stop"
    wanted = {"marquee": newest(notes, "select", "start"), "bezel": newest(notes, "start", "end")}
    for note in notes:
        if stopping or note not in wanted.values():
            note.path.unlink()
    if stopping:
        oozectl("clear", "marquee/*")
    return None if stopping else wanted


def serve(folder: Path, bell: int, daemon: int) -> bool:
    """Shows each new note until the daemon has gone. Returns whether to go on."""
    shown: dict[str, Note | None] = {}
    while wanted := sort_out(folder):
        selected, played = wanted["marquee"], wanted["bezel"]
        if selected and selected != shown.get("marquee"):
            show_marquee(selected.choice)
        if played and played != shown.get("bezel"):
            show_bezel(played.choice if played.verb == "start" else None)
        if selected and selected.choice.system and not selected.choice.rom:
            prepare(selected.choice)
        shown = wanted
        ready, _, _ = select.select([bell, daemon], [], [])
        if daemon in ready and not os.read(daemon, 4096):
            return True
        if bell in ready:
            os.read(bell, 65536)
    return False


def follow(folder: Path) -> None:
    """`oozectl relay` does nothing here but answer once, and end when the daemon does."""
    bell = os.open(folder / "bell", os.O_RDWR)
    deadline = time.monotonic() + DAEMON_PATIENCE_SECONDS
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    while time.monotonic() < deadline and folder.exists():
        command = ["oozectl", "relay"]
        with subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, stderr=nowhere) as relay:
            assert relay.stdin
            assert relay.stdout
            with suppress(BrokenPipeError):
                relay.stdin.write(b"space list marquee\n")
            if relay.stdout.readline():
                if not serve(folder, bell, relay.stdout.fileno()):
                    return
                deadline = time.monotonic() + DAEMON_PATIENCE_SECONDS
        if not sort_out(folder):
            return
        time.sleep(RETRY_SECONDS)
    say_once("the daemon cannot be reached; see 'oozectl doctor'")


if __name__ == "__main__":
    # The meter never takes a process of this name for a part of the game.
    Path("/proc/self/comm").write_text("ooze-hook")
    os.chdir("/")
    follow(Path(sys.argv[1]))
