"""Asks the product for the features of made-up files, and pairs each column with what it should be judged as."""

import json
import subprocess
import tempfile
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .examples import LEFT_OUT, ROOT
from .files import File, Truth

Integers = NDArray[np.int32]
Floats = NDArray[np.floating[Any]]
UNSURE = 0.35
"""The chance that a column with a label such as `location?` is private."""


@dataclass
class Lists:
    """Many lists of numbers, one after the other. List `n` is `items[starts[n]:starts[n + 1]]`."""

    items: Integers
    starts: Integers

    def take(self, numbers: NDArray[Any]) -> tuple[Integers, NDArray[np.intp]]:
        """The items of some lists, and for each item the position of its list in `numbers`."""
        lengths = self.starts[numbers + 1] - self.starts[numbers]
        owners = np.repeat(np.arange(len(numbers)), lengths)
        offsets = np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]
        return self.items[self.starts[numbers][owners] + offsets], owners


@dataclass
class Dataset:
    kinds: list[str]
    phrases: Lists
    """Each item is a token's key and weight."""
    tables: Lists
    """Each item is a feature's role and phrase, and so is each item of `columns`."""
    columns: Lists
    table_of_column: Integers
    file_of_column: Integers
    targets: Floats
    """For each column, the chance of each kind, then of being sensitive and of being public. NaN is not trained."""
    present_scores: Integers


class ListBuilder:
    """Gathers lists of pairs."""

    def __init__(self) -> None:
        self.items = array("i")
        self.starts = array("i", [0])

    def add(self, text: str) -> int:
        self.items.extend(map(int, text.split()))
        self.starts.append(len(self.items) // 2)
        return len(self.starts) - 2

    def lists(self) -> Lists:
        return Lists(np.array(self.items, np.int32).reshape(-1, 2), np.array(self.starts, np.int32))


def truth_of(path: list[str], form: str, file: File) -> Truth | None:
    keys = tuple(key for key in path if key != "*" and key not in file.ids)
    if keys in file.truths:
        return file.truths[keys]
    # In a table of keys and values, the column of all the values is harmless if each of them is.
    if keys[-1:] in (("key",), ("name",), ("value",)) and not any(truth.label for truth in file.truths.values()):
        return next(iter(file.truths.values()))
    # The walk also opens what lies in a value, such as markup or a link's query. A name and a value make a column too.
    for outer in (keys[:-1], keys[:-2], (*keys[:-1], "value")):
        if (truth := file.truths.get(outer)) and (
            truth.label is None or form in ("text", "point") or outer[-1] == "value"
        ):
            return truth
    return None


def targets_of(truth: Truth, possible: list[str], kinds: list[str], sensitive: list[str]) -> list[float]:
    """`possible` are the kinds that the column's form allows."""
    public = float(truth.is_public)
    kind, chance = (truth.label or "").removesuffix("?"), UNSURE if (truth.label or "").endswith("?") else 1.0
    # A message that is only a link or a number is not wrongly called harmless, but it teaches nothing either.
    if truth.label == LEFT_OUT or kind and kind not in possible:
        return [np.nan] * (len(kinds) + 1) + [public]
    own = [chance * (kind == other) if other in possible else np.nan for other in kinds]
    return [*own, chance * (kind in sensitive) if set(possible) & set(sensitive) else np.nan, public]


def build_tool() -> str:
    command = ["swift", "build", "-c", "release", "--product", "JudgeFeatures"]
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    return str(ROOT / ".build/release/JudgeFeatures")


def dataset(files: list[File], tool: str) -> Dataset:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as source:
        source.writelines(json.dumps(file.content, ensure_ascii=False) + "\n" for file in files)
        source.seek(0)
        output = subprocess.run([tool], stdin=source, stdout=subprocess.PIPE, check=True).stdout
    phrases, tables, columns = ListBuilder(), ListBuilder(), ListBuilder()
    kinds: list[str] = []
    sensitive: list[str] = []
    forms: dict[str, list[str]] = {}
    facts, targets = [], []
    file = table = -1
    for line in output.decode(errors="replace").split("\n"):
        letter, *cells = line.split("\t")
        if letter == "P":
            phrases.add(cells[0])
        elif letter == "T":
            table = tables.add(cells[0])
        elif letter == "C" and (truth := truth_of(cells[1].split("\x1f"), cells[0], files[file])):
            columns.add(cells[3])
            facts.append((table, file, int(cells[2])))
            targets.append(targets_of(truth, forms[cells[0]], kinds, sensitive))
        elif letter == "F":
            file += 1
        elif letter == "K":
            kinds, sensitive = (cell.replace("personal.", "").split() for cell in cells)
        elif letter == "V":
            forms[cells[0]] = cells[1].replace("personal.", "").split()
    of_table, of_file, scores = np.array(facts, np.int32).T
    return Dataset(
        kinds,
        phrases.lists(),
        tables.lists(),
        columns.lists(),
        of_table,
        of_file,
        np.array(targets, np.float32),
        scores,
    )


def merged(parts: list[Dataset]) -> Dataset:
    def before(counts: Iterable[int]) -> list[int]:
        return list(accumulate(counts, initial=0))[:-1]

    def joined(lists: list[Lists], shifts: list[int]) -> Lists:
        """`shifts` are added to the second number of each list's items."""
        offsets = before(len(one.items) for one in lists)
        items = np.concatenate(
            [one.items + np.array([0, shift], np.int32) for one, shift in zip(lists, shifts, strict=True)]
        )
        starts = [one.starts[:-1] + offset for one, offset in zip(lists, offsets, strict=True)]
        return Lists(items, np.concatenate([*starts, [len(items)]]).astype(np.int32))

    phrases = before(len(part.phrases.starts) - 1 for part in parts)
    tables = before(len(part.tables.starts) - 1 for part in parts)
    files = before(int(part.file_of_column.max()) + 1 for part in parts)
    return Dataset(
        parts[0].kinds,
        joined([part.phrases for part in parts], [0] * len(parts)),
        joined([part.tables for part in parts], phrases),
        joined([part.columns for part in parts], phrases),
        np.concatenate([part.table_of_column + shift for part, shift in zip(parts, tables, strict=True)]),
        np.concatenate([part.file_of_column + shift for part, shift in zip(parts, files, strict=True)]),
        np.concatenate([part.targets for part in parts]),
        np.concatenate([part.present_scores for part in parts]),
    )


def phrases_of(names: list[str], tool: str) -> Lists:
    """The tokens of each of these names. A table's first feature is the key that leads to it."""
    truth = Truth(None, is_public=False)
    data = dataset([File({"document": {name: {"z": "a b"}}}, {(name, "z"): truth}) for name in names], tool)
    assert len(data.targets) == len(names), "each name should make one table"
    tokens, owners = data.phrases.take(data.tables.items[data.tables.starts[data.table_of_column], 1])
    return Lists(tokens, np.searchsorted(owners, np.arange(len(names) + 1)).astype(np.int32))
