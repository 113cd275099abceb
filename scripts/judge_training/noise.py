"""Makes tables whose names and values are all by chance.

An app has thousands of small records that resemble no example. Without many such tables, the model takes an unknown name
over a number for one more abbreviation of a measurement.
"""

import re
from random import Random
from string import ascii_lowercase

from .examples import Column, Example
from .naming import words_of
from .values import Values
from .variation import STRUCTURAL

NUMBERS = ["count", "small", "decimal", "0..100", "10..40", "40..190", "2..900", "0.0..9.0", "0.0..99.0", "20.0..99.0"]
OTHERS = ["word", "word", "word", "handle", "time", "id", "label", "log", "url", "scribble"]


class Noise:
    def __init__(self, examples: list[Example], values: Values, random: Random) -> None:
        self.values, self.random = values, random
        telling: set[str] = set()
        plain = set(values.words)
        for example in examples:
            for column in example.columns:
                words = {word for path in (column.path, *column.other_paths) for word in words_of(path[-1])}
                (telling if column.label else plain).update(words)
            (telling if example.labels else plain).update(words_of(example.path[-1]))
        # A word that names private data somewhere must not be taught as noise.
        self.telling = telling - STRUCTURAL
        self.words = sorted(word for word in plain - self.telling if re.fullmatch("[a-z]{3,}", word))

    def word(self) -> str:
        """A known word, two halves of known words, or a few letters."""
        random = self.random
        first, second = random.choices(self.words, k=2)
        letters = "".join(random.choices(ascii_lowercase, k=random.randint(1, 4)))
        spliced = first[: random.randint(2, 5)] + second[-random.randint(2, 5) :]
        word = random.choice([first, first, first, spliced, spliced, letters, letters, self.values.nonsense()])
        return first if word in self.telling else word

    def name(self) -> str:
        plain = self.random.choice(sorted(STRUCTURAL))
        word = self.word()
        return self.random.choice([word, word, word, f"{word}_{self.word()}", f"{word}_{plain}", plain])

    def column(self, kinds: list[str]) -> Column:
        kind = self.random.choice(kinds)
        name = self.name() + ("[]" if self.random.random() < 0.08 else "")
        return Column((name,), choices=(self.word(), self.word())) if kind == "word" else Column((name,), kind)

    def table(self) -> tuple[str, list[Column]]:
        """Its name and its columns."""
        random = self.random
        if random.random() < 0.2:
            # A sensor's log has many series of numbers under terse names, and so has a wearable's.
            series = [self.column(NUMBERS) for _ in range(random.randint(1, 9))]
            return self.name(), [Column((random.choice(["time", "ts", "date", "id"]),)), *series]
        return self.name(), [self.column(NUMBERS + OTHERS) for _ in range(random.choice([1, 1, 1, 2, 3, 4, 7]))]
