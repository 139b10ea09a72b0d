"""Runs each libFuzzer target: briefly and repeatably, or for OOZE_FUZZ_SECONDS."""

import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[1]
TREE = TOP / "build-fuzz"
TARGETS = sorted(seeds.name for seeds in (HERE / "seeds").iterdir())
SECONDS = os.environ.get("OOZE_FUZZ_SECONDS")
# The folders whose string constants make a dictionary.
VOCABULARY = ["common", "protocol", "daemon/config", "daemon/store"]


@pytest.fixture(scope="module")
def tree():
    if not (TREE / "Makefile").exists():
        TREE.mkdir(exist_ok=True)
        options = ["--enable-sanitizers", "CC=clang", "CFLAGS=-O1 -g -fsanitize=fuzzer-no-link"]
        subprocess.run([TOP / "configure", "-q", *options], cwd=TREE, check=True)
    return TREE


@pytest.fixture(scope="module")
def dictionary(tree):
    sources = [path for folder in VOCABULARY for path in (TOP / folder).glob("*.c")]
    words = {word for path in sources for word in re.findall(r'"[a-z-]{2,20}"', path.read_text())}
    path = tree / "dictionary"
    path.write_text("\n".join(sorted(words)))
    return path


@pytest.mark.parametrize("target", TARGETS)
def test_no_input_breaks_the_parser(target, tree, dictionary, tmp_path):
    program = f"tests/fuzz/{target}"
    subprocess.run(["make", "-s", "-C", tree, program], check=True)
    for number, seed in enumerate((HERE / "seeds" / target).read_bytes().split(b"\n\n")):
        (tmp_path / f"seed-{number}").write_bytes(seed.removesuffix(b"\n"))
    length = [f"-max_total_time={SECONDS}"] if SECONDS else ["-seed=1", "-runs=20000"]
    options = [f"-dict={dictionary}", f"-artifact_prefix={tree}/{target}-", "-timeout=30"]
    result = subprocess.run(
        [tree / program, *length, *options, "-close_fd_mask=2", tmp_path],
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    assert result.returncode == 0, result.stderr[-5000:]
    print(target, re.search(r"#\d+\s+DONE.*", result.stderr)[0])
