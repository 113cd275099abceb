"""The Cache.db of NSURLCache."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from . import plists
from .databases import database
from .install import COCOA_TIME, Files, as_json

SCHEMA = """
PRAGMA user_version=203;
CREATE TABLE cfurl_cache_response(
  entry_ID INTEGER PRIMARY KEY, version INTEGER, hash_value INTEGER,
  storage_policy INTEGER, request_key TEXT UNIQUE, time_stamp NOT NULL, partition TEXT);
CREATE TABLE cfurl_cache_blob_data(
  entry_ID INTEGER PRIMARY KEY, response_object BLOB, request_object BLOB,
  proto_props BLOB, user_info BLOB);
CREATE TABLE cfurl_cache_receiver_data(
  entry_ID INTEGER PRIMARY KEY, isDataOnFS INTEGER, receiver_data BLOB)
"""


@dataclass(frozen=True)
class Exchange:
    url: str
    response: object
    posted: object = None
    headers: Mapping[str, str] = field(default_factory=dict)


def url_cache(path: str, exchanges: Sequence[Exchange]) -> Files:
    entries = list(enumerate(exchanges, start=1))
    rows: dict[str, Sequence[Sequence[object]]] = {
        "cfurl_cache_response": [
            (n, 0, n, 0, e.url, "2026-05-08 17:06:40", None) for n, e in entries
        ],
        "cfurl_cache_blob_data": [
            (n, _response(e), _request(e), None, None) for n, e in entries
        ],
        "cfurl_cache_receiver_data": [(n, 0, as_json(e.response)) for n, e in entries],
    }
    return database(path, SCHEMA, rows, wal=True)


def _request(exchange: Exchange) -> bytes:
    slots: list[object] = ["__CFURLRequestNullTokenString__"] * 22
    slots[:4] = [False, _url(exchange), 60.0, 0]
    slots[18] = "GET" if exchange.posted is None else "POST"
    slots[19] = _headers({"Accept": "application/json", **exchange.headers})
    if exchange.posted is not None:
        slots[21] = [as_json(exchange.posted)]
    return plists.binary({"Version": 9, "Array": slots})


def _response(exchange: Exchange) -> bytes:
    kind, length = "application/json", len(as_json(exchange.response))
    headers = _headers({"Content-Type": kind})
    slots = [_url(exchange), float(COCOA_TIME), 0, 200, headers, length, kind]
    return plists.binary({"Version": 1, "Array": slots})


def _url(exchange: Exchange) -> dict[str, object]:
    return {"_CFURLString": exchange.url, "_CFURLStringType": 15}


def _headers(headers: Mapping[str, str]) -> dict[str, str]:
    """CFNetwork repeats all headers, encoded, under a name of its own."""
    copy = plists.binary({name: [value] for name, value in headers.items()})
    return {**headers, "__hhaa__": "\r\n\r\n" + base64.b64encode(copy).decode()}
