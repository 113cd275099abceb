"""Measures a network on examples that it was not trained on."""

from dataclasses import dataclass

import numpy as np

from .features import Dataset, Floats

SURE, UNSURE = 0.0, -2.0
"""The thresholds of Sources/Detection/Meaning/Classifying/Classification.swift, divided by 128."""


@dataclass
class Result:
    found: int = 0
    missed: int = 0
    false: int = 0
    private: int = 0
    private_passing: int = 0
    harmless: int = 0
    harmless_stopped: int = 0

    def __add__(self, other: "Result") -> "Result":
        return Result(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    def __str__(self) -> str:
        def share(part: int, whole: int) -> str:
            return f"{100 * part / max(whole, 1):4.1f}%"

        return (
            f"kinds found {share(self.found, self.found + self.missed)}, "
            f"claims true {share(self.found, self.found + self.false)}, "
            f"private files that pass {share(self.private_passing, self.private)}, "
            f"harmless ones that fail or need review {share(self.harmless_stopped, self.harmless)}"
        )


def by_file(data: Dataset, numbers: Floats) -> Floats:
    """The greatest of the numbers in each file, over the columns that have a target."""
    result = np.full((data.file_of_column.max() + 1, numbers.shape[1]), -np.inf, np.float32)
    np.maximum.at(result, data.file_of_column, np.where(np.isnan(data.targets), -np.inf, numbers))
    return result


def evaluate(data: Dataset, scores: Floats) -> Result:
    targets, best = by_file(data, data.targets), by_file(data, scores)
    is_there, is_absent, is_claimed = targets[:, :-2] == 1, targets[:, :-2] == 0, best[:, :-2] >= SURE
    is_private, is_harmless, is_stopped = targets[:, -2] == 1, targets[:, -2] == 0, best[:, -2] >= UNSURE
    counts = [
        *(is_there & is_claimed, is_there & ~is_claimed, is_absent & is_claimed),
        *(is_private, is_private & ~is_stopped, is_harmless, is_harmless & is_stopped),
    ]
    return Result(*(int(count.sum()) for count in counts))
