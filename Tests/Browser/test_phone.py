"""The HTML report of a device with many apps."""

import plistlib
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect

from command import container, load, residue
from test_handover import printed_pages

SECRET = {"Documents/login.plist": plistlib.dumps({"password": "Fake-pw-71!"})}
HARMLESS = {"Documents/theme.plist": plistlib.dumps({"theme": "dark"})}
APPS = {
    "com.example.bank": SECRET,
    "com.example.torn": {"Documents/torn.sqlite": b"SQLite format 3\0" + bytes(range(200))},
    **{f"com.example.quiet{number:02}": HARMLESS for number in range(30)},
    **{f"com.apple.service{number:02}": SECRET for number in range(40)},
}


def scanned(folder: Path, apps: dict[str, dict[str, bytes]]) -> Path:
    """The page of a device that has these apps. The JSON report lies beside it."""
    for number, (app, files) in enumerate(apps.items()):
        name = f"00000000-0000-4000-8000-{number:012}"
        container(folder / "phone/private/var/mobile/Containers/Data/Application" / name, app, files)
    residue("scan", folder / "phone", "--html", folder / "out.html", "--json", folder / "out.json")
    return folder / "out.html"


@pytest.fixture(scope="module")
def report(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return scanned(tmp_path_factory.mktemp("phone"), APPS)


def test_the_page_leads_with_filters_and_apps(page: Page, report: Path) -> None:
    page.goto(report.as_uri())
    rows = page.locator("#apps > .app > summary")
    expect(rows.first).to_have_text("failedcom.example.bank1 high")
    expect(rows.nth(1)).to_have_text("incompletecom.example.torn1 not read")
    expect(rows.last).to_have_text("failediOS and Apple's apps40 high")
    expect(page.locator(".app")).to_have_count(33)
    expect(page.locator("#filters")).to_be_in_viewport()
    expect(rows.first).to_be_in_viewport()
    expect(page.locator(".issue:visible, .finding")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollHeight") < 3 * 720
    rows.first.click()
    expect(page.locator(".issue:visible")).to_have_count(1)
    rows.nth(1).click()
    expect(page.locator(".app[open]").last).to_contain_text("Documents/torn.sqlite")
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_findings_are_listed_when_asked_for(page: Page, report: Path) -> None:
    page.goto(report.as_uri())
    page.fill("[name=search]", "example.bank")
    expect(page.locator(".finding")).to_have_count(1)
    page.get_by_text("Clear filters").click()
    expect(page.locator(".finding")).to_have_count(0)
    page.get_by_text("List the findings").click()
    expect(page.locator(".finding")).to_have_count(41)
    expect(page.locator(".finding").first).to_be_visible()


def test_links_open_the_folds(page: Page, report: Path) -> None:
    page.goto(report.as_uri() + "#issue-30")
    expect(page.locator("#issue-30")).to_be_in_viewport()
    page.locator("#issue-30 .places a").click()
    expect(page.locator(".finding[open] .body")).to_be_in_viewport()
    page.locator(".worst a").first.click()
    expect(page.locator("#issue-1")).to_be_in_viewport()


def test_paper_has_every_app_and_finding(page: Page, report: Path) -> None:
    page.goto(report.as_uri())
    text = "".join(printed_pages(page)).replace(" ", "")
    findings = load(report.with_suffix(".json"))["findings"]
    assert all(finding["fingerprint"][:12] in text for finding in findings)
    assert all(words in text for words in [*APPS, "torn.sqlite", "MASTG-TEST", "Datainventory"])
    expect(page.locator("details[open]")).to_have_count(0)
    expect(page.locator("#findings + #apps")).to_have_count(1)


def test_apps_open_and_print_without_scripts(browser: Browser, report: Path) -> None:
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(report.as_uri())
        assert "41. " in " ".join(printed_pages(page))
        page.locator(".app > summary").first.click()
        expect(page.locator("#issue-1")).to_be_visible()


def test_an_issue_past_the_limit_leads_to_its_findings(page: Page, tmp_path: Path) -> None:
    page.goto(scanned(tmp_path, {f"com.example.app{number}": SECRET for number in range(301)}).as_uri() + "#issue-301")
    expect(page.locator("article.issue")).to_have_count(300)
    page.locator("#issue-301 a").click()
    expect(page.locator(".finding")).to_have_count(1)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".line")).to_have_count(301)
