"""Framing that the services share."""

from __future__ import annotations

import plistlib
import socket
import ssl
import struct
from typing import Any

Message = dict[str, Any]


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection

    def read(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            piece = self.connection.recv(count - len(data))
            if not piece:
                raise EOFError
            data += piece
        return data

    def write(self, data: bytes) -> None:
        self.connection.sendall(data)

    def write_sized(self, data: bytes) -> None:
        self.write(struct.pack(">I", len(data)) + data)

    def receive(self) -> Any:
        (length,) = struct.unpack(">I", self.read(4))
        return plistlib.loads(self.read(length))

    def send(self, message: Message | list[Any]) -> None:
        self.write_sized(plistlib.dumps(message))

    def start_tls(self, context: ssl.SSLContext) -> None:
        self.connection = context.wrap_socket(self.connection, server_side=True)

    def stop_tls(self) -> None:
        if isinstance(self.connection, ssl.SSLSocket):
            self.connection = self.connection.unwrap()
