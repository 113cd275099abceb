"""An unencrypted Finder backup of one app."""

import hashlib

from . import plists
from .databases import database
from .install import UNIX_TIME, Files

NOT_BACKED_UP = (
    ".com.apple.",
    "Library/Caches/",
    "Library/Keyboard/",
    "Library/Saved Application State/",
    "Library/SplashBoard/",
    "tmp/",
)
SCHEMA = """
CREATE TABLE Files(
  fileID TEXT PRIMARY KEY, domain TEXT, relativePath TEXT, flags INTEGER, file BLOB);
CREATE TABLE Properties(key TEXT PRIMARY KEY, value BLOB)
"""


def backup_of(bundle_id: str, container: Files) -> Files:
    domain, system = f"AppDomain-{bundle_id}", {"ProductVersion": "15.8"}
    files = {
        "Info.plist": plists.xml(
            {"Product Version": "15.8", "Installed Applications": [bundle_id]}
        ),
        "Manifest.plist": plists.binary(
            {"IsEncrypted": False, "Version": "10.0", "Lockdown": system}
        ),
        "Status.plist": plists.binary(
            {"SnapshotState": "finished", "IsFullBackup": False, "Version": "3.3"}
        ),
    }
    rows = []
    for path, data in sorted(container.items()):
        if not path.startswith(NOT_BACKED_UP):
            name = hashlib.sha1(f"{domain}-{path}".encode()).hexdigest()
            files[f"{name[:2]}/{name}"] = data
            rows.append((name, domain, path, 1, _attributes(path, len(data))))
    return files | database("Manifest.db", SCHEMA, {"Files": rows})


def _attributes(path: str, size: int) -> bytes:
    return plists.archived(
        "MBFile",
        {
            "RelativePath": path,
            "Size": size,
            "Mode": 0o100644,
            "ProtectionClass": 3,
            **dict.fromkeys(("UserID", "GroupID"), 501),
            **dict.fromkeys(("Birth", "LastModified", "LastStatusChange"), UNIX_TIME),
        },
    )
