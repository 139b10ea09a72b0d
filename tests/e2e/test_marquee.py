"""The marquee recipe, called with each front end's own words, on folders laid out as theirs are."""

import os
import re
import subprocess
from xml.sax.saxutils import escape

import pytest
from harness import OOZECTL, PATIENCE, SOURCE, wait_for
from PIL import Image
from test_several_screens import MARQUEE, snapshot

RECIPE = SOURCE / "recipes/marquee/marquee"
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
AWKWARD = 'Tom & Jerry\'s "Café" 東京 $(id) `id` {time} 100% (USA) [!]'


class Cabinet:
    def __init__(self, daemon, home):
        self.daemon, self.home = daemon, home
        self.folder = home / f"ooze-marquee.{os.getuid()}"
        self.environment = daemon.environment | {"HOME": str(home), "TMPDIR": str(home)}
        self.environment["PATH"] = f"{OOZECTL.parent}:/usr/bin:/bin"

    def file(self, name, content=b""):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def picture(self, name, color):
        Image.new("RGB", (40, 10), color).save(self.file(name), "PNG")
        return self.home / name

    def gamelist(self, name, *games, before=""):
        tags = "<game><path>{}</path><name>{}</name><marquee>{}</marquee></game>\n"
        rows = "".join(tags.format(*map(escape, game)) for game in games)
        return self.file(name, f'<?xml version="1.0"?>\n{before}<gameList>\n{rows}</gameList>\n')

    def call(self, *words, program=RECIPE):
        result = subprocess.run([program, *words], env=self.environment, capture_output=True)
        assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")

    def hook(self, scripts, event, *words):
        """As a front end calls a link in the folder of its event."""
        link = self.home / scripts / event / "marquee"
        if not link.exists():
            link.parent.mkdir(parents=True)
            link.symlink_to(RECIPE)
        self.call(*words, program=link)

    def shows(self, color, screen="marquee"):
        wanted = (*color, 255) if color else (0, 0, 0, 0)
        wait_for(lambda: (snapshot(self.daemon, screen) == wanted).all(), f"{color} on {screen}")

    def says(self, name):
        wait_for(lambda: self.daemon.ask("text get marquee/name").get("text") == name, name)
        wait_for(lambda: self.daemon.ask("picture get marquee/art").code == "not-found")

    def log(self):
        return (self.folder / "log").read_text()

    def stop(self):
        self.call("stop")
        locking = ["flock", "-w", str(PATIENCE), self.folder / "lock", "true"]
        assert subprocess.run(locking, check=False).returncode == 0, "the follower has not ended"


@pytest.fixture
def cabinet(start_daemon, tmp_path):
    cabinet = Cabinet(start_daemon(config=MARQUEE), tmp_path)
    yield cabinet
    cabinet.stop()
    assert "Traceback" not in cabinet.log()
    assert not cabinet.daemon.ok("picture list").rows


def escaped(path):
    return re.sub(r"""([ '"\\!$^&*(){}\[\]?;<>])""", r"\\\1", str(path))


def test_retropie(cabinet):
    scripts = ".emulationstation/scripts"
    rom = cabinet.file(f"RetroPie/roms/snes/rpg/{AWKWARD}.sfc")
    cabinet.picture(".emulationstation/downloaded_images/snes/a&b.png", RED)
    listed = f"./rpg/{rom.name}", AWKWARD, "~/.emulationstation/downloaded_images/snes/a&b.png"
    cabinet.gamelist(".emulationstation/gamelists/snes/gamelist.xml", listed)
    cabinet.picture(".local/share/ooze/marquees/systems/snes.png", GREEN)
    cabinet.picture(f".local/share/ooze/bezels/games/snes/{AWKWARD}.png", BLUE)

    cabinet.hook(scripts, "system-select", "snes", "input")
    cabinet.shows(GREEN)
    cabinet.hook(scripts, "game-select", "favorites", rom, AWKWARD, "input")
    cabinet.shows(RED)
    cabinet.hook(scripts, "game-select", "NULL", "NULL", "NULL", "input")
    cabinet.shows(None)
    cabinet.hook(scripts, "game-start", escaped(rom), rom.stem, AWKWARD)
    cabinet.shows(BLUE, "main")
    cabinet.shows(RED)
    cabinet.hook(scripts, "game-end")
    cabinet.shows(None, "main")
    cabinet.shows(RED)


def test_batocera(cabinet):
    rom = cabinet.file(f"userdata/roms/mame/{AWKWARD}.zip")
    cabinet.picture(f"userdata/roms/mame/images/{AWKWARD}-marquee.png", RED)
    cabinet.environment["MARQUEE_BEZELS"] = str(cabinet.home / "decorations")
    cabinet.call("game-selected", "mame", rom, "A name")
    cabinet.shows(RED)
    bezels = "default", "systems/mame", f"games/{AWKWARD}", f"games/mame/{AWKWARD}"
    for shade, bezel in enumerate(bezels, 1):
        cabinet.picture(f"decorations/{bezel}.png", (0, 0, 50 * shade))
        cabinet.call("game-start", escaped(rom), rom.stem, "A name")
        cabinet.shows((0, 0, 50 * shade), "main")
    cabinet.call("gameStop", "mame", "libretro", "mame", rom)
    cabinet.shows(None, "main")
    cabinet.call("gameStart", "mame", "libretro", "mame", rom)
    cabinet.shows((0, 0, 200), "main")


def test_es_de(cabinet):
    rom = cabinet.file(f"ROMs/nes/action/{AWKWARD}.nes")
    plain = cabinet.file("ROMs/nes/plain.nes")
    cabinet.picture(f"ES-DE/downloaded_media/nes/marquees/action/{AWKWARD}.jpg", RED)
    cabinet.picture(".local/share/ooze/bezels/systems/nes.png", BLUE)
    beside = "<alternativeEmulator><label>FCEUmm</label></alternativeEmulator>"
    cabinet.gamelist(
        "ES-DE/gamelists/nes/gamelist.xml", ("./plain.nes", "Listed", ""), before=beside
    )

    cabinet.hook("ES-DE/scripts", "game-select", rom, "A name", "nes", "Nintendo")
    cabinet.shows(RED)
    cabinet.hook("ES-DE/scripts", "game-start", escaped(plain), "Its name", "nes", "Nintendo")
    cabinet.says("Its name")
    cabinet.shows(BLUE, "main")
    cabinet.hook("ES-DE/scripts", "game-end", escaped(plain), "Its name", "nes", "Nintendo")
    cabinet.shows(None, "main")
    cabinet.call("select", "nes", "plain.nes")
    cabinet.says("Listed")
    assert cabinet.log() == ""


def test_recalbox(cabinet):
    rom = cabinet.file(f"share/roms/mame/{AWKWARD}.zip")
    cabinet.picture(f"share/roms/mame/marquees/{AWKWARD}.png", RED)
    cabinet.picture(".local/share/ooze/bezels/default.png", BLUE)

    def event(action, game="", param=None):
        lines = "Version=2.0", f"Action={action}", "System=Arcade", "SystemId=mame"
        state = cabinet.file("es_state.inf", "\r\n".join([*lines, f"GamePath={game}", ""]))
        cabinet.call("-action", action, "-statefile", state, "-param", param or game)

    event("systembrowsing", param="Arcade")
    cabinet.says("Arcade")
    event("gamelistbrowsing", rom)
    cabinet.shows(RED)
    event("rungame", rom)
    cabinet.shows(BLUE, "main")
    event("sleep", param="x")
    event("endgame", rom)
    cabinet.shows(None, "main")
    cabinet.shows(RED)


def test_the_art_falls_back_to_the_system_the_default_and_the_name(cabinet):
    names = (
        "roms/nes/images/a-marquee.PNG",
        "art/marquees/systems/nes.png",
        "art/marquees/default.png",
    )
    paths = list(map(cabinet.picture, names, (RED, GREEN, BLUE)))
    cabinet.environment["MARQUEE_ART"] = str(cabinet.home / "art")
    for path, color in zip(paths, (RED, GREEN, BLUE), strict=True):
        cabinet.call("select", "nes", cabinet.file("roms/nes/a.nes"))
        cabinet.shows(color)
        path.unlink()
    for name in AWKWARD, "--help", "a\\ b":
        cabinet.call("select", "nes", cabinet.file(f"roms/nes/{name}.nes"))
        cabinet.says(name)


def test_a_damaged_list_or_picture_gives_the_next_art_and_is_told_once(cabinet):
    rom = cabinet.file("roms/nes/a.nes")
    cabinet.picture("roms/nes/listed.png", BLUE)
    whole = cabinet.gamelist("roms/nes/gamelist.xml", ("./a.nes", "A", "./listed.png")).read_text()
    cabinet.file("roms/nes/gamelist.xml", whole[:-30])
    cabinet.file("roms/nes/images/a-marquee.png", b"\x89PNG\r\n\x1a\nnot a picture")
    cabinet.picture(".local/share/ooze/marquees/systems/nes.png", GREEN)
    for _ in range(2):
        cabinet.call("select", "nes", rom)
        cabinet.shows(GREEN)
        cabinet.call("select", "other")
        cabinet.says("other")
    damaged, unreadable = cabinet.log().splitlines()
    assert ("gamelist.xml is damaged" in damaged, "a-marquee.png" in unreadable) == (True, True)

    cabinet.file("roms/nes/gamelist.xml", "\ufeff" + whole.replace("\n", "\r\n"))
    cabinet.call("select", "nes", rom)
    cabinet.shows(BLUE)


def test_the_last_choice_wins_though_an_earlier_hook_overtakes_it(cabinet):
    script = f'read -r; exec "{RECIPE}" select early'
    with subprocess.Popen(["bash", "-c", script], stdin=subprocess.PIPE, env=cabinet.environment):
        for number in range(30):
            cabinet.call("select", f"system{number}")
        cabinet.says("system29")
    wait_for(lambda: len(list(cabinet.folder.glob("note.*"))) == 1, "the late note to be read")
    assert cabinet.daemon.ok("text get marquee/name")["text"] == "system29"


def test_it_returns_while_the_daemon_is_down_and_shows_the_choice_when_that_is_back(cabinet):
    cabinet.picture(".local/share/ooze/marquees/default.png", RED)
    cabinet.picture(".local/share/ooze/bezels/default.png", BLUE)
    cabinet.daemon.stop()
    cabinet.call("start", "nes", "a.nes")
    for _ in range(2):
        cabinet.daemon.start()
        cabinet.shows(RED)
        cabinet.shows(BLUE, "main")
        cabinet.daemon.stop()
    cabinet.daemon.start()


def test_an_unknown_screen_is_logged_with_the_right_ones(cabinet):
    cabinet.environment["MARQUEE_SCREEN"] = "topper"
    cabinet.call("select", "nes")
    wait_for(lambda: "main, marquee" in cabinet.log())


def test_what_stays_in_the_background_holds_none_of_the_front_ends_files(cabinet):
    reader, writer = os.pipe()
    subprocess.run(
        [RECIPE, "select", "nes"], env=cabinet.environment, pass_fds=[writer], check=True
    )
    os.close(writer)
    cabinet.says("nes")
    os.set_blocking(reader, False)
    assert os.read(reader, 1) == b""
    os.close(reader)
