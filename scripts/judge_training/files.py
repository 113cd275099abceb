"""Turns an example into a made-up file: a database's table, a response, a document or a map of preferences."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any
from urllib.parse import urlencode

from .examples import LEFT_OUT, Column, Example, read_glossary
from .naming import Naming
from .noise import Noise
from .values import Maker, Values
from .variation import as_decoy, as_wording, varied, without_names

WRAPPERS = [
    "data",
    "result",
    "results",
    "items",
    "response",
    "payload",
    "list",
    "records",
    "rows",
    "value",
    "content",
    "body",
    "entries",
    "edges.node",
    "attributes",
    "objects",
    "d",
    "root",
    "_embedded",
    "data.viewer",
    "hits",
    "elements",
    "fields",
    "collection",
]
TABLES = [
    "entry",
    "item",
    "record",
    "data",
    "row",
    "object",
    "entity",
    "t1",
    "t",
    "main",
    "cache",
    "content",
    "search_content",
    "fts_content",
    "index",
    "sync",
]
FILES = [
    "db",
    "data",
    "main",
    "store",
    "cache",
    "Model",
    "app",
    "response",
    "database",
    "storage",
    "default",
    "export",
    "test",
    "fixture",
    "sample",
    "backup",
    "v2",
    "index",
    "get",
    "list",
    "local",
    "state",
    "example",
    "a",
    "support",
    "log_cache",
    "AppStore",
    "news",
    "error_log",
    "success",
]
ENVELOPE = {
    "status": "ok",
    "total": 12,
    "page": 1,
    "success": True,
    "code": 200,
    "message": "Success",
    "version": "1.0",
}
Path = tuple[str, ...]


@dataclass(frozen=True)
class Truth:
    label: str | None
    is_public: bool


@dataclass
class File:
    content: dict[str, Any]
    """A line of input for Training/JudgeFeatures."""
    truths: dict[Path, Truth] = field(default_factory=dict)
    """By the keys that lead to each column, without the ids among them."""
    ids: set[str] = field(default_factory=set)


class FileMaker:
    def __init__(self, examples: list[Example], random: Random, without_languages: Iterable[str] = ()) -> None:
        self.examples = examples
        self.random = random
        self.values = Values(random)
        self.noise = Noise(examples, self.values, random)
        self.glossary = read_glossary()
        self.languages = [
            language
            for concept in self.glossary.values()
            for language in concept
            if language not in ("en", *without_languages)
        ]
        self.harmless = [e for e in examples if not any(column.label for column in e.columns)]
        self.singles = [e for e in examples if "one" in e.marks and "public" not in e.marks]
        self.names_of_texts: dict[tuple[str, str | None, str | None], list[str]] = {}
        for example in examples:
            for column in example.columns:
                if column.label in ("message", "note", "history", "calendar"):
                    names = self.names_of_texts.setdefault((example.language, column.kind, column.label), [])
                    names += [path[-1] for path in (column.path, *column.other_paths)]
                if column.kind and not self.values.knows(column.kind):
                    raise SystemExit(f"{example.place}: there is no kind of value `{column.kind}`.")

    def make(self, example: Example) -> File:
        random = self.random
        naming = Naming(random, self.glossary, example.language, self.languages)
        columns = [self.with_borrowed_name(column, example) for column in varied(example, self.examples, random)]
        path, draw = random.choice([example.path, *example.other_paths]), random.random()
        is_single = "one" in example.marks
        if "query" in example.marks:
            return self.query(example, columns, naming)
        if draw < 0.05 and example.labels:
            columns, is_single = as_wording(columns, random), True
        elif draw < 0.22 and example.labels:
            lenders = [random.choice(self.harmless) for _ in range(random.choice([1, 1, 3]))]
            columns, path = as_decoy(columns, lenders, random, self.values.nonsense), lenders[0].path
            example = replace(example, marks=lenders[0].marks)
        elif draw > 0.97:
            columns, path = without_names(columns, random), (random.choice(TABLES),)
        return self.file(example, path, columns, naming, is_single)

    def make_noise(self) -> File:
        name, columns = self.noise.table()
        example = replace(self.random.choice(self.harmless), marks=frozenset(), language="en")
        naming = Naming(self.random, {}, "en", self.languages)
        return self.file(example, (name,), columns, naming, is_single=self.random.random() < 0.65)

    def file(self, example: Example, path: Path, columns: list[Column], naming: Naming, is_single: bool) -> File:
        """Puts the columns in a database, a cached response, the preferences or a plain file."""
        random, file = self.random, File({})
        names = tuple(map(naming, path))
        is_table = naming.style == "core data" and not is_single or random.random() < 0.22
        if is_table or random.random() < 0.1:
            columns = [
                replace(c, path=("_".join(k.removesuffix("[]") for k in c.path[-2:] if k != "*"),)) for c in columns
            ]
        columns = [replace(column, path=tuple(map(naming, column.path))) for column in columns]
        count = 1 if is_single else random.choice([1, 1, 2, 2, 3, 4, 5, 6])
        stem = self.file_name(names)
        if is_table:
            rows = self.records(columns, count, example, naming, (), file)
            if is_single and random.random() < 0.5:
                rows = self.as_pairs(rows[0])
            own, other = "_".join(names[-2:]), random.choice(TABLES)
            table = random.choice(
                [*[own] * 7, f"{self.values.word()}_{own}", f"{own}_{other}", other, f"{self.values.word()}_{other}"]
            )
            file.content = {"path": f"Documents/{stem}.sqlite", "store": table, "rows": rows}
            return file
        keys, store = self.keys(names), None
        if names[-1] not in keys and random.random() < 0.75:
            if random.random() < 0.4:
                store = f"https://api.example/v1/{'/'.join(names)}{random.choice(['', '', '/17', '/list'])}"
            else:
                stem = "_".join(names) + random.choice(["", "", "_response", "_1"])
        is_preferences = is_single and "public" not in example.marks and not store and random.random() < 0.3
        rows = self.records(columns, count, example, naming, keys, file)
        if is_single and random.random() < 0.08:
            rows, is_single = self.as_pairs(rows[0]), False
        document = self.wrapped(rows[0] if is_single or count == 1 and random.random() < 0.4 else rows, keys)
        if isinstance(document, dict):
            self.add_neighbours(document, is_preferences, file)
        folder = "Library/Preferences" if is_preferences else "Library/Caches"
        file.content = {"path": f"{folder}/{stem}.json", "store": store, "document": document}
        return file

    def with_borrowed_name(self, column: Column, example: Example) -> Column:
        """Sometimes a private text takes the name that another example has for the same thing."""
        names = self.names_of_texts.get((example.language, column.kind, column.label))
        if not names or self.random.random() >= 0.25:
            return column
        return replace(column, path=column.path[:-1] + (self.random.choice(names),))

    def synonyms(self) -> list[tuple[str, str]]:
        """Each word of the glossary with the English word that it stands for, unless it has a meaning of its own."""
        heads: dict[str, set[str]] = {}
        for head, concept in self.glossary.items():
            for language in sorted(concept.keys() & set(self.languages)):
                for word in concept[language]:
                    heads.setdefault(word, set()).add(head)
        english = {*self.glossary, *self.values.words}
        return [(word, min(own)) for word, own in heads.items() if len(own) == 1 and word not in english]

    def query(self, example: Example, columns: list[Column], naming: Naming) -> File:
        file = File({})
        columns = [replace(column, path=(naming(column.path[-1]).replace(" ", "_"),)) for column in columns]
        pairs = self.records(columns, 1, example, naming, (), file)[0]
        address = f"https://api.example/{'/'.join(example.path)}"
        store = self.random.choice([address, None])
        file.content = {"path": "Library/Caches/Cache.db", "store": store, "document": f"{address}?{urlencode(pairs)}"}
        return file

    def file_name(self, names: Path) -> str:
        word, plain = self.values.word(), self.random.choice(FILES)
        return self.random.choice([plain, plain, word, self.values.nonsense(), f"{word}_{plain}", "3f9a61c0", names[0]])

    def keys(self, names: Path) -> Path:
        """The keys that lead to the records. Often they lack the table's own name."""
        wrapper = tuple(self.random.choice(WRAPPERS).split("."))
        return self.random.choice(
            [
                names,
                names,
                names,
                wrapper + names,
                wrapper + names,
                names + wrapper,
                (self.values.word(), *names),
                (),
                (),
                wrapper,
            ]
        )

    def records(
        self, columns: list[Column], count: int, example: Example, naming: Naming, keys: Path, file: File
    ) -> list[dict[str, Any]]:
        # CSV and XML know only text.
        is_all_text = self.random.random() < 0.15
        rows: list[dict[str, Any]] = [{} for _ in range(count)]
        is_private_place = any(column.label == "location" for column in columns)
        has_calls = any(column.label == "calls" for column in columns)
        for column in columns:
            label = column.label
            if column.kind == "longitude" and is_private_place:
                label = "location"
            elif has_calls and label is None and (column.kind or "time") == "time":
                label = LEFT_OUT
            path = keys + tuple(key.removesuffix("[]") for key in column.path if key != "*")
            if path not in file.truths:
                file.truths[path] = Truth(label, "public" in example.marks)
                maker = self.values.maker(column, naming.language)
                for row in rows:
                    self.put(row, column.path, self.as_text(maker) if is_all_text else maker, file)
        return rows

    @staticmethod
    def as_text(maker: Maker) -> Maker:
        return lambda: value if isinstance(value := maker(), list) else str(value)

    def put(self, record: Any, path: Path, maker: Maker, file: File) -> None:
        if not isinstance(record, dict):
            return
        key, is_list = path[0].removesuffix("[]"), path[0].endswith("[]")
        if key == "*":
            key = next(iter(record), "") or str(self.values.make_id()())
            file.ids.add(key)
        if len(path) == 1:
            record.setdefault(key, [maker() for _ in range(self.random.randint(1, 3))] if is_list else maker())
            return
        inner = record.setdefault(key, [{} for _ in range(self.random.randint(1, 2))] if is_list else {})
        for item in inner if isinstance(inner, list) else [inner]:
            self.put(item, path[1:], maker, file)

    def as_pairs(self, record: dict[str, Any]) -> list[dict[str, Any]]:
        """One record as a table of keys and values."""
        naming_key = self.random.choice(["key", "name"])
        return [
            {naming_key: key, "value": value} for key, value in record.items() if not isinstance(value, dict | list)
        ] or [record]

    def wrapped(self, content: Any, keys: Path) -> Any:
        for key in reversed(keys):
            envelope = self.random.sample(sorted(ENVELOPE), self.random.choice([0, 0, 0, 1, 3]))
            content = {**{name: ENVELOPE[name] for name in envelope}, key: content}
        return content

    def add_neighbours(self, document: dict[str, Any], is_preferences: bool, file: File) -> None:
        """Preferences, and an app's saved state, hold many things that have nothing to do with each other."""
        for _ in range(self.random.choice([0, 1, 3, 8] if is_preferences else [0] * 7 + [1])):
            other = self.random.choice(self.singles if is_preferences else self.examples)
            is_flat = is_preferences and not other.labels
            keys = () if is_flat else other.path[-1:]
            if "query" in other.marks or keys and keys[0] in document:
                continue
            naming = Naming(self.random, self.glossary, other.language, [])
            columns = [c for c in other.columns if not is_flat or c.path[0].removesuffix("[]") not in document]
            rows = self.records(columns, 1 if "one" in other.marks else 2, other, naming, keys, file)
            document.update(rows[0] if is_flat else {keys[0]: rows[0] if len(rows) == 1 else rows})
