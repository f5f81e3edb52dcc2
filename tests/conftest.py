import json
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings

from mptgen.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MPTGEN_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def write(tmp_path):
    """Write a dedented text file into the test's folder and return its path."""

    def write(name, text):
        path = tmp_path / name
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8", newline="")
        return path

    return write


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def cli(*arguments):
        status = run([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return cli


@pytest.fixture
def peer_cases():
    """Count models with other programs' results. Their licences keep them outside the project."""
    folder = Path(__file__).parents[2] / "shared" / "reference" / "counts"
    if not folder.is_dir():
        pytest.skip("the peers' reference cases are not beside this checkout")
    return folder
