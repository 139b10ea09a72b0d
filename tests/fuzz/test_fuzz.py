"""Runs each fuzz target: briefly and from a fixed seed, or for OOZE_FUZZ_SECONDS."""

import os
import re
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import binary_seeds
import marquee_recipe
import pytest
import python_fuzzer
import python_package

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[1]
TREE = TOP / "build-fuzz"
SECONDS = int(os.environ.get("OOZE_FUZZ_SECONDS", 0))

# For each libFuzzer target: the runs of its short form, and the sources whose string constants
# make its dictionary.
TARGETS = {
    "config": (5000, ["protocol/ooze.toml", "daemon/config/*.c", "daemon/output/settings.c"]),
    "image-file": (1000, ["common/image-file/*.c"]),
    "mqtt": (5000, ["protocol/ooze.toml", "client/mqtt/*.c"]),
    "oozectl": (3000, ["protocol/ooze.toml", "client/ctl/commands.toml", "client/ctl/walls/*.c"]),
    "reply": (2000, ["client/lib/*.c", "protocol/ooze.toml"]),
    "request": (10000, ["protocol/ooze.toml", "daemon/store/date.c"]),
    "state": (1000, ["protocol/ooze.toml", "daemon/store/*.c"]),
    "window": (2000, ["client/window/arguments.c"]),
}
PYTHON_TARGETS = {
    "marquee": (marquee_recipe.make_target, marquee_recipe.RECIPE),
    "python": (python_package.make_target, python_package.PACKAGE),
}
PYTHON_RUNS = 500


@pytest.fixture(scope="module")
def tree():
    if not (TREE / "Makefile").exists():
        TREE.mkdir(exist_ok=True)
        flags = "-O1 -gline-tables-only -fsanitize=fuzzer-no-link"
        flags += " -fsanitize-coverage-ignorelist=../tests/fuzz/unwatched"
        options = ["--enable-sanitizers", "CC=clang", f"CFLAGS={flags}"]
        subprocess.run([TOP / "configure", "-q", *options], cwd=TREE, check=True)
    return TREE


def seeds_of(target):
    texts = (HERE / "seeds" / target).read_bytes().split(b"\n\n")
    return [text.removesuffix(b"\n") for text in texts] + binary_seeds.SEEDS.get(target, [])


def dictionary_of(patterns):
    texts = [path.read_text() for pattern in patterns for path in TOP.glob(pattern)]
    words = {word for text in texts for word in re.findall(r'"[a-z][a-z -]{1,20}"', text)}
    words |= {f'"{key}"' for text in texts for key in re.findall(r"^([a-z-]+) = ", text, re.M)}
    return "\n".join(sorted(words))


@contextmanager
def printing_processor_time():
    before = sum(os.times()[:4])
    yield
    print(f"in {sum(os.times()[:4]) - before:.1f} s of processor time")


@pytest.mark.parametrize("target", TARGETS)
def test_no_input_breaks_the_parsers(target, tree, tmp_path):
    runs, vocabulary = TARGETS[target]
    program = f"tests/fuzz/{target}"
    subprocess.run(["make", "-s", f"-j{os.cpu_count()}", "-C", tree, program], check=True)

    # A long run goes on from where the last one got to.
    corpus = (tree if SECONDS else tmp_path) / f"{target}-corpus"
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds_of(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    (tmp_path / "dictionary").write_text(dictionary_of(vocabulary))
    length = [f"-max_total_time={SECONDS}"] if SECONDS else ["-seed=1", f"-runs={runs}"]
    options = ["-dict=dictionary", f"-artifact_prefix={tree}/{target}-", "-timeout=120"]
    with printing_processor_time():
        result = subprocess.run(
            [tree / program, *length, *options, "-close_fd_mask=3", corpus],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        assert result.returncode == 0, result.stderr[-5000:]
        print(target, re.search(r"#\d+\s+DONE.*", result.stderr)[0], end=" ")


@pytest.mark.parametrize("target", PYTHON_TARGETS)
def test_no_input_breaks_the_python_parsers(target, tmp_path):
    make_target, folder = PYTHON_TARGETS[target]
    end = time.monotonic() + SECONDS
    TREE.mkdir(exist_ok=True)
    with printing_processor_time():
        runs = python_fuzzer.fuzz(
            make_target(tmp_path),
            seeds_of(target),
            folder,
            goes_on=lambda runs: time.monotonic() < end if SECONDS else runs < PYTHON_RUNS,
            seed=None if SECONDS else 1,
            finding=TREE / f"{target}-crash",
        )
        print(f"{target} #{runs}", end=" ")
