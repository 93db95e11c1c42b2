"""Which rows of a sheet or a CSV file are its title and header. `docs/files.md` has the rules."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final, NamedTuple

from lexdim.base.errors import LexdimError, listing
from lexdim.base.notices import notify
from lexdim.english.usage import Trait, has
from lexdim.io.tables.layout import Wanted, plain_name, unique_names
from lexdim.io.tables.table import BATCH_CHARACTERS

Header = int | str | None  # a row from 1, rows such as "1-2", or "none"; None follows the rules

SAMPLE_ROWS: Final = 200
NOT_GIVEN: Final = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", ".")

_TITLE_ROWS = 50  # the most that may stand above a header
_VALUE = re.compile(
    r"[-+$£€]?\d*[.,]?\d+(e[-+]?\d+|%)?|\d+([-/.]\d+[-/.]|:)\d[\d\s:.+tzapm-]*", re.I
)
_CODE = re.compile(r"\S{0,20}\d\S{0,20}")  # P12, R_3fK
_YEAR = re.compile(r"(19|20)\d\d")
_ANY_TABLES_NAME = re.compile(r"(\w+ )?id|q\d+")
_UNIT = re.compile(r"[(\[](?!deleted|removed).{1,20}[)\]]")
_SURVEY_MONKEY = "Open-Ended Response"
_FROM_0, _FROM_1 = ["0", "1", "2"], ["1", "2", "3"]
_QUALTRICS = '{"ImportId"'


@dataclass(frozen=True)
class Line:
    """A row that is not empty."""

    number: int  # from 1, as a spreadsheet shows it
    row: Sequence[str]
    cells: dict[int, str]  # the filled ones, by column

    @property
    def texts(self) -> list[str]:
        return list(self.cells.values())

    def __str__(self) -> str:
        text = ", ".join(self.texts)
        return f"row {self.number} ({text[:60] + '…' * (len(text) > 60)!r})"


@dataclass(frozen=True)
class Layout:
    first: Line  # the table's first row, below any title
    header: list[Line]  # none, or `first` and any that continue it
    notices: list[str] = field(default_factory=list)

    @property
    def start(self) -> int:
        """The number of the first row that may hold data."""
        return self.header[-1].number + 1 if self.header else self.first.number

    def holds(self, wanted: Wanted) -> bool:
        return any(wanted.is_in(line.texts) for line in self.header)

    @cached_property
    def named(self) -> dict[int, str]:
        """Each column's highest name. One that spans columns is joined to those below it."""
        names: dict[int, str] = {}
        for line in self.header[::-1]:
            names |= {at: line.row[at] for at in line.cells}
        if len(self.header) > 1:
            upper, lower = self.header[:2]
            spans, above = defaultdict(list), ""
            for at in sorted(upper.cells.keys() | lower.cells.keys()):
                if (above := upper.cells.get(at, above)) and at in lower.cells:
                    spans[above].append(at)
            for above, span in spans.items():
                names |= {at: f"{above} {lower.cells[at]}" for at in span if len(span) > 1}
        return names

    def names(self, columns: Sequence[int]) -> list[str]:
        if self.header:
            return unique_names([self.named.get(column, "") for column in columns])
        return [f"column_{number}" for number in range(1, len(columns) + 1)]

    def announce(self, name: str) -> None:
        for notice in self.notices:
            notify(name, notice)


class _Verdict(NamedTuple):
    is_header: bool
    is_sure: bool


def header_rows(header: Header) -> range | None:
    """The rows that the option names."""
    if header is None:
        return None
    if header is False or str(header).lower() == "none":
        return range(0)
    given = re.fullmatch(r"([1-9]\d{0,5})(?:-(\d{1,6}))?", "1" if header is True else str(header))
    if given and (rows := range(int(given[1]), int(given[2] or given[1]) + 1)):
        return rows
    raise LexdimError(
        f"The header is a row counted from 1, rows such as 1-2, or none. It cannot be {header!r}."
    )


def top_lines(rows: Iterable[tuple[int, Sequence[str]]], header: Header = None) -> list[Line]:
    """Enough of the numbered rows to find the layout."""
    lines, size, most = [], 0, SAMPLE_ROWS + (header_rows(header) or range(0)).stop
    for number, row in rows:
        if text := "".join(row).strip():
            cells = {at: cell.strip() for at, cell in enumerate(row) if cell and not cell.isspace()}
            lines.append(Line(number, row, cells))
            size += len(text)
            if len(lines) >= most or size > BATCH_CHARACTERS:
                break
    return lines


def find_layout(name: str, lines: list[Line], wanted: Wanted, header: Header = None) -> Layout:
    if not lines:
        raise LexdimError(f"{name} is empty.")
    if (given := header_rows(header)) is not None:
        return _as_given(name, lines, given)
    option, at = wanted.header_option, _below_title(lines, wanted)
    first, below, notices = lines[at], lines[at + 1 :], []
    verdict = _judge(first, below, wanted)
    # "Mean, SD, Mean, SD" needs the row above it.
    has_groups = (
        at > 0 and len(lines[at - 1].cells) > 1 and lines[at - 1].number == first.number - 1
    )
    if has_groups and verdict.is_header and len(set(first.texts)) < len(first.texts):
        rows = range(first.number - 1, first.number + 1)
        given_as = f"read rows {rows[0]} and {rows[1]} as the header. {option} overrides that"
        layout = _as_given(name, lines, rows)
        return replace(layout, notices=[*layout.notices, given_as])
    if at:
        notices.append(
            f"skipped {listing(lines[:at], _TITLE_ROWS)} as a title above {first}. If that is "
            f"wrong, give {option} with the header's row, or {option} none"
        )
    if not verdict.is_sure:
        taken = "the header" if verdict.is_header else "data"
        notices.append(
            f"{first} may be a header or data, and is read as {taken}. Settle it with {option} "
            f"{first.number} or {option} none"
        )
    if not verdict.is_header:
        return Layout(first, [], notices)
    more, doubtful = _rest_of_header(first, below, wanted)
    if more:
        notices.append(
            f"skipped {listing(more)} as part of the header. If that is data, give {option} "
            f"{first.number}"
        )
    if doubtful:
        notices.append(
            f"{doubtful} may be part of the header, and is read as data. Settle it with {option} "
            f"{first.number}-{doubtful.number} or {option} {(more or [first])[-1].number}"
        )
    return Layout(first, [first, *more], notices)


def _as_given(name: str, lines: list[Line], rows: range) -> Layout:
    if not rows:
        return Layout(lines[0], [])
    if not (header := [line for line in lines if line.number in rows]):
        raise LexdimError(f"{name} has nothing in row {rows.start}, so that is not its header.")
    above = [line for line in lines if line.number < rows.start]
    notices = [f"skipped {listing(above, _TITLE_ROWS)} above the header"] if above else []
    return Layout(header[0], header, notices)


def _is_value(cell: str) -> bool:
    return len(cell) < 40 and bool(_VALUE.fullmatch(cell))


def _is_value_or_code(cell: str) -> bool:
    return _is_value(cell) or bool(_CODE.fullmatch(cell))


def _is_statement(cell: str) -> bool:
    """A survey's header may be a whole question, but is seldom a statement."""
    return cell.endswith((".", "!")) and len(cell.split(maxsplit=2)) > 2


def _heads_values(line: Line, below: list[Line]) -> list[int]:
    """The columns in which the row has a word, above what are mostly numbers, dates or ids."""
    columns = []
    for at, cell in line.cells.items():
        if not _is_value(cell) and cell.lower() not in NOT_GIVEN:
            under = [other.cells.get(at, "") for other in below]
            given = [text for text in under if text[:9].lower() not in NOT_GIVEN]
            is_like = _is_value if _CODE.fullmatch(cell) else _is_value_or_code
            if 2 * sum(map(is_like, given)) > len(given):
                columns.append(at)
    return columns


def _judge(line: Line, below: list[Line], wanted: Wanted) -> _Verdict:
    texts = line.texts
    if wanted.chosen and wanted.is_in(texts):
        return _Verdict(is_header=True, is_sure=True)
    is_named = wanted.named(None).is_in(texts) or (
        len(texts) > 1 and any(_ANY_TABLES_NAME.fullmatch(plain_name(t[:40])) for t in texts)
    )
    values = [text for text in texts if _is_value(text)]
    shows_data = bool(values) or any(map(_is_statement, texts))
    index = [other.cells.get(0) for other in below[:3]]
    if index and 0 not in line.cells and index in (_FROM_0[: len(index)], _FROM_1[: len(index)]):
        return _Verdict(is_header=True, is_sure=True)  # pandas and R leave their index unnamed
    if heads := _heads_values(line, below):
        # One word above numbers may also be a note, such as "unknown", beside an entry.
        others = [[cell] for at, cell in line.cells.items() if at not in heads]
        is_plain = is_named or len(heads) > 1 or (others and not any(map(wanted.is_data, others)))
        return _Verdict(is_named or not values, bool(is_plain) and not shows_data)
    if is_named:
        # "Item" may as well be the first word of a list.
        is_entry = len(texts) == 1 and wanted.is_data(texts) and "word" not in texts[0].lower()
        return _Verdict(all(map(_YEAR.fullmatch, values)), not shows_data and not is_entry)
    if shows_data:
        # Some headers hold years, and pandas calls a column 0.
        may_be_names = values and all(v == "0" or _YEAR.fullmatch(v) for v in values)
        return _Verdict(is_header=False, is_sure=not may_be_names)
    if _opens_list_of_pairs(line, below, wanted):
        return _Verdict(is_header=False, is_sure=True)
    given = [text for text in texts if text.lower() not in NOT_GIVEN]
    recurs = any(o.cells.get(at) == cell for o in below[1:] for at, cell in line.cells.items())
    alone_in_capitals = texts[0][0].isupper() and " " not in texts[0] and bool(below)
    alone_in_capitals &= all(other.texts[0].islower() for other in below)
    return _Verdict(
        alone_in_capitals or not (recurs or wanted.is_data(given or texts)), is_sure=False
    )


def _opens_list_of_pairs(line: Line, below: list[Line], wanted: Wanted) -> bool:
    """Whether it is an adjective and a noun, in one cell or two, as most rows below it are."""

    def is_pair(row: Line) -> bool:
        words = " ".join(row.texts).split(maxsplit=2)
        if len(words) != 2 or not row.texts[0].islower() or wanted.is_in(words):
            return False
        is_participle = words[0].endswith(("ed", "ing"))
        describes = has(words[0], Trait.WORD if is_participle else Trait.ADJECTIVE)
        return describes and not has(words[1], Trait.ADJECTIVE)

    return is_pair(line) and 2 * sum(map(is_pair, below)) > len(below)


def _below_title(lines: list[Line], wanted: Wanted) -> int:
    """Where the table begins among the lines."""
    candidates = range(1, min(len(lines), _TITLE_ROWS + 1))
    if wanted.chosen and any(wanted.is_in(line.texts) for line in lines[: _TITLE_ROWS + 1]):
        holders = [at for at in (0, *candidates) if wanted.is_in(lines[at].texts)]
        # A title may be the column's name too, and so may a cell.
        is_title = len(holders) > 1 and _ends_title(lines, holders[1], wanted.named(None))
        return holders[is_title]
    named = [at for at in candidates if wanted.named(None).is_in(lines[at].texts)]
    ends = (at for at in (*named, *candidates) if _ends_title(lines, at, wanted.named(None)))
    return next(ends, 0)


def _ends_title(lines: list[Line], at: int, wanted: Wanted) -> bool:
    above, line, below = lines[:at], lines[at], lines[at + 1 :]
    alone = [other.texts[0] for other in above if len(other.cells) == 1]
    is_fuller = len(line.cells) > max(len(set(other.texts)) for other in above)
    is_apart = line.number > above[-1].number + 1
    is_named = wanted.is_in(line.texts)
    entries = [t for t in alone if " " not in t or (_is_statement(t) and not is_fuller)]
    if not (is_fuller or is_named) or len(entries) >= max(2, len(above) / 2):
        return False  # lone words, or lone sentences, are a list
    verdict, is_name_above = _judge(line, below, wanted), any(wanted.is_in(o.texts) for o in above)
    if entries and not is_fuller and (not verdict.is_sure or any(map(_is_statement, entries))):
        return False
    if is_named and verdict.is_header:
        if is_fuller or (is_name_above and is_apart and len(alone) == at == 1):
            return True
        are_entries = wanted.is_data(line.texts) and wanted.is_data(above[0].texts)
        is_heading = len(alone) == at == 1 and not entries and not are_entries
        return not is_name_above and (is_apart or is_heading)
    if not is_fuller or is_name_above:
        return False
    if verdict.is_header and verdict.is_sure:
        return True
    is_apart |= all(len(other.row) > len(above[-1].row) for other in (line, *below))
    is_heading = len(alone) == at and all(" " in t and not _is_statement(t) for t in alone)
    return is_heading and (is_apart or (verdict.is_header and not wanted.is_data(alone[:1])))


def _rest_of_header(
    first: Line, below: list[Line], wanted: Wanted
) -> tuple[list[Line], Line | None]:
    """The rows that continue the header, and a next row that may."""
    for at, line in enumerate(below[:2]):
        if any(text.startswith(_QUALTRICS) for text in line.texts):
            return below[: at + 1], None
    for at, line in enumerate(below[:3]):
        texts = line.texts
        if any(map(_is_value, texts)):
            return below[:at], None
        heads = _heads_values(line, below[at + 1 :])
        echoes = sum(
            _letters(cell) == _letters(first.cells.get(column, "")) != ""
            for column, cell in line.cells.items()
        )
        marks = sum(bool(_UNIT.fullmatch(text)) for text in texts)
        signs = len(heads) + echoes + marks
        is_short = all(
            len(text.split(maxsplit=3)) < 4 and not _is_statement(text) for text in texts
        )
        is_plain = echoes or len(heads) > 2 or (heads and is_short)
        is_only_units = len(heads) == len(texts) < len(first.cells)
        is_blank = len(first.cells) > 1 and not "".join(texts).strip("-–—")  # no unit, or a rule
        if _SURVEY_MONKEY in texts or is_blank or (is_plain and (signs > 1 or is_only_units)):
            continue
        is_question = len(texts) > 1 and any(text.endswith("?") for text in texts)
        is_named = wanted.named(None).is_in(texts) and len(first.cells) > 1
        is_doubtful = heads or is_question or is_named or (signs and len(first.cells) > 1)
        return below[:at], line if is_doubtful else None
    return below[:3], None


def _letters(name: str) -> str:
    """An export may write "StartDate" above "Start Date"."""
    return plain_name(name[:200]).replace(" ", "")
