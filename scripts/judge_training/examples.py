"""Reads the example tables, the lists of values and the glossary. Training/README.md describes their notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "Training"
LABELS = {
    *("message", "note", "text", "health", "location", "contacts", "calls", "transactions"),
    *("history", "calendar", "name", "birth-date", "address"),
}
LEFT_OUT = "?"

TABLE = re.compile(r"(?P<name>[^:(]+?)(?: \((?P<marks>[a-z, ]+)\))?: (?P<columns>.+)")
COLUMN = re.compile(r"(?P<name>[^<=]+?)(?: <(?P<kind>[^>]+)>| = (?P<choices>.+?))?(?: \[(?P<label>[a-z?-]+)\])?")


@dataclass(frozen=True)
class Column:
    path: tuple[str, ...]
    """The keys from the record to the value. A key that ends in `[]` holds a list."""
    kind: str | None = None
    choices: tuple[str, ...] = ()
    label: str | None = None
    other_paths: tuple[tuple[str, ...], ...] = ()
    """Other names that the column may have."""


@dataclass(frozen=True)
class Example:
    path: tuple[str, ...]
    columns: tuple[Column, ...]
    marks: frozenset[str]
    language: str
    topic: str
    place: str
    """Its file and line, for messages."""
    other_paths: tuple[tuple[str, ...], ...] = ()

    @property
    def weight(self) -> int:
        """A line with a choice of names stands for several tables."""
        return min(1 + len(self.other_paths) + sum(len(column.other_paths) for column in self.columns), 8)

    @property
    def labels(self) -> set[str]:
        return {column.label for column in self.columns if column.label and column.label != LEFT_OUT}


def lines(file: Path) -> Iterator[tuple[str, str, str]]:
    """Yields the language, the text and the place of each line that is no comment."""
    language = "en"
    for number, line in enumerate(file.read_text(encoding="utf-8-sig").splitlines(), 1):
        line = line.strip()
        if re.fullmatch(r"\[[a-z]{2}\]", line):
            language = line[1:-1]
        elif line and not line.startswith("#"):
            yield language, line, f"{file.relative_to(ROOT)}:{number}"


def paths(text: str) -> list[tuple[str, ...]]:
    return [tuple(key for key in name.split(".") if key) for name in text.split("|")]


def read_column(text: str, place: str) -> Column:
    match = COLUMN.fullmatch(text.strip())
    if not match or re.search(r"\[[^\]]|>", match["name"]):
        raise SystemExit(f"{place}: `{text.strip()}` is not of the form `name <kind> [label]` or `name = a|b [label]`.")
    label = match["label"]
    if label and label != LEFT_OUT and label.removesuffix("?") not in LABELS:
        raise SystemExit(f"{place}: there is no label `{label}`. The labels are {', '.join(sorted(LABELS))}.")
    choices = tuple(choice.strip() for choice in match["choices"].split("|")) if match["choices"] else ()
    path, *others = paths(match["name"])
    return Column(path, match["kind"], choices, label, tuple(others))


def read_columns(text: str, place: str) -> tuple[Column, ...]:
    return tuple(read_column(part, place) for part in text.split(",") if part.strip())


def read_examples() -> list[Example]:
    examples = []
    for file in sorted(FOLDER.glob("examples/*.txt")):
        for language, line, place in lines(file):
            match = TABLE.fullmatch(line)
            if not match:
                raise SystemExit(f"{place}: a table is written `name: column, column`.")
            marks = frozenset(re.findall(r"[a-z]+", match["marks"] or ""))
            if not marks <= {"one", "public", "query"}:
                raise SystemExit(f"{place}: a table can be marked only as `one`, `public` or `query`.")
            columns = read_columns(match["columns"], place)
            path, *others = paths(match["name"].replace("[]", "").replace("/", "."))
            examples.append(Example(path, columns, marks, language, file.stem, place, tuple(others)))
    return examples


def read_values() -> dict[str, dict[str, list[str]]]:
    """For each kind of text, its values in each language."""
    values: dict[str, dict[str, list[str]]] = {}
    for file in sorted(FOLDER.glob("values/*.txt")):
        for language, line, _ in lines(file):
            values.setdefault(file.stem, {}).setdefault(language, []).append(line.replace("\\n", "\n"))
    return values


def read_glossary() -> dict[str, dict[str, list[str]]]:
    """For each English word that heads a line, the words for the same thing in each language."""
    glossary: dict[str, dict[str, list[str]]] = {}
    for _, line, _ in lines(FOLDER / "glossary.txt"):
        parts = (part.partition(":") for part in f"en: {line}".split(";"))
        concept = {language.strip(): re.findall(r"[^\s,]+", words) for language, _, words in parts if words.strip()}
        glossary.setdefault(concept["en"][0], concept)
    return glossary
