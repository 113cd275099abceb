"""The HTML report, as a reader uses it."""

import itertools
import plistlib
import string
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Page, expect

from command import CANARIES, SAMPLES, container, load, residue

MARKUP = "</script><img src=x onerror=alert(1)><!--\"'&amp;"


@dataclass
class Output:
    url: str
    json: Any


def write(folder: Path, *arguments: str | Path) -> Output:
    residue(*arguments, "--html", folder / "out.html", "--json", folder / "out.json")
    return Output((folder / "out.html").as_uri(), load(folder / "out.json"))


@pytest.fixture(scope="module")
def sample(tmp_path_factory: pytest.TempPathFactory) -> Output:
    return write(
        tmp_path_factory.mktemp("sample"), "scan", SAMPLES / "leaky-v1", "--canaries", CANARIES, "--reveal"
    )


def test_filters(page: Page, sample: Output) -> None:
    page.goto(sample.url)
    findings, cards = sample.json["findings"], page.locator(".finding")
    expect(cards).to_have_count(len(findings))
    for name in ("severity", "app", "carver"):
        value = findings[0][name]
        page.select_option(f"[name={name}]", value)
        expect(cards).to_have_count(sum(finding[name] == value for finding in findings))
        page.select_option(f"[name={name}]", "")
    page.select_option("[name=state]", "remnant")
    expect(cards).to_have_count(sum(f["occurrences"][-1]["state"] == "remnant" for f in findings))
    page.get_by_text("Clear filters").click()
    page.keyboard.type(findings[0]["fingerprint"].upper())
    expect(cards).to_have_count(1)


def test_counts_lead_to_their_findings(page: Page, sample: Output) -> None:
    page.goto(sample.url)
    links = page.locator("a.tile small, a.mark").all()
    assert len(links) > 3
    for link in links:
        link.click()
        expect(page.locator(".finding")).to_have_count(int(link.inner_text().split()[0]))


def test_links_reach_a_finding_behind_a_filter(page: Page, sample: Output) -> None:
    anchor = "#f-" + sample.json["findings"][-1]["fingerprint"]
    page.goto(sample.url + anchor)
    expect(page.locator(f"{anchor} .body")).to_be_in_viewport()
    page.fill("[name=search]", "matches nothing at all")
    page.locator(".places a").first.click()
    expect(page.locator(".finding[open] .body")).to_be_in_viewport()
    assert page.evaluate(
        "[...document.querySelectorAll('a[href^=\"#\"]')].every((a) => document.getElementById(a.hash.slice(1)))"
    )


def test_issues_lead_and_reach_their_findings(page: Page, sample: Output) -> None:
    page.goto(sample.url)
    issues = sample.json["issues"]
    expect(page.locator(".issue h3")).to_have_text([f"{n}. {issue['title']}" for n, issue in enumerate(issues, 1)])
    page.locator(".worst a").first.click()
    expect(page.locator("#issue-1")).to_be_in_viewport()
    page.select_option("[name=issue]", "3")
    expect(page.locator(".finding")).to_have_count(len(issues[2]["findings"]))
    page.get_by_text("Expand all").click()
    expect(page.locator("#list .excerpt").first).to_contain_text("→")
    expect(page.locator("#list")).not_to_contain_text("residue show")


def test_a_shared_value_leads_to_its_other_places(page: Page, tmp_path: Path) -> None:
    passwords = {"first": "Fake-pw-71!", "second": "Fake-pw-71!", "third": "Fake-pw-72!"}
    files = {f"Documents/{name}.plist": plistlib.dumps({"password": value}) for name, value in passwords.items()}
    page.goto(write(tmp_path, "scan", container(tmp_path / "app", "com.example.same", files)).url)
    page.get_by_text("Expand all").click()
    page.get_by_text("Show them").first.click()
    expect(page.locator(".finding")).to_have_count(2)


def test_copy_as_markdown_by_keyboard(page: Page, sample: Output) -> None:
    finding = next(finding for finding in sample.json["findings"] if finding["rule"] == "canary")
    page.goto(sample.url)
    card = page.locator("#f-" + finding["fingerprint"])
    card.locator("summary").press("Enter")
    card.get_by_text("Copy as Markdown").press("Enter")
    expect(card.get_by_role("button", name="Copied")).to_be_visible()
    text, seen = page.evaluate("navigator.clipboard.readText()"), finding["occurrences"][0]
    assert text.startswith("## ") and seen["path"] in text and "(https://cwe.mitre.org/" in text
    assert seen["value"] in card.inner_text() and seen["value"] not in text


def test_phone_width(page: Page, sample: Output) -> None:
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(sample.url)
    page.get_by_text("Expand all").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_print_has_every_finding(page: Page, sample: Output) -> None:
    page.goto(sample.url)
    page.fill("[name=search]", "matches nothing at all")
    page.evaluate(
        "addEventListener('beforeprint', () => window.printed = document.querySelectorAll('.line').length)"
    )
    page.pdf()
    assert page.evaluate("window.printed") == len(sample.json["findings"])
    expect(page.locator(".finding")).to_have_count(0)


def test_clean_report(page: Page, tmp_path: Path) -> None:
    page.goto(write(tmp_path, "scan", SAMPLES / "clean", "--allow-gaps").url)
    expect(page.locator(".verdict")).to_contain_text("passed")
    assert page.pdf().startswith(b"%PDF")


def test_diff(page: Page, tmp_path: Path) -> None:
    diff = write(tmp_path, "diff", SAMPLES / "leaky-v1", SAMPLES / "leaky-v2", "--canaries", CANARIES)
    page.goto(diff.url)
    for status in ("new", "fixed", "unchanged"):
        page.locator(f"a.tile.{status}").click()
        expect(page.locator(".finding")).to_have_count(diff.json["summary"][status])


def test_markup_in_evidence_is_inert(page: Page, tmp_path: Path) -> None:
    name = "<img src=x onerror=alert(1)>"
    files = {
        f"Documents/{name}.plist": plistlib.dumps({MARKUP: {"password": f"<b>Fake-7{MARKUP[::-1]}"}}),
        f"Documents/{name}.sqlite": b"SQLite format 3\0" + bytes(range(200)),
    }
    report = write(tmp_path, "scan", container(tmp_path / name, "com.example." + name, files), "--reveal")
    assert report.json["coverage"]["gaps"]
    page.goto(report.url)
    page.get_by_text("Expand all").click()
    expect(page.locator("#list")).to_contain_text(MARKUP)
    expect(page.locator("#gaps")).to_contain_text(name)
    expect(page.locator("img, pre b")).to_have_count(0)


def test_twenty_thousand_findings(page: Page, tmp_path: Path) -> None:
    names = ["".join(letters) for letters in itertools.product(string.ascii_lowercase, repeat=2)]
    content = plistlib.dumps({f"user_{name}": {"password": "Fake-pw-71!"} for name in names[:100]})
    files = {f"Documents/store_{name}.plist": content for name in names[:200]}
    report = write(tmp_path, "scan", container(tmp_path / "app", "com.example.many", files))
    findings = report.json["findings"]
    assert len(findings) == 20_000
    page.goto(report.url)
    # Drawing a page at a time is what keeps it quick.
    expect(page.locator(".finding")).to_have_count(100)
    page.get_by_text("Show more").click()
    expect(page.locator(".finding")).to_have_count(200)
    page.fill("[name=search]", "user_ab")
    expect(page.locator("#count")).to_contain_text("200 of 20,000")
    anchor = "#f-" + findings[-1]["fingerprint"]
    page.goto(report.url + anchor)
    expect(page.locator(f"{anchor} .body")).to_be_in_viewport()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    printed = page.locator(".line").count()
    expect(page.locator(".lines .muted")).to_contain_text(f"{20_000 - printed:,} more")
