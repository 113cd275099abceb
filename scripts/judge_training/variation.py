"""Changes which columns an example has, so that the model learns what matters in a table and not the table itself."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from .examples import LEFT_OUT, Column, Example, read_columns
from .naming import words_of

DULL = read_columns(
    """id, uuid, created_at, updated_at, version <small>, type <small>, type <word>, status <word>, state <small>,
    flags <count>, deleted <flag>, is_active, sort_order <small>, sync_status <small>, etag <hex>, hash <hex>,
    source <word>, color <color>, icon <word>, image_url <asset-url>, locale = en|de, kind <word>, remote_id,
    parent_id, last_modified, revision <small>, index <small>, size <count>, href <url>, __typename <word>,
    category <word>, mode <word>, code <word>, priority <small>, key <hex>, owner_id, user_id,
    timezone = UTC|Europe/Berlin, score <decimal>, rating <1..5>, website <url>, price <money>,
    temp <10.0..38.0>, error_code <small>, level <small>, weight <0.0..1.0>, value <count>, value <decimal>,
    value <word>, label <small>, name <word>, name <label>, title <label>""",
    __name__,
)
# Any record of the user's may also say where it was made, and by whom.
COMPANIONS = [
    read_columns(group, __name__)
    for group in [
        "latitude <latitude> [location], longitude <longitude>",
        "location.lat <latitude> [location], location.lng <longitude>",
        "owner_name <full-name> [name]",
        "user.first_name <first-name> [name], user.last_name <last-name> [name], user.email <email>",
        "user.name <full-name> [name], user.id",
    ]
]
STRUCTURAL = {
    "id",
    "uuid",
    "type",
    "kind",
    "value",
    "values",
    "unit",
    "units",
    "name",
    "title",
    "description",
    "data",
    "date",
    "time",
    "timestamp",
    "at",
    "created",
    "updated",
    "start",
    "end",
    "status",
    "code",
    "display",
    "count",
    "total",
    "average",
    "min",
    "max",
    "level",
    "score",
    "rate",
    "source",
    "label",
    "duration",
    "quantity",
}
PRIVATE_PROSE = {"chat", "mail", "diary", "note"}
DULL_KINDS = {None, "id", "uuid", "hex", "flag", "small", "count", "time", "word", "asset-url", "version", "color"}


def is_dull(column: Column) -> bool:
    return column.label is None and column.kind in DULL_KINDS


def is_bookkeeping(column: Column) -> bool:
    return is_dull(column) and set(words_of(column.path[-1])) <= STRUCTURAL


def with_other_prose(column: Column, random: Random) -> Column:
    """A note may read like a chat, and so may a public comment. The names around it have to tell them apart."""
    for alike in (PRIVATE_PROSE | {"post", "review"}, {"subject", "task", "event"}):
        if column.kind in alike and random.random() < (0.3 if column.label else 0.15) and len(column.path[-1]) > 2:
            return replace(column, kind=random.choice(sorted(alike)))
    return column


def varied(example: Example, others: list[Example], random: Random) -> list[Column]:
    """`others` lend their dull columns, since real tables are wider than the examples."""
    share, dull_share = random.choice([0, 0, 0.1, 0.2, 0.4]), random.choice([0, 0, 0, 0.5, 0.9])
    columns = [
        with_other_prose(replace(column, path=random.choice([column.path, *column.other_paths])), random)
        for column in example.columns
        # Half of a position is of no use.
        if column.kind in ("latitude", "longitude")
        or random.random() >= (max(share, dull_share) if is_bookkeeping(column) else share)
    ] or list(example.columns)
    if example.labels & {"message", "note", "health", "transactions", "calendar"} and random.random() < 0.08:
        columns += random.choice(COMPANIONS)
    records = sorted({column.path[:-1] for column in columns})
    for _ in range(random.choice([0, 0, 0, 1, 2, 3, 6, 12, 25])):
        extra = random.choice(DULL if random.random() < 0.5 else random.choice(others).columns)
        if is_dull(extra) or extra in DULL:
            record = random.choice(records) if random.random() < 0.3 else ()
            # Beside private data, a stray price or weight could be anything.
            label = LEFT_OUT if example.labels and not is_dull(extra) else None
            columns.append(replace(extra, path=record + extra.path[-1:], label=label))
    return columns


def as_wording(columns: list[Column], random: Random) -> list[Column]:
    """The same names in a form's labels, a translation, a schema or a set of switches, where nothing is private."""
    layout = random.choice(["labels", "labels", "translation", "schema", "types", "switches"])
    result = []
    for column in columns:
        label = " ".join(words_of(column.path[-1].removesuffix("[]"))).capitalize()
        match layout:
            case "labels":
                result.append(Column(column.path, choices=(label, label, f"Enter your {label.lower()}")))
            case "translation":
                result.append(Column(column.path, random.choice(["label", "label", "notice"])))
            case "schema":
                result.append(Column((*column.path, "type"), choices=("string", "number", "integer")))
                result.append(Column((*column.path, "description"), "technical"))
            case "types":
                result.append(Column(column.path, choices=("string", "Number", "TEXT", "int", "required")))
            case _:
                result.append(Column(column.path, choices=("enabled", "disabled", "on", "off", "1")))
    return result


def without_names(columns: list[Column], random: Random) -> list[Column]:
    """The same values under names that say nothing. Only prose and positions can still be told."""
    pattern = random.choice(["c{}", "f{}", "col_{}", "field{}", "letter", "letter"])
    result = []
    for number, column in enumerate(columns[:26]):
        label = LEFT_OUT if column.label else None
        if column.label and column.kind in PRIVATE_PROSE:
            label = "text"
        elif column.kind in ("latitude", "longitude", "point"):
            label = "location?" if column.label else LEFT_OUT
        elif column.kind in ("post", "review", "bio") or column.label is None and column.kind in PRIVATE_PROSE:
            label = LEFT_OUT
        elif column.kind and ".." in column.kind or column.kind in DULL_KINDS:
            label = None
        name = chr(ord("a") + number) if pattern == "letter" else pattern.format(number)
        result.append(replace(column, path=(name,), label=label))
    return result


def as_decoy(
    columns: list[Column], lenders: list[Example], random: Random, nonsense: Callable[[], str]
) -> list[Column]:
    """The same structure about something harmless. It teaches that a `value` with a `unit` and a time proves nothing."""
    names = [key for lender in lenders for column in lender.columns for key in column.path if key != "*"]
    choices = [column.choices for lender in lenders for column in lender.columns if column.choices] or [("default",)]
    renamed: dict[str, str] = {}

    def rename(key: str) -> str:
        bare = key.removesuffix("[]")
        if bare != "*" and not set(words_of(bare)) <= STRUCTURAL:
            renamed.setdefault(bare, random.choice(names).removesuffix("[]") if random.random() < 0.7 else nonsense())
        return renamed.get(bare, bare) + key[len(bare) :]

    result = []
    for column in columns:
        kind = column.kind
        if kind not in DULL_KINDS and ".." not in (kind or "") and kind not in ("date", "decimal", "duration"):
            kind = random.choice(
                ["description", "notice", "technical", "label", "product", "word", "log", "decimal", "count"]
            )
        result.append(Column(tuple(map(rename, column.path)), kind, random.choice(choices) if column.choices else ()))
    return result
