"""Measures residue's speed and memory. The full set writes about 14 GB of evidence, and keeps it."""

import argparse
import json
import shutil
import sys
import tempfile
import zlib
from pathlib import Path

from benchmarks import evidence, phone
from benchmarks.churn import churn
from benchmarks.measuring import Command, compare

ROOT = Path(__file__).resolve().parents[2]
PATTERNS = [
    r"(?i)pass(word|wd)", r"(?i)(access|refresh)_?token", r"(?i)bearer \S{20}", r"eyJ[\w-]{10,}\.eyJ",
    r"AKIA\w{16}", r"sk_live_\w{24}", "PRIVATE KEY",
]


class Benchmarks:
    def __init__(self, residue: Path, folder: Path, rounds: int) -> None:
        self.residue, self.folder, self.rounds = residue, folder, rounds

    def image(self) -> None:
        source = evidence.image(self.folder, 30)
        commands = [self._scan(source), _ripgrep(source), self._scan(source, "--jobs", "1"),
                    self._scan(source, canaries=1000), *self._kingfisher(source)]
        ours, ripgrep, one_worker, thousand, *peer = compare(commands, self.rounds)
        self._expect_canaries(evidence.PLANTED)
        print(f"30 apps: {ours}; {ours.seconds / ripgrep.seconds:.1f} times ripgrep's {ripgrep.seconds:.2f} s")
        print(f"all workers against one: {one_worker.seconds / ours.seconds:.2f} times as fast")
        print(f"1,000 canaries against 10: {thousand.seconds / ours.seconds:.2f} times the time")
        for measure in peer:
            print(f"30 apps against Kingfisher: {ours.seconds / measure.seconds:.2f} of its {measure}")

    def churn(self) -> None:
        self.time(churn(self.folder))
        self._expect_canaries(evidence.PLANTED)

    def time(self, source: Path) -> None:
        commands = [self._scan(source, "--no-ocr"), _ripgrep(source), *self._kingfisher(source)]
        ours, ripgrep, *peer = compare(commands, self.rounds * 5)
        print(f"{source.name}: {ours}; {ours.seconds / ripgrep.seconds:.1f} times ripgrep's {ripgrep.seconds:.3f} s")
        for measure in peer:
            print(f"against Kingfisher: {ours.seconds / measure.seconds:.2f} of its {measure}")

    def scale(self) -> None:
        small, large = compare([self._scan(evidence.image(self.folder, apps)) for apps in (30, 300)], self.rounds)
        self._expect_canaries(evidence.PLANTED)
        print(f"300 apps: {large}; {large.seconds / small.seconds:.1f} times the time and "
              f"{large.largest_mb / small.largest_mb:.2f} times the memory of 30")

    def files(self) -> None:
        tree, archive = evidence.small_files(self.folder, 800_000), evidence.small_files_zip(self.folder, 800_000)
        commands = [_ripgrep(tree), self._scan(tree), self._scan(archive), self._scan(archive, "--app", "com.example.app7")]
        ripgrep, folder, zipped, one_app = compare(commands, self.rounds)
        self._expect_canaries(1)
        for name, measure in (("folder", folder), ("zip", zipped)):
            print(f"800,000 files as a {name}: {measure}; "
                  f"{measure.seconds / ripgrep.seconds:.1f} times ripgrep's {ripgrep.seconds:.2f} s")
        print(f"one app of the zip: {one_app}; {one_app.seconds / zipped.seconds:.2f} of the whole")

    def large(self) -> None:
        for name, source in (("5 GB video", evidence.video(self.folder, 5120)),
                             ("2 GB database", evidence.large_database(self.folder, 2048))):
            (measure,) = compare([self._scan(source)], self.rounds)
            self._expect_canaries(1)
            print(f"{name}: {measure}")

    def keys(self) -> None:
        plain, locked = compare([self._scan(evidence.shipped_app(self.folder, count), "--jobs", "1")
                                 for count in (0, 1000)], self.rounds)
        print(f"a 100 MB executable and 1,000 ciphertexts, one worker: {locked}; {locked.seconds - plain.seconds:.1f} s more")

    def commands(self) -> None:
        """Each command that reads evidence or a report, on one app and on a phone of 100,000 files."""
        for apps in (1, 50):
            source, report, out = phone.phone(self.folder, apps), self.folder / "report.json", self.folder / "extracted"
            (scan,) = compare([self._scan(source, "--no-ocr")], self.rounds)
            self._expect_canaries(min(apps, evidence.PLANTED))
            print(f"{apps * 2000:,} files, scan: {scan}")
            fingerprint = json.loads(report.read_text())["findings"][0]["fingerprint"]
            canaries: Command = ["--canaries", evidence.canaries(self.folder, 10)]
            one_app = ["--app", "com.example.app0"]
            commands: dict[str, Command] = {
                "scan --html": ["scan", source, *canaries, "--html", self.folder / "report.html"],
                "scan --app": ["scan", source, *one_app],
                "show --report": ["show", source, fingerprint, *canaries, "--report", report],
                "search --app": ["search", source, evidence.canary(0), *one_app],
                "apps": ["apps", source],
                "diff": ["diff", report, report],
                "merge": ["merge", report, report, "--json", self.folder / "merged.json"],
                "logout --app": ["logout", source, source, *one_app],
                "extract": ["extract", source, "--out", out],
            }
            for name, arguments in commands.items():
                (measure,) = compare([[self.residue, *arguments]], self.rounds)
                print(f"  {name}: {measure}; {measure.seconds / scan.seconds:.2f} of the scan")

    def shapes(self) -> None:
        pages = 200
        sources = [phone.token_files(self.folder, 3000), phone.many_findings(self.folder, 200_000), phone.text_pdf(self.folder, pages)]
        tokens, findings, pdf = compare([self._scan(source) for source in sources], self.rounds)
        self._expect_canaries(1)
        print(f"3,000 files with a token each: {tokens}")
        print(f"200,000 findings: {findings}")
        print(f"a PDF of {pages} pages of text: {pdf.seconds / pages * 1000:.1f} ms a page")

    def startup(self) -> None:
        def write(path: Path) -> None:
            shutil.copytree(ROOT / "Samples/leaky-v1", path, ignore=shutil.ignore_patterns("SplashBoard"))

        source = evidence.kept(self.folder / "container", write)
        ours, *peer = compare([self._scan(source), *self._kingfisher(source)], self.rounds * 5)
        print(f"one small container: {ours.seconds:.3f} s")
        for measure in peer:
            print(f"against Kingfisher: {ours.seconds / measure.seconds:.2f} of its {measure.seconds:.3f} s")

    def _scan(self, source: Path, *options: str, canaries: int = 10) -> Command:
        return [self.residue, "scan", source, "--canaries", evidence.canaries(self.folder, canaries),
                "--json", self.folder / "report.json", *options]

    def _kingfisher(self, source: Path) -> list[Command]:
        """It gets a copy, since it rewrites SQLite's side files. The two --no- options keep it off the network."""
        if not shutil.which("kingfisher"):
            return []
        copy = evidence.kept(self.folder / f"copy-of-{zlib.crc32(bytes(source))}", lambda path: shutil.copytree(source, path))
        return [["kingfisher", "scan", copy, "--no-validate", "--no-update-check", "--git-history", "none", "-q"]]

    def _expect_canaries(self, count: int) -> None:
        report = json.loads((self.folder / "report.json").read_text())
        found = {finding["canary"] for finding in report["findings"] if finding["rule"] == "canary"}
        if len(found) != count or report["coverage"]["gaps"]:
            sys.exit(f"found {len(found)} of {count} canaries, with {len(report['coverage']['gaps'])} gaps")


def _ripgrep(source: Path) -> Command:
    return ["rg", "-uuu", "-a", "-c", "--no-unicode", *(f"-e{pattern}" for pattern in PATTERNS), source]


def main() -> None:
    names = ["churn", "image", "scale", "files", "large", "keys", "commands", "shapes", "startup"]
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}; default all")
    parser.add_argument("--time", type=Path, metavar="FOLDER", help="time this folder; no part runs unless it is named")
    parser.add_argument("--residue", type=Path, default=ROOT / ".build/release/residue")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()) / "residue-benchmark")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if set(options.names) - set(names):
        parser.error(f"choose from {', '.join(names)}")
    if not options.residue.is_file() or not shutil.which("rg"):
        parser.error("build with scripts/demo and install ripgrep first")
    benchmarks = Benchmarks(options.residue.resolve(), options.folder, options.rounds)
    if options.time:
        benchmarks.time(options.time.resolve())
    for name in options.names or ([] if options.time else names):
        getattr(benchmarks, name)()


main()
