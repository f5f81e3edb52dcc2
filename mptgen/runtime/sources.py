"""Finds a model's files and fingerprints them."""

import hashlib
from pathlib import Path

from mptgen import shipped
from mptgen.files import read_text


def locate_model(reference: str | Path, beside: Path = Path()) -> Path:
    return shipped.locate(reference, shipped.TREES, "model", beside)


def fingerprint(path: Path) -> str:
    return hashlib.sha256(read_text(path).encode()).hexdigest()[:24]
