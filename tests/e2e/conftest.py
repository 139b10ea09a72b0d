import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from harness import Daemon


@pytest.fixture
def make_daemon():
    """Makes daemons that are not started yet; each must end cleanly after the test."""
    with ExitStack() as stack:

        def make(*arguments, **options):
            # Not under tmp_path, which can be too long for a socket's address.
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="ooze-"))
            daemon = Daemon(Path(folder), *arguments, **options)
            stack.callback(daemon.stop)
            return daemon

        yield make


@pytest.fixture
def start_daemon(make_daemon):
    return lambda *arguments, **options: make_daemon(*arguments, **options).start()


@pytest.fixture
def daemon(start_daemon):
    """Headless at 640x480, on the manual clock."""
    return start_daemon()
