"""Text as people type it, made into the symbols of the clean text.

No rule looks past a blank line, so a text is repaired alike alone and among others.
"""

from functools import cache

from lexdim.annotate import damage, markup, transcripts
from lexdim.annotate.rules import Rules
from lexdim.annotate.symbols import Draft, Symbols
from lexdim.base.arrays import Integers


@cache
def _rules() -> Rules:
    return Rules([*transcripts.RULES, *markup.RULES, *damage.RULES])


def symbols_of(text: str, *, lines: bool) -> tuple[Symbols, tuple[Integers, Integers] | None]:
    """As `Draft.finish` gives them."""
    draft = Draft(text, lines=lines)
    _rules().apply(draft)
    return draft.finish()
