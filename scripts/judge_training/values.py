"""Makes up the values of a column. How they are written is drawn once for each column, as in a real store."""

import base64
import re
import uuid
from collections.abc import Callable
from random import Random
from typing import Any

from .examples import Column, read_values

Maker = Callable[[], Any]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
PROSE = {
    *("chat", "mail", "subject", "diary", "note", "task", "event", "search", "payment-note", "post", "bio", "review"),
    *("headline", "article", "description", "product", "media-title", "page-title", "notice", "advert", "technical"),
}
# Testers type the same few words into every field, so these say nothing about a column.
THROWAWAY = ["test", "Test", "test 1", "Test 2", "hello", "Hello world", "foo", "foo bar", "asdf", "abc", "Lorem ipsum dolor sit amet", "Some text here", "This is a test", "Example", "Sample text", "Another one", "New item", "First", "Second", "string", "Demo", "Untitled"]


def kind_by_name(name: str, random: Random) -> str:
    """The kind of a column for which the example gives none."""
    for pattern, kind in [
        (r"(?i)uuid|guid", "uuid"),
        (r"(?i:^z?id$|_id$|^z\w+id$|^_?pk$)|I[dD]s?$", "id"),
        (r"_at$|At$|_on$|(?i:date|time|^ts$|created|updated|modified)", "time"),
        (r"^(is|has|can|Is|Z?IS|ZHAS)[A-Z_]|(?i:enabled)", "flag"),
        (r"(?i)count$|^num", "count"),
    ]:
        if re.search(pattern, name):
            return kind
    return random.choice(["small", "small", "small", "flag", "word", "count"])


def polyline(points: list[tuple[float, float]]) -> str:
    text, last = "", (0, 0)
    for point in ((round(latitude * 1e5), round(longitude * 1e5)) for latitude, longitude in points):
        for step in (point[0] - last[0], point[1] - last[1]):
            bits = ~(step << 1) if step < 0 else step << 1
            while bits >= 32:
                text, bits = text + chr((32 | bits & 31) + 63), bits >> 5
            text += chr(bits + 63)
        last = point
    return text


class Values:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.texts = read_values()
        english = " ".join(text for kind in sorted(PROSE) for text in self.texts[kind]["en"])
        self.words: list[str] = sorted(set(re.findall(r"\b[a-z]{3,12}\b", english)))

    def word(self) -> str:
        return self.random.choice(self.words)

    def nonsense(self) -> str:
        """A word that the model has never met."""
        choice = self.random.choice
        return "".join(choice("bcdfghjklmnprstvwz") + choice("aeiou") for _ in range(self.random.randint(2, 4)))

    def maker(self, column: Column, language: str) -> Maker:
        if column.choices:
            choices = [self.typed(choice) for choice in column.choices]
            return lambda: self.random.choice(choices)
        name = column.path[-1].removesuffix("[]")
        kind = column.kind or kind_by_name(name, self.random)
        if kind in self.texts:
            return self.text(kind, language, is_html="html" in name.lower())
        if bounds := re.fullmatch(r"(-?[\d.]+?)\.\.(-?[\d.]+)", kind):
            return self.number(bounds[1], bounds[2])
        maker: Maker = getattr(self, "make_" + kind.replace("-", "_"))()
        return maker

    def knows(self, kind: str) -> bool:
        is_range = re.fullmatch(r"-?\d+(\.\d+)?\.\.-?\d+(\.\d+)?", kind) is not None
        return is_range or kind in self.texts or hasattr(self, "make_" + kind.replace("-", "_"))

    @staticmethod
    def typed(text: str) -> Any:
        if text in ("true", "false"):
            return text == "true"
        return int(text) if re.fullmatch(r"-?(0|[1-9]\d{0,15})", text) else text

    def text(self, kind: str, language: str, is_html: bool) -> Maker:
        random = self.random
        pool = self.texts[kind].get(language, self.texts[kind]["en"])
        is_foreign = language != "en" and language not in self.texts[kind]
        draw = random.random()
        if kind in PROSE and draw < 0.08:
            pool = THROWAWAY
        # Real texts are mostly about things that the lists never mention.
        strangeness = 0.9 if is_foreign else random.choice([0, 0, 0.2, 0.4, 0.8])
        if kind not in PROSE and kind not in ("log", "label"):
            strangeness = 0.9 if draw < 0.4 and kind not in ("currency", "ticker") else 0

        def strange(match: re.Match[str]) -> str:
            if random.random() >= strangeness:
                return match[0]
            word = self.word() if kind in PROSE and not is_foreign and random.random() < 0.5 else self.nonsense()
            return word.title() if match[0][0].isupper() else word

        def make() -> str:
            text = random.choice(pool)
            text = re.sub(r"[A-Za-z]{2,}" if is_foreign else r"[A-Za-z]{4,}", strange, text) if strangeness else text
            return f"<p>{text}</p>" if is_html or kind in ("mail", "post", "article", "note") and draw > 0.9 else text

        return make

    def number(self, low: str, high: str) -> Maker:
        bounds = sorted((float(low), float(high)))
        # Apps store the same reading in other units, and with more or fewer decimals.
        scale = self.random.choice([1] * 12 + [10, 1000, 0.1])
        decimals = self.random.choice([1, 1, 2, 2, 3, 6] if "." in low + high else [0] * 9 + [2])
        return lambda: round(self.random.uniform(*bounds) * scale, decimals or None)

    def one_of(self, *makers: Maker) -> Maker:
        return self.random.choice(makers)

    def between(self, low: int, high: int) -> Maker:
        return lambda: self.random.randint(low, high)

    def hexadecimal(self, length: int) -> str:
        return f"{self.random.getrandbits(4 * length):0{length}x}"

    def day(self, first: int, last: int) -> Maker:
        layout = self.random.choice(["{y}-{m:02}-{d:02}"] * 5 + ["{d:02}.{m:02}.{y}", "{m}/{d}/{y}", "{d} {name} {y}"])
        integer = self.random.randint
        return lambda: layout.format(
            y=integer(first, last), m=integer(1, 12), d=integer(1, 28), name=self.random.choice(MONTHS)
        )

    def make_id(self) -> Maker:
        size = 10 ** self.random.choice([1, 2, 3, 4, 5, 7, 9, 12, 18])
        number = self.between(size // 10, size)
        return self.one_of(number, number, number, self.make_uuid(), self.make_hex())

    def make_uuid(self) -> Maker:
        return lambda: str(uuid.UUID(int=self.random.getrandbits(128)))

    def make_hex(self) -> Maker:
        length = self.random.choice([8, 12, 24, 32, 40])
        return lambda: self.hexadecimal(length)

    def make_token(self) -> Maker:
        return lambda: base64.b64encode(self.random.randbytes(24)).decode()

    def make_blob(self) -> Maker:
        return lambda: "\x01\x02" + self.hexadecimal(4)

    def make_handle(self) -> Maker:
        return lambda: (
            self.nonsense() + self.random.choice(["", "", "_" + self.word(), str(self.random.randint(1, 99))])
        )

    def make_scribble(self) -> Maker:
        length = self.random.choice([1, 1, 2, 3])
        return lambda: " ".join(self.random.choice([self.word, self.nonsense])() for _ in range(length))

    def make_ip(self) -> Maker:
        return lambda: f"192.0.2.{self.random.randint(1, 250)}"

    def make_iban(self) -> Maker:
        return lambda: f"ZZ00{self.random.randrange(10**17, 10**18)}"

    def make_version(self) -> Maker:
        return lambda: ".".join(str(self.random.randint(0, 12)) for _ in range(3))

    def make_color(self) -> Maker:
        return lambda: "#" + self.hexadecimal(6)

    def make_path(self) -> Maker:
        folder = self.random.choice(["", "", "/var/mobile/", "images/"])
        return lambda: folder + self.word() + self.random.choice([".jpg", ".pdf", ".m4a", ".txt", ".png"])

    def make_word(self) -> Maker:
        style = self.random.choice([str.lower, str.lower, str.upper, str.title])
        words = ["_".join(self.word() for _ in range(self.random.choice([1, 1, 2]))) for _ in range(3)]
        return lambda: style(self.random.choice(words))

    def make_flag(self) -> Maker:
        return self.one_of(lambda: self.random.random() < 0.5, self.between(0, 1))

    def make_small(self) -> Maker:
        return self.between(0, self.random.choice([3, 10, 30, 100]))

    def make_count(self) -> Maker:
        return self.between(0, 10 ** self.random.randint(1, 5))

    def make_decimal(self) -> Maker:
        return self.number("0.0", str(self.random.choice([1, 10, 100, 100, 1000])))

    def make_money(self) -> Maker:
        size, low = self.random.choice([20, 100, 3000, 90000]), self.random.choice([0, 0, -1])

        def amount() -> float:
            return round(self.random.uniform(low, 1) * size, 2)

        texts = self.one_of(lambda: f"{amount():.2f}".replace(".", ","), lambda: f"${amount():,.2f}")
        return self.one_of(amount, amount, amount, lambda: f"{amount():.2f}", lambda: round(amount() * 100), texts)

    def make_duration(self) -> Maker:
        seconds = self.between(1, self.random.choice([60, 600, 4000, 400000]))
        return self.one_of(seconds, seconds, self.number("0.0", "900.0"), self.make_clock())

    def make_accuracy(self) -> Maker:
        return self.one_of(self.between(3, 100), self.number("2.0", "65.0"))

    def make_clock(self) -> Maker:
        return lambda: f"{self.random.randint(0, 23):02}:{self.random.randint(0, 59):02}"

    def make_time(self) -> Maker:
        day, clock, seconds = self.day(2011, 2026), self.make_clock(), self.between(13 * 10**8, 18 * 10**8)

        def iso() -> str:
            return f"20{self.random.randint(11, 26)}-0{self.random.randint(1, 9)}-{self.random.randint(10, 28)}T{clock()}:11Z"

        return self.one_of(
            *(seconds, seconds, lambda: seconds() * 1000 + 17, lambda: seconds() - 978307200.25),
            *(iso, iso, iso, lambda: f"{day()} {clock()}"),
        )

    def make_date(self) -> Maker:
        return self.one_of(self.day(2011, 2026), self.day(2011, 2026), self.make_time())

    def make_birth_date(self) -> Maker:
        day = self.day(1940, self.random.choice([2005, 2005, 2022]))
        return self.one_of(day, day, day, day, lambda: f"{day()}T00:00:00Z", self.between(-(10**9), 10**9))

    def coordinate(self, limit: int) -> Maker:
        centre, decimals = (
            self.random.uniform(2, limit) * self.random.choice([1, 1, -1]),
            self.random.choice([4, 5, 6, 7]),
        )
        return lambda: round(centre + self.random.random() / 5, decimals)

    def make_latitude(self) -> Maker:
        return self.coordinate(65)

    def make_longitude(self) -> Maker:
        return self.coordinate(150)

    def make_point(self) -> Maker:
        latitude, longitude = self.make_latitude(), self.make_longitude()
        return self.one_of(lambda: f"{latitude()},{longitude()}", lambda: [longitude(), latitude()])

    def make_map_link(self) -> Maker:
        latitude, longitude = self.make_latitude(), self.make_longitude()
        layout = self.random.choice(
            [
                *("https://maps.example/@{},{},15z", "https://maps.example/?mlat={}&mlon={}&zoom=17", "geo:{},{}"),
                *(
                    "https://maps.example/?q={},{}",
                    "I am here, lat: {}, lon: {}",
                    "<{:+},{:+}> +/- 5.00m (speed -1.00 mps)",
                ),
            ]
        )
        return lambda: layout.format(latitude(), longitude())

    def make_polyline(self) -> Maker:
        latitude, longitude = self.make_latitude()(), self.make_longitude()()
        jitter = self.random.random
        return lambda: polyline([(latitude + jitter() / 100, longitude + jitter() / 100) for _ in range(9)])

    def make_postcode(self) -> Maker:
        return self.one_of(lambda: str(self.random.randint(10000, 99999)), lambda: f"ZZ{self.random.randint(1, 9)} 9ZZ")

    def make_phone(self) -> Maker:
        layout = self.random.choice(
            ["+1202555{}", "+1202555{}", "+44 7700 90{}", "(202) 555-{}", "202-555-{}", "202555{}", "0770090{}"]
        )
        return lambda: layout.format(self.random.randint(1000, 9999))

    def make_email(self) -> Maker:
        return lambda: (
            f"{self.nonsense()}@{self.random.choice(['example', self.nonsense()])}.{self.random.choice(['com', 'org'])}"
        )

    def make_url(self) -> Maker:
        def make() -> str:
            ending = self.random.choice(
                ["", "", f"/{self.random.randint(1, 9999)}", f"/{self.word()}", f"?{self.word()}=1"]
            )
            return f"https://{self.random.choice(['www.', ''])}{self.nonsense()}.{self.random.choice(['com', 'org'])}/{self.word()}{ending}"

        return make

    def make_asset_url(self) -> Maker:
        host, ending = (
            self.random.choice(["cdn", "img", "api", "static"]),
            self.random.choice([".jpg", ".png", ".mp3", ".json", ""]),
        )
        return lambda: f"https://{host}.{self.nonsense()}.com/{self.hexadecimal(8)}{ending}"
