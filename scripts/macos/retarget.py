"""Turns a standard module's interface for Linux into one that compiles for macOS."""

import re
import sys

target = sys.argv[1]
text = sys.stdin.read()
text = re.sub(r"-target \S+-linux-gnu", f"-target {target}", text, count=1)
# On macOS this would ask for a second copy of each body.
text = re.sub(r"@backDeployed\([^)]*\)", "", text)
# arm64 has no 80-bit `long double`.
text = re.sub(r"self = _stdlib_(remainder|squareRoot)l\(.*\)", "", text)
sys.stdout.write(text)
