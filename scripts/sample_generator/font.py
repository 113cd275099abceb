"""A stroke font with the capitals and digits that the sample screen needs.

A glyph is a list of polylines, ten units high, with y growing downwards.
"""

import math

Point = tuple[float, float]
Stroke = list[Point]


def _line(*numbers: float) -> Stroke:
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _arc(x: float, y: float, rx: float, ry: float, start: int, end: int) -> Stroke:
    """Part of an ellipse. Degrees run clockwise from three o'clock."""
    angles = (math.radians(start + (end - start) * step / 24) for step in range(25))
    return [(x + rx * math.cos(angle), y + ry * math.sin(angle)) for angle in angles]


def _bowl(top: float, bottom: float, right: float) -> Stroke:
    radius = (bottom - top) / 2
    curve = _arc(right - radius, top + radius, radius, radius, -90, 90)
    return [(0, top), *curve, (0, bottom)]


_STEM = _line(0, 0, 0, 10)

GLYPHS: dict[str, list[Stroke]] = {
    "0": [_arc(2.7, 5, 2.7, 5, 0, 360)],
    "1": [_line(0, 2, 2.8, 0, 2.8, 10), _line(0, 10, 5.4, 10)],
    "2": [_arc(2.7, 2.6, 2.6, 2.6, 195, 395) + _line(0, 10, 5.5, 10)],
    "3": [_arc(2.6, 2.4, 2.5, 2.4, 205, 450), _arc(2.6, 7.4, 2.8, 2.6, 270, 520)],
    "4": [_line(4.4, 10, 4.4, 0, 0, 7.2, 6, 7.2)],
    "5": [_line(5, 0, 0.8, 0) + _arc(2.5, 6.8, 3, 3.2, 225, 505)],
    "6": [_arc(2.8, 6.9, 2.8, 3.1, 0, 360), _arc(3.6, 6, 3.6, 6, 170, 290)],
    "7": [_line(0, 0, 5.5, 0, 1.8, 10)],
    "8": [_arc(2.8, 2.3, 2.4, 2.3, 0, 360), _arc(2.8, 7.3, 2.8, 2.7, 0, 360)],
    ".": [_arc(0.3, 9.7, 0.3, 0.3, 0, 360)],
    "A": [_line(0, 10, 3.8, 0, 7.6, 10), _line(1.3, 6.8, 6.3, 6.8)],
    "B": [_STEM, _bowl(0, 4.7, 5.7), _bowl(4.7, 10, 6.2)],
    "C": [_arc(4.3, 5, 4.3, 5, 45, 315)],
    "D": [_STEM, _bowl(0, 10, 7.2)],
    "E": [_line(5.8, 0, 0, 0, 0, 10, 5.8, 10), _line(0, 4.9, 5.3, 4.9)],
    "H": [_STEM, _line(6.6, 0, 6.6, 10), _line(0, 4.9, 6.6, 4.9)],
    "K": [_STEM, _line(6.2, 0, 0, 6.2), _line(2.2, 4.2, 6.6, 10)],
    "L": [_line(0, 0, 0, 10, 5.5, 10)],
    "M": [_line(0, 10, 0, 0, 4.2, 9, 8.4, 0, 8.4, 10)],
    "N": [_line(0, 10, 0, 0, 6.6, 10, 6.6, 0)],
    "O": [_arc(4.2, 5, 4.2, 5, 0, 360)],
    "P": [_STEM, _bowl(0, 5.6, 6)],
    "R": [_STEM, _bowl(0, 5.3, 6), _line(3.2, 5.3, 6.3, 10)],
    "S": [_arc(3, 2.45, 2.8, 2.45, 335, 100) + _arc(3, 7.5, 3, 2.5, 280, 520)],
    "T": [_line(0, 0, 7, 0), _line(3.5, 0, 3.5, 10)],
    "U": [[(6.6, 0), *_arc(3.3, 6.8, 3.3, 3.2, 0, 180), (0, 0)]],
    "V": [_line(0, 0, 3.7, 10, 7.4, 0)],
    "X": [_line(0, 0, 6.8, 10), _line(6.8, 0, 0, 10)],
    "Y": [_line(0, 0, 3.6, 5.6, 7.2, 0), _line(3.6, 5.6, 3.6, 10)],
}


def strokes(text: str) -> list[Stroke]:
    """Lays out one line, starting at the origin."""
    laid_out: list[Stroke] = []
    left = 0.0
    for character in text:
        glyph = [] if character == " " else GLYPHS[character]
        laid_out += [[(left + x, y) for x, y in stroke] for stroke in glyph]
        left += max((x for stroke in glyph for x, _ in stroke), default=2.4) + 2.7
    return laid_out
