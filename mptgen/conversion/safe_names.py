"""Names that every other program reads: a letter, then ASCII letters, digits or _."""

import re
import unicodedata
from collections.abc import Iterable

# MPTinR hands equations and labels to R.
_RESERVED = frozenset(
    ["if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE",
     "NULL", "Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"]
)  # fmt: skip


def safe_names(names: Iterable[str]) -> dict[str, str]:
    """Each name's spelling in the new file. One that is safe already is kept."""
    wanted = {name: _spelling(name) for name in names}
    taken = {name for name, spelling in wanted.items() if name == spelling}
    for name, spelling in wanted.items():
        number = 1
        while name != spelling and wanted[name] in taken:
            number += 1
            wanted[name] = f"{spelling}_{number}"
        taken.add(wanted[name])
    return wanted


def _spelling(name: str) -> str:
    letters = "".join(map(_latin, unicodedata.normalize("NFKD", name)))
    text = re.sub(r"\W+", "_", letters, flags=re.ASCII)
    if text in _RESERVED:
        return f"{text[0]}_{text[1:]}"
    return text if text[:1].isalpha() else f"x{text}"


def _latin(character: str) -> str:
    words = unicodedata.name(character, "").split()
    if words[:1] == ["GREEK"]:
        return words[-1].title() if "CAPITAL" in words else words[-1].lower()
    return "" if unicodedata.combining(character) else character
