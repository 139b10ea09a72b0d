"""The Python package, installed outside the checkout."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import SOURCE, Daemon

PACKAGE = SOURCE / "client/python"


@pytest.fixture
def daemon():
    with tempfile.TemporaryDirectory(prefix="ooze-") as folder:
        daemon = Daemon(Path(folder), config="[timer credit]\nduration=0\npersist\n").start()
        yield daemon
        daemon.stop()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_it_and_the_example_runs_elsewhere(daemon, tmp_path, source):
    def run(*command, **options):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    shutil.copytree(PACKAGE, tmp_path / "clone/client/python")
    pip = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check"]
    offline = ["--no-index", "--no-build-isolation", "--no-cache-dir"]
    if source == "wheel":
        run(*pip, "wheel", *offline, "./clone/client/python")
        (wanted,) = tmp_path.glob("ooze-*-py3-none-any.whl")
    else:
        git = ["git", "-C", "clone", "-c", "user.name=ooze", "-c", "user.email=ooze@localhost"]
        for words in ["init"], ["add", "."], ["commit", "-m", "all"]:
            run(*git, *words)
        wanted = f"git+{(tmp_path / 'clone').as_uri()}#subdirectory=client/python"
    run(*pip, "install", *offline, "--target", "site", wanted)
    shutil.move(tmp_path / "clone/client/python/payments.py", tmp_path)
    shutil.rmtree(tmp_path / "clone")

    environment = {**daemon.environment, "PYTHONPATH": "site"}
    assert run(sys.executable, "-S", "payments.py", input="7 1", env=environment) == "ok 7\n"
    assert daemon.ok("timer get credit")["remaining"] == "360.000"
    assert "--layer" in run("site/bin/ooze-walls", "--help", env=environment)
    assert (tmp_path / "site/ooze/py.typed").exists()
