import pytest

import mptgen
from mptgen.datasets.names import Names


@pytest.mark.parametrize("heading", ["x0101", "X0101", "0101", "101", "'0101"])
def test_digits_match_the_category_that_they_are_exported_as(heading):
    assert Names(["x0000", "x0101", "x1010"]).find(heading) == 1


def test_a_name_of_digits_comes_first_and_a_shared_spelling_matches_nothing():
    assert Names(["x01", "01"]).find("1") == 1
    assert Names(["x01", "x1"]).find("1") == -1


def test_an_exported_tree_fits_the_same_counts(tmp_path):
    counts, exported = tmp_path / "counts.csv", tmp_path / "mmt.eqn"
    mptgen.simulate("mmt_deductive", patterns=True, participants=2, out=counts)
    mptgen.convert("mmt_deductive", exported, patterns=True)
    assert "x1001" in exported.read_text() and ",1001," in counts.read_text()
    own, other = (mptgen.fit(m, counts).participants.g2 for m in ("mmt_deductive", exported))
    assert other.tolist() == pytest.approx(own.tolist(), abs=1e-6)
