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
