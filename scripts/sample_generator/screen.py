"""App switcher snapshots as greyscale PNG files."""

import math
import struct
import zlib
from collections.abc import Sequence
from itertools import pairwise

from .font import Point, strokes

WIDTH, HEIGHT = 750, 1334
MARGIN = 56
WHITE, RULE = 255, 216


def snapshot(title: str = "", rows: Sequence[tuple[str, str]] = ()) -> bytes:
    """A title over captioned values. With neither, the screen is blank."""
    pixels = bytearray([WHITE]) * (WIDTH * HEIGHT)
    _write(pixels, title, top=120, scale=4.2)
    for index, (caption, value) in enumerate(rows):
        top = 280 + 190 * index
        _write(pixels, caption, top=top, scale=2.2)
        _write(pixels, value, top=top + 56, scale=3.2)
        rule = (top + 136) * WIDTH
        pixels[rule + MARGIN : rule + WIDTH] = [RULE] * (WIDTH - MARGIN)
    return _png(pixels)


def _write(pixels: bytearray, text: str, *, top: int, scale: float) -> None:
    for stroke in strokes(text):
        points = [(MARGIN + x * scale, top + y * scale) for x, y in stroke]
        for start, end in pairwise(points):
            _draw(pixels, start, end, radius=0.62 * scale)


def _draw(pixels: bytearray, start: Point, end: Point, *, radius: float) -> None:
    """Shades each pixel by its distance from the segment, which smooths the edge."""
    (x0, y0), (x1, y1), reach = start, end, radius + 2
    dx, dy = x1 - x0, y1 - y0
    for y in range(int(min(y0, y1) - reach), int(max(y0, y1) + reach)):
        for x in range(int(min(x0, x1) - reach), int(max(x0, x1) + reach)):
            along = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy or 1)
            along = min(max(along, 0), 1)
            distance = math.hypot(x - x0 - along * dx, y - y0 - along * dy)
            # Few shades keep the file small.
            shade = 51 * round(5 * max(distance - radius + 0.5, 0))
            pixels[y * WIDTH + x] = min(pixels[y * WIDTH + x], shade)


def _png(pixels: bytearray) -> bytes:
    lines = (pixels[y * WIDTH : (y + 1) * WIDTH] for y in range(HEIGHT))
    output = b"\x89PNG\r\n\x1a\n"
    for chunk in (
        b"IHDR" + struct.pack(">2IB4x", WIDTH, HEIGHT, 8),
        b"IDAT" + zlib.compress(b"".join(b"\0" + line for line in lines), 9),
        b"IEND",
    ):
        length, checksum = len(chunk) - 4, zlib.crc32(chunk)
        output += struct.pack(">I", length) + chunk + struct.pack(">I", checksum)
    return output
