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


def add_rows(state, table, rows, checksums_of=checksums):
    """Appends rows while no daemon runs. Those of the books are given without their ids."""
    with closing(sqlite3.connect(state / COPIES[0])) as db, db:
        head = list(db.execute("SELECT * FROM head").fetchone()[:-1])
        if last := {"takings": 1, "usage": 2}.get(table):
            rows = [(id_, *row) for id_, row in enumerate(rows, head[last] + 1)]
            head[last] += len(rows)
        checks = checksums_of(rows)
        db.executemany(
            f"INSERT INTO {table} VALUES ({'?,' * len(rows[0])}?)",
            ((*row, check) for row, check in zip(rows, checks, strict=True)),
        )
        head[0] += 1
        head[-1] = functools.reduce(operator.xor, checks, head[-1])
        db.execute("DELETE FROM head")
        db.execute("INSERT INTO head VALUES (?,?,?,?,?,?)", (*head, *checksums([head])))
    shutil.copy(*(state / copy for copy in COPIES))
