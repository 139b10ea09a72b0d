"""libooze as a program outside the checkout meets it: installed, and found by pkg-config."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from harness import BUILD, PATIENCE, SOURCE, fields, is_sanitized, quote, wait_for

LIBRARY = BUILD / "client/.libs/libooze.so"
STORED_ABI = SOURCE / "client/lib/libooze.abi"
PROGRAMS = SOURCE / "tests/e2e/programs"
EXAMPLES = SOURCE / "client/examples"
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-pedantic-errors", "-Werror"]
LANGUAGES = {"c": ["cc", "-std=c99"], "c++": ["c++", "-std=c++11", "-x", "c++"]}


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def compile_program(tmp_path_factory):
    root = tmp_path_factory.mktemp("installed")
    targets = ["install-libLTLIBRARIES", "install-includeHEADERS", "install-nodist_pkgconfigDATA"]
    targets.append("install-nodist_includeHEADERS")
    output("make", "-C", BUILD, f"DESTDIR={root}", *targets)
    environment = {
        **os.environ,
        "PKG_CONFIG_SYSROOT_DIR": str(root),
        "PKG_CONFIG_LIBDIR": str(next(root.rglob("ooze.pc")).parent),
    }
    flags = output("pkg-config", "--cflags", "--libs", "ooze", env=environment).split()
    flags.append(f"-Wl,-rpath,{next(root.rglob('libooze.so')).parent}")
    if is_sanitized():
        flags.append("-fsanitize=address,undefined")

    def build(source, compiler, *libraries):
        program = root / source.stem
        output(*compiler, *STRICT, shutil.copy(source, root), "-o", program, *flags, *libraries)
        return program

    return build


def declared_calls():
    headers = (SOURCE / "client/ooze.h").read_text() + (SOURCE / "client/ooze-sight.h").read_text()
    headers += (BUILD / "ooze-calls.h").read_text()
    code = re.sub(r"/\*.*?\*/|typedef .*?;", "", headers, flags=re.DOTALL)
    return set(re.findall(r"\b(ooze_\w+)\(", code))


def test_exactly_the_listed_symbols_are_exported_each_with_a_version():
    listed = set(re.findall(r"(ooze_\w+);", (BUILD / "generated/libooze.sym").read_text()))
    symbols = [line.split() for line in output("nm", "-D", "--defined-only", LIBRARY).splitlines()]
    exported = [name for _, kind, name in symbols if kind != "A"]
    assert all("@@OOZE_" in name for name in exported)
    assert {name.split("@")[0] for name in exported} == listed == declared_calls()


def test_the_manual_names_every_call():
    assert (
        set(re.findall(r"\*(ooze_\w+)\*", (BUILD / "man/libooze.3.scd").read_text()))
        == declared_calls()
    )


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        (LIBRARY, {"libc", "libm"}),
        (BUILD / "client/oozectl", {"libc", "libm", "libdrm", "libevdev", "libpng16", "libz"}),
    ],
)
def test_nothing_else_is_linked(path, allowed):
    needed = set(re.findall(r"NEEDED +(lib\w+)", output("objdump", "-p", path)))
    assert "libc" in needed
    assert needed - {"libasan", "libubsan"} <= allowed


def test_the_library_cannot_print_exit_or_take_signals():
    imported = set(re.findall(r" U (\w+)", output("nm", "-D", "--undefined-only", LIBRARY)))
    assert "connect" in imported
    assert not imported & {"exit", "_exit", "stderr", "stdout", "puts", "signal", "sigaction"}


@pytest.mark.skipif(sys.maxsize < 2**32, reason="the stored ABI is that of 64-bit machines")
@pytest.mark.skipif(is_sanitized(), reason="that build describes no types; the usual one does")
def test_the_abi_keeps_all_of_the_stored_one(tmp_path):
    built, broken = tmp_path / "built.abi", tmp_path / "broken.abi"
    output("make", "-C", BUILD, "update-abi", f"ABI_FILE={built}")
    assert "soname='libooze.so.0'" in built.read_text()
    assert "name='ooze_timer'" in built.read_text(), "build with -g"
    output("abidiff", "--no-added-syms", STORED_ABI, built)

    # The comparison must notice even a member that has moved.
    broken.write_text(built.read_text().replace("offset-in-bits='256'", "offset-in-bits='260'"))
    moved = subprocess.run(["abidiff", STORED_ABI, broken], capture_output=True, check=False)
    assert b"offset changed" in moved.stdout
    assert moved.returncode != 0


def test_every_typed_call_does_its_job(compile_program, daemon):
    program = compile_program(PROGRAMS / "calls.c", ["cc", "-std=c11"], "-lm")
    output(program, env=daemon.environment, timeout=PATIENCE)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_game_never_waits_while_the_daemon_is_stopped_killed_and_restarted(
    compile_program, make_daemon, language
):
    daemon = make_daemon()
    program = compile_program(PROGRAMS / "frames.c", LANGUAGES[language])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(
        ["timeout", str(PATIENCE), program], env=daemon.environment, **pipes
    ) as game:

        def play(frames):
            print(frames, file=game.stdin)
            return {key: int(value) for key, value in fields(game.stdout.readline()).items()}

        assert play(100)["connections"] == 0
        daemon.start()
        wait_for(lambda: play(1)["events"], "the first event")

        daemon.process.send_signal(signal.SIGSTOP)
        stopped = play(2500)
        assert stopped["refused"] > 0
        assert stopped["unanswered"] > 10_000

        daemon.kill()
        wait_for(lambda: play(1)["unanswered"] == 0, "every ticket's failure")
        events = play(100)["events"]

        daemon.start()
        wait_for(lambda: play(1)["events"] > events, "an event from the new daemon")
        assert play(0)["connections"] == 2
    assert game.returncode == 0


def test_the_timer_example_starts_a_timer(compile_program, daemon):
    output(compile_program(EXAMPLES / "timer.c", LANGUAGES["c"]), env=daemon.environment)
    assert daemon.ok("timer get tea")["text"] == "3:00"


def test_the_frame_loop_example_dashes_again_after_its_cooldown(compile_program, daemon):
    program = compile_program(EXAMPLES / "frame-loop.c", ["cc"], "-lm")
    watcher = daemon.watch()
    with subprocess.Popen([program, "3600"], env=daemon.environment) as game:
        assert watcher.event().startswith("timer.started name=dash")
        daemon.ok("clock advance 2s")
        wait_for(lambda: daemon.ok("timer get dash")["state"] == "running", "the next dash")
        game.terminate()


def test_the_python_example_needs_no_binding(daemon):
    label = 'a "b" \\n\nc=d'
    watcher = daemon.watch()
    command = [sys.executable, EXAMPLES / "countdown.py", "1m", label]
    with subprocess.Popen(
        command, env=daemon.environment, stdout=subprocess.PIPE, text=True
    ) as run:
        watcher.event()
        daemon.ok(f"timer set countdown expired-label={quote(label)}", "clock advance 1m")
        assert run.stdout.read() == f"{label} has expired\n"
