"""What a command looks for in a table, and the names of a table's columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace


def plain_name(name: str | None) -> str:
    return re.sub(r"[\s_.?-]+", " ", name or "").strip().casefold()


@dataclass(frozen=True)
class Wanted:
    """What a command is looking for, which tells a header from a title or from data."""

    what: str
    names: tuple[str, ...]  # the usual headers, best first, as `plain_name` gives them
    is_data: Callable[[list[str]], bool]  # in doubt, whether a row's filled cells are likelier data
    chosen: str | None = None
    header_option: str = "--header"  # what a message tells the user to give
    has_numbers: bool = False  # in every row, so that a lone cell without a digit is a remark

    def named(self, column: str | None) -> "Wanted":
        return replace(self, chosen=column)

    def is_in(self, cells: Iterable[str]) -> bool:
        names = (plain_name(self.chosen),) if self.chosen else self.names
        return any(plain_name(cell[:10_000]) in names for cell in cells)


def unique_names(header: Sequence[str]) -> list[str]:
    """The names as they are, except that a repeated one gets a number."""
    names, taken, uses = [], set(header), Counter[str]()
    for cell in header:
        uses[cell] += 1
        while uses[cell] > 1 and f"{cell}_{uses[cell]}" in taken:
            uses[cell] += 1
        names.append(f"{cell}_{uses[cell]}" if uses[cell] > 1 else cell)
        taken.add(names[-1])
    return names
