"""A fuzzer for Python, which libFuzzer cannot watch. It keeps inputs that take a new branch."""

import random
import re
import signal
import sys

TOKEN = re.compile(rb'-?[0-9.]+|"[^"]*"|\w+|.', re.DOTALL)
VALUE = re.compile(rb"-?[0-9][0-9.]*|true|false")
ELEMENT = re.compile(rb'<[^<>]*/>| \w+="[^"]*"|"\w+": [^,{\[]*, |\{[^{}]*\}|.*\n')
EXTREMES = [
    *b"0 -1 0.5 255 4096 2147483648 1e9 1e18 1e308 -1e308 1e-320 1e999 NaN".split(),
    *b'null true "" "x" [] {} [[]] [1] \\ud800 \\u0000 \xff \xc2\xb2'.split(),
    b"9" * 400,
    b"9" * 5000,
]
INPUT_BYTES_MAX = 8192
PATIENCE_SECONDS = 30  # of processor time, for one input


def mutate(data, corpus, chance):
    """Puts something else in the place of a value, a token or an element, or before it."""
    pattern = chance.choice([VALUE, VALUE, TOKEN, ELEMENT])
    start, end = chance.choice([match.span() for match in pattern.finditer(data)] or [(0, 0)])
    borrowed = chance.choice(pattern.findall(chance.choice(corpus)) or [b""])
    extreme = chance.choice(EXTREMES)
    middle = chance.choice(
        [extreme, extreme, borrowed, borrowed + data[start:end], chance.randbytes(1), b""]
    )
    return (data[:start] + middle + data[end:])[:INPUT_BYTES_MAX]


def branches_taken(target, data, folder):
    """The pairs of lines that ran one after the other, in the files under `folder`."""
    taken = set()

    def on_call(frame, *_):
        code, last = frame.f_code, 0

        def on_line(frame, *_):
            nonlocal last
            taken.add((code.co_filename, last, last := frame.f_lineno))
            return on_line

        return on_line if code.co_filename.startswith(folder) else None

    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE_SECONDS)
    sys.settrace(on_call)
    try:
        target(data)
    finally:
        sys.settrace(None)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return taken


def give_up(*_):
    raise TimeoutError("one input has taken too long")


def fuzz(target, seeds, folder, goes_on, seed, finding):
    """Returns the number of runs. An input that raises anything is saved as `finding`."""
    chance, corpus, seen, runs = random.Random(seed), list(seeds), set(), 0
    signal.signal(signal.SIGVTALRM, give_up)
    while runs < len(seeds) or goes_on(runs):
        data = seeds[runs] if runs < len(seeds) else chance.choice(chance.choice([seeds, corpus]))
        for _ in range(0 if runs < len(seeds) else chance.choice([1, 1, 2, 4])):
            data = mutate(data, corpus, chance)
        try:
            taken = branches_taken(target, data, folder)
        except Exception:
            finding.write_bytes(data)
            raise
        if not taken <= seen:
            seen |= taken
            corpus.append(data)
        runs += 1
    return runs
