"""The small services."""

from __future__ import annotations

from pathlib import Path

from .afc import FileService
from .channel import Channel, Message
from .scenario import App, Device, Scenario


def describe(app: App) -> Message:
    return {
        "CFBundleIdentifier": app.id,
        "CFBundleExecutable": app.executable,
        "CFBundleDisplayName": app.executable,
        "CFBundleShortVersionString": "1.0",
        "ApplicationType": "System" if app.id.startswith("com.apple.") else "User",
        "Entitlements": {"get-task-allow": app.signing == "development"},
        "UIFileSharingEnabled": app.signing == "sharing",
    }


def installation_proxy(channel: Channel, device: Device, scenario: Scenario) -> None:
    while True:
        request = channel.receive()
        scenario.note(f"installation_proxy {request['Command']}")
        options = request.get("ClientOptions", {})
        for app in map(describe, device.apps):
            if options.get("ApplicationType", "Any") in ("Any", app["ApplicationType"]):
                wanted = options.get("ReturnAttributes", app)
                page = [{key: app[key] for key in wanted if key in app}]
                channel.send(
                    {
                        "Status": "BrowsingApplications",
                        "CurrentAmount": 1,
                        "CurrentList": page,
                    }
                )
        channel.send({"Status": "Complete"})


def house_arrest(channel: Channel, device: Device, scenario: Scenario) -> None:
    request = channel.receive()
    command = request["Command"]
    scenario.note(f"house_arrest {command}")
    app = next((app for app in device.apps if app.id == request["Identifier"]), None)
    if app is None:
        channel.send({"Error": "ApplicationLookupFailed"})
    elif (
        app.signing
        != {"VendContainer": "development", "VendDocuments": "sharing"}[command]
    ):
        channel.send({"Error": "InstallationLookupFailed"})
    else:
        channel.send({"Status": "Complete"})
        shared = "Documents" if command == "VendDocuments" else ""
        FileService(channel, device, scenario, Path(app.container), shared).serve()


def syslog_relay(channel: Channel, device: Device, scenario: Scenario) -> None:
    for message in device.log:
        if "<Debug>" not in message and "<Info>" not in message:
            channel.write(message.encode() + b"\n\0")
    if device.unplug_at == "log":
        device.unplugged = True
    else:
        channel.read(1)


def notification_proxy(channel: Channel, device: Device, scenario: Scenario) -> None:
    while channel.receive()["Command"] != "Shutdown":
        pass
    channel.send({"Command": "ProxyDeath"})
