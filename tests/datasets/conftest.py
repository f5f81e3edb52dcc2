from itertools import product
from types import SimpleNamespace

import pytest

from mptgen.datasets.reader import read_data
from mptgen.datasets.roles import Roles
from mptgen.runtime.signature import Signature

FOUR = ("MP", "AC", "DA", "MT")
MORE = ("conjunction", "alternatives", "material", "X", "Y", "not_X", "not_Y")


def counts_model(trees, named=True, endorsements=()):
    outputs = tuple(name for members in trees.values() for name in members)
    return Signature("m", "counts", outputs, trees, named, endorsements, ())


@pytest.fixture(scope="session")
def models():
    patterns = tuple(map("".join, product("01", repeat=4)))
    return SimpleNamespace(
        tree=Signature("tree", "ratings", FOUR, {}, True, FOUR, ()),
        table=Signature("table", "ratings", FOUR + MORE, {}, True, (), ()),
        dual=Signature("dual", "ratings", FOUR, {}, True, (), ("content", "form")),
        memory=counts_model({"old": ("hit", "miss"), "new": ("fa", "cr")}),
        shared=counts_model({"old": ("old:yes", "old:no"), "new": ("new:yes", "new:no")}),
        unnamed=counts_model({"t": ("c1", "c2", "c3")}, named=False),
        patterns=counts_model({"t": patterns}, endorsements=FOUR),
        of_trees=counts_model,
    )


@pytest.fixture
def read(write):
    """Read text as a data file."""

    def read(text, model, name="data.csv", **roles):
        return read_data(write(name, text), model, Roles.of(**roles))

    return read
