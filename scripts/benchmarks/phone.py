"""The shapes of a whole phone that have been slow: its many small files, its tokens, its PDFs and its findings."""

import json
import random
import string
from collections.abc import Iterator
from pathlib import Path

from sample_generator import plists
from sample_generator.databases import database

from benchmarks.evidence import (
    PLANTED,
    canary,
    container,
    kept,
    metadata,
    sentence,
    write_files,
)


def phone(folder: Path, apps: int) -> Path:
    """2,000 files for each app. As on a real phone, half lie on the system volume and a third in bundles."""

    def write(root: Path) -> None:
        for number in range(apps):
            write_files(root, dict(_files_for_app(number)))

    return kept(folder / f"phone-{apps}", write)


def token_files(folder: Path, count: int) -> Path:
    """Each token decodes to noise, so it looks like a ciphertext and like a key."""
    rng = random.Random(0)

    def write(root: Path) -> None:
        tokens = {f"Documents/{_word(rng)}.json": json.dumps({"access_token": _token(rng, 40)}).encode() for _ in range(count)}
        write_files(root, {**metadata(0), **tokens})

    return kept(folder / f"tokens-{count}", write)


def many_findings(folder: Path, count: int) -> Path:
    """Four documents with a password under each of their keys."""
    rng = random.Random(0)

    def write(root: Path) -> None:
        write_files(root, metadata(0))
        for name in ("north", "east", "south", "west"):
            passwords = {_word(rng): {"password": f"Fake-{_token(rng, 10)}!"} for _ in range(count // 4)}
            write_files(root, {f"Documents/{name}.json": json.dumps(passwords).encode()})

    return kept(folder / f"findings-{count}", write)


def text_pdf(folder: Path, pages: int) -> Path:
    """Each page has 40 lines of text. The last page has a canary."""
    rng = random.Random(0)
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(pages))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {pages}>>",
               "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for page in range(pages):
        lines = [sentence(rng, 12) for _ in range(40)] + [canary(0)] * (page == pages - 1)
        drawing = "BT /F 10 Tf 16 TL 50 780 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {5 + 2 * page} 0 R"
                       "/Resources<</Font<</F 3 0 R>>>>>>")
        objects.append(f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream")
    text, table = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    text += f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return kept(folder / f"text-{pages}.pdf", lambda path: path.write_text(text))


def _files_for_app(number: int) -> Iterator[tuple[str, bytes]]:
    rng = random.Random(number)
    data = container(number)
    bundle = data.replace("mobile/Containers/Data", "containers/Bundle") + f"/App{number}.app"

    def strings() -> bytes:
        return plists.binary({_word(rng).upper(): sentence(rng, 6) for _ in range(rng.choice((3, 8, 20, 60)))})

    for index in range(1000):
        yield f"System/Library/Frameworks/Kit{number}.framework/{index // 25}.lproj/{_word(rng)}.strings", strings()
    yield f"{bundle}/Info.plist", plists.binary({"CFBundleIdentifier": f"com.example.app{number}"})
    for index in range(660):
        yield f"{bundle}/{index // 20}.lproj/{_word(rng)}.strings", strings()
    yield from ((f"{data}/{name}", content) for name, content in metadata(number).items())
    for index in range(200):
        items = [{"id": item, "title": sentence(rng, 4)} for item in range(20)]
        yield f"{data}/Library/Caches/feed/{index}.json", json.dumps(items).encode()
    rows = [(row, sentence(rng, 10), 1_700_000_000 + row * 60) for row in range(500)]
    yield from database(f"{data}/Documents/chat.sqlite", "CREATE TABLE message(id INTEGER PRIMARY KEY, body, sent_at)",
                        {"message": rows}).items()
    settings = {"password": canary(number)} if number < PLANTED else {"theme": "dark"}
    yield f"{data}/Library/Preferences/com.example.app{number}.plist", plists.binary(settings)
    for index in range(135):
        state = {_word(rng): rng.choice((True, 7, sentence(rng, 2))) for _ in range(15)}
        yield f"private/var/mobile/Library/Daemon{number}/{index // 5}/{_word(rng)}.plist", plists.binary(state)


def _word(rng: random.Random) -> str:
    return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(6))


def _token(rng: random.Random, length: int) -> str:
    return "".join(rng.choices(string.ascii_letters + string.digits, k=length))
