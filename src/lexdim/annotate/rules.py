"""A repair, and the search for the few places where one may apply."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_letters, digits
from typing import Final

import numpy as np

from lexdim.annotate.symbols import SPACE, Draft

LETTERS: Final = ascii_letters
ALPHANUMERIC: Final = ascii_letters + digits
BLANKS: Final = " \t\r\n\xa0"

Match = re.Match[str]
_LAST_CODE = 0xFFFF  # which stands for all those above it


@dataclass(frozen=True)
class Rule:
    """It is tried at each of `marks`, which are not a to z, between these neighbours, if given."""

    marks: str
    pattern: str  # matched from the mark on
    repair: Callable[[Draft, Match], bool | None]  # False if it leaves the place to other rules
    before: str = ""
    after: str = ""

    @cached_property
    def match(self) -> Callable[[str, int], Match | None]:
        return re.compile(self.pattern, re.VERBOSE).match


class Rules:
    """Each rule is a bit in three tables, so one pass over a text's marks serves them all."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._tables = np.zeros((3, _LAST_CODE + 1), np.uint32)
        for number, rule in enumerate(rules):
            for table, some in zip(
                self._tables, (rule.before, rule.marks, rule.after), strict=True
            ):
                table[[*map(ord, some)] or slice(None)] |= 1 << number

    def apply(self, draft: Draft) -> None:
        codes, (before, here, after) = draft.codes, self._tables
        marks = np.flatnonzero((codes - np.uint32(ord("a")) >= 26) & (codes != SPACE))
        # A text's ends count as line breaks, as they are between the texts of a batch.
        previous, following = codes[marks - 1], codes.take(marks + 1, mode="clip")
        previous[:1][marks[:1] == 0] = following[-1:][marks[-1:] == len(codes) - 1] = ord("\n")
        bits = here.take(codes[marks], mode="clip") & before.take(previous, mode="clip")
        bits &= after.take(following, mode="clip")
        suspects, done = bits.nonzero()[0], 0
        for position, left in zip(marks[suspects].tolist(), bits[suspects].tolist(), strict=True):
            while left and position >= done:
                rule, left = self._rules[(left & -left).bit_length() - 1], left & left - 1
                match = rule.match(draft.text, position)
                if match and rule.repair(draft, match) is not False:
                    done = match.end()
