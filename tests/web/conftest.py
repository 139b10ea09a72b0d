"""A real Chromium, and ooze-web in front of a real daemon's draw socket."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import BUILD, OOZECTL, PATIENCE, SOURCE, Daemon, wait_for

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"


def start_browser(*flags):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "--headless",
        "--window-size=1280,800",
        "--disable-component-update",
        *QUIET.split(),
        *flags,
    ):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    driver.set_script_timeout(PATIENCE)
    return driver


@pytest.fixture(scope="session")
def browser():
    with start_browser() as driver:
        yield driver


@pytest.fixture
def daemon():
    with tempfile.TemporaryDirectory(prefix="ooze-") as folder:
        daemon = Daemon(Path(folder), "--draw-socket", f"{folder}/draw")
        daemon.start()
        yield daemon
        daemon.stop()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Web:
    def __init__(self, daemon):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.origin = f"http://localhost:{self.port}"
        self.environment = {
            "PATH": os.environ["PATH"],
            "OOZECTL": str(OOZECTL),
            "OOZE_DRAW_SOCKET": str(daemon.socket.with_name("draw")),
            "OOZE_WEB_PORT": str(self.port),
            "OOZE_WEB_ROOT": str(SOURCE / "client/web"),
        }
        self.process = None

    def launch(self, origins):
        environment = self.environment | ({} if origins is None else {"OOZE_WEB_ORIGINS": origins})
        command = ["sh", BUILD / "client/web/ooze-web"]
        self.process = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
        return self.process

    def start(self, origins=None):
        self.launch(origins or self.origin)
        wait_for(lambda: self.process.poll() is not None or is_listening(self.port), "websocketd")
        assert self.process.poll() is None, self.process.stderr.read()
        return self


@pytest.fixture
def web(daemon, browser):
    web = Web(daemon)
    yield web
    browser.get("about:blank")
    if web.process:
        web.process.terminate()
        web.process.wait()
        web.process.stderr.close()
