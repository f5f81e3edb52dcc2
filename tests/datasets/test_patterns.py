import pytest

from mptgen.datasets.reader import holds_patterns
from mptgen.datasets.roles import Roles
from mptgen.errors import InputError

WIDE = "id,item,MT,DA,AC,MP\n1,a,yes,no,no,yes\n1,b,Y,N,N,Y\n1,c,no,no,no,TRUE\n1,d,,no,no,no\n"
LONG = "id,item,inference,response\n" + "".join(
    f"1,{item},{name},{answer}\n"
    for item, answers in zip("abc", ["1001", "1001", "1000"], strict=True)
    for name, answer in zip(["MP", "AC", "DA", "MT"], answers, strict=True)
)


def seen(data):
    return {name: n for name, n in zip(data.outputs, data.values[0], strict=True) if n}


@pytest.mark.parametrize("text", [WIDE, LONG], ids=["wide", "long"])
def test_yes_no_answers_are_tallied(read, models, text):
    assert seen(read(text, models.patterns, trial="item")) == {"1001": 2, "1000": 1}
    with pytest.raises(InputError, match="use --trial item"):
        read(text, models.patterns)


def test_incomplete_sets_are_reported(read, models):
    data = read(WIDE, models.patterns, repeats=True)
    assert data.missing == 1
    assert "1 of 4 sets" in data.notes[-1]


@pytest.mark.parametrize("spell", [str, int, "X{}".format], ids=["whole", "stripped", "R"])
def test_counts_of_patterns(read, write, models, spell):
    names = [str(spell(name)) for name in reversed(models.patterns.outputs)]
    wide = f"id,{','.join(names)}\n1,{','.join(map(str, range(16)))}\n"
    long = "id,category,count\n" + "".join(f"1,{name},{n}\n" for n, name in enumerate(names))
    for text in (wide, long):
        assert read(text, models.patterns).values.tolist() == [list(range(15, -1, -1))]
        assert holds_patterns(write("p.csv", text), models.tree, Roles())


def test_only_words_are_unmistakable(write, models):
    assert holds_patterns(write("a.csv", WIDE), models.tree, Roles())
    assert not holds_patterns(write("b.csv", LONG), models.tree, Roles())
    assert not holds_patterns(write("c.csv", WIDE), models.table, Roles())
    assert not holds_patterns(write("d.csv", "id,10,a\n1,2,3\n"), models.tree, Roles())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,MP,AC,DA,MT\n1,1,0,0.5,1\n", "column 'DA': '0.5' is neither yes nor no"),
        ("id,MP,AC,DA\n1,1,0,0\n", "no answers to MT"),
    ],
)
def test_refusals(read, models, text, message):
    with pytest.raises(InputError, match=message):
        read(text, models.patterns)


def test_counts_of_only_some_patterns_name_the_absent_ones(read, write, models):
    text = "id,0,1001,1111\n1,3,4,5\n"
    assert holds_patterns(write("p.csv", text), models.tree, Roles())
    with pytest.raises(InputError, match="13 of the 16 patterns have no column: 0001, 0010"):
        read(text, models.patterns)
