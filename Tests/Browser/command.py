"""Runs the built command, named by $RESIDUE, and writes evidence for it."""

import json
import os
import plistlib
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "Samples"
CANARIES = SAMPLES / "canaries.env"


def residue(*arguments: str | Path) -> None:
    """Findings and gaps are expected; a refusal or a crash is not."""
    run = subprocess.run([os.environ["RESIDUE"], *arguments], capture_output=True, text=True, check=False)
    assert run.returncode in (0, 1, 3), run.stderr


def load(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def container(folder: Path, app: str, files: dict[str, bytes]) -> Path:
    metadata = plistlib.dumps({"MCMMetadataIdentifier": app, "MCMMetadataContentClass": 2})
    for name, content in {".com.apple.mobile_container_manager.metadata.plist": metadata, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
