"""The manual's examples run, its links lead somewhere, and it names every command.

A fenced block with `title="name"` is written to that file, each `mptgen` line of an `sh` block must
succeed, and `python` blocks are executed. A page's blocks run in order in one folder, as its reader
would run them.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from mptgen.cli import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@every_page
def test_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, info, body in FENCE.findall(page.read_text(encoding="utf-8")):
        if title := re.search(r'title="(.+)"', info):
            Path(title[1]).write_text(body, encoding="utf-8")
        elif language == "python":
            exec(compile(body, f"an example in {page.name}", "exec"), namespace)
        elif language == "sh":
            for line in re.findall(r"^mptgen\b.*", body.replace("\\\n", " "), re.MULTILINE):
                run = cli(*shlex.split(line, comments=True)[1:])
                assert run.status == 0, f"{line}\n{run.err}"


@every_page
def test_relative_links_resolve(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_table_of_commands_is_complete():
    listed = re.findall(r"^\| `mptgen (\w+)", prose(ROOT / "docs" / "commands.md"), re.MULTILINE)
    assert sorted(listed) == sorted(
        file.stem for file in Path(commands.__file__).parent.glob("[!_]*.py")
    )
