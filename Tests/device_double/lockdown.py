"""lockdownd: describes the device, opens sessions and starts services."""

from __future__ import annotations

from . import afc, backup, os_trace, services
from .channel import Channel, Message
from .scenario import HOST_ID, Device, Scenario

LOCKDOWN_PORT = 62078
FIRST_SERVICE_PORT = 49152
SERVICES = {
    "com.apple.mobile.installation_proxy": services.installation_proxy,
    "com.apple.mobile.house_arrest": services.house_arrest,
    "com.apple.syslog_relay": services.syslog_relay,
    "com.apple.os_trace_relay": os_trace.serve,
    "com.apple.mobile.notification_proxy": services.notification_proxy,
    "com.apple.afc": afc.serve_nothing,
    "com.apple.mobilebackup2": backup.serve,
}


def connect(port: int, channel: Channel, device: Device, scenario: Scenario) -> None:
    if port == LOCKDOWN_PORT:
        serve(channel, device, scenario)
    else:
        channel.start_tls(scenario.tls)
        list(SERVICES.values())[port - FIRST_SERVICE_PORT](channel, device, scenario)


def get_value(request: Message, device: Device, in_session: bool) -> Message:
    values: Message = {
        "DeviceName": "Test iPhone",
        "DeviceClass": "iPhone",
        "ProductType": "iPhone14,5",
        "ProductVersion": "17.5.1",
        "BuildVersion": "21F90",
        "UniqueDeviceID": device.udid,
    }
    if in_session:
        values |= {"PasswordProtected": device.locked, "SerialNumber": "FAKESERIAL"}
    key = request.get("Key")
    if "Domain" in request or (key and key not in values):
        return {"Error": "MissingValue"}
    return {"Value": values[key] if key else values}


def start_service(name: str, device: Device, in_session: bool) -> Message:
    if not in_session:
        return {"Error": "NoRunningSession"}
    if device.locked:
        return {"Error": "PasswordProtected"}
    is_withheld = name == "com.apple.os_trace_relay" and device.os_trace == "refused"
    if name not in SERVICES or is_withheld:
        return {"Error": "InvalidService"}
    port = FIRST_SERVICE_PORT + list(SERVICES).index(name)
    return {"Service": name, "Port": port, "EnableServiceSSL": True}


def serve(channel: Channel, device: Device, scenario: Scenario) -> None:
    in_session = False
    while True:
        request = channel.receive()
        kind = request["Request"]
        scenario.note(f"lockdown {kind}")
        head = {"Request": kind}
        if kind == "QueryType":
            channel.send({**head, "Type": "com.apple.mobile.lockdown"})
        elif kind == "GetValue":
            channel.send(head | get_value(request, device, in_session))
        elif kind == "StartService":
            channel.send(head | start_service(request["Service"], device, in_session))
        elif kind == "StopSession":
            channel.send(head)
            channel.stop_tls()
            in_session = False
        elif kind != "StartSession":
            channel.send({**head, "Error": "UserDeniedPairing"})
        elif device.trust == "trusted" and request["HostID"] == HOST_ID:
            channel.send({**head, "SessionID": HOST_ID, "EnableSessionSSL": True})
            channel.start_tls(scenario.tls)
            in_session = True
        else:
            channel.send({**head, "Error": "InvalidHostID"})
