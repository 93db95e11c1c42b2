"""Write the declared columns into columns.md: `python docs/update_columns.py`.

A line such as `<!-- find, less pairs -->` stands above each table.
"""

import re
from pathlib import Path

from lexdim.analysis.columns import COLUMNS, OCCASIONAL

TABLES = {**COLUMNS, "occasional": OCCASIONAL}


def _table(match: re.Match) -> str:
    told = {column.at(None) for name in (match[2] or "").split() for column in TABLES[name]}
    rows = [
        f"| `{column.name}` | {column.scale} | {column.definition} |\n"
        for column in TABLES[match[1]]
        if column.at(None) not in told
    ]
    marker = match[0].partition("\n")[0]
    return f"{marker}\n| Column | Scale | Definition |\n|---|---|---|\n{''.join(rows)}"


def updated(page: str) -> str:
    return re.sub(r"<!-- (\w+)(?:, less ([\w ]+))? -->\n(?:\|.*\n)*", _table, page)


if __name__ == "__main__":
    path = Path(__file__).with_name("columns.md")
    path.write_text(updated(path.read_text(encoding="utf-8")), encoding="utf-8")
