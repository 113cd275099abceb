"""The cookie jar, the keyboard's lexicon and WebKit's local storage."""

import struct
from collections.abc import Iterable, Mapping

from . import plists
from .databases import database
from .install import COCOA_TIME, Files


def cookie_jar(domain: str, cookies: Mapping[str, str]) -> bytes:
    table, records = b"", b""
    for name, value in cookies.items():
        table += struct.pack("<I", 12 + 4 * len(cookies) + len(records))
        records += _cookie(domain, name, "/", value)
    page = struct.pack("<2I", 0x10000, len(cookies)) + table + bytes(4) + records
    settings = plists.binary({"NSHTTPCookieAcceptPolicy": 2})
    header = struct.pack(">4s2I", b"cook", 1, len(page))
    footer = struct.pack(">3I", sum(page[::4]), 0x07172005, len(settings))
    return header + page + footer + settings


def _cookie(*strings: str) -> bytes:
    header_size, secure_flag, year = 56, 1, 365 * 86_400
    offsets, text = b"", b""
    for string in strings:
        offsets += struct.pack("<I", header_size + len(text))
        text += string.encode() + b"\0"
    start = struct.pack("<I4xI4x", header_size + len(text), secure_flag)
    return start + offsets + struct.pack("<8x2d", COCOA_TIME + year, COCOA_TIME) + text


def lexicon(words: Iterable[str]) -> bytes:
    ordered = sorted(words, key=str.casefold)
    output = struct.pack(">20sI", b"DynamicDictionary-9", len(ordered))
    for number, word in enumerate(ordered, start=1):
        output += struct.pack(">IB2x?f", 0xC0C00000 + number, 1, True, COCOA_TIME)
        output += word.encode() + b"\0"
    return output + struct.pack(">I17x", 0x56A05C84)


def local_storage(path: str, items: Mapping[str, str]) -> Files:
    schema = "CREATE TABLE ItemTable(key TEXT UNIQUE, value BLOB NOT NULL)"
    rows = [(key, value.encode("utf-16-le")) for key, value in items.items()]
    return database(path, schema, {"ItemTable": rows})
