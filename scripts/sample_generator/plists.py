"""Binary property lists and keyed archives."""

import plistlib
from collections.abc import Mapping


def binary(value: Mapping[str, object]) -> bytes:
    return plistlib.dumps(dict(value), fmt=plistlib.FMT_BINARY)


def xml(value: Mapping[str, object]) -> bytes:
    return plistlib.dumps(dict(value))


def archived(class_name: str, properties: Mapping[str, str | int | bytes]) -> bytes:
    """One object as NSKeyedArchiver writes it: numbers in place, text by reference."""
    root: dict[str, object] = {}
    table: list[object] = ["$null", root]

    def store(value: object) -> plistlib.UID:
        table.append(value)
        return plistlib.UID(len(table) - 1)

    for name, value in properties.items():
        root[name] = value if isinstance(value, int) else store(value)
    return _archive(table, root, class_name)


def archived_dictionary(entries: Mapping[str, str]) -> bytes:
    """NSKeyedArchiver writes a dictionary as a list of keys and a list of values."""
    references = [plistlib.UID(2 + index) for index in range(len(entries) * 2)]
    root: dict[str, object] = {
        "NS.keys": references[: len(entries)],
        "NS.objects": references[len(entries) :],
    }
    return _archive(["$null", root, *entries, *entries.values()], root, "NSDictionary")


def _archive(table: list[object], root: dict[str, object], class_name: str) -> bytes:
    root["$class"] = plistlib.UID(len(table))
    table.append({"$classname": class_name, "$classes": [class_name, "NSObject"]})
    return binary(
        {
            "$archiver": "NSKeyedArchiver",
            "$version": 100_000,
            "$top": {"root": plistlib.UID(1)},
            "$objects": table,
        }
    )
