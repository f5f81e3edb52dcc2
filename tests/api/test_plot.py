from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mptgen
from mptgen import shipped

EXP5 = shipped.DATA / "exp5.csv"
READING = {"task": "content", "scale": 100}
COUNTS = shipped.DATA / "source_monitoring.csv"


def names(axes):
    return [text.get_text() for text in axes.get_yticklabels()]


def means(axes):
    """From the top row down."""
    marks = [line for line in axes.lines if line.get_label() == "mean"]
    return [line.get_xdata()[0] for line in sorted(marks, key=lambda line: line.get_ydata()[0])]


def remarks(axes):
    margin = axes.child_axes[0]
    return [name for _, name in sorted(zip(margin.get_yticks(), names(margin), strict=True))]


def only_figure(*sources, **options):
    (figure,) = mptgen.plot(*sources, **options).figures().values()
    return figure


def test_fit_plots_show_the_benchmark_per_study_and_overall():
    figures = mptgen.plot("exp5", "exp6", "exp1", kind="fit").figures()
    assert list(figures) == ["exp5_fit", "exp6_fit", "overall_fit"]
    bench = mptgen.bench("exp5", "exp6")
    for name, table in [
        ("exp6", bench.results.query("study == 'exp6'")),
        ("overall", bench.overall),
    ]:
        panels = figures[f"{name}_fit"].axes
        rows = table.set_index("model").loc[names(panels[0])]
        assert len(rows) == 8 and rows.rmse.round(5).is_monotonic_increasing
        for axes, measure in zip(panels, ["rmse", "rmse_adj", "r2"], strict=True):
            assert means(axes) == pytest.approx(rows[measure].dropna().tolist())


def test_parameters_are_means_of_participants_means_without_the_undetermined():
    figure = only_figure("exp5", kind="parameters")
    design = pd.read_csv(EXP5, dtype=str)[["id", "content", "type", "instruction"]]
    estimates = mptgen.fit("eps_mmt", EXP5, **READING).estimates.merge(design.drop_duplicates())
    assert names(figure.axes[0]) == ["prological", "counterlogical"]
    for axes in figure.axes:
        own = estimates[estimates.parameter == axes.get_title()]
        expected, counted = [], []
        for kind in names(figure.axes[0]):
            for instruction in ("deductive", "inductive"):
                cell = own[(own.type == kind) & (own.instruction == instruction)]
                people = cell[cell.status != "undetermined"].groupby("id").value.mean()
                left_out = (cell.status == "undetermined").sum()
                expected.append(people.mean())
                counted.append(f"{len(people)} ({left_out})" if left_out else str(len(people)))
        assert means(axes) == pytest.approx(expected)
        assert remarks(axes) == counted
    p3 = means(figure.axes[2])
    assert p3[1] - p3[3] == pytest.approx(-0.1424, abs=1e-4)  # Table 31 of the thesis.


def test_an_unidentified_parameter_is_not_drawn():
    figure = only_figure("exp5", kind="parameters", model="mmt", by="Instruction")
    assert [axes.get_title() for axes in figure.axes if means(axes)] == ["f"]
    assert [text.get_text() for text in figure.axes[0].texts] == ["not identified"]


def test_counts_show_their_measures_and_proportions():
    figures = mptgen.plot("source_monitoring", kind="fit,predictions").figures()
    fit = mptgen.fit("source_monitoring_equal", COUNTS)
    shown = [means(axes)[0] for axes in figures["source_monitoring_fit"].axes]
    assert shown == pytest.approx([fit.summary[name] for name in ("g2", "aic", "bic")])
    new_items = figures["source_monitoring_predictions"].axes[0].lines[2]
    rows = fit.predictions[fit.predictions.category.str.startswith("N_")]
    trials = rows.groupby("id")["observed"].transform("sum")
    assert new_items.get_xdata() == pytest.approx((rows.expected / trials).tolist())
    assert new_items.get_ydata() == pytest.approx((rows.observed / trials).tolist())


def test_without_a_factor_the_parameters_share_one_panel():
    (axes,) = only_figure(COUNTS, model="source_monitoring_equal", kind="parameters").axes
    table = mptgen.fit("source_monitoring_equal", COUNTS).parameters
    assert names(axes) == table.parameter.tolist()
    assert means(axes) == pytest.approx(table["mean"].tolist())


def test_a_model_that_rules_out_answers_comes_last_and_says_so(write):
    data = write("d.csv", "id,a,b\n1,9,0\n2,5,4\n")
    models = [
        write("never.yaml", "parameters: [x]\ntrees: {t: {x: a, else: b}}\nrestrict: [x = 1]"),
        write("free.yaml", "parameters: [x]\ntrees: {t: {x: a, else: b}}"),
    ]
    figure = only_figure(data, model=models, kind="fit")
    assert names(figure.axes[0]) == ["free", "never (1 not fitted)"]


def test_many_participants_and_levels_are_summarised():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.choice([0.2, 0.7], (3000, 4)), columns=["MP", "AC", "DA", "MT"])
    data = data.assign(id=range(3000), group=[f"g{i % 90}" for i in range(3000)])
    fit, parameters, predictions = mptgen.plot(data, model="mmt", by="group").figures().values()
    assert max(len(line.get_xdata()) for line in fit.axes[0].lines) == 2
    assert len(names(parameters.axes[0])) == 40
    assert "40 largest of 90" in parameters.get_supxlabel().replace("\n", " ")
    assert predictions.axes[0].collections[0].get_array().sum() == 12_000


def test_a_plain_file_with_awkward_labels_gets_safe_file_names(cli, tmp_path, write):
    data = write("d.csv", "id,../$a$,MP,AC\n1,$\\x$,.9,.5\n1,<script>,.8,\n2,$\\x$,.7,.6\n")
    options = ["--model", "mmt", "--task", "../$a$", "--format", "svg", "--json"]
    written = list(map(Path, cli("plot", data, "--out", tmp_path / "out", *options).json["files"]))
    assert [path.stem for path in written] == ["d_fit", "d_parameters_mmt__a_", "d_predictions"]
    for path in written:
        assert path.parent == tmp_path / "out" and "<script" not in path.read_text()


def test_simulated_data_are_marked_and_kept_out_of_a_real_overall_plot(tmp_path):
    mptgen.simulate("exp6", participants=4, out=tmp_path / "made.csv")
    result = mptgen.plot("exp5", "exp6", kind="fit", data={"exp6": tmp_path / "made.csv"})
    stamped = {name: "SIMULATED" in f.get_suptitle() for name, f in result.figures().items()}
    assert stamped == {"exp5_fit": False, "simulated_exp6_fit": True}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["exp55"], "Did you mean 'exp5'"),
        (["exp1"], "has no data here"),
        (["exp5", "--kind", "fits"], "Did you mean 'fit'"),
        (["exp5", "--format", "gif"], "not offered"),
        (["exp5", "--kind", "parameters", "--by", "tpye"], "Did you mean 'type'"),
        (["exp5", "--kind", "fit", "--by", "type"], "only parameters"),
        (["exp5", "--scale", "7"], "plain data file only"),
        (["exp5", "--model", "mmt", "--model", "mmt.yaml"], "same name"),
        (["exp5", EXP5], "cannot stand beside"),
        ([EXP5], "--model"),
        (["absent.csv", "--model", "mmt"], "cannot be read"),
    ],
)
def test_bad_input_is_a_message(cli, write, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(write("mmt.yaml", "extends: mmt_deductive").parent)
    run = cli("plot", *arguments, "--out", tmp_path / "out")
    assert run.status == 2 and message in run.err
    assert not (tmp_path / "out").exists()
