import csv
from math import nan

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mptgen.datasets.reader import read_data
from mptgen.datasets.roles import Roles
from mptgen.errors import InputError


def test_wide_by_name_with_numbered_rows_and_a_missing_count(read, models):
    data = read("cr,FA,miss,hit,group\n4,3,2,1,a\n8,,6,5.5,b\n", models.memory)
    assert_array_equal(data.values, [[1, 2, 3, 4], [5.5, 6, nan, 8]])
    assert (data.participant.levels, data.missing) == (("1", "2"), 1)
    assert data.covariates["group"].tolist() == ["a", "b"]


@pytest.mark.parametrize(
    "text",
    [
        "id,old:yes,old:no,new:yes,new:no\n1,2,1,0,1\n",
        "id,New.No,old_yes,old no,new-yes\n1,1,2,1,0\n",
        "id,oldYes,oldNo,newYes,newNo\n1,2,1,0,1\n",
        "id,tree,no,yes\n1,new,1,0\n1,Old,1,2\n",
        "id,tree,category,count\n1,old,yes,2\n1,old,no,1\n1,new,no,1\n",
        "id,tree,response\n1,old,yes\n1,old,no\n1,new,no\n1,old,YES\n",
        "id,category\n1,old_yes\n1,old:yes\n1,old:no\n1,new:no\n",
    ],
)
def test_every_layout_of_labels_that_trees_share(read, models, text):
    assert_array_equal(read(text, models.shared).values, [[2, 1, 0, 1]])


def test_trials_by_condition(read, models):
    text = "id,bias,category\n1,lo,hit\n1,hi,fa\n1,lo,hit\n1,lo,NA\n"
    data = read(text, models.memory, task="bias")
    assert_array_equal(data.values, [[2, 0, 0, 0], [0, 0, 1, 0]])
    assert data.missing == 1


def test_repeats_are_summed_on_request(read, models):
    text = "id,hit,miss,fa,cr\n1,1,2,3,4\n1,1,1,1,1\n"
    assert_array_equal(read(text, models.memory, repeats=True).values, [[2, 3, 4, 5]])


def test_awkward_category_names(read, models):
    model = models.of_trees({"t": ("NA", "Ee", "EE", "01", "1", "R+", "R-")})
    text = "id,category\n" + "".join(f"1,{n}\n" * k for k, n in enumerate(model.outputs, 1))
    assert_array_equal(read(text, model).values, [[1, 2, 3, 4, 5, 6, 7]])


def test_position_skips_ids_tasks_and_text(read, models):
    data = read("id,block,sex,x,y,z\n1,2,f,5,6,7\n", models.unnamed, task="block")
    assert_array_equal(data.values, [[5, 6, 7]])
    assert "x = c1, y = c2, z = c3" in data.notes[-1]


def test_the_arnold_data_match_by_name(peer_cases, models):
    path = peer_cases / "arnold_2htsm" / "data.csv"
    model = models.of_trees({tree: tuple(tree + c for c in "ENU") for tree in "ENU"})
    rows = csv.DictReader(path.read_text().splitlines())
    expected = [[float(row[name]) for name in model.outputs] for row in rows]
    assert_array_equal(read_data(path, model, Roles()).values, expected)


@pytest.mark.parametrize(
    ("model", "text", "message"),
    [
        ("memory", "id,hit,miss,fa,cr\n1,1,-2,3,4\n", "csv:2, column 'miss': '-2' is negative"),
        ("memory", 'id,hit,miss,fa,cr\n1,"1,200",2,3,4\n', "thousands separator"),
        ("memory", "id;hit;miss;fa;cr\n1;1.200;2;3;4\n", "thousands separator"),
        ("memory", "id,hits,miss,fa,cr\n1,1,2,3,4\n", "Did you mean 'hits'"),
        ("memory", "id,hit,miss,fa,cr\n1,1,1,1,1\n2,1,1,1,1\nTotal,2,2,2,2\n", "a summary"),
        ("memory", "id,day,hit,miss,fa,cr\n1,a,1,1,1,1\n1,b,1,1,1,1\n", "--task day"),
        ("memory", "id,category,Freq\n1,hit,9\n", "--count Freq"),
        ("memory", "id,category,k\n1,hit,9\n1,miss,2\n1,fa,1\n1,cr,7\n", "--count k"),
        ("memory", "id,category\n1,hitt\n", "Did you mean 'hit'"),
        ("memory", "id,tree,category\n1,new,hit\n", "tree 'new' has no category 'hit'"),
        ("memory", "id,tree,hit,miss,fa,cr\n1,old,1,2,3,\n", "row's tree does not have"),
        ("shared", "id,category\n1,yes\n", "several trees have a category 'yes'"),
        ("shared", "id,tree,category\n1,olde,yes\n", "Did you mean 'old'"),
        ("unnamed", "id,age,x,y,z\n1,30,5,6,7\n", "4 columns hold numbers"),
        ("unnamed", "id,x,y,z\n1,5,6,7\n2,5,six,7\n", "'six' is not a number"),
        ("unnamed", "9,4,7\n5,6,7\n", "may be counts and not headings"),
    ],
)
def test_refusals(read, models, model, text, message):
    with pytest.raises(InputError, match=message):
        read(text, getattr(models, model))


def test_a_row_per_tree_with_its_own_labels(read, models):
    text = "id,tree,hit,miss,fa,cr\n1,old,1,2,,\n1,new,,,3,4\n"
    assert_array_equal(read(text, models.memory).values, [[1, 2, 3, 4]])


def test_a_column_named_tree_may_be_a_task(read, models):
    text = "id,tree,hit,miss,fa,cr\n1,oak,1,2,3,4\n"
    assert_array_equal(read(text, models.memory, task="tree").values, [[1, 2, 3, 4]])


def test_mdt(read, models):
    text = "Ann\r\nhit 1\r\nmiss\t2.5\r\nfa 3\r\ncr 4\r\n===\r\n\r\nSet 2\r\ncr 8\r\nhit 5\r\nfa 7"
    data = read(text, models.memory, name="DATA.MDT")
    assert data.participant.levels == ("Ann", "Set 2")
    assert_array_equal(data.values, [[1, 2.5, 3, 4], [5, nan, 7, 8]])


def test_mdt_by_position_with_equal_titles(read, models):
    data = read("t\n1 4\n2 5\n3 6\n==\n" * 2, models.unnamed, name="d.mdt")
    assert data.participant.levels == ("1", "2")
    assert_array_equal(data.values, [[4, 5, 6]] * 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t\nhit 1\nmiss -2\n", "mdt:3: 'miss -2' is not a category and its count"),
        ("t\nhit 1\nhit 2\n", "mdt:3: the category 'hit' is in this data set twice"),
        ("t\nhit\n", "mdt:2"),
        ("t\n===\n", "has no counts"),
        ("", "holds no data"),
    ],
)
def test_bad_mdt(read, models, text, message):
    with pytest.raises(InputError, match=message):
        read(text, models.memory, name="d.mdt")


def table(conditions, *more):
    rows = [
        f"{who},{condition},{category},{count + who}"
        for who in (1, 2)
        for condition in conditions
        for category, count in zip(("hit", "miss", "fa", "cr"), (70, 30, 10, 90), strict=True)
    ]
    return "\n".join(["id,bias,category,value", *rows, *more])


@pytest.mark.parametrize(
    "text",
    [
        table(["strict", "lenient"]),
        table(["1", "2"]),
        table(["a"], "2,a,hit,5"),
        table(["a", "a"]),
        table("abc")
        .replace("1,a,fa,11\n", "")
        .replace("1,b,fa,11\n", "")
        .replace("2,c,fa,12\n", ""),
    ],
    ids=["conditions", "numbered conditions", "one repeat", "all repeated", "absent rows"],
)
def test_counts_under_another_heading_are_not_taken_for_trials(read, models, text):
    with pytest.raises(InputError, match="use --count value"):
        read(text, models.memory)


def test_counts_under_another_heading_are_read_once_it_is_named(read, models):
    data = read(table(["strict", "lenient"]), models.memory, count="value", task="bias")
    assert data.values.sum() == 2 * 204 + 2 * 208


def one_participant(categories):
    rows = (f"1,{category},{500 + 7 * at}" for at, category in enumerate(categories.split()))
    return "\n".join(["id,category,value", *rows])


def test_a_few_trials_that_come_out_even_are_tallied(read, models):
    text = one_participant("hit cr miss cr fa hit fa miss hit miss fa cr")
    assert_array_equal(read(text, models.memory).values, [[3, 3, 3, 3]])


@pytest.mark.parametrize(
    "categories",
    [
        "cr hit fa miss",
        "hit miss fa cr " * 3,
        "hit hit miss miss fa fa cr cr",
        "hit miss fa cr hit miss cr hit miss fa cr",
    ],
)
def test_one_participants_table_is_not_taken_for_trials(read, models, categories):
    with pytest.raises(InputError, match="use --count value"):
        read(one_participant(categories), models.memory)


@pytest.mark.parametrize("trials", [8, 40, 400])
def test_trials_beside_columns_of_numbers_are_tallied(read, models, trials):
    rng, rows = np.random.default_rng(trials), ["id,bias,stimulus,nr,ms,confidence,category"]
    for who, at in np.ndindex(10, trials):
        stimulus, bias = ("old", "new")[at % 2], ("lo", "hi")[2 * at // trials]
        category = rng.choice(models.memory.trees[stimulus], p=[0.7, 0.3])
        numbers = f"{at},{rng.integers(300, 900)},{rng.integers(1, 4)}"
        rows.append(f"{who},{bias},{stimulus},{numbers},{category}")
    data = read("\n".join(rows), models.memory)
    assert data.values.sum(axis=1).tolist() == [trials] * 10
    assert "summed over the levels of 'bias', 'confidence'; --task bias,conf" in data.notes[-1]
    assert "summed" not in read("\n".join(rows), models.memory, trial="bias,confidence").notes[-1]


@pytest.mark.parametrize(
    ("heading", "ids", "line"),
    [
        ("id", ["1", "2", "Mean", "SD"], 4),
        ("id", ["Ann", "mean (young)", "Bo"], 3),
        ("id", ["p1", "p2", "M", "SD"], 4),
        ("id", ["1", "Total"], 3),
        ("subject", ["1", "2", "Total"], 4),
        ("", ["1", "2", "Total"], 4),
    ],
)
def test_summary_rows_are_refused_wherever_they_stand(read, models, heading, ids, line):
    text = f"{heading},hit,miss,fa,cr\n" + "".join(f"{who},1,2,3,4\n" for who in ids)
    with pytest.raises(InputError, match=f"csv:{line}.*a summary"):
        read(text, models.memory)


@pytest.mark.parametrize("ids", [("AB", "SD", "Max", "Sumi"), ("total young", "total old")])
def test_initials_and_totals_alone_are_participants(read, models, ids):
    text = "id,hit,miss,fa,cr\n" + "".join(f"{who},1,2,3,4\n" for who in ids)
    assert read(text, models.memory).participant.levels == ids


def test_row_names_without_a_heading_or_an_id(read, models):
    data = read(",hit,miss,fa,cr\n0,1,2,3,4\n1,5,6,7,8\n", models.memory)
    assert_array_equal(data.values, [[1, 2, 3, 4], [5, 6, 7, 8]])


def test_numbered_columns_pair_by_number(read, models):
    assert_array_equal(read("t\n3 6\n1 4\n2 5\n", models.unnamed, name="d.mdt").values, [[4, 5, 6]])
