"""Writes an example's names as another programmer might have: in another style, with other words, in another language."""

import re
from random import Random

Glossary = dict[str, dict[str, list[str]]]
STYLES = [*["as written"] * 4, *["snake", "camel"] * 3, "pascal", "core data", "upper", "joined", "spaced", "terse"]


def words_of(name: str) -> list[str]:
    if re.fullmatch(r"Z[A-Z_0-9]{2,}", name):
        name = name[1:]
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^A-Z_\W]+", name)] or [name]


class Naming:
    """One programmer's habits. The same name always comes out the same."""

    def __init__(self, random: Random, glossary: Glossary, language: str, may_translate_to: list[str]) -> None:
        self.random = random
        self.glossary = glossary if language == "en" else {}
        self.style = random.choice(STYLES)
        is_translated = language == "en" and may_translate_to and random.random() < 0.22
        self.language = random.choice(may_translate_to) if is_translated else language
        self.swapped_share = 0.9 if is_translated else random.choice([0, 0, 0.2, 0.5])
        self.known: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        if name not in self.known:
            bare = name.removesuffix("[]")
            self.known[name] = name if bare == "*" else self.styled(bare) + name[len(bare) :]
        return self.known[name]

    def swapped(self, words: list[str]) -> list[str]:
        """The longest run of words that the glossary knows is swapped first."""
        for length in (3, 2, 1):
            term = "_".join(words[:length])
            concept = self.glossary.get(term) or self.glossary.get(term.removesuffix("s"))
            if len(words) >= length and concept and self.random.random() < self.swapped_share:
                word = self.random.choice(concept.get(self.language, concept["en"]))
                return word.split("_") + self.swapped(words[length:])
        return words[:1] + self.swapped(words[1:]) if words else []

    def styled(self, name: str) -> str:
        own = words_of(name)
        words = self.swapped(own)
        if self.style == "terse":
            words = [self.shortened(word) for word in words]
        if self.style == "as written" and words == own:
            return name
        match self.style:
            case "camel":
                return words[0] + "".join(word.title() for word in words[1:])
            case "pascal":
                return "".join(word.title() for word in words)
            case "core data":
                return "Z" + "".join(words).upper()
            case "upper":
                return "_".join(words).upper()
            case "joined":
                return "".join(words)
            case "spaced":
                return " ".join(words).capitalize()
            case _:
                return "_".join(words)

    def shortened(self, word: str) -> str:
        if len(word) <= 5 or self.random.random() < 0.5:
            return word
        return self.random.choice([word[:4], word[0] + re.sub("[aeiou]", "", word[1:])])
