import subprocess
import sys

import mptgen
from mptgen import shipped


def test_everything_that_ships_is_listed(cli):
    found = cli("list", "--json").json
    assert sorted(row["name"] for row in found["models"]) == shipped.names_in(shipped.TREES)
    studies = {row["name"]: row for row in found["studies"]}
    assert sorted(studies) == shipped.names_in(shipped.DATA)
    assert (studies["exp6"]["participants"], studies["exp6"]["data"]) == (55, True)
    assert (studies["exp3"]["between"], studies["exp3"]["data"]) == (["group"], False)


def test_free_parameters_are_those_of_the_thesis():
    free = mptgen.list().free_parameters.set_index(["model", "study"]).free_parameters
    assert free["dual_source"].to_dict() == {"exp1": 20, "exp2": 26, "exp3": 16, "exp4": 16}
    assert free["eps_mmt"].tolist() == [36, 36, 24, 24, 12, 27, 12, 6]
    assert sorted(free[:, "exp7"].index) == ["eps_mmt", "oaksford_chater"]


def test_no_heavy_library_is_loaded():
    script = (
        "import sys; from mptgen.cli.main import run; run(['list']);"
        "sys.exit(', '.join({'sympy', 'pandas', 'scipy', 'matplotlib'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "Free parameters per participant" in done.stdout
