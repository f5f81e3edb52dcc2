import numpy as np
import pandas as pd
import pytest

import mptgen

SPEC = """
    parameters: {a: {per: []}, b: {per: [content]}, c: ""}
    predict: {A: a, B: b, C: c}
"""


def test_shared_parameters_are_means_over_their_own_tasks(write):
    rng = np.random.default_rng(0)
    tasks = [(who, c, f) for who in "pqrst" for c in "xyz" for f in "12" if rng.random() < 0.8]
    data = pd.DataFrame(tasks, columns=["id", "content", "form"]).sample(frac=1, random_state=0)
    data[["A", "B", "C"]] = rng.random((len(data), 3))
    fit = mptgen.fit(write("m.yaml", SPEC), data, task="content,form")
    estimates = dict(list(fit.estimates.groupby("parameter")))
    for name, by in [("a", ["id"]), ("b", ["id", "content"]), ("c", ["id", "content", "form"])]:
        expected = data.groupby(by)[name.upper()].mean()
        found = estimates[name].set_index(by)["value"].sort_index()
        np.testing.assert_allclose(found, expected, atol=1e-6)
    assert estimates["a"]["content"].isna().all()
    counted = fit.estimates.groupby("id").size()
    assert fit.participants.set_index("id")["parameters"].to_dict() == counted.to_dict()


def test_a_fixed_level_that_no_task_has_is_an_error():
    data = pd.DataFrame({"id": "1", "content": "x", "form": ["no rule", "rule"], "MP": 0.5})
    with pytest.raises(mptgen.InputError, match="form is 'reduced'"):
        mptgen.fit("dual_source", data)
