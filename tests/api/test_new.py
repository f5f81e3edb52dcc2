import re

import pytest

from mptgen import shipped
from mptgen.api._compiled import compiled_model
from mptgen.api._derived import derived_model
from mptgen.api.new import KINDS
from mptgen.datasets.reader import read_data
from mptgen.datasets.roles import Roles


@pytest.mark.parametrize("kind", KINDS)
def test_a_starter_builds_as_it_is_and_with_its_optional_lines(cli, write, tmp_path, kind):
    path = tmp_path / "mine.yaml"
    assert cli("new", path, "--kind", kind).status == 0
    assert len(derived_model(path).outputs) == 4
    text = re.sub(r"^# (?=restrict:|expect:|derived:)", "", path.read_text(), flags=re.MULTILINE)
    assert derived_model(write("full.yaml", text)).spec.restrictions


def test_the_default_starter_suits_the_shipped_ratings(cli, tmp_path):
    path = cli("new", tmp_path / "mine", "--json").json["file"]
    assert path.endswith("mine.yaml")
    roles = Roles.of(task="content", scale=100)
    data = read_data(shipped.DATA / "exp5.csv", compiled_model(path).signature, roles)
    assert data.values.shape == (160, 4)


def test_not_even_its_own_starter_is_replaced(cli, tmp_path):
    path = tmp_path / "mine.yaml"
    cli("new", path)
    before, run = path.read_text(), cli("new", path, "--kind", "worlds")
    assert (run.status, path.read_text()) == (2, before)
    assert "exists already" in run.err


def test_refusals(cli, tmp_path):
    assert "Did you mean 'worlds'?" in cli("new", tmp_path / "m.yaml", "--kind", "world").err
    assert "End its name in .yaml" in cli("new", tmp_path / "m.eqn").err
