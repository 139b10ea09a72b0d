"""The kiosk's recipe: its script, with and without its configuration."""

import os
import signal
import subprocess
from contextlib import contextmanager

import pytest
from harness import OOZECTL, PATIENCE, SOURCE, wait_for
from pictures import bounds

KIOSK = SOURCE / "recipes/kiosk/kiosk"
CONFIG = KIOSK.with_suffix(".conf").read_text()
PAY_TO_PLAY = (SOURCE / "recipes/pay-to-play/pay-to-play.conf").read_text()
SIZES = ["320x240", "1080x1920"]


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(size="640x360")


@pytest.fixture
def start_drawing(start_daemon, tmp_path_factory):
    """A daemon whose scripts get the draw socket, as in the guide."""

    def start(config=CONFIG, size="640x360"):
        path = tmp_path_factory.mktemp("d") / "draw"
        daemon = start_daemon("--draw-socket", path, config=config, size=size)
        daemon.script_socket = path
        return daemon

    return start


def environment(daemon):
    socket = getattr(daemon, "script_socket", daemon.socket)
    path = f"{OOZECTL.parent}:{os.environ['PATH']}"
    return daemon.environment | {"PATH": path, "OOZE_SOCKET": str(socket)}


def words(daemon, name):
    return daemon.ask(f"text get {name}").get("text")


@contextmanager
def kiosk(daemon, *command, **variables):
    """Yields once the script has set its words; all that it prints is in `log`."""
    log = daemon.config.parent / "kiosk.log"
    options = {"env": environment(daemon) | variables, "start_new_session": True}
    command = [KIOSK, *(command or ("on-idle", "true"))]
    with (
        log.open("w") as file,
        subprocess.Popen(command, stdout=file, stderr=file, **options) as script,
    ):
        try:
            wait_for(lambda: words(daemon, "idle/label"), "the kiosk's words")
            yield log
        finally:
            os.killpg(script.pid, signal.SIGTERM)


def place(daemon, thing):
    kind, name = thing.split()
    if kind == "timer":  # its ring, which these tests make magenta
        daemon.ok(f"timer set {name} color=ff00ff")
        red, green, blue, _ = daemon.snapshot().transpose(2, 0, 1)
        return bounds((red > 128) & (green < 64) & (blue > 128))
    reply = daemon.ok(f"{kind} get {name}")
    assert reply["shown"] == "yes", thing
    x, y, width, height = (float(reply[key]) for key in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


def assert_stacked(daemon, panel, *contents):
    daemon.snapshot()
    left, edge, right, bottom = place(daemon, panel)
    status = daemon.ok("status")
    assert min(left, edge) >= 0 and right <= int(status["width"])
    for thing in contents:
        box = place(daemon, thing)
        assert left < box[0] < box[2] < right and edge <= box[1], thing
        edge = box[3]
    assert edge < bottom <= int(status["height"])


@pytest.mark.parametrize("size", SIZES)
def test_one_panel_holds_the_warning(start_drawing, size):
    daemon = start_drawing(size=size)
    with kiosk(daemon):
        daemon.ok("activity", "clock advance 75s", "clock advance 1s")
        assert_stacked(daemon, "box idle/panel", "text idle/title", "timer idle", "text idle/label")
        assert place(daemon, "box idle/panel")[3] < place(daemon, "box kiosk/bar")[1]


@pytest.mark.parametrize("size", SIZES)
def test_one_panel_holds_continue_and_then_game_over(start_daemon, size):
    daemon = start_daemon(config=PAY_TO_PLAY, size=size)
    daemon.ok("timer start credit/continue 10s keep style=continue")
    assert_stacked(daemon, "box continue", "text continue", "timer credit/continue")
    daemon.ok("clock advance 10s")
    assert_stacked(daemon, "box continue", "text game-over")


def test_with_no_configuration_the_warning_differs_only_in_its_font(start_drawing):
    pictures = []
    for config in (CONFIG.replace("font = Sans", "") + "[box kiosk/bar]\nhidden\n", ""):
        daemon = start_drawing(config)
        with kiosk(daemon):
            daemon.ok("activity", "clock advance 75s", "clock advance 1s")
            pictures.append(daemon.snapshot())
        daemon.stop()
    assert pictures[0].any() and (pictures[0] == pictures[1]).all()


def test_the_words_make_way_for_a_configured_timer_that_is_in_no_panel(start_drawing):
    daemon = start_drawing("[timer idle]\nduration=20s\nshape=ring\nsize=30%\n")
    with kiosk(daemon):
        daemon.ok("clock advance 1s")
        daemon.snapshot()
        assert place(daemon, "timer idle")[3] < place(daemon, "box idle/panel")[1]


def starts(log):
    return [line.split()[1] for line in log.read_text().splitlines() if line.startswith("page ")]


def press(daemon, name):
    daemon.snapshot()
    left, top, right, bottom = place(daemon, f"text {name}")
    return daemon.ok(f"pointer tap main {(left + right) / 2},{(top + bottom) / 2}").get("pressed")


def curtain(daemon):
    return daemon.ok("box get kiosk/curtain")["shown"] == "yes"


def marked(daemon):
    """The languages whose buttons are mostly white."""
    picture = daemon.snapshot()

    def is_white(code):
        left, top, right, bottom = map(int, place(daemon, f"text kiosk/lang/{code}"))
        return (picture[top:bottom, left:right] == 255).all(axis=2).mean() > 0.4

    return list(filter(is_white, ["en", "de"]))


def test_the_first_language_is_marked_again_for_the_visitor_after_a_reload(start_drawing):
    daemon = start_drawing()
    with kiosk(daemon, KIOSK_LANG="de"):
        assert marked(daemon) == ["de"]
        daemon.ok("reload", "activity")
        wait_for(lambda: marked(daemon) == ["de"], "the mark")
        wait_for(lambda: words(daemon, "kiosk/home") == "Startseite", "the words")


def test_home_a_language_and_leaving_each_restart_the_program_behind_the_curtain(start_drawing):
    daemon = start_drawing()
    with kiosk(daemon, "run", "sh", "-c", "echo page {lang}; exec sleep 1000") as log:

        def restarts_with(*languages):
            wait_for(lambda: starts(log) == list(languages), f"the pages {languages}")
            daemon.ok("clock advance 1s")
            assert curtain(daemon) and daemon.snapshot()[..., 3].min() == 255
            assert press(daemon, "kiosk/home") == "kiosk/curtain"
            daemon.ok("clock advance 4s", "clock advance 1s")
            assert not curtain(daemon)
            assert marked(daemon) == [languages[-1]]
            return words(daemon, "kiosk/home"), words(daemon, "idle/title")

        english, german = ("Home", "Are you still there?"), ("Startseite", "Sind Sie noch da?")
        assert restarts_with("en") == english
        assert press(daemon, "kiosk/lang/de") == "kiosk/lang/de"
        assert restarts_with("en", "de") == german
        assert press(daemon, "kiosk/home") == "kiosk/home"
        assert restarts_with("en", "de", "de") == german
        daemon.ok("clock advance 90s")
        assert restarts_with("en", "de", "de", "en") == english


def test_a_program_that_ends_is_started_again(daemon):
    with kiosk(daemon, "run", "echo", "page", "{lang}", KIOSK_LANG="fr") as log:
        wait_for(lambda: starts(log)[:2] == ["fr", "fr"], "a second start")


def test_the_touch_that_ends_the_warning_is_kept_from_the_page(daemon):
    with kiosk(daemon):
        daemon.ok("activity", "clock advance 75s")
        assert [daemon.ok("pointer tap main 9,9")["kept"] for _ in range(2)] == ["yes", "no"]


def test_a_visitor_is_not_forgotten_when_the_daemon_restarts(daemon):
    with kiosk(daemon, "on-idle", "echo", "page", "reset") as log:
        daemon.ok("activity")
        command = ["pgrep", "-f", "^oozectl timer wait idle --until expired"]
        wait_for(lambda: subprocess.run(command, capture_output=True, check=False).stdout)
        daemon.restart()
        wait_for(lambda: daemon.ask("timer get idle").get("state") == "running", "the visitor")
        wait_for(lambda: words(daemon, "idle/label"), "the words")
        daemon.ok("clock advance 90s")
        wait_for(lambda: starts(log) == ["reset"], "the reset")


def test_the_kiosk_dims_the_page_and_explains_its_countdown(daemon):
    with kiosk(daemon):
        daemon.ok("activity", "clock advance 69s")
        assert not daemon.snapshot().any()
        daemon.ok("clock advance 2s")
        snapshot = daemon.snapshot()
        assert snapshot[..., 3].min() > 128
        white = (snapshot > 200).all(axis=2)
        assert white[:130].any() and white[160:200].any() and white[230:].any()
        daemon.ok("activity", "clock advance 1s")
        assert not daemon.snapshot().any()


def test_a_long_kiosk_label_is_shown_whole(daemon):
    label = "Bitte berühren " * 20
    with kiosk(daemon, KIOSK_LABEL=label) as log:
        assert daemon.ok("text get idle/label")["text"] == label
        assert daemon.ok("timer get idle")["state"] == "armed"
    assert "KIOSK_LABEL" not in log.read_text()


def test_a_kiosk_label_that_cannot_be_shown_is_explained_and_costs_no_reset(daemon):
    with kiosk(daemon, KIOSK_LABEL="x" * 5000) as log:
        wait_for(lambda: "KIOSK_LABEL cannot be shown" in log.read_text(), "the reason")
        assert "longer than 4096 bytes" in log.read_text()
        assert daemon.ok("text get idle/label")["text"].startswith("Touch the screen")
        assert daemon.ok("timer get idle")["state"] == "armed"


def test_the_kiosk_refuses_a_time_that_it_cannot_read(daemon):
    options = {"env": environment(daemon) | {"KIOSK_IDLE": "soon"}, "timeout": PATIENCE}
    done = subprocess.run([KIOSK, "on-idle", "true"], capture_output=True, check=False, **options)
    assert (done.returncode, b"'soon' is not a duration" in done.stderr) == (2, True)
    assert b"check KIOSK_IDLE" in done.stderr
