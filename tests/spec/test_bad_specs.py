"""Each bad file against what its author is told: line, cause and remedy."""

import pytest

from mptgen.api._derived import derived_model
from mptgen.errors import InputError

TREE = "tree: {a: [X], else: {b: [Y], else: []}}\n"
AB = "parameters: [a, b]\n" + TREE
WORLDS = "worlds:\n  - {X: 0, prob: a}\n  - {X: 1, prob: b}\n"


def faults(path, **options):
    with pytest.raises(InputError) as caught:
        derived_model(path, **options)
    assert caught.value.exit_status == 2
    return caught.value.problems


def assert_reports(problems, *expected):
    assert len(problems) == len(expected), "\n".join(map(str, problems))
    for problem, (line, cause, remedy) in zip(problems, expected, strict=True):
        assert problem.place.line == line, problem
        assert cause in problem.cause
        assert remedy in problem.remedy


def test_every_fault_is_reported_at_once(write):
    path = write(
        "bad.yaml",
        """
        parameters:
          detect: detects
          guess: guesses
          bias: leans
          spare: is never used
        trees:
          old: {detcet: hit, 1 - detect: miss}
          new: {guess: false_alarm, bias: rejection}
          lure:
            guess: yes
            guess: no
          loop: &loop {bias: x, else: *loop}
          odd: {2 guess: u, else: v}
        restrict:
          - guess < bias
          - bias < guess
          - detect = 0.2 = 0.3
        titel: Mine
        """,
    )
    problems = faults(path)
    assert {problem.place.file for problem in problems} == {str(path)}
    assert_reports(
        problems,
        (5, "'spare' is declared but unused", "remove it"),
        (7, "'detcet' is an unknown parameter", "Did you mean 'detect'?"),
        (8, "tree 'new' do not sum to 1, but to bias + guess", "`else` is the remainder"),
        (11, "duplicate of the one in line 10", "Remove or rename"),
        (12, "cycle", "Remove the *loop"),
        (13, "expected an operator but found 'guess'", "Write each * out"),
        (16, "bias < guess contradicts guess < bias", "Remove or loosen"),
        (17, "detect = 0.2 = 0.3 contradicts", "Remove or loosen"),
        (18, "'titel' is not a known key", "Did you mean 'title'?"),
    )


@pytest.mark.parametrize(
    ("text", "line", "cause", "remedy"),
    [
        ("", 1, "no `key: value` lines", "manual"),
        ("parameters: [a\ntree: {", 2, "not valid YAML", "close every bracket"),
        ("parameters:\n\ta: x\n", 2, "not valid YAML", "not tabs"),
        ("parameters: [a]\n", 1, "exactly one kind of structure", "Give `tree`"),
        (AB + "predict: {Z: a}", 1, "exactly one kind of structure", "Give `tree`"),
        ("format: 2\n" + AB, 1, "format has the wrong form", "manual"),
        ("parameters: a\n" + TREE, 1, "parameters has the wrong form", "manual"),
        ("parameters: [a, b, a]\n" + TREE, 1, "'a' is declared twice", "Remove"),
        ("parameters: [a, b, 2c]\n" + TREE, 1, "'2c' cannot name a parameter", "Use a letter"),
        ("parameters: {a: {rnage: [0, 1]}, b: x}\n" + TREE, 1, "'rnage'", "'range'?"),
        ("parameters: {a: {range: [1, 0]}, b: x}\n" + TREE, 1, "is empty", "lower end first"),
        ("parameters: {a: {range: [0]}, b: x}\n" + TREE, 1, "range has too few items", ""),
        (
            "parameters: {a: {range: [2, 3]}, b: x}\n" + TREE,
            2,
            "probability 1 - a (which cannot",
            "",
        ),
        (AB + "outputs: [X]", 2, "'Y' is an unknown output", "add it to `outputs:`"),
        (AB + "outputs: [X, Y, Z]", 3, "'Z' is declared but unused", "remove it"),
        (AB + "outputs: [X, Y, X]", 3, "lists a name twice", "Remove"),
        (AB + "expect: {x: a}", 3, "'x' is an unknown output", "'X'?"),
        (AB + "derived: {a: b}", 3, "'a' is a parameter already", "Rename"),
        (AB + "derived: {c: d, d: a}", 3, "'d' is an unknown parameter", ""),
        (AB + "pairing: position", 3, "only to category trees", "Remove"),
        (AB + "restrict: [a]", 3, "expected =, < or >", "a = b"),
        (AB + "restrict: [aa = b]", 3, "'aa' is an unknown parameter", "'a'?"),
        (AB + "restrict: [a = 2]", 3, "a = 2 contradicts the range [0, 1] of a", "loosen"),
        (AB + "restrict: [a > 1]", 3, "a > 1 contradicts the ranges", "loosen"),
        (AB + "restrict: [a = b, a < b]", 3, "a < b contradicts a = b", "loosen"),
        (AB + "restrict: [a < 0.3, a > 0.6]", 3, "contradicts", "loosen"),
        (AB + "restrict: [a <= b, b <= a]", 3, "holds only as an equality", "with ="),
        (AB + "restrict: [a*b = 0.5]", 3, "cannot be solved", "alone on the left"),
        (AB + "restrict: [a^2 + b^2 < 1]", 3, "cannot be turned into a range", "linear"),
        (AB + "restrict: [a = 1/0]", 3, "no real value", ""),
        (AB + "extends: mmtt", 3, "it extends 'mmtt'", "Did you mean 'mmt'?"),
        (AB + "extends: bad.yaml", 3, "runs in a cycle", "its own tree"),
        ("parameters: [a]\ntree: {a: X, else: []}", 2, "leaf has the wrong form", "like [MP, MT]"),
        ("parameters: [a]\ntree: {a: [X, X], else: []}", 2, "lists an output twice", "once"),
        ("parameters: [a]\ntree: {a: [], else: []}", 1, "accepts nothing", "List outputs"),
        ("parameters: [a]\ntree: {a: [X], else: {}}", 2, "no edges", ""),
        ("parameters: [a]\ntrees: {t: {a: [x], else: y}}", 2, "wrong form", "one category"),
        ("parameters: [a]\ntrees: {t: {a: x, 1 - a: y, 0.1: z}}", 2, "but to 1.1", ""),
        ("trees: {t: {0.333: x, 0.666: y}}", 1, "but to 0.999", "as a fraction"),
        ("trees: {t: {0.7: x, 0.6: y, else: z}}", 1, "-3/10 (which cannot be negative)", ""),
        ("parameters: [a]\ntrees: {t: {P(X): x, a: y}}", 2, "P(...) has no meaning", "worlds"),
        ("trees: {t: x}\nguessing: {rate: 0.1}", 2, "only to an endorsement tree", ""),
        ("parameters: [a]\npredict: {X: sin(a)}", 2, "'sin' is not a function", "sin*(...)"),
        ("parameters: [a]\npredict: {X: (a}", 2, "expected ')'", "close every parenthesis"),
        (
            "parameters: [a]\nworlds: [{X: 0, prob: a}]\npredict: {A: P(X)}",
            2,
            "{X: 1} is missing",
            "",
        ),
        (
            f"parameters: [a, b]\n{WORLDS}  - {{X: 1, prob: 0}}\npredict: {{A: P(X)}}",
            5,
            "duplicate",
            "",
        ),
        (f"parameters: [a, b]\n{WORLDS}predict: {{A: P(x)}}", 5, "unknown proposition", "'X'?"),
        (f"parameters: [a, b]\n{WORLDS}predict: {{A: P(X | X and not X)}}", 5, "no real value", ""),
        (
            f"parameters: [a, b]\n{WORLDS}predict: {{A: P(X)}}\nrestrict: a = b = 0.2",
            6,
            "sum of 1",
            "",
        ),
        (
            "parameters: [a]\nworlds: [{X: 0, prob: a/2}, {X: 1, prob: 1 - a}]\npredict: {A: P(X)}",
            2,
            "the worlds' probabilities do not sum to 1",
            "",
        ),
    ],
)
def test_one_fault_gives_one_message(write, text, line, cause, remedy):
    assert_reports(faults(write("bad.yaml", text)), (line, cause, remedy))


def test_a_typo_points_both_ways(write):
    path = write("bad.yaml", "parameters: [belief]\ntree: {beleif: [X], else: []}")
    assert_reports(
        faults(path), (1, "unused", "Is 'beleif' a typo"), (2, "unknown", "Did you mean 'belief'?")
    )


def test_a_fault_in_a_parent_names_the_parent(write):
    parent = write("parent.yaml", "parameters: [a]\ntree: {a: [X], a/2: []}")
    (problem,) = faults(write("child.yaml", "extends: parent.yaml"))
    assert (problem.place.file, problem.place.line) == (str(parent), 2)


def test_a_restriction_is_blamed_where_it_was_typed(write):
    (problem,) = faults("mmt_deductive", restrict="e = 0.5")
    assert (problem.place.file, problem.cause[:25]) == ("--restrict", "e = 0.5 contradicts e = 0")
    path = write("r.txt", "# tests\r\n\r\nDn = Do\r\ngg = 0.5  # unbiased\r\n")
    (problem,) = faults("two_high_threshold", restrict=path)
    assert (problem.place.file, problem.place.line) == (str(path), 4)
    assert "Did you mean 'g'?" in problem.remedy
    assert "neither a restriction nor a file" in faults("mmt", restrict="lost.restr")[0].cause
