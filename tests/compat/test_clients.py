"""Programs from the last release's packages, and those built on them, against today's ooze."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from harness import BUILD, PATIENCE, SOURCE, Daemon, fields
from PIL import Image

TODAYS_LIBRARY = BUILD / "client/.libs"


def run(*command, **options):
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def release():
    return Path(subprocess.check_output([SOURCE / "tests/compat/build-release"], text=True).strip())


@pytest.fixture(scope="module")
def installed(release):
    """The /usr of its packages."""
    return release / "debian/tmp/usr"


@pytest.fixture
def daemon():
    with tempfile.TemporaryDirectory(prefix="ooze-") as folder:
        config = "[timer credit]\nduration=0\npersist\npaused\n"
        daemon = Daemon(Path(folder), config=config).start()
        yield daemon
        daemon.stop()


@pytest.fixture(params=["its-own-library", "todays-library"])
def run_linked(request, installed, daemon):
    """Runs a program that was linked with the release's libooze."""
    released = next(installed.glob("lib/*/libooze.so.0")).parent
    folder = TODAYS_LIBRARY if request.param == "todays-library" else released
    environment = daemon.environment | {"LD_LIBRARY_PATH": str(folder)}

    def run_one(program, *arguments):
        assert f"{folder}/libooze.so.0" in run("ldd", program, env=environment)
        return run(program, *arguments, env=environment, stdin=subprocess.DEVNULL)

    return run_one


def test_the_librarys_abi_has_only_grown(release, tmp_path):
    today = tmp_path / "today.abi"
    subprocess.run(["make", "-s", "-C", BUILD, "update-abi", f"ABI_FILE={today}"], check=True)
    assert "name='ooze_timer'" in today.read_text(), "build with -g"
    compare = ["abidiff", "--no-added-syms", release / "client/lib/libooze.abi", today]
    run(*compare)

    today.write_text(today.read_text().replace("ooze_timer_start", "ooze_timer_begin"))
    assert subprocess.run(compare, capture_output=True, check=False).returncode != 0


def test_every_typed_call_of_the_release_does_its_job(
    release, installed, run_linked, daemon, tmp_path
):
    daemon.ok("timer cancel credit")
    library = next(installed.glob("lib/*/libooze.so"))
    source = release / "tests/e2e/programs/calls.c"
    run("cc", f"-I{installed}/include", source, library, "-lm", "-o", tmp_path / "calls")
    run_linked(tmp_path / "calls")


def test_the_released_game_still_wins(release, run_linked):
    game = release / "build/client/examples/heist/.libs/heist"
    assert run_linked(game, "--auto", "--step", "--seed", "19").startswith("heist: won")


def test_the_released_programs_compile_with_todays_headers(release, tmp_path):
    targets = ["install-includeHEADERS", "install-nodist_includeHEADERS"]
    subprocess.run(["make", "-s", "-C", BUILD, f"includedir={tmp_path}", *targets], check=True)
    sources = [*release.glob("client/examples/*.c"), release / "tests/e2e/programs/calls.c"]
    run("cc", "-fsyntax-only", "-Wall", "-Werror", f"-I{tmp_path}", *sources)


def test_the_released_python_package_credits_a_payment_once(release, daemon):
    example = release / "client/python/payments.py"
    said = run(sys.executable, "-B", example, input="7 1\n7 1\n", env=daemon.environment)
    assert said == "ok 7\nok 7\n"
    assert daemon.ok("timer get credit")["remaining"] == "360.000"


def test_the_released_oozectl_drives_timers_credit_and_sight(installed, daemon):
    def ctl(words, **options):
        return run(installed / "bin/oozectl", *words.split(), env=daemon.environment, **options)

    assert fields(ctl("timer add credit 3m --value 0.50 --once p1").strip())["added"] == "180.000"
    assert ctl("--field value takings total") == "0.50\n"
    assert '"remaining":180' in ctl("--json timer get credit")
    ctl("batch", input="timer start tea 1m label=Tea\ncone set guard at=400,300 fov=70 range=500\n")
    ctl("wall set pillar 600,280 640,280 640,320 600,320 --closed")
    assert ctl("--field visible sees guard 700,400 700,300") == "1,0\n"
    assert "holds=1" in ctl(f"timer hold tea -- {installed}/bin/oozectl timer get tea")
    ctl("clock advance 1m")
    ctl("timer wait tea --until expired")


def test_the_released_oozectl_sends_a_picture_and_takes_a_snapshot(installed, daemon, tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "red.png")
    for words in "picture set p red.png --at center --size 100", "snapshot seen.png":
        run(installed / "bin/oozectl", *words.split(), env=daemon.environment, cwd=tmp_path)
    assert Image.open(tmp_path / "seen.png").getpixel((320, 240)) == (255, 0, 0, 255)


def test_the_released_meter_charges_a_game_and_lets_it_end(installed, daemon):
    oozectl = installed / "bin/oozectl"
    daemon.ok("timer set credit metered", "timer add credit 3m")
    game = f"{oozectl} timer wait credit --until running && {oozectl} clock advance 1m"
    run(oozectl, "meter", "credit", "--", "sh", "-c", game, env=daemon.environment)
    assert daemon.ok("timer get credit")["remaining"] == "120.000"


def test_the_released_configuration_and_recipes_are_still_valid(release, tmp_path):
    example = (release / "debian/tmp/etc/ooze/ooze.conf").read_text()
    recipes = [path.read_text() for path in sorted(release.glob("recipes/*/*.conf"), reverse=True)]
    assert any(re.search(r"^\[button coin\]", text, re.M) for text in recipes)
    (tmp_path / "ooze.conf").write_text("\n".join([example, *recipes]))
    run(BUILD / "daemon/oozed", "--check-config", "--config", tmp_path / "ooze.conf")
