"""Profile-likelihood intervals for every quantity that the data determine."""

import numpy as np
from numpy.typing import NDArray

from mptgen.fitting.basins import furthest, minima_below, widen
from mptgen.fitting.derived import limiting_values, off_walls
from mptgen.fitting.estimates import Status
from mptgen.fitting.problem import Problem
from mptgen.fitting.profile import FIRST_REACH, Ends, Profile
from mptgen.labels import Flags, Floats

_MOST_UNKNOWNS_RESTARTED = 32
"""With more unknowns than this, a few blind restarts find nothing."""


@np.errstate(all="ignore")
def profile_intervals(
    problem: Problem,
    values: Floats,
    x: Floats,
    rival: Floats,
    status: NDArray[np.int8],
    endless: Flags,
    errors: Floats,
    critical: float,
) -> tuple[Floats, Floats]:
    """The lower and the upper ends. `critical` is a normal quantile."""
    tasks, count = problem.unknowns.tasks, len(problem.model.parameters)
    data, twin = problem.pack(values), problem.twins
    least = problem.misfit(x, data)
    flat = problem.objective.least_rise(x, [data]) < 2 * critical**2
    flat |= (status == Status.BOUNDARY).any(axis=0)
    flat &= problem.unknowns.count <= _MOST_UNKNOWNS_RESTARTED
    minima = minima_below(problem, data, x, rival, least + critical**2)
    reach = np.where((status == Status.OK) & (errors > 1e-6), errors * critical, FIRST_REACH)
    infinite = np.where(endless, np.sign(limiting_values(problem, x)), 0)
    wanted = (status <= Status.BOUNDARY) & (twin == np.arange(len(twin)))[:, None]
    found = np.full((2, *status.shape), np.nan)
    # A derived quantity can be 0/0, which must not spoil the runs of the others.
    groups = [range(count), *(range(q, q + 1) for q in range(count, len(problem.model.quantities)))]
    for group in groups:
        rows = slice(group.start * tasks, group.stop * tasks)
        if not len(runs := np.argwhere(np.stack([wanted[rows]] * 2))):
            continue
        profile = Profile(problem, group, critical)
        pieces = -(-len(runs) // problem.objective.width)
        for side, row, own in (piece.T for piece in np.array_split(runs, pieces)):
            ends, place = Ends(row, 2 * side - 1, data[..., own], least[own]), row + rows.start
            origin = x[:, own]
            some = np.flatnonzero(infinite[place, own] == -ends.sign)
            origin[:, some] = profile.come_in(ends[some], off_walls(problem, origin[:, some], 1e-9))
            value, at = profile.follow(ends, origin, reach[place, own])
            start = profile.value(ends, origin)

            other, beyond = furthest(profile, ends, minima[..., own], value)
            if len(some := np.flatnonzero(beyond)):
                value[some], at[:, some] = profile.follow(ends[some], other[:, some])
            some = np.flatnonzero(flat[own] | beyond)
            value[some] = widen(
                profile, ends[some], value[some], at[:, some], rival[:, own[some]], start[some]
            )

            open_ = infinite[place, own] == ends.sign
            open_ |= limiting_values(problem, at)[place, np.arange(len(row))] == ends.sign * np.inf
            found[side, place, own] = np.where(open_, ends.sign * np.inf, value)
    low, high = problem.ranges()
    return found[0, twin].clip(low, high), found[1, twin].clip(low, high)
