import numpy as np
import pytest

from mptgen import shipped
from mptgen.datasets.analyses import Comparison, Correlation, StudyComparison
from mptgen.datasets.names import Inexpressible
from mptgen.datasets.study import load_study
from mptgen.errors import InputError

STUDY = """\
data: answers.csv
factors:
  within: {content: [a, b]}
  between: {group: [young, old]}
"""
DATA = "id,Group,content,MP\n7,OLD,b,1\n7,old,a,0\n007,young,a,.5\n"


@pytest.mark.parametrize(
    ("number", "participants", "tasks", "answers"),
    [
        (1, 31, 12, 48),
        (2, 47, 12, 48),
        (3, 77, 8, 32),
        (4, 91, 8, 32),
        (5, 40, 4, 16),
        (6, 55, 9, 36),
        (7, 29, 4, 32),
        (8, 29, 2, 8),
    ],
)
def test_shipped_designs(models, number, participants, tasks, answers):
    study = load_study(f"exp{number}")
    assert (study.design.participants, study.design.answers) == (participants, answers)
    rows = study.skeleton(models.table)
    assert rows.simulated
    assert len(rows) == participants * tasks
    assert (rows.values == 0).sum() + len(rows) * len(rows.unfitted) == participants * answers
    assert set(rows.factors) == set(study.factors)
    assert study.has_data == (number in (5, 6))
    named = {*study.published, *study.overlays, *(each.model for each in study.analyses)}
    assert named <= set(shipped.names_in(shipped.TREES))


@pytest.mark.parametrize("name", ["exp5", "exp6"])
def test_the_real_data_have_the_declared_design(models, name):
    study = load_study(name)
    data, rows = study.read(models.tree), study.skeleton(models.tree)
    for factor in study.factors:
        assert sorted(data.factors[factor].tolist()) == sorted(rows.factors[factor].tolist())


def test_models_that_cannot_express_a_study(models):
    with pytest.raises(Inexpressible, match="which tree does not predict"):
        load_study("exp7").read(models.tree)
    with pytest.raises(Inexpressible, match="'form'"):
        load_study("exp5").read(models.dual)
    with pytest.raises(Inexpressible, match="form"):
        load_study("exp8").skeleton(models.dual)


def test_a_study_without_data_says_where_they_are(write, models):
    with pytest.raises(InputError, match=r"osf.io/zcdfq.*--data FILE"):
        load_study("exp1").read(models.tree)
    path = write("d.csv", "id,content,MP\nU18U,x,50\nB,x,20\n")
    data = load_study("exp8", path).read(models.tree)
    assert data.participant.levels == ("B",)
    assert "U18U is excluded" in data.notes[0]


def test_a_smaller_skeleton_keeps_the_groups_proportions(models):
    groups = load_study("exp3").skeleton(models.dual, 6).covariates["group"]
    assert np.bincount(groups.codes).tolist() == [16, 16, 16]


def test_shipped_analyses_and_overlays():
    types, instructions = load_study("exp6").analyses
    assert isinstance(types, Comparison)
    assert (types.within, instructions.within, len(types.pairs)) == (True, False, 3)
    assert types.pairs[0] == ("prological", "counterlogical")
    study = load_study("exp7")
    assert [type(each) for each in study.analyses] == [Correlation, Correlation, StudyComparison]
    assert study.overlay("eps_mmt").derived == {"p_y_given_x": "p4 / (p3 + p4)"}
    assert load_study("exp2").overlay("dual_source").per["w_MT"] == ("form", "speaker")
    assert load_study("exp5").published["mmt"].rmse_adj is None


def test_factors_are_spelt_and_ordered_as_declared(write, models):
    write("answers.csv", DATA)
    study = load_study(write("s.yaml", STUDY))
    data = study.read(models.tree)
    assert data.covariates["group"].levels == ("young", "old")
    assert data.covariates["group"].tolist() == ["old", "old", "young"]
    assert data.task["content"].tolist() == ["b", "a", "a"]


def test_the_file_is_parsed_once_and_excluded_rows_are_not_checked(write, models):
    path = write("answers.csv", DATA.replace(".5", "-99"))
    study = load_study(write("s.yaml", STUDY + "exclude: {007: fell asleep}\n"))
    study.read(models.tree)
    path.unlink()
    assert study.read(models.table).participant.levels == ("7",)


def test_paths_are_relative_to_the_study(write):
    model, rules = write("mine.yaml", ""), write("rules.txt", "")
    text = "models: [mmt, mine.yaml]\noverlays: {mine.yaml: {restrict: [rules.txt, a = b]}}\n"
    study = load_study(write("s.yaml", text))
    assert study.models == ("mmt", model)
    assert study.overlay(model).restrict == (str(rules), "a = b")


@pytest.mark.parametrize(
    ("more", "data", "message"),
    [
        ("", DATA.replace("young", "yung"), "csv:4, column 'Group': 'yung' is not a level"),
        ("", DATA.replace("OLD", "young"), "csv:3.*'old' here but 'young' in line 2"),
        ("", DATA.replace("Group", "grp"), "no column 'group'"),
        ("exclude: {07: late}", DATA, "'07' is not in"),
        ("exclude: {7: late, 007: early}", DATA, "every participant is excluded"),
        ("exclude: {7: }", DATA, "yaml:5: 7 has no reason"),
        ("columns: {task: []}\nrepeats: true", DATA, "several levels within one task"),
        ("scale: 1-7", DATA, "yaml:5: '1-7' is not a scale"),
        ("titel: x", DATA, "Did you mean 'title'"),
        ("format: 2", DATA, "yaml:5: format"),
        ("models: [absent.yaml]", DATA, "no model file"),
        ("models: [mmtt]", DATA, "Did you mean 'mmt'"),
        ("overlays: {mmtt: {restrict: e = 0}}", DATA, "Did you mean 'mmt'"),
        ("analyses: [{model: mmt, compare: grup}]", DATA, "Did you mean 'group'"),
        ("analyses: [{model: mmt}]", DATA, "exactly one of"),
        ("analyses: [{model: mmt, compare: group, by: group}]", DATA, "cannot be in `by`"),
        ("analyses: [{model: mmt, compare: group, pairs: [[old, yung]]}]", DATA, "no level 'yung'"),
        ("design: {asks: [MP]}", DATA, "number of participants"),
        ("design: {participants: 2, tasks: [{}, {}]}", DATA, "two tasks agree"),
        ("design: {participants: 2, tasks: [{levels: {group: old}}]}", DATA, "does not belong"),
    ],
)
def test_refusals(write, models, more, data, message):
    write("answers.csv", data)
    with pytest.raises(InputError, match=message):
        load_study(write("s.yaml", STUDY + more)).read(models.tree)


def test_questions_that_a_task_does_not_ask_are_not_missing(write, models):
    text = """
        id,content,MP,MT,X,Y,not_X,not_Y,conjunction,alternatives,material,conditional,conditional_probability
        1,oil,90,,80,70,,,60,20,75,85,88
        1,euro,,40,,,30,,60,20,75,85,88
    """
    assert load_study("exp7", write("d.csv", text)).read(models.table).missing == 1


@pytest.mark.parametrize(
    ("who", "remedy"), [("7", "Did you mean '007'"), ("18", "The choices are: 007, 017")]
)
def test_no_other_participant_is_suggested_for_exclusion(write, models, who, remedy):
    write("answers.csv", "id,MP\n007,1\n017,.5\n")
    study = load_study(write("s.yaml", f"data: answers.csv\nexclude: {{{who}: asleep}}"))
    with pytest.raises(InputError, match=remedy):
        study.read(models.tree)


def test_advice_on_options_names_the_study_s_keys(write, models):
    write("answers.csv", "id,day,MP\n1,a,1\n1,b,.5\n")
    keys = "s.yaml, --task is `task` under `columns` and --repeats is `repeats`.$"
    with pytest.raises(InputError, match=keys):
        load_study(write("s.yaml", "data: answers.csv")).read(models.tree)
