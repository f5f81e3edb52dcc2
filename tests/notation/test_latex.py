from pathlib import Path
from xml.etree import ElementTree

import mptgen
from mptgen.api._derived import derived_model
from mptgen.notation.equations import equations, equations_html
from mptgen.notation.writers import as_latex_document
from tests.symbolic.large_models import deep_dag, wide_table

SHIPPED = sorted(path.stem for path in (Path(__file__).parents[2] / "trees").glob("*.yaml"))


def test_equations_are_aligned(cli):
    assert cli("latex", "mmt").out.splitlines()[:2] == [
        r"\begin{align*}",
        r"  \text{MP} &= r\,(1 - e) \\",
    ]


def test_a_derivation_goes_from_the_paths_to_the_result(cli):
    assert (
        "2 paths lead to MT.\n\n"
        "MT = r*f*a*(1 - e) + r*f*(1 - a)*(1 - e)\n"
        "   = r*f*(a*(1 - e) + (1 - a)*(1 - e))\n"
        "   = r*f*(1 - e)\n"
    ) in cli("latex", "mmt", "--derivation", "--format", "text").out


def test_no_step_only_changes_the_order(write):
    text = """
        parameters: [a, b]
        trees:
          first: {a: {b: x, else: y}, else: y}
          second: {b: {a: both, else: other}, else: other}
    """
    printed = mptgen.latex(write("m.yaml", text), derivation=True, format="text").text
    assert "One path leads to both.\n\nboth = a*b\n\n" in printed


def test_a_table_s_derivation_shows_the_worlds_and_the_ratio(cli):
    assert (
        "MP = P(Y | X)\n   = P(X and Y)/(P(X and not Y) + P(X and Y))\n   = p4/(p3 + p4)\n"
    ) in cli("latex", "eps_mmt", "--derivation", "--format", "text").out


def test_restrictions_are_applied_and_stated(cli):
    text = cli("latex", "mmt", "--restrict", "e = 0, a < f", "--json", "--format", "text").json[
        "text"
    ]
    assert "MP = r\n" in text
    assert text.endswith("subject to\n\ne = 0\na <= f\n")


def test_the_file_s_ending_sets_the_format_and_other_files_are_safe(cli, tmp_path, write):
    assert cli("latex", "mmt", "--out", tmp_path / "m.md").status == 0
    assert (tmp_path / "m.md").read_text().startswith("$$\n\\begin{aligned}")
    paper = write("paper.tex", "mine")
    assert cli("latex", "mmt", "--out", paper).status == 2
    assert paper.read_text() == "mine"
    assert "pdflatex" in cli("latex", "mmt", "--out", tmp_path / "m.pdf").err
    assert "Did you mean 'markdown'" in cli("latex", "mmt", "--format", "markdwn").err


def test_every_shipped_derivation_compiles(pdflatex):
    bodies = [mptgen.latex(name, derivation=True).text for name in SHIPPED]
    bodies.append(mptgen.latex("mmt", derivation=True, patterns=True).text)
    pdflatex(as_latex_document("\n".join(bodies)))


def test_long_lines_are_broken(pdflatex, write):
    models = [write("dag.yaml", deep_dag(8)), write("table.yaml", wide_table(False, 6))]
    pdflatex(as_latex_document("\n".join(mptgen.latex(m, derivation=True).text for m in models)))


def test_users_text_stays_text_in_latex(pdflatex, awkward):
    text = mptgen.latex(awkward, derivation=True, standalone=True).text
    assert r"\input" not in text
    pdflatex(text)


def test_users_text_stays_text_in_html(awkward):
    shown = mptgen.latex(awkward, derivation=True, standalone=True)._repr_html_()
    for markup in (shown, equations_html(derived_model(awkward))):
        page = ElementTree.fromstring(f"<div>{markup}</div>")
        tags = {element.tag for element in page.iter()}
        assert "mfrac" in tags
        assert not tags & {"script", "b", "i"}
        assert "<i>100%" in "".join(page.itertext())


def test_a_bad_latex_name_is_refused_with_its_line(cli, write):
    model = write("m.yaml", "parameters:\n  a: {latex: '\\input{x}'}\npredict: {y: a}")
    run = cli("latex", model)
    assert (run.status, run.out) == (2, "")
    assert "m.yaml:2" in run.err


def test_names_that_would_look_alike_are_told_apart(write):
    model = derived_model(write("m.yaml", "parameters: [p1, p_1, p2]\npredict: {y: p1*p_1*p2}"))
    assert equations(model, "latex")["y"] == r"\text{p1}\,\text{p}\_\text{1}\,p_{2}"


def test_2_to_the_40_paths_are_summed_but_not_listed(cli, write):
    model = write("dag.yaml", deep_dag(41))
    assert "T1 " in cli("latex", model, "--format", "text").out
    run = cli("latex", model, "--derivation")
    assert run.status == 2
    assert f"{2**40:,} paths lead to hit" in run.err


def test_the_deepest_tree_is_derived(cli, write):
    tree = "hit"
    for level in range(140):
        tree = f"{{a{level}: {tree}, else: {'hit' if level % 2 else 'miss'}}}"
    model = write("m.yaml", f"parameters: {[f'a{n}' for n in range(140)]}\ntrees: {{t: {tree}}}")
    assert "71 paths lead to hit" in cli("latex", model, "--derivation").out
