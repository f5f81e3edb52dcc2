"""Which plots a fitted study or data file gets."""

from collections.abc import Sequence

from mptgen.api._studies.sources import FittedSource
from mptgen.datasets.analyses import Comparison
from mptgen.datasets.dataset import Dataset
from mptgen.datasets.names import Names
from mptgen.errors import refusal, suggest
from mptgen.reporting.figures import Plot
from mptgen.reporting.fit_plots import fit_plot
from mptgen.reporting.parameter_plots import Grouping, parameter_plots
from mptgen.reporting.prediction_plots import prediction_plot

KINDS = ("fit", "parameters", "predictions")


def plots_of(source: FittedSource, kind: str, by: Sequence[str] = ()) -> list[Plot]:
    if not source.models:
        return []
    if kind == "parameters":
        plots = [
            plot
            for model in source.models
            if model.featured
            for grouping in _groupings(source, model.fit.data, by)
            for plot in parameter_plots(source.name, model.fit, grouping)
        ]
    else:
        plots = [(fit_plot if kind == "fit" else prediction_plot)(source.name, source.fits)]
    return [plot.of_simulated_data() for plot in plots] if source.fits[0].data.simulated else plots


def _groupings(source: FittedSource, data: Dataset, by: Sequence[str]) -> list[Grouping]:
    """Those of the planned comparisons, each set of factors once; or else each factor alone."""
    if by:
        return [Grouping(tuple(dict.fromkeys(_factor(data, name) for name in by)))]
    planned: dict[object, Grouping] = {}
    for each in source.study.analyses if source.study else ():
        if isinstance(each, Comparison):
            factors = tuple(_factor(data, name) for name in (each.factor, *each.by))
            where = {_factor(data, name): level for name, level in each.where.items()}
            key = frozenset(factors), frozenset(where.items())
            planned.setdefault(key, Grouping(factors, where))
    names = source.study.factors if source.study and source.study.factors else data.task
    return list(planned.values()) or [Grouping((_factor(data, n),)) for n in names] or [Grouping()]


def _factor(data: Dataset, name: str) -> str:
    names = list(data.factors)
    if (position := Names(names).find(name)) < 0:
        cause = f"{data.source} has no column {name!r} with one value per task."
        raise refusal("--by", cause, suggest(name, names))
    return names[position]
