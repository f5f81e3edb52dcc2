import pytest

from mptgen.datasets.roles import Roles
from mptgen.errors import InputError


@pytest.mark.parametrize("task", ["a,b", "a, b", ["a", "b"], ("a,b", "a")])
def test_task_columns_as_users_type_them(task):
    assert Roles.of(task=task, id=None) == Roles(task=("a", "b"))


@pytest.mark.parametrize(
    ("scale", "limits"),
    [(None, (0, 1)), (100, (0, 100)), ("1:7", (1, 7)), ((1, 7), (1, 7)), ("-3:3", (-3, 3))],
)
def test_scales(scale, limits):
    assert Roles.of(scale=scale).limits() == limits


@pytest.mark.parametrize("scale", [0, "7:1", "1-7", "inf", "nan", (1, 2, 3), ""])
def test_what_is_no_scale(scale):
    with pytest.raises(InputError, match="is not a scale"):
        Roles.of(scale=scale)


def test_unknown_keyword():
    with pytest.raises(InputError, match="Did you mean 'task'"):
        Roles.of(tasks="content")


@pytest.mark.parametrize(
    ("model", "text", "role", "remedy"),
    [
        ("tree", "id,x,MP\n1,a,1\n1,b,0\n", "trial", "--patterns"),
        ("table", "id,x,MP\n1,a,1\n", "count", "Leave it out"),
        ("table", "id,MP\n1,1\n", "sheet", "Leave --sheet out"),
        ("memory", "id,x,hit,miss,fa,cr\n1,a,1,2,3,4\n", "trial", "Leave it out"),
        ("memory", "id,x,category,count\n1,a,hit,4\n", "trial", "Leave it out"),
        ("memory", "id,x,category\n1,miss,hit\n", "response", "Leave it out"),
        ("memory", "id,x,category\n1,a,hit\n", "inference", "Leave it out"),
        ("patterns", "id,x,MP,AC,DA,MT\n1,a,1,0,0,1\n", "tree", "Leave it out"),
    ],
)
def test_an_option_without_effect_is_refused(read, models, model, text, role, remedy):
    with pytest.raises(InputError, match=f"(?s)^--{role}: .*{remedy}"):
        read(text, getattr(models, model), **{role: "x"})
