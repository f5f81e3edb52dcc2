import runpy

SPEC = "parameters: [a]\npredict: {A: a/2}\n"


def test_build_then_check(cli, write, tmp_path):
    spec, out = write("half.yaml", SPEC), tmp_path / "out"
    assert cli("build", spec, "--out", out, "--check").status == 1
    assert not out.exists()
    assert cli("build", tmp_path, "--out", out).status == 0
    assert runpy.run_path(str(out / "half.py"))["predict"]([1]) == 0.5
    assert cli("build", spec, "--out", out, "--check").status == 0
    write("half.yaml", SPEC.replace("2", "4"))
    stale = cli("build", spec, "--out", out, "--check")
    assert (stale.status, "stale" in stale.out) == (1, True)
    assert cli("build", spec, "--out", out, "--json").json["modules"][0]["state"] == "written"


def test_a_module_that_mptgen_did_not_write_is_kept(cli, write, tmp_path):
    own = write("half.py", "# my analysis")
    refused = cli("build", write("half.yaml", SPEC), "--out", tmp_path)
    assert (refused.status, own.read_text()) == (2, "# my analysis")
    assert "did not write" in refused.err


def test_the_faults_of_all_specs_come_together(cli, write, tmp_path):
    write("one.yaml", SPEC.replace("a/2", "b"))
    write("two.yaml", SPEC + "expect: {A: a}")
    refused = cli("build", tmp_path, "--out", tmp_path / "out")
    assert (refused.status, "one.yaml:2" in refused.err, "two.yaml:3" in refused.err) == (
        2,
        True,
        True,
    )
    assert cli("build", tmp_path / "two.yaml", "--out", tmp_path / "out").status == 1
