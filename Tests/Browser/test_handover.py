"""The report as a client gets it: on paper through Chromium, and as a Word file through pandoc."""

import html
import itertools
import json
import plistlib
import re
import string
import subprocess
import zipfile
from pathlib import Path

from playwright.sync_api import Page, expect

from command import CANARIES, SAMPLES, container, load, residue

UNITS_PER_INCH = 914_400
HOSTILE = "<b>x</b> *y* [a](https://a.example) ![p](p.png) www.b.example `z` $m$ | :smile: {#id} <!--"


def printed_pages(page: Page) -> list[str]:
    """The text of each page, on US Letter, which is shorter than A4."""
    run = subprocess.run(["pdftotext", "-", "-"], input=page.pdf(), capture_output=True, check=True)
    return [" ".join(text.split()) for text in run.stdout.decode().split("\f")[:-1]]


def word_file(markdown: Path) -> zipfile.ZipFile:
    """Converts it with the command that docs/reports.md gives. A warning, as for a lost picture, is a failure."""
    word = markdown.with_suffix(".docx")
    subprocess.run(["pandoc", "--from", "gfm", markdown, "-o", word, "--fail-if-warnings"], check=True)
    return zipfile.ZipFile(word)


def text_of(word: zipfile.ZipFile) -> str:
    return html.unescape(re.sub(r"<[^>]+>", "", word.read("word/document.xml").decode()))


def annotated(folder: Path, evidence: Path, text: str) -> Path:
    """A stored report of the evidence, with `text` on its cover and as its first finding's note."""
    stored = folder / "stored.json"
    residue("scan", evidence, "--json", stored)
    report = load(stored)
    report["engagement"] = [{"label": "Client", "text": text}]
    report["findings"][0]["note"] = text
    stored.write_text(json.dumps(report), encoding="utf-8")
    return stored


def test_one_issue_prints_on_three_pages(page: Page, tmp_path: Path) -> None:
    names = ["".join(letters) for letters in itertools.product(string.ascii_lowercase, repeat=2)][:300]
    record = {"password": "Fake-pw-71!", "access_token": "q8Xw3LmZ0pR7vT2yB5nK", "userPIN": "482913"}
    record |= {f"another_setting_{name}": "on" for name in names[:20]}
    content = plistlib.dumps({f"account_of_the_user_{name}": record for name in names})
    evidence = container(tmp_path / "app", "com.example.many", {"Documents/accounts.plist": content})
    residue("scan", evidence, "--html", tmp_path / "out.html", "--json", tmp_path / "out.json")
    (issue,) = load(tmp_path / "out.json")["issues"]
    assert len(issue["findings"]) >= 600
    page.goto((tmp_path / "out.html").as_uri())
    pages = printed_pages(page)
    first = next(number for number, text in enumerate(pages) if f"1. {issue['title']}" in text)
    last = next(number for number, text in enumerate(pages) if "Details of the impact" in text)
    assert 0 <= last - first < 3 and len(pages) <= 6
    assert any("more are in the HTML" in text for text in pages)


def test_an_issue_leads_with_its_short_texts(page: Page, tmp_path: Path) -> None:
    residue("scan", SAMPLES / "leaky-v1", "--html", tmp_path / "out.html", "--json", tmp_path / "out.json")
    page.goto((tmp_path / "out.html").as_uri())
    issue, card = load(tmp_path / "out.json")["issues"][0], page.locator("#issue-1")
    for text in (issue["impact"], issue["fix"], issue["exposure"], issue["command"], *issue["reproduction"]):
        assert text in card.inner_text()
    expect(card.locator(".advice p").first).to_be_hidden()
    card.get_by_text("Details of the impact").press("Enter")
    expect(card.locator(".advice p").first).to_be_visible()


def test_the_cover_and_the_notes(page: Page, tmp_path: Path) -> None:
    files = {"Documents/a.plist": plistlib.dumps({"password": "Fake-pw-71!"})}
    stored = annotated(tmp_path, container(tmp_path / "app", "com.example.app", files), HOSTILE)
    residue("merge", stored, "--html", tmp_path / "out.html")
    page.goto((tmp_path / "out.html").as_uri())
    page.get_by_text("Expand all").click()
    for part in ("#cover", "#issue-1 .note", ".finding .note"):
        expect(page.locator(part)).to_contain_text(HOSTILE)
    cover = printed_pages(page)[0]
    assert "Client" in cover and "FAILED" not in cover


def test_word_has_every_finding_and_the_pictures(tmp_path: Path) -> None:
    outputs: list[str | Path] = ["--markdown", tmp_path / "r.md", "--json", tmp_path / "r.json"]
    residue("scan", SAMPLES / "leaky-v1", "--canaries", CANARIES, "--embed-snapshots", *outputs)
    report, word = load(tmp_path / "r.json"), word_file(tmp_path / "r.md")
    text = text_of(word)
    assert all(finding["fingerprint"] in text for finding in report["findings"])
    assert all(issue[part] in text for issue in report["issues"] for part in ("title", "impact", "fix", "exposure"))
    pictures = [word.read(name) for name in word.namelist() if name.startswith("word/media/")]
    assert pictures and all(picture.startswith(b"\x89PNG") for picture in pictures)
    heights = re.findall(r'<wp:extent cx="\d+" cy="(\d+)"', word.read("word/document.xml").decode())
    assert heights and max(map(int, heights)) < 8 * UNITS_PER_INCH


def test_evidence_stays_text_in_word(tmp_path: Path) -> None:
    files = {"Documents/www.c.example *a* <i>.plist": plistlib.dumps({HOSTILE: {"password": "Fake-pw-71!"}})}
    stored = annotated(tmp_path, container(tmp_path / "app", "com.example.app", files), HOSTILE)
    residue("merge", stored, "--markdown", tmp_path / "r.md")
    word = word_file(tmp_path / "r.md")
    text = text_of(word)
    assert f"Client: {HOSTILE}" in text and f"note: {HOSTILE}" in text
    assert all(words in text for words in load(stored)["issues"][0]["reproduction"])
    assert ".example" not in word.read("word/_rels/document.xml.rels").decode()
