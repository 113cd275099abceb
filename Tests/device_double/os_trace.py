"""os_trace_relay: the log's messages of every level, as packets."""

from __future__ import annotations

import plistlib
import re
import struct

from .channel import Channel
from .scenario import Device, Scenario

LINE = re.compile(r"\w+ +\d+ \S+ \S+ (\w+)(?:\((\w+)\))?\[(\d+)\] <(\w+)>: (.*)", re.DOTALL)
LEVELS = {"Notice": 0, "Info": 1, "Debug": 2, "Error": 16, "Fault": 17}
HEADER = struct.Struct("<BIII24xH16xQ5xB38xHI4xH2xH6x")
SENT_AT = 1777915142


def packet(line: str) -> bytes:
    match = LINE.fullmatch(line)
    assert match, line
    process, image, pid, level, message = match.groups()
    program = f"/private/var/{process}.app/{process}"
    library = f"/usr/lib/{image}" if image else program
    texts = [
        text.encode() + b"\0"
        for text in (program, library, message, "com.example", "general")
    ]
    path, *others = map(len, texts)
    fields = (2, 8, HEADER.size, int(pid), path, SENT_AT, LEVELS[level], *others)
    return HEADER.pack(*fields) + b"".join(texts)


def serve(channel: Channel, device: Device, scenario: Scenario) -> None:
    scenario.note(f"os_trace_relay {channel.receive()['Request']}")
    channel.write(b"\x01")
    channel.write_sized(plistlib.dumps({"Status": "RequestSuccessful"}))
    for body in map(packet, device.log):
        if device.os_trace == "changed":
            body = body[:20] + bytes(7) + body[20:]
        channel.write(struct.pack("<BI", 2, len(body)) + body)
    if device.unplug_at == "log":
        device.unplugged = True
    else:
        channel.read(1)
