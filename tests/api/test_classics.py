"""The classic models on real data, against `mptmodel` of the R package psychotools 0.7-2."""

from dataclasses import replace

import numpy as np
import pytest

from mptgen import shipped
from mptgen.api._changes import changes_of
from mptgen.api._compiled import compiled_model
from mptgen.datasets.reader import read_data
from mptgen.datasets.roles import Roles
from mptgen.fitting.fit import fit_dataset


@pytest.mark.parametrize(
    ("name", "restrict", "data", "g2", "estimates"),
    [
        (
            "pair_clustering",
            None,
            "pair_clustering",
            0.40021566,
            {"c": 0.520001, "r": 0.383088, "u": 0.273973},
        ),
        (
            "source_monitoring_equal",
            None,
            "source_monitoring",
            12.24005396,
            {"D": 0.533333, "d": 0.488828, "g": 0.521881, "b": 0.369420},
        ),
        (
            "source_monitoring",
            "D3 = 0, a = g",
            "source_monitoring",
            0,
            {"D1": 0.614223, "D2": 0.674638, "d1": 0.379256, "d2": 0.424807, "g": 0.534743},
        ),
    ],
)
def test_pooled_fits(name, restrict, data, g2, estimates):
    model = compiled_model(name, changes_of(restrict))
    counts = read_data(shipped.DATA / f"{data}.csv", model.signature, Roles(repeats=True))
    pooled = replace(counts.take([0]), values=counts.values.sum(axis=0, keepdims=True))
    fit = fit_dataset(model, pooled)
    found = dict(zip(model.quantities, fit.estimates.values[0], strict=True))
    assert fit.loss[0] == pytest.approx(g2, abs=1e-6)
    assert {name: found[name] for name in estimates} == pytest.approx(estimates, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "restrict", "counts", "estimates"),
    [
        ("one_high_threshold", None, [80, 20, 20, 80], [(0.8 - 0.2) / (1 - 0.2), 0.2]),
        ("two_high_threshold", "Dn = Do", [80, 20, 10, 90], [0.8 - 0.1, 0.1 / (1 - 0.7)]),
        ("process_dissociation", None, [70, 30, 30, 70], [0.7 - 0.3, 0.3 / (1 - 0.4)]),
        ("cni", None, [30, 70, 10, 90, 70, 30, 50, 50], [0.2, 0.4 / 0.8, 0.3 / 0.4]),
    ],
)
def test_the_closed_form_estimates_come_out(write, name, restrict, counts, estimates):
    model = compiled_model(name, changes_of(restrict))
    path = write("d.csv", f"id,{','.join(model.outputs)}\n1,{','.join(map(str, counts))}")
    fit = fit_dataset(model, read_data(path, model.signature, Roles()))
    np.testing.assert_allclose(fit.estimates.values[0], estimates, atol=1e-6)
