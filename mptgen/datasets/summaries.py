"""Rows such as `Mean` or `Total`, which must not pass for participants."""

import re
from collections.abc import Callable

import numpy as np

from mptgen.errors import MOST_SHOWN, InputError, Place, Problem
from mptgen.labels import Labels

_WORD = re.compile(
    r"(?<![^\W_])((sub)?totals?|sums?|means?|averages?|avg|median|overall|pooled|variance|std|stdev"
    r"|standard (deviation|error)|minimum|maximum|summe|gesamt|mittelwert)(?![^\W_])",
    re.IGNORECASE,
)
_SHORT = re.compile(r"(m|md|mdn|s\.?d|s\.?e|sem|var|min|max|n|all)[.:]?", re.IGNORECASE)
"""These could be names or initials, unless all other ids are numbered."""
_DIGIT = re.compile(r"\d")


def refuse_summary_rows(ids: Labels, place: Callable[[int], Place]) -> None:
    """Summaries alone are data like any other."""
    worded = {at: text for at, text in enumerate(ids.levels) if not text.isdigit()}
    found = {at for at, text in worded.items() if _WORD.search(text)}
    unnumbered = {at for at, text in worded.items() if text and not _DIGIT.search(text)}
    if all(_SHORT.fullmatch(worded[at]) for at in unnumbered - found):
        found |= unnumbered
    if 0 < len(found) < len(ids.levels):
        raise InputError(
            *(
                Problem(
                    place(int(np.argmax(ids.codes == at))),
                    f"the row {worded[at][:60]!r} looks like a summary of the others, "
                    "not a participant.",
                    "Delete the row, or give it another id.",
                )
                for at in sorted(found)[:MOST_SHOWN]
            )
        )
