"""Format 3 as docs/money.md describes it, read and written without any of the daemon's code."""

import functools
import operator
import shutil
import sqlite3
from contextlib import closing

COPIES = ["ooze.db", "mirror.db"]


def digest(data):
    state = 0xCBF29CE484222325
    for byte in data:
        state = (state ^ byte) * 0x100000001B3 % 2**64
    return state


def with_ending(body):
    """A whole `timers` file, of any format."""
    return f"{body}end {digest(body.encode()):016x}\n"


def packed(cells):
    data = b""
    for cell in cells:
        kind = [type(None), int, str, bytes].index(type(cell))
        content = cell.encode() if kind == 2 else cell if kind == 3 else b""
        number = cell if kind == 1 else len(content)
        data += bytes([kind]) + number.to_bytes(8, "little", signed=True) + content
    return data


def checksums(rows):
    digests = (digest(packed(row)) for row in rows)
    return [each - (each >> 63 << 64) for each in digests]


def query(state, sql, copy="ooze.db"):
    """As an operator may, also while the daemon runs."""
    with closing(sqlite3.connect(f"file:{state / copy}?mode=ro", uri=True)) as db:
        return db.execute(sql).fetchall()


def add_takings(state, rows, checksums_of=checksums):
    """Appends rows, given without their ids, while no daemon runs."""
    with closing(sqlite3.connect(state / COPIES[0])) as db, db:
        change, last, *rest, total, _ = db.execute("SELECT * FROM head").fetchone()
        rows = [(id_, *row) for id_, row in enumerate(rows, last + 1)]
        checks = checksums_of(rows)
        db.executemany(
            "INSERT INTO takings VALUES (?,?,?,?,?,?,?,?,?)",
            ((*row, check) for row, check in zip(rows, checks, strict=True)),
        )
        head = (change + 1, last + len(rows), *rest, functools.reduce(operator.xor, checks, total))
        db.execute("DELETE FROM head")
        db.execute("INSERT INTO head VALUES (?,?,?,?,?,?)", (*head, *checksums([head])))
    shutil.copy(*(state / copy for copy in COPIES))
