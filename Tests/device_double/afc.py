"""Apple File Conduit, over a local folder. Requests that would write are noted and refused."""

from __future__ import annotations

import io
import os
import stat
import struct
from pathlib import Path

from .channel import Channel
from .scenario import Device, Scenario

HEADER = struct.Struct(
    "<8s4Q"
)  # Magic, whole length, length before data, number, operation.
MAGIC = b"CFA6LPAA"
STATUS, DATA, READ_DIR, FILE_INFO = 0x01, 0x02, 0x03, 0x0A
OPEN, OPENED, READ, CLOSE = 0x0D, 0x0E, 0x0F, 0x14
SUCCESS, NOT_FOUND, DENIED = 0, 8, 10
READ_ONLY = 1
LONGEST_READ = 65536
KINDS = {stat.S_IFREG: "S_IFREG", stat.S_IFDIR: "S_IFDIR", stat.S_IFLNK: "S_IFLNK"}


def strings(items: list[str]) -> bytes:
    return b"".join(os.fsencode(item) + b"\0" for item in items)


def number(value: int) -> bytes:
    return struct.pack("<Q", value)


class FileService:
    def __init__(
        self,
        channel: Channel,
        device: Device,
        scenario: Scenario,
        root: Path | None,
        shared: str,
    ) -> None:
        self.channel, self.device, self.scenario = channel, device, scenario
        self.root, self.shared = root, shared
        self.file = io.BytesIO()
        self.open_name = ""

    def serve(self) -> None:
        while True:
            _, length, _, serial, operation = HEADER.unpack(
                self.channel.read(HEADER.size)
            )
            try:
                kind, body = self.answer(
                    operation, self.channel.read(length - HEADER.size)
                )
            except PermissionError:
                kind, body = STATUS, number(DENIED)
            except FileNotFoundError:
                kind, body = STATUS, number(NOT_FOUND)
            whole = HEADER.size + len(body)
            head = HEADER.size if kind == DATA else whole
            packet = HEADER.pack(MAGIC, whole, head, serial, kind) + body
            if operation == READ and self.open_name == self.device.unplug_at:
                self.device.unplugged = True
                self.channel.write(packet[: HEADER.size + len(body) // 2])
                return
            self.channel.write(packet)

    def answer(self, operation: int, request: bytes) -> tuple[int, bytes]:
        if operation == READ_DIR:
            folder = self.locate(request, opening=True)
            extra = self.device.extra_names if folder.name == "Documents" else []
            return DATA, strings([".", "..", *sorted(os.listdir(folder)), *extra])
        if operation == FILE_INFO:
            status = self.locate(request, opening=False).lstat()
            kind = KINDS.get(stat.S_IFMT(status.st_mode), "S_IFIFO")
            fields = {
                "st_size": status.st_size,
                "st_ifmt": kind,
                "st_mtime": status.st_mtime_ns,
            }
            return DATA, strings(
                [str(item) for pair in fields.items() for item in pair]
            )
        if operation == OPEN and request[:8] == number(READ_ONLY):
            path = self.locate(request[8:], opening=True)
            self.file, self.open_name = io.BytesIO(path.read_bytes()), path.name
            return OPENED, number(1)
        if operation == READ:
            _, count = struct.unpack("<2Q", request)
            return DATA, self.file.read(min(count, LONGEST_READ))
        if operation == CLOSE:
            return STATUS, number(SUCCESS)
        self.scenario.note(f"afc write {operation}")
        raise PermissionError

    def locate(self, request: bytes, opening: bool) -> Path:
        path = os.fsdecode(request.rstrip(b"\0")).strip("/")
        if self.root is None:
            raise FileNotFoundError
        if not path.startswith(self.shared) or (
            opening and path in self.device.refused
        ):
            raise PermissionError
        return self.root / path


def serve_nothing(channel: Channel, device: Device, scenario: Scenario) -> None:
    """The media folder, in which idevicebackup2 looks for files that it can do without."""
    FileService(channel, device, scenario, None, "").serve()
