from pathlib import Path

from mptgen.arguments import comma_separated, name_list, one_or_more


def test_items_come_one_by_one_or_in_lists():
    assert one_or_more("ab", [Path("c"), "d"], None, ()) == ["ab", Path("c"), "d"]


def test_a_list_keeps_the_commas_in_its_names():
    assert name_list(" a, b,,a ") == ("a", "b")
    assert name_list(["old, sure", " new"]) == ("old, sure", "new")


def test_a_repeated_option_is_split_each_time():
    assert comma_separated(["a,b", "c, a"]) == ("a", "b", "c")
    assert comma_separated(None) == ()
