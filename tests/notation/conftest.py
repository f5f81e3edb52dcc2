import shutil
import subprocess

import pytest


@pytest.fixture
def pdflatex(tmp_path):
    """Compile a document, which must have no error and no line that sticks out."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def pdflatex(text):
        (tmp_path / "page.tex").write_text(text, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
        run = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, errors="replace"
        )
        assert run.returncode == 0, run.stdout[-2000:]
        assert "Overfull \\hbox" not in run.stdout
        return run.stdout

    return pdflatex


@pytest.fixture
def awkward(write):
    """A model whose every text means something to TeX, HTML or Markdown."""
    return write(
        "awkward.yaml",
        r"""
        title: '50% & $x$ <b>_# \input{secret} 中'
        parameters:
          lambda: {doc: '<script>a_b ^ {x}]'}
          x.41.1: ""
          θ_old: ""
          k: {latex: '\hat{\kappa}_{\text{old item}}^{\prime}'}
        trees:
          "a_b & α":
            lambda: {k/(1 + k): "[yes]", else: "$no$ 中"}
            else: {x.41.1^2: "[yes]", else: {θ_old: '\end{align*}', else: "<i>100%"}}
          second: {k: x, else: y}
        restrict: [lambda < k]
        """,
    )
