"""Enough of mobilebackup2 for idevicebackup2 to receive a full backup."""

from __future__ import annotations

import plistlib
from pathlib import Path

from .channel import Channel
from .scenario import Device, Scenario

FILE_DATA, FILE_END = b"\x0c", b"\x00"


def upload(channel: Channel, path: str, content: bytes, percent: float) -> None:
    channel.send(["DLMessageUploadFiles", {}, percent, len(content)])
    channel.write_sized(b"/device/" + path.encode())
    channel.write_sized(path.encode())
    if content:
        channel.write_sized(FILE_DATA + content)
    channel.write_sized(FILE_END)
    channel.write_sized(b"")
    channel.receive()


def serve(channel: Channel, device: Device, scenario: Scenario) -> None:
    channel.send(["DLMessageVersionExchange", 300, 0])
    channel.receive()
    channel.send(["DLMessageDeviceReady"])
    channel.receive()
    hello = {"MessageName": "Response", "ErrorCode": 0, "ProtocolVersion": 2.1}
    channel.send(["DLMessageProcessMessage", hello])
    scenario.note(f"mobilebackup2 {channel.receive()[1]['MessageName']}")
    root = Path(device.backup)
    # As on a device, the manifests come last.
    paths = sorted(
        root.rglob("*"), key=lambda path: (path.parent == root and path.is_file(), path)
    )
    for count, path in enumerate(paths):
        name = f"{device.udid}/{path.relative_to(root)}"
        if path.name == device.unplug_at:
            device.unplugged = True
            return
        if path.is_dir():
            channel.send(["DLMessageCreateDirectory", name])
            channel.receive()
        else:
            upload(channel, name, path.read_bytes(), 100 * count / len(paths))
    status = plistlib.dumps({"SnapshotState": "finished", "IsFullBackup": True})
    upload(channel, f"{device.udid}/Status.plist", status, 100.0)
    channel.send(["DLMessageProcessMessage", {"ErrorCode": 0}])
    channel.receive()
