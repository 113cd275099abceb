"""Writes a trained network as Swift source, in the spelling that Network.swift reads."""

import numpy as np

from .examples import ROOT
from .features import Floats
from .network import Network

FILE = ROOT / "Sources/Detection/Meaning/Network/Weights.swift"
HEAD = """\
// swift-format-ignore-file
import ResidueModel

/// What the judge has learned from `Training/`. `scripts/train-judge` writes this file, and ``Network`` reads it.
enum Weights {
"""


def layer(weights: Floats, biases: Floats) -> str:
    numbers = np.round(np.vstack([weights, biases]) * 1024).astype(int) + 2048
    return "\n".join("".join(chr(48 + number // 64) + chr(48 + number % 64) for number in row) for row in numbers)


def texts(network: Network) -> dict[str, str]:
    first, second, last = map(layer, network.weights, network.biases)
    digits = (np.round(network.vectors * 32) + ord("Q")).astype(np.uint8)
    return {
        "first": first,
        "second": second,
        "last": last,
        "keys": network.keys.astype(">u4").tobytes().decode(),
        "vectors": "\n".join(row.tobytes().decode() for row in digits),
    }


def write(network: Network) -> None:
    members = [f'  static let {name}: Bytes = #"""\n{text}\n"""#\n' for name, text in texts(network).items()]
    FILE.write_text(HEAD + "\n".join(members) + "}\n")
