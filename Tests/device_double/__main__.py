"""Serves usbmuxd's protocol on FOLDER/usbmuxd until standard input closes."""

from __future__ import annotations

import contextlib
import os
import plistlib
import socket
import struct
import sys
import threading
from pathlib import Path

from . import lockdown
from .channel import Channel, Message
from .scenario import HOST_ID, Device, Scenario

HEADER = struct.Struct("<4I")  # Length, version, message type, tag.
OK, BAD_COMMAND, BAD_DEVICE = 0, 1, 2


def result(number: int) -> Message:
    return {"MessageType": "Result", "Number": number}


def attached(number: int, device: Device) -> Message:
    properties: Message = {
        "DeviceID": number,
        "SerialNumber": device.udid,
        "ConnectionType": device.connection,
        "ProductID": 0x12A8,
    }
    if device.connection == "Network":
        properties["NetworkAddress"] = b"\x10" + bytes(15)
    return {"MessageType": "Attached", "DeviceID": number, "Properties": properties}


def pair_record(scenario: Scenario, udid: str) -> Message:
    if not any(d.udid == udid and d.trust != "unpaired" for d in scenario.devices):
        return result(BAD_DEVICE)
    record: Message = {"HostID": HOST_ID, "SystemBUID": HOST_ID, "EscrowBag": bytes(32)}
    for owner in ("Root", "Host", "Device"):
        record[owner + "Certificate"] = scenario.certificate
        record[owner + "PrivateKey"] = scenario.key
    return {"PairRecordData": plistlib.dumps(record)}


def answer(channel: Channel, scenario: Scenario) -> None:
    length, _, _, tag = HEADER.unpack(channel.read(HEADER.size))
    request = plistlib.loads(channel.read(length - HEADER.size))
    devices = {n: d for n, d in enumerate(scenario.devices, 1) if not d.unplugged}

    def reply(message: Message) -> None:
        body = plistlib.dumps(message)
        channel.write(HEADER.pack(HEADER.size + len(body), 1, 8, tag) + body)

    kind = request["MessageType"]
    scenario.note(f"usbmuxd {kind}")
    if kind == "ListDevices":
        reply({"DeviceList": [attached(*entry) for entry in devices.items()]})
    elif kind == "Listen":
        for message in [result(OK), *(attached(*entry) for entry in devices.items())]:
            reply(message)
        channel.read(1)
    elif kind == "ReadBUID":
        reply({"BUID": HOST_ID})
    elif kind == "ReadPairRecord":
        reply(pair_record(scenario, request["PairRecordID"]))
    elif kind != "Connect":
        reply(result(BAD_COMMAND))
    elif request["DeviceID"] not in devices:
        reply(result(BAD_DEVICE))
    else:
        reply(result(OK))
        port = socket.ntohs(request["PortNumber"])
        lockdown.connect(port, channel, devices[request["DeviceID"]], scenario)


def serve(connection: socket.socket, scenario: Scenario) -> None:
    channel = Channel(connection)
    with contextlib.suppress(EOFError, OSError):
        answer(channel, scenario)
    channel.connection.close()


def accept(listener: socket.socket, scenario: Scenario) -> None:
    while True:
        connection, _ = listener.accept()
        threading.Thread(target=serve, args=(connection, scenario), daemon=True).start()


def main() -> None:
    folder = Path(sys.argv[1]).absolute()
    # macOS allows a socket's path 104 bytes, which its temporary folders exceed.
    os.chdir(folder)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind("usbmuxd")
    listener.listen()
    threading.Thread(
        target=accept, args=(listener, Scenario(folder)), daemon=True
    ).start()
    print("listening", flush=True)
    sys.stdin.read()


main()
