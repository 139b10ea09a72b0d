"""Types the commands of the README, the guides and the questions, and checks what they show.

OOZE_UPDATE_GALLERY=1 draws the guides' pictures anew.
"""

import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from pages import FOLLOWED, SOURCE, Command, Direction, Picture, steps_of
from PIL import Image

sys.path.insert(0, str(SOURCE / "tests/window"))
from sessions import Xvfb

# isort: split
import pictures
from harness import BUILD, OOZED, PATIENCE, Daemon, wait_for

PROGRAMS = [BUILD / "client", BUILD / "client/window", SOURCE / "client/python"]
WITH_A_DESKTOP = {"laptop", "stealth"}
UNSEEN = re.compile(r"oozectl: warning: the overlay cannot be seen \(headless\).*\n")
# That command runs this test.
THIS_TEST = re.compile(r"(?m)^\./quickstart test all\b.*")


def copy_checkout(top):
    """The source, built already: other tiers are using the real tree, and `release` builds one."""
    for name in "docs/gallery", "docs/guides", "recipes", "build-aux":
        shutil.copytree(SOURCE / name, top / name)
    shutil.copy(SOURCE / "quickstart", top)
    (top / "client").symlink_to(SOURCE / "client")
    (top / "build").mkdir()
    (top / "build/client").symlink_to(BUILD / "client")
    (top / "build/daemon").mkdir()
    (top / "build/Makefile").write_text("all:\n")
    scripts = {
        "configure": "",
        "build/config.status": "echo --with-window",
        # A preview's own daemon must keep still for its pictures too.
        "build/daemon/oozed": f'exec {shlex.quote(str(OOZED))} --clock manual "$@"',
    }
    for name, text in scripts.items():
        (top / name).write_text(f"#!/bin/sh\n{text}\n")
        (top / name).chmod(0o755)


class Reader(ExitStack):
    """One shell for a whole page, in a checkout, with a daemon in the place of the system's."""

    def __init__(self, desktop):
        super().__init__()
        self.desktop = desktop

    def start(self):
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="ooze-")))
        top = self.folder / "ooze"
        copy_checkout(top)
        (self.folder / "fonts").mkdir()
        fonts = pictures.font_environment(self.folder / "fonts")
        self.daemon = Daemon(self.folder / "daemon", size="1280x720", env=fonts)
        self.callback(self.daemon.stop)
        self.daemon.start()
        drop_ins = Path(f"{self.daemon.config}.d")
        drop_ins.mkdir()
        self.paths = {
            "/tmp/volume": self.folder / "volume",
            "/usr/share/ooze": top,
            "/etc/ooze/ooze.conf.d": drop_ins,
            "/run/ooze/ooze.sock": self.daemon.socket,
        }
        environment = {
            **(self.start_desktop() if self.desktop else {}),
            "PATH": ":".join([*map(str, PROGRAMS), "/usr/bin", "/bin"]),
            "PYTHONPATH": str(SOURCE / "client/python"),
            "PYTHONDONTWRITEBYTECODE": "1",
            "OOZE_SOCKET": str(self.daemon.socket),
            "OOZE_DAEMON": str(top / "build/daemon/oozed"),
            "FONTCONFIG_FILE": fonts["FONTCONFIG_FILE"],
            "SCRATCH": str(self.folder),
            "TMPDIR": str(self.folder),
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.shell = self.enter_context(
            subprocess.Popen(["bash"], cwd=top, env=environment, start_new_session=True, **pipes)
        )
        self.callback(self.end_session)
        self.count = 0
        self.must(f". {shlex.quote(str(Path(__file__).with_name('reader.sh')))}")

    def start_desktop(self):
        desktop = self.enter_context(Xvfb(1600, 900))
        desktop.move_mouse(0, 0)  # off the preview, so that no goo is in the pictures
        return desktop.environment

    def end_session(self):
        """Ends what the page has left running: all that is in the shell's own session."""
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                if int(stat.read_text().rpartition(")")[2].split()[3]) == self.shell.pid:
                    os.kill(int(stat.parent.name), signal.SIGKILL)
        with suppress(OSError):
            print((self.folder / "background.log").read_text())

    def type(self, text):
        """Returns the status and the output. The first command to fail ends the shell."""
        self.count += 1
        script, log = (self.folder / f"{self.count}.{ending}" for ending in ("sh", "log"))
        paths = "|".join(map(re.escape, self.paths))
        script.write_text(re.sub(paths, lambda path: str(self.paths[path[0]]), text))
        self.shell.stdin.write(f". {script} >{log} 2>&1 </dev/null; echo $?\n")
        self.shell.stdin.flush()
        answered = select.select([self.shell.stdout], [], [], 5 * PATIENCE)[0]
        assert answered, f"this did not end:\n{text}\n{log.read_text()}"
        status = int(self.shell.stdout.readline() or self.shell.wait())
        return status, UNSEEN.sub("", log.read_text())

    def must(self, text):
        Command(text, set()).check(*self.type(f"set -e\n{text}\nset +e"))

    def follow(self, command):
        text = THIS_TEST.sub("", command.text)
        if command.background:
            self.must(f"in_background {shlex.quote(text)}")
        elif command.output is None:
            self.must(text)
        else:
            command.check(*self.type(text))

    def snapshot(self):
        self.must('oozectl snapshot "$SCRATCH/overlay.png"')
        return Image.open(self.folder / "overlay.png").convert("RGBA")

    def look(self, picture):
        beneath = Image.open(picture.backdrop).convert("RGBA")
        wait_for(lambda: self.snapshot().size == beneath.size, "the backdrop's size")
        drawn = Image.alpha_composite(beneath, self.snapshot()).convert("RGB")
        if os.environ.get("OOZE_UPDATE_GALLERY"):
            drawn.save(picture.path, optimize=True)
        pictures.assert_same_picture(drawn, Image.open(picture.path), picture.path.stem)


@pytest.mark.parametrize("page", FOLLOWED, ids=lambda page: page.stem)
def test_a_page_does_what_it_says(page):
    with Reader(page.stem in WITH_A_DESKTOP) as reader:
        reader.start()
        for step in steps_of(page, "headless"):
            match step:
                case Command():
                    reader.follow(step)
                case Direction():
                    reader.must(step.text)
                case Picture():
                    reader.look(step)
