"""SQLite files that come out the same on every run."""

import sqlite3
import struct
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from .install import Files

Tables = Mapping[str, Sequence[Sequence[object]]]

PAGE_SIZE = 1024
WAL_SALT = b"FAKEsalt"


def database(
    path: str, schema: str, rows: Tables, *, then: str = "", wal: bool = False
) -> Files:
    """Runs `then` after the inserts. With `wal`, only the log holds the rows."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "store")
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript(
                f"PRAGMA page_size={PAGE_SIZE}; PRAGMA secure_delete=OFF; {schema};"
                f"PRAGMA journal_mode={'WAL' if wal else 'DELETE'};"
            )
            for table, values in rows.items():
                marks = ",".join("?" * len(values[0]))
                connection.executemany(f"INSERT INTO {table} VALUES({marks})", values)
            connection.commit()
            connection.executescript(then)
            # Closing would checkpoint the log, which an app that is killed never does.
            files = {path: _with_fixed_version(file.read_bytes())}
            if wal:
                files[f"{path}-wal"] = _resalted(Path(f"{file}-wal").read_bytes())
    return files


def _with_fixed_version(first_page: bytes) -> bytes:
    """Hides which release of SQLite ran the generator."""
    return first_page[:96] + struct.pack(">I", 3_039_005) + first_page[100:]


def _resalted(log: bytes) -> bytes:
    """Replaces the log's random salt, and with it every checksum."""
    sums = [0, 0]

    def checksum(data: bytes) -> bytes:
        for even, odd in struct.iter_unpack("<2I", data):
            sums[0] = (sums[0] + even + sums[1]) % 2**32
            sums[1] = (sums[1] + odd + sums[0]) % 2**32
        return struct.pack(">2I", *sums)

    header = struct.pack(">I", 0x377F0682) + log[4:16] + WAL_SALT
    output = header + checksum(header)
    for start in range(32, len(log), 24 + PAGE_SIZE):
        numbers, page = log[start : start + 8], log[start + 24 :][:PAGE_SIZE]
        if numbers.startswith(struct.pack(">I", 1)):
            page = _with_fixed_version(page)
        output += numbers + WAL_SALT + checksum(numbers + page) + page
    return output
