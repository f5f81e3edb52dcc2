"""Which quantities no answers in a design could determine, with shared parameters counted in."""

from mptgen.fitting.estimates import Status
from mptgen.fitting.fit import Fit
from mptgen.fitting.ranks import identified


def unidentified(fit: Fit) -> tuple[str, ...]:
    """Those that a flat direction moves in every task, at almost all parameter values."""
    known = ~(fit.estimates.status == Status.UNDETERMINED).any(axis=0)
    for group in fit.groups:
        if not known.all():
            known |= identified(group.problem, group.values)
    return tuple(name for name, flag in zip(fit.model.quantities, known, strict=True) if not flag)
