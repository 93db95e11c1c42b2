"""Imports run one way, in the order of the table in docs/architecture.md."""

import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "src" / "lexdim"


def test_each_part_imports_only_from_those_above_it():
    rows = re.findall(
        r"^\| (`.*?) \|",
        (ROOT / "docs" / "architecture.md")
        .read_text(encoding="utf-8")
        .partition("## Parts")[2]
        .partition("\n## ")[0],
        re.M,
    )
    order = [name for row in rows for name in re.findall(r"`(\w+)(?:\.py|/)`", row)]
    files = [
        path
        for path in SOURCE.rglob("*.py")
        if not (path.parent == SOURCE and path.stem.startswith("__"))
    ]
    assert {path.relative_to(SOURCE).parts[0].removesuffix(".py") for path in files} == set(
        order
    ) - {"data"}
    for path in files:
        part = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if (
                isinstance(node, ast.ImportFrom)
                and (module := node.module.split("."))[0] == "lexdim"
            ):
                for imported in module[1:2] or [alias.name for alias in node.names]:
                    assert order.index(imported if imported in order else "api") <= order.index(
                        part
                    ), (path, imported)


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for path in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []
