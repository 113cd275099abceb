"""Drives the viewer that `extract` writes, as a tester would."""

import json
import plistlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Locator, Page, expect

from command import CANARIES, SAMPLES, container, load, residue

APP = "com.example.clinic"
MARKUP = '</script><img src=x onerror="alert(1)">'
TOKEN = "FAKEq8Zr2LmX7vTn4KpW9sYdq8Zr2LmX"
ROWS = 12_000


@pytest.fixture
def viewer(browser: Browser) -> Iterator[Page]:
    """A page that fails its test on any console message, script error, dialog or request beyond the folder."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    problems: list[str] = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("dialog", lambda dialog: problems.append(dialog.message))
    page.on(
        "request", lambda request: None if request.url.startswith("file:") else problems.append(request.url)
    )
    yield page
    context.close()
    assert not problems


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Holds the evidence in `app`, a configuration, and the viewer in `out`."""
    root = tmp_path_factory.mktemp("viewer")
    preferences = plistlib.dumps({"access_token": TOKEN, "layout": {MARKUP: MARKUP}, "userPIN": "482913"})
    container(
        root / "app", APP, {f"Library/Preferences/{APP}.plist": preferences, "Documents/blob.bin": bytes(9)}
    )
    with closing(sqlite3.connect(root / "app/Documents/a.sqlite")) as database:
        database.execute("CREATE TABLE t1(id INTEGER PRIMARY KEY, c1, c2, ZDATE)")
        rows = [(n, n * 7 % ROWS, f"k{n}-zq", 799953595 + n) for n in range(1, ROWS + 1)]
        database.executemany("INSERT INTO t1 VALUES(?, ?, ?, ?)", rows)
        database.commit()
    (root / "old.json").write_text('{"title": "First audit", // A comment.\n "failOn": "low"}')
    residue("extract", root / "app", "--out", root / "out", "--config", root / "old.json")
    return root


def link(page: Page, name: str) -> Locator:
    return page.get_by_role("link", name=name).first


def open_database(page: Page, folder: Path) -> Locator:
    page.goto((folder / "out/index.html").as_uri())
    link(page, "SQLite").click()
    return page.locator("tbody tr")


def test_a_table_has_pages_a_filter_and_sorting(viewer: Page, folder: Path) -> None:
    loaded: list[str] = []
    viewer.on("request", lambda request: loaded.append(request.url))
    rows = open_database(viewer, folder)
    expect(rows).to_have_count(100)
    expect(rows.first).to_contain_text("2026-05-08 17:19:56")
    # The first page needs the catalogue and one part of the table.
    assert sum("/data-" in url for url in loaded) <= 2 < len(list(folder.glob("out/viewer/data-*")))
    viewer.get_by_role("button", name="Next").click()
    expect(rows.first).to_contain_text("k101-zq")
    viewer.get_by_label("Filter the rows").fill("K1199")
    expect(rows).to_have_count(11)
    heading = viewer.locator("th", has=viewer.get_by_role("button", name="Mark t1 › * › id"))
    for direction in ("ascending", "descending"):
        heading.locator(".sort").click()
        expect(heading).to_have_attribute("aria-sort", direction)
    expect(rows.first).to_contain_text("k11999-zq")


def test_a_search_and_the_timeline_lead_to_the_row(viewer: Page, folder: Path) -> None:
    viewer.goto((folder / "out/index.html").as_uri())
    expect(viewer.get_by_role("heading", level=1)).to_have_text(APP)
    viewer.keyboard.press("/")
    viewer.keyboard.type("k10123-z")
    viewer.keyboard.press("Enter")
    link(viewer, "Documents/a.sqlite").press("Enter")
    expect(viewer.locator("tr.details")).to_contain_text("k10123-zq")
    link(viewer, "Timeline").click()
    link(viewer, "2026-05-08 17:19:58").click()
    expect(viewer.locator("tr.details")).to_contain_text("k3-zq")


def test_preferences_are_a_tree_in_which_evidence_stays_text(viewer: Page, folder: Path) -> None:
    viewer.goto((folder / "out/index.html").as_uri())
    viewer.locator(".sidebar").get_by_role("link", name="Preferences").click()
    expect(viewer.locator("mark", has_text=TOKEN)).to_be_visible()
    expect(viewer.locator(".tree .value", has_text=MARKUP)).to_be_visible()
    expect(viewer.locator("img")).to_have_count(0)


def test_a_file_that_no_carver_reads_is_listed(viewer: Page, folder: Path) -> None:
    viewer.goto((folder / "out/index.html").as_uri())
    link(viewer, "Other files").click()
    expect(viewer.locator("main")).to_contain_text("Documents/blob.bin")


def test_the_next_scan_follows_the_saved_decisions(viewer: Page, folder: Path, tmp_path: Path) -> None:
    def decide(button: Locator, choice: str, note: str) -> None:
        button.click()
        viewer.get_by_role("dialog").get_by_role("combobox").select_option(choice)
        viewer.get_by_label("Note for the report").fill(note)
        viewer.get_by_role("button", name="Apply").click()

    open_database(viewer, folder)
    decide(viewer.get_by_role("button", name="Mark t1 › * › c2"), "personal.health", "Clinic codes")
    link(viewer, APP).click()
    decide(
        viewer.locator("li", has_text="access_token").get_by_role("button"), "critical", "Opens the admin API"
    )
    decide(viewer.locator("li", has_text="userPIN").get_by_role("button"), "harmless", "A demo PIN")
    with viewer.expect_download() as download:
        viewer.get_by_role("button", name="Save residue.json").click()
    download.value.save_as(tmp_path / "residue.json")
    saved = load(tmp_path / "residue.json")
    assert (saved["title"], saved["failOn"], saved["accepted"][0]["app"]) == ("First audit", "low", APP)

    residue("scan", folder / "app", "--config", tmp_path / "residue.json", "--json", tmp_path / "r.json")
    report = load(tmp_path / "r.json")
    found = {finding["rule"]: finding for finding in report["findings"]}
    assert (found["personal.health"]["distinctValues"], found["personal.health"]["note"]) == (
        ROWS,
        "Clinic codes",
    )
    assert found["token.access"]["severity"] == "critical"
    assert found["password.pin"]["accepted"]["falseAlarm"]
    assert "stale" not in json.dumps(report["notes"])


def test_the_sample_shows_requests_and_snapshots(viewer: Page, tmp_path: Path) -> None:
    residue("extract", SAMPLES / "leaky-v1", "--canaries", CANARIES, "--out", tmp_path / "out")
    viewer.goto((tmp_path / "out/index.html").as_uri())
    viewer.locator(".sidebar").get_by_role("link", name="HTTP cache").click()
    viewer.locator("tr", has_text="/v1/config").get_by_role("button").click()
    expect(viewer.locator("tr.details")).to_contain_text("passwordMinLength")
    link(viewer, "in the HTTP cache").click()
    expect(viewer.locator("tr.details mark")).to_have_count(1)
    link(viewer, "Gallery").click()
    expect(viewer.locator("img").first).not_to_have_js_property("naturalWidth", 0)
