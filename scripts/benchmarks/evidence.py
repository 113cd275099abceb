"""Generated evidence of the sizes that the benchmarks need. Each piece is written once and kept."""

import base64
import gzip
import json
import random
import shutil
import sqlite3
import string
import uuid
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from sample_generator import plists
from sample_generator.databases import database
from sample_generator.url_cache import Exchange, url_cache

CONTAINERS = "private/var/mobile/Containers/Data/Application"
PLANTED = 10


def canary(number: int) -> str:
    return "Fake-" + "".join(random.Random(number).choices(string.ascii_letters + string.digits, k=14))


def kept(path: Path, write: Callable[[Path], object]) -> Path:
    done = path.with_name(path.name + ".done")
    if not done.exists():
        shutil.rmtree(path, ignore_errors=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path)
        done.touch()
    return path


def canaries(folder: Path, count: int) -> Path:
    lines = "".join(f"c{number}={canary(number)}\n" for number in range(count))
    return kept(folder / f"{count}.env", lambda path: path.write_text(lines))


def image(folder: Path, apps: int) -> Path:
    """About 10 MB an app, half of it media. The first apps each hide a canary in a compressed value."""

    def write(root: Path) -> None:
        for number in range(apps):
            write_files(root / container(number), {**metadata(number), **_app(number)})

    return kept(folder / f"image-{apps}", write)


def shipped_app(folder: Path, ciphertexts: int) -> Path:
    """An executable of 100 MB with half a million strings, and files that none of them opens: the longest search."""

    def write(root: Path) -> None:
        rng = random.Random(0)
        strings = "\0".join("".join(rng.choices(string.ascii_letters, k=rng.randrange(6, 34))) for _ in range(500_000))
        files = {f"Documents/{number}.bin": rng.randbytes(16 * rng.randrange(3, 60)) for number in range(ciphertexts)}
        executable = b"\xcf\xfa\xed\xfe" + bytes(28) + strings.encode() + rng.randbytes(90 << 20)
        write_files(root, {**metadata(0), **files, "Library/a": b"", "Bank.app/Bank": executable})

    return kept(folder / f"shipped-{ciphertexts}", write)


def small_files(folder: Path, count: int) -> Path:
    def write(root: Path) -> None:
        for name, content in _small_files(count):
            write_files(root, {name: content})

    return kept(folder / f"files-{count}", write)


def small_files_zip(folder: Path, count: int) -> Path:
    def write(path: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in _small_files(count):
                archive.writestr(name, content)

    return kept(folder / f"files-{count}.zip", write)


def video(folder: Path, megabytes: int) -> Path:
    def write(path: Path) -> None:
        block = random.Random(0).randbytes(1 << 20)
        with path.open("wb") as file:
            file.write(b"\0\0\0\x18ftypmp42")
            file.writelines(block for _ in range(megabytes))
            file.write(canary(0).encode())

    return kept(folder / f"video-{megabytes}.mp4", write)


def large_database(folder: Path, megabytes: int) -> Path:
    def write(path: Path) -> None:
        path.unlink(missing_ok=True)
        rng = random.Random(0)
        bodies = [sentence(rng, 140) for _ in range(1000)]
        store = sqlite3.connect(path)
        store.executescript("PRAGMA journal_mode=OFF; CREATE TABLE message(id INTEGER PRIMARY KEY, body TEXT)")
        store.executemany("INSERT INTO message VALUES(?, ?)", ((n, bodies[n % 1000]) for n in range(megabytes << 10)))
        store.execute("INSERT INTO message VALUES(NULL, ?)", [canary(0)])
        store.commit()
        store.close()

    return kept(folder / f"messages-{megabytes}.sqlite", write)


@cache
def _words() -> list[str]:
    rng = random.Random(0)
    return ["".join(rng.choices("etaoinshrdlucmfw", k=rng.randrange(2, 10))) for _ in range(20000)]


def sentence(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(_words(), k=words)).capitalize() + "."


def _feed(rng: random.Random, posts: int) -> dict[str, object]:
    return {
        "posts": [
            {
                "uuid": str(uuid.UUID(int=rng.getrandbits(128))),
                "text": sentence(rng, 30),
                "likes": rng.randrange(5000),
                "link": f"https://cdn.example.com/p/{rng.getrandbits(28)}?size=large",
            }
            for _ in range(posts)
        ]
    }


def container(number: int) -> str:
    return f"{CONTAINERS}/{str(uuid.UUID(int=random.Random(number).getrandbits(128))).upper()}"


def metadata(number: int) -> dict[str, bytes]:
    owner = {"MCMMetadataIdentifier": f"com.example.app{number}", "MCMMetadataContentClass": 2}
    return {".com.apple.mobile_container_manager.metadata.plist": plists.binary(owner)}


def _app(number: int) -> dict[str, bytes]:
    rng = random.Random(number)
    requests = [Exchange(f"https://api.example.com/feed/{n}", _feed(rng, 12)) for n in range(150)]
    notes = [(n, sentence(rng, 45), plists.archived("Tag", {"name": sentence(rng, 3)}) if n % 8 == 0 else None)
             for n in range(4000)]
    files = {
        **url_cache("Library/Caches/app/Cache.db", requests),
        **database("Documents/notes.sqlite", "CREATE TABLE note(id INTEGER PRIMARY KEY, body, tag)", {"note": notes}),
        **{f"Library/Preferences/suite{n}.plist": plists.binary(_feed(rng, 8)) for n in range(40)},
        **{f"Library/Caches/feed/{n}.json": json.dumps(_feed(rng, 30)).encode() for n in range(100)},
        **{f"Library/Caches/photos/{n}.jpg": b"\xff\xd8\xff\xe0" + rng.randbytes(100_000) for n in range(50)},
        "Library/Logs/app.log": "".join(f"09:41:07.{n} {sentence(rng, 12)}\n" for n in range(6000)).encode(),
    }
    if number < PLANTED:
        hidden = base64.b64encode(gzip.compress(canary(number).encode())).decode()
        files["Documents/state.json"] = json.dumps({"state": hidden}).encode()
    return files


def _small_files(count: int) -> Iterator[tuple[str, bytes]]:
    """2,000 to an app: a tenth plists, two fifths JSON and half pictures, of about 1 KB."""
    rng = random.Random(0)
    kinds = [("plist", [plists.binary(_feed(rng, 2)) for _ in range(97)])]
    kinds += [("json", [json.dumps(_feed(rng, 3)).encode() for _ in range(97)])] * 4
    kinds += [("jpg", [b"\xff\xd8\xff\xe0" + rng.randbytes(1000) for _ in range(97)])] * 5
    for app in range(count // 2000):
        root = container(app)
        yield from ((f"{root}/{name}", content) for name, content in metadata(app).items())
        yield f"{root}/Documents/typed.txt", canary(0).encode()
        for n in range(1998):
            extension, contents = kinds[n % 10]
            yield f"{root}/Library/Caches/{n // 50}/item{n}.{extension}", contents[n % 97]


def write_files(root: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        try:
            (root / name).write_bytes(content)
        except FileNotFoundError:
            (root / name).parent.mkdir(parents=True)
            (root / name).write_bytes(content)
