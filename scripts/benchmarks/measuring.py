"""Times commands side by side."""

import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Measure:
    seconds: float
    largest_mb: float
    """The peak of the largest process."""
    total_mb: float
    """The peak of all processes added up, with shared pages counted in each."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.largest_mb:.0f} MB ({self.total_mb:.0f} MB in all)"


def compare(commands: Sequence[Command], rounds: int) -> list[Measure]:
    """Runs the commands in turn, after one round that warms the caches. Gives each one's median time."""
    runs = [[_run(command) for command in commands] for _ in range(rounds + 1)][1:]
    return [
        Measure(
            statistics.median(run.seconds for run in column),
            max(run.largest_mb for run in column),
            max(run.total_mb for run in column),
        )
        for column in zip(*runs, strict=True)
    ]


def _run(command: Command) -> Measure:
    if command[0] == "kingfisher":
        # It leaves these behind in its copy, and crashes on them the next time.
        for index in Path(command[2]).rglob("*-shm"):
            index.unlink()
    if "--out" in command:
        # `extract` takes only a new folder.
        shutil.rmtree(command[command.index("--out") + 1], ignore_errors=True)
    peaks: dict[str, float] = {}
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    watcher = threading.Thread(target=_watch, args=(child, peaks))
    watcher.start()
    status = child.wait()
    seconds = time.perf_counter() - start
    watcher.join()
    if status < 0 or status == 2:
        sys.exit(f"{command[0]} failed with status {status}")
    return Measure(seconds, max(peaks.values(), default=0), sum(peaks.values()))


def _watch(child: subprocess.Popen[bytes], peaks: dict[str, float]) -> None:
    """Reads each process's own high-water mark, since rusage would include this script's."""
    while child.returncode is None:
        time.sleep(0.02)
        try:
            for pid in [str(child.pid), *Path(f"/proc/{child.pid}/task/{child.pid}/children").read_text().split()]:
                for line in Path(f"/proc/{pid}/status").read_text().splitlines():
                    if line.startswith("VmHWM:"):
                        peaks[pid] = int(line.split()[1]) / 1024
        except OSError:
            continue
