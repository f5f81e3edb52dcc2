import pytest
from scipy import stats

import mptgen
from mptgen.errors import InputError

AGEING = {
    "task": "age=young,old",
    "values": {
        "c": {"young": 0.44813, "old": 0.41563},
        "r": {"young": 0.50209, "old": 0.25263},
        "u": {"young": 0.25431, "old": 0.15793},
    },
    "equal": "r",
}
DETECTION = {"values": "Do=.1, g=.5", "null": "Do = 0"}


def test_multitrees_figures():
    result = mptgen.power("pair_clustering", trials=400, **AGEING)
    assert (result.df, result.n, result.method) == (1, 1600, "noncentral chi2")
    # The population is published to five digits.
    assert result.noncentrality == pytest.approx(3.76648, abs=2e-4)
    assert result.power == pytest.approx(0.49238, abs=2e-5)


def test_the_needed_size_is_the_least_that_reaches_the_target():
    needed = mptgen.power("pair_clustering", trials=10, target=0.9, **AGEING).needed
    for option, least, rest in (
        ("trials", needed["n"] // 4, {}),
        ("participants", needed["participants"], {"trials": 10}),
    ):
        below, at = (
            mptgen.power("pair_clustering", **{option: size}, **rest, **AGEING).power
            for size in (least - 1, least)
        )
        assert below < 0.9 <= at


def test_simulation_agrees_with_the_noncentral_chi2():
    result = mptgen.power("pair_clustering", trials=400, draws=2000, **AGEING)
    assert result.power == pytest.approx(0.49238, abs=3 * result.power_se)
    assert result.needed["n"] == pytest.approx(3336, rel=0.08)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("one_high_threshold", DETECTION),
        ("one_high_threshold", {"values": "Do=.4, g=.5", "null": "g < Do"}),
    ],
)
def test_at_an_edge_the_power_is_that_of_a_one_sided_test(model, options):
    result = mptgen.power(model, trials=400, draws=4000, **options)
    one_sided = stats.norm.cdf(result.noncentrality**0.5 - stats.norm.isf(0.05))
    assert result.method == "simulation"
    assert result.power == pytest.approx(one_sided, abs=0.04)
    assert result.power > stats.ncx2.sf(3.8415, 1, result.noncentrality) + 0.05


def test_a_true_null_needs_no_size(cli):
    arguments = ["--values", "c=.3,r=.5,u=.3", "--null", "c = u", "--json"]
    result = cli("power", "pair_clustering", *arguments).json
    assert result["power"] == pytest.approx(0.05)
    assert result["needed"] is None


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("mmt", {"null": "e = 0"}, "power is for counts"),
        ("one_high_threshold", {"values": "Do=.1,g=.5"}, "no null hypothesis"),
        ("one_high_threshold", {**DETECTION, "values": "Do=.1"}, "one value of g"),
        ("one_high_threshold", {**DETECTION, "null": "g = 0"}, "probability 0"),
        ("one_high_threshold", {**DETECTION, "alpha": 5}, "no significance level"),
        ("one_high_threshold", {**DETECTION, "alpha": 1e-5}, "cannot find the critical"),
        ("one_high_threshold", {**DETECTION, "target": 80}, "between alpha and 1"),
        ("one_high_threshold", {"null_model": "pair_clustering"}, "the same answers"),
    ],
)
def test_bad_plans_are_refused(model, options, message):
    with pytest.raises(InputError, match=message):
        mptgen.power(model, **options)


def test_an_unidentified_model_is_given_as_the_reason(cli):
    command = "power", "two_high_threshold", "--values", "Do=.5,Dn=.3,g=.4", "--null"
    run = cli(*command, "Do=Dn")
    assert run.status == 2
    assert "make the same predictions" in run.err and "does not identify Do, Dn, g" in run.err
    assert "does not identify Do, Dn, g" in cli(*command, "g=.45").out
