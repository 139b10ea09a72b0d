from contextlib import ExitStack

import pytest
from sessions import OOZE_WINDOW, Labwc, Sway, Xvfb

# isort: split
from harness import Daemon

COMPOSITORS = {
    "sway": Sway,
    "debian-13-sway": lambda: Sway(debian_13=True),
    "debian-13-labwc": Labwc,
}
SESSIONS = COMPOSITORS | {
    "x11": Xvfb,
    "x11-composited": lambda: Xvfb(composited=True),
}


def print_logs(session):
    for log in session.logs:
        print(log.name, log.read_text()[-2000:])


@pytest.fixture
def enter():
    """Keeps a session until the test's end, and then shows what its programs have printed."""
    assert OOZE_WINDOW.exists(), "configure did not find what ooze-window needs"
    with ExitStack() as stack:

        def enter_one(session):
            stack.enter_context(session)
            stack.callback(print_logs, session)
            return session

        yield enter_one


@pytest.fixture(params=SESSIONS)
def session(request, enter):
    return enter(SESSIONS[request.param]())


@pytest.fixture(params=["sway", "x11"])
def desktop(request, enter):
    """One session of each protocol."""
    return enter(SESSIONS[request.param]())


@pytest.fixture(params=COMPOSITORS)
def compositor(request, enter):
    return enter(COMPOSITORS[request.param]())


@pytest.fixture
def sway(enter):
    return enter(Sway())


@pytest.fixture(params=["sway", "debian-13-sway"])
def any_sway(request, enter):
    return enter(COMPOSITORS[request.param]())


@pytest.fixture
def x11(enter):
    return enter(Xvfb())


@pytest.fixture
def make_daemon(enter):
    """A daemon with `--output window`, in a session's folder; not started yet."""
    with ExitStack() as stack:

        def make(session, **options):
            daemon = Daemon(session.folder / "daemon", "--output", "window", **options)
            stack.callback(daemon.stop)
            return daemon

        yield make
