"""A Simulator's folder, with what iOS keeps about the app outside its container."""

from . import plists
from .install import BUNDLE_ID, CANARIES, Files, Install, as_json
from .keychain import Attributes, simulator_database

METADATA = ".com.apple.mobile_container_manager.metadata.plist"


def device(install: Install) -> Files:
    data = f"data/Containers/Data/Application/{install.uuid('data')}"
    bundle = f"data/Containers/Bundle/Application/{install.uuid('bundle')}/Bank.app"
    library = "data/Library"
    notices = install.uuid("notifications")
    info = {"CFBundleIdentifier": BUNDLE_ID, "UIFileSharingEnabled": True}
    notice = {"AppNotificationMessage": f"Sent: {CANARIES['transfer-memo']}"}
    crash = {"asi": {"libswiftCore.dylib": [f"Fatal error: {CANARIES['recovery-code']}"]}}
    return {
        "device.plist": plists.xml({"name": "iPhone 16"}),
        f"{data}/{METADATA}": plists.binary({"MCMMetadataIdentifier": BUNDLE_ID}),
        f"{data}/Documents/state.json": as_json({"resume": install.token("session")}),
        f"{bundle}/Info.plist": plists.xml(info),
        f"{library}/UserNotifications/Library.plist": plists.archived_dictionary({BUNDLE_ID: notices}),
        f"{library}/UserNotifications/{notices}/DeliveredNotifications.plist": plists.binary(notice),
        f"{library}/Logs/CrashReporter/Bank.ips": as_json({"bundleID": BUNDLE_ID}) + b"\n" + as_json(crash),
        **simulator_database(f"{library}/Keychains/keychain-2-debug.db", _items(install), install),
    }


def _items(install: Install) -> list[Attributes]:
    def item(service: str, secret: str, protection: str) -> Attributes:
        return {
            "agrp": f"FAKETEAMID.{BUNDLE_ID}",
            "svce": service,
            "acct": "fake.user@bank.example",
            "pdmn": protection,
            "v_Data": secret.encode(),
        }

    return [
        item("login", CANARIES["password"], "aku"),
        item("session", install.token("session"), "ck"),
        item("device-secret", install.token("device"), "dku"),
    ]
