"""What the devices hold and how they misbehave. A test writes it as JSON."""

from __future__ import annotations

import json
import ssl
from dataclasses import dataclass, field
from pathlib import Path

HOST_ID = "11111111-2222-3333-4444-555555555555"


@dataclass
class App:
    id: str
    executable: str
    # "development", "sharing" (only Documents) or "store".
    signing: str
    container: str


@dataclass
class Device:
    udid: str
    apps: list[App]
    # "trusted", "unpaired" (no record here) or "forgotten" (the device dropped it).
    trust: str
    locked: bool
    # Paths in a container that cannot be opened or listed.
    refused: list[str]
    # Names that Documents lists on top of its own.
    extra_names: list[str]
    log: list[str]
    # "offered", "refused" or "changed" (its packets have another layout).
    os_trace: str
    # A folder with the backup that the device sends.
    backup: str
    # The cable is pulled midway through the file with this name, or after the "log".
    unplug_at: str
    connection: str
    unplugged: bool = field(default=False, init=False)


class Scenario:
    def __init__(self, folder: Path) -> None:
        self.devices = [
            Device(**{**entry, "apps": [App(**app) for app in entry["apps"]]})
            for entry in json.loads((folder / "scenario.json").read_text())
        ]
        self.journal = folder / "journal"
        self.journal.touch()
        self.key = (folder / "key.pem").read_bytes()
        self.certificate = (folder / "certificate.pem").read_bytes()
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.maximum_version = ssl.TLSVersion.TLSv1_2
        self.tls.load_cert_chain(folder / "certificate.pem", folder / "key.pem")

    def note(self, request: str) -> None:
        """Lets a test see everything that was asked of a device."""
        with self.journal.open("a") as journal:
            journal.write(request + "\n")
