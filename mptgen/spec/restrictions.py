"""Lines of restrictions, from a model file, a restriction file or an option."""

from collections.abc import Iterable

from mptgen.errors import InputError, Place, Problems
from mptgen.spec.expressions import Restriction, parse_restrictions


def collect_restrictions(
    lines: Iterable[tuple[str, Place]], problems: Problems
) -> tuple[Restriction, ...]:
    found = []
    for line, place in lines:
        try:
            found += parse_restrictions(line, place)
        except InputError as error:
            problems.extend(error.problems)
    return tuple(found)
