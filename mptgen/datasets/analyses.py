"""The analyses that a study plans. Their parameters can be checked only against a model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from mptgen import shipped
from mptgen.arguments import one_or_more
from mptgen.datasets.factors import Factors, find_factor
from mptgen.datasets.names import Names
from mptgen.datasets.study_file import AnalysisEntry
from mptgen.errors import Place, Problems, suggest


@dataclass(frozen=True, kw_only=True)
class Analysis:
    place: Place
    model: str | Path
    """A shipped name, or a file."""
    parameters: tuple[str, ...]
    """Parameters or derived quantities; empty for all."""
    by: tuple[str, ...]
    """It is run once per combination of these factors' levels."""
    where: Mapping[str, str]
    source: str


@dataclass(frozen=True, kw_only=True)
class Comparison(Analysis):
    factor: str
    within: bool
    pairs: tuple[tuple[str, str], ...]
    """Each difference is first minus second. Empty if the study leaves the levels to the data."""


@dataclass(frozen=True, kw_only=True)
class Correlation(Analysis):
    answer: str
    """An unfitted answer or an output: see `Dataset.answer`."""


@dataclass(frozen=True, kw_only=True)
class StudyComparison(Analysis):
    other: str | Path
    """A shipped study's name, or a file."""
    levels: tuple[str, str]
    """What to call this study and the other. The difference is this one minus the other."""


def resolve(text: str, folder: Path, what: str, place: Place, problems: Problems) -> str | Path:
    """A shipped name as it is, and anything else as a path beside the file that names it."""
    names = shipped.names_in(folder)
    if text in names:
        return text
    path = Path(place.file).parent / text
    if not is_file(path):
        problems.add(place, f"there is no {what} file {str(path)!r}.", suggest(text, names))
    return path


def is_file(path: Path) -> bool:
    """False, too, for text that is too long to be a file's name."""
    try:
        return path.is_file()
    except OSError:
        return False


def declare_analysis(
    entry: AnalysisEntry, place: Place, factors: Factors, answers: list[str], problems: Problems
) -> Analysis:
    """`answers` are all that the study asks, or empty if it does not say."""
    filters = [(find_factor(factors, n, place, problems), t) for n, t in entry.where.items()]
    common: dict[str, Any] = {
        "place": place,
        "model": resolve(entry.model, shipped.TREES, "model", place, problems),
        "parameters": tuple(one_or_more(entry.parameters)),
        "by": tuple(find_factor(factors, n, place, problems).name for n in one_or_more(entry.by)),
        "where": {factor.name: factor.level(text, place, problems) for factor, text in filters},
        "source": entry.source,
    }
    if sum(map(bool, (entry.compare, entry.correlate, entry.against))) != 1:
        remedy = "Give exactly one of `compare`, `correlate` and `against`."
        problems.add(place, "this analysis does not say what to test.", remedy)
    for key, value, partner, present in (
        ("pairs", entry.pairs, "compare", entry.compare),
        ("levels", entry.levels, "against", entry.against),
    ):
        if value and not present:
            problems.add(place, f"`{key}` goes with `{partner}` only.", "Remove it.")
    if entry.compare:
        return _comparison(entry.compare, entry.pairs, common, factors, problems)
    if entry.against:
        other = resolve(entry.against, shipped.DATA, "study", place, problems)
        levels = entry.levels or (Path(place.file).stem, Path(other).stem)
        return StudyComparison(**common, other=other, levels=levels)
    answer = entry.correlate or ""
    if (position := Names(answers).find(answer)) >= 0:
        answer = answers[position]
    elif answer and answers:
        problems.add(place, f"the study asks for no answer {answer!r}.", suggest(answer, answers))
    return Correlation(**common, answer=answer)


def _comparison(
    name: str,
    given: list[tuple[str, str]],
    common: dict[str, Any],
    factors: Factors,
    problems: Problems,
) -> Comparison:
    place = common["place"]
    factor = find_factor(factors, name, place, problems)
    if factor.name in (*common["by"], *common["where"]):
        cause = f"{factor.name} is compared, so it cannot be in `by` or `where`."
        problems.add(place, cause, "Remove it there; `pairs` chooses the levels to compare.")
    pairs = [(factor.level(a, place, problems), factor.level(b, place, problems)) for a, b in given]
    if len(factor.levels) == 1 or any(a == b for a, b in pairs):
        problems.add(place, "a level is compared with itself.", "Name two different levels.")
    every = combinations(factor.levels, 2) if len(factor.levels) <= 100 else ()
    return Comparison(
        **common, factor=factor.name, within=factor.within, pairs=tuple(pairs or every)
    )


def narrowed(analysis: Analysis, by: tuple[str, ...], where: Mapping[str, str]) -> Analysis | None:
    """With `by`, if any, in place of its own and `where` added. None if it conflicts with them."""
    if isinstance(analysis, Comparison) and analysis.factor in (*by, *where):
        return None
    if any(analysis.where.get(name, level) != level for name, level in where.items()):
        return None
    return replace(analysis, by=by or analysis.by, where={**analysis.where, **where})
