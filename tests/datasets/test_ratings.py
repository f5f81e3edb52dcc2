from math import nan

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mptgen import shipped
from mptgen.datasets.names import Inexpressible
from mptgen.datasets.reader import read_data
from mptgen.datasets.roles import Roles
from mptgen.errors import InputError

LONG = "id,inference,response\n"


def test_real_data_agree_with_a_pivot_table(models):
    path = shipped.DATA / "exp6.csv"
    data = read_data(path, models.tree, Roles.of(task="content", scale=100))
    pivot = pd.read_csv(path, dtype={"id": str}).pivot(
        index=["id", "content"], columns="inference", values="response"
    )
    rows = list(zip(data.participant.tolist(), data.task["content"].tolist(), strict=True))
    assert len(rows) == len(pivot) == 495
    assert_allclose(data.values, pivot.loc[rows, list(data.outputs)] / 100)
    assert list(data.covariates) == ["instruction", "type"]


def test_tasks_in_order_of_appearance_with_a_subset_of_outputs(read, models):
    text = """
        id,c,rt,inference,response
        7,b,1,MT,.1
        007,a,2,mp,.2
        7,B ,3,MP,
        7,a,4,MT,.4
    """
    data = read(text, models.tree, task="c")
    assert data.participant.tolist() == ["7", "007", "7"]
    assert data.task["c"].tolist() == ["b", "a", "a"]
    assert (data.outputs, data.missing, data.covariates) == (("MP", "MT"), 1, {})
    assert_allclose(data.values, [[nan, 0.1], [0.2, nan], [nan, 0.4]])


def test_ids_keep_their_case(read, models):
    assert read("id,MP\nab,1\nAB,0\n", models.tree).participant.levels == ("ab", "AB")


def test_wide_with_a_likert_scale_names_the_columns_it_leaves(read, models):
    data = read("id,age,mt,MP\n1,30,1,4\n2,41,7,NA\n", models.tree, scale="1:7")
    assert_allclose(data.values, [[0.5, 0], [nan, 1]])
    assert data.covariates["age"].tolist() == ["30", "41"]
    assert "Not fitted" in data.notes[0]
    assert "age" in data.notes[0]


@pytest.mark.parametrize("heading", ["MTT", "TM", "MY", "MT_rating"])
def test_a_near_miss_is_not_dropped(read, models, heading):
    with pytest.raises(InputError, match="Did you mean 'MT'"):
        read(f"id,MP,AC,DA,{heading}\n1,1,1,1,0\n", models.tree)


def test_an_unknown_label_is_inexpressible(read, models):
    with pytest.raises(Inexpressible, match=r"(?s)data.csv:3.*'MTT'.*Did you mean 'MT'"):
        read(LONG + "1,MP,1\n1,MTT,1\n", models.tree)


def test_the_models_columns_tell_tasks_apart(read, models):
    data = read("id,Form,Content,MP\n1,reduced,a,0\n1,rule,a,1\n", models.dual)
    assert set(data.task) == {"content", "form"}
    with pytest.raises(Inexpressible, match="reads a column 'form'"):
        read("id,content,MP\n1,a,0\n", models.dual)


def test_a_repeat_names_the_column_that_resolves_it(models):
    with pytest.raises(InputError, match=r"use --task content\."):
        read_data(shipped.DATA / "exp6.csv", models.tree, Roles.of(scale=100))


def test_a_repeat_may_need_two_columns(read, models):
    rows = [f"1,{a},{b},{a}{b},1\n" for a in "xy" for b in "uv"]
    with pytest.raises(InputError, match="--task a,b"):
        read("id,a,b,rt,MP\n" + "".join(rows), models.tree)


def test_repeats_are_averaged_on_request(read, models):
    data = read(LONG + "1,MP,.2\n1,MP,.6\n1,MP,\n", models.tree, repeats=True)
    assert_allclose(data.values, [[0.4]])


@pytest.mark.parametrize(
    "text", [LONG + "1,MP,80\n1,belief,30\n", "id,MP,belief\n1,80,30\n"], ids=["long", "wide"]
)
def test_unfitted_answers(read, models, text):
    data = read(text, models.tree, unfitted="belief", scale=100)
    assert data.outputs == ("MP",)
    assert_allclose([data.answer("MP"), data.answer("belief")], [[0.8], [0.3]])


def test_simulated_data_are_marked_and_guarded_labels_come_back(read, models):
    data = read("id,c,MP,simulated\n'=1,'-x,1,True\n", models.tree, task="c")
    assert data.simulated
    assert (data.participant.levels, data.task["c"].levels) == (("=1",), ("-x",))
    assert not read("id,MP,simulated\n1,1,no\n", models.tree).simulated


def test_levels_that_look_alike_are_pointed_out(read, models):
    data = read("id,c,MP\n1,a,1\n2,a.,1\n", models.tree, task="c")
    assert "'a' and 'a.' are different levels" in data.notes[0]


@pytest.mark.parametrize(
    ("text", "roles", "message"),
    [
        (LONG + "1,MP,50\n1,MT,-99\n", {"scale": 100}, "csv:3, column 'response': '-99' lies out"),
        (LONG + "1,MP,50\n", {}, "--scale 100"),
        (LONG + "1,MP,0.5\n", {"scale": 100}, "every rating lies between 0 and 1"),
        (LONG + "1,MP,50%\n1,MT,1\n", {}, "has no % sign"),
        (LONG + "1,MP,150%\n", {}, "outside 0% to 100%"),
        (LONG + "1,MP,1_0\n", {"scale": 100}, "is not a number"),
        (LONG + "1,MP,inf\n", {}, "is not a number"),
        (LONG + "1,MP,\n", {}, "no rating to fit"),
        (LONG + "1,MP,1\n,MT,1\n", {}, "csv:3, column 'id'.*is empty"),
        (LONG + "1,MP,1\n", {"unfitted": "belief"}, "no column 'belief'"),
        ("subject,inference,response\n1,MP,1\n", {}, "--id subject"),
        ("id,inference,rating\n1,MP,1\n", {}, "--response"),
        ("id,MP,MP\n1,1,0\n", {}, "name the same answer"),
        ("id,a,b\n1,1,0\n", {}, "no heading names an output"),
        ("id,material,MP\n1,abstract,0\n", {}, "If the column is a factor"),
        ("X,id,MP\n" + "".join(f"{n},{n},9\n" for n in range(1, 9)), {"scale": 9}, "numbers the"),
    ],
)
def test_refusals(read, models, text, roles, message):
    with pytest.raises(InputError, match=message):
        read(text, models.table, **roles)


def answers(heading, *people):
    rows = [
        f"{who},{level},{name},0.5\n"
        for who, levels in enumerate(people)
        for level, name in zip(levels, ("MP", "AC", "DA", "MT"), strict=True)
    ]
    return f"id,{heading},inference,response\n" + "".join(rows)


@pytest.mark.parametrize("people", [["aabb"], ["aaaa", "abab", "bbbb"]])
def test_answers_from_two_conditions_are_one_task_only_on_request(read, models, people):
    text = answers("content", *people)
    with pytest.raises(InputError, match=r"(?s)column 'content'.*--task content.*--repeats"):
        read(text, models.tree)
    assert len(read(text, models.tree, task="content")) == len(people) + 1
    assert "levels of 'content'" in read(text, models.tree, repeats=True).notes[-1]


@pytest.mark.parametrize(
    "text",
    [
        answers("validity", "viiv", "viiv"),
        answers("confidence", "5545", "4444"),
        answers("correct", "yyny", "ynny"),
        answers("remark", ["", "odd", "", ""], [""] * 4),
    ],
)
def test_columns_about_a_question_or_an_answer_are_no_conditions(read, models, text):
    assert read(text, models.tree).values.shape == (2, 4)


@pytest.mark.parametrize(("last", "noted"), [("1", True), ("", True), ("0.5", False)])
def test_ratings_that_may_be_yes_and_no_are_pointed_out(read, models, last, noted):
    data = read(f"id,MP,AC\n1,1,0\n2,0,{last}\n", models.tree)
    assert any("--patterns" in note for note in data.notes) is noted
