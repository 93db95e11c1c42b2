"""The README's and the tutorials' commands run, and the reference names everything."""

import os
import re
import runpy
import shlex
import shutil
from itertools import chain
from pathlib import Path

import pytest

from lexdim.analysis.columns import COLUMNS, OCCASIONAL

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "docs" / "python.md",
    *sorted((ROOT / "docs" / "tutorials").glob("*.md")),
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_run(page, command):
    shutil.copytree(ROOT / "examples", "examples")
    blocks, names = (
        re.findall(r"```(sh|python)\n(.*?)```", page.read_text(encoding="utf-8"), re.S),
        {},
    )
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(code, names)
            continue
        for line in re.findall(r"(?:^|bin/)lexdim (.*)", code, re.M):
            outcome = command(*shlex.split(line, comments=True))
            assert outcome.status == 0, (line, outcome.err)
    if page.name == "stimuli.md":
        assert len(names["stimuli"]) >= 20


def test_the_reference_is_the_declaration():
    script = runpy.run_path(str(ROOT / "docs" / "update_columns.py"))
    reference = (ROOT / "docs" / "columns.md").read_text(encoding="utf-8")
    assert reference == script["updated"](reference), "Run: python docs/update_columns.py"
    for column in chain(OCCASIONAL, *COLUMNS.values()):
        assert f"| `{column.name}` | {column.scale} | {column.definition} |" in reference


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("[det]*/**/*.md")]:
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
            assert os.path.lexists(page.parent / target), (page, target)
