"""Lines of restrictions, from a model file, a restriction file or an option."""

from collections.abc import Iterable

from mptgen.errors import InputError, Place, Problems, refusal
from mptgen.spec.expressions import Restriction, parse_restrictions

MOST_RELATIONS = 2_000


def collect_restrictions(
    lines: Iterable[tuple[str, Place]], problems: Problems
) -> tuple[Restriction, ...]:
    found: list[Restriction] = []
    relations = 0
    for line, place in lines:
        try:
            new = parse_restrictions(line, place)
        except InputError as error:
            problems.extend(error.problems)
            continue
        found += new
        relations += sum(len(restriction.relations) for restriction in new)
        if relations > MOST_RELATIONS:
            cause = f"there are more than the limit of {MOST_RELATIONS:,} equalities and orders."
            raise refusal(place, cause, "Use `per:` instead of equating copies of parameters.")
    return tuple(found)
