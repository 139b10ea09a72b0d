#!/usr/bin/python3
"""Runs the benchmarks and prints their table; `make bench` calls this.

A benchmark is a program, or a Python script, that prints a line of JSON for each row:

    {"work": "...", "ours": 1.5, "peer": 30, "peer_name": "cairo", "unit": "µs",
     "target": "4x faster", "met": true}

`peer`, `peer_name`, `target` and `met` may be null or left out. It is run in the build tree, which
OOZE_BUILD also names, and fails if its results differ from its peer's. Those with "sight" in their
name are given the wall files.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
from pathlib import Path

HEADINGS = ["Work", "ooze", "Peer", "Ratio", "Target", "Met"]


def amount(value, unit):
    if isinstance(value, str):
        return value
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{number} {unit}".strip()


def ratio(ours, peer):
    if not all(isinstance(value, int | float) and value > 0 for value in (ours, peer)):
        return ""
    return f"{peer / ours:.3g}x less" if ours < peer else f"{ours / peer:.2f}x as much"


def cells(row):
    peer, unit = row.get("peer"), row.get("unit", "")
    return [
        row["work"],
        amount(row["ours"], unit),
        "" if peer is None else f"{row.get('peer_name') or ''}: {amount(peer, unit)}",
        ratio(row["ours"], peer),
        row.get("target") or "",
        {True: "yes", False: "NO", None: ""}[row.get("met")],
    ]


def table(rows):
    lines = [HEADINGS, *map(cells, rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def machine():
    fields = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    model = next((text.strip() for key, _, text in fields if key.strip() == "model name"), "")
    return f"{model or platform.machine()}, {os.cpu_count()} cores, Linux {platform.release()}"


def run(benchmark, maps):
    """Returns the rows that a benchmark printed, and whether it succeeded."""
    print(f"running {benchmark.name}", file=sys.stderr, flush=True)
    command = [sys.executable] if benchmark.suffix == ".py" else []
    command += [benchmark.resolve(), *(maps if "sight" in benchmark.name else [])]
    environment = os.environ | {"OOZE_BUILD": os.getcwd()}
    result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
    rows = [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]
    return rows, result.returncode == 0 and bool(rows)


def main():
    parser = argparse.ArgumentParser(description="Run the benchmarks and print their table.")
    parser.add_argument("benchmarks", nargs="+", type=Path)
    parser.add_argument("--maps", nargs="*", default=[], help="wall files to measure as well")
    parser.add_argument("--only", nargs="*", default=[], help="run those with this in their name")
    arguments = parser.parse_args()

    chosen = [
        path
        for path in arguments.benchmarks
        if any(word in path.name for word in arguments.only or [""])
    ]
    if not chosen:
        parser.error("the benchmarks are " + ", ".join(p.name for p in arguments.benchmarks))
    results = {path.name: run(path, arguments.maps) for path in chosen}
    print(f"\n{machine()}\n")
    print(table([row for rows, _ in results.values() for row in rows]))
    failed = [name for name, (_, succeeded) in results.items() if not succeeded]
    return "failed: " + ", ".join(failed) if failed else 0


if __name__ == "__main__":
    sys.exit(main())
