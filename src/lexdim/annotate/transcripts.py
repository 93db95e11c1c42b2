"""What a transcript adds to the words spoken: speakers' labels, times and notes of noises."""

import re
from functools import lru_cache
from string import digits

from lexdim.annotate.rules import BLANKS, LETTERS, Match, Rule
from lexdim.annotate.symbols import PARAGRAPH, Draft
from lexdim.base.arrays import MISSING
from lexdim.english.lists import word_list
from lexdim.english.usage import Trait, form_id, has

_LONGEST_LABEL = 64
_TIME = r"\d{1,2}(?::[0-5]\d){1,2}(?:[.,]\d{1,3})?"
_TIMES = rf"{_TIME}(?:[ ]?(?:-->|[-–])[ ]?{_TIME})?"
_HOURS = re.compile(r"(?<![\w:.,])\d{1,2}\Z")
_AFTER_TIME = re.compile(r"[ \t]*(?:(?P<line_end>\r|\n|\Z)|(?![AP]\.?M\b)(?:[-–][ ])?[A-Z])")
_ONE_BREAK = re.compile(r" *\r?\n(?![ \r]*\n)")
_LINE_START = re.compile(r"[\n\r\v] *\Z")
_TURN_START = re.compile(r"""[\n\r\v]|[.!?|]["')]? """)
_LABEL = re.compile(r" *(?:>>|[-~] )? *([A-Za-z][\w'.#-]*(?: +[\w'.#-]+){0,3}) *")


def _speaker(draft: Draft, match: Match) -> bool:
    return _hide_label(draft, match.start(), match.end())


def _hide_label(draft: Draft, label_end: int, end: int) -> bool:
    before = draft.before(label_end, _LONGEST_LABEL)
    runs_on = draft.text[end : end + 2].lstrip(" ").islower()
    for turn in _TURN_START.finditer(before):
        label = _LABEL.fullmatch(before, turn.end())
        if label and _names_speaker(label[1], turn[0].isspace(), runs_on):
            start, wanted = label_end, len(label[0])
            while wanted:  # `before` has left out the dropped symbols
                start -= 1
                wanted -= bool(draft.symbols[start])
            draft.blank(start, end, PARAGRAPH)
            return True
    return False


@lru_cache(maxsize=1 << 12)
def _names_speaker(label: str, opens_line: bool, runs_on: bool) -> bool:
    """A role, a name or a code does. A heading such as "Food" or "Great hotel" does not.

    If the text `runs_on` in lower case, a name may be part of it: "I met Mr. Hale: he was out."
    """
    words = re.findall(r"[A-Za-z']+", label)
    if runs_on and label.istitle() and label.replace(" ", "").isalpha() and len(label) > 1:
        forms = label.lower().split()
        may_be_prose = not opens_line or has(forms[-1], Trait.ADJECTIVE)
        if may_be_prose and word_list("speakers").isdisjoint(forms):
            return False
    if words[0].lower() == "the":
        words = words[1:]
    if words[:1] and words[0].lower() in word_list("titles"):
        return all(word[0].isupper() for word in words)
    return bool(words) and all(
        form in word_list("speakers") or (word[0].isupper() and (len(word) == 1 or _is_name(form)))
        for word, form in zip(words, map(str.lower, words), strict=True)
    )


def _is_name(form: str) -> bool:
    is_nationality = has(form, Trait.ADJECTIVE) and len(form) > 5
    return form_id(form) == MISSING or (has(form, Trait.NAME) and not is_nationality)


def _time(draft: Draft, match: Match) -> bool:
    """A time outside brackets is a stamp where it opens a line, or closes a label's."""
    text, end = draft.text, match.end()
    if not (hours := _HOURS.search(text, max(match.start() - 2, 0), match.start())):
        return False
    start, following = hours.start(), _AFTER_TIME.match(text, end)
    is_exact = match[0].count(":") > 1
    if _LINE_START.search(draft.before(start, 16)) and (following or is_exact or hours[0] == "00"):
        draft.blank(start, end)
        # On a line of its own it must not leave a blank one, since captions run on.
        if own_line := _ONE_BREAK.match(text, end):
            draft.blank(end, own_line.end())
        return True
    if following and following["line_end"] is not None and _hide_label(draft, start, end):
        return True
    if is_stamp := is_exact and hours[0] == "00":
        draft.blank(start, end)
    return is_stamp


def _bracketed_time(draft: Draft, match: Match) -> bool:
    if match[0][0] == "(" and not re.match(r"\((?:0|\d+:\d+:)", match[0]):  # "(3:16)" is a verse
        is_label = draft.text.startswith(":", match.end())
        if not is_label and not _LINE_START.search(draft.before(match.start(), 16)):
            return False
    draft.blank(*match.span())
    return True


def _note(draft: Draft, match: Match) -> bool:
    """Square brackets also hold an editor's words, and round ones the writer's own."""
    words = set(re.findall("[a-z]+", match[0].lower()))
    others = words - word_list("notes")
    if is_note := others != words and (match[0][0] == "[" or others <= word_list("note-fillers")):
        draft.blank(*match.span())
    return is_note


_NOTE = rf"[A-Za-z-]{{2,16}}(?:,?[ ][A-Za-z-]{{1,16}}){{0,3}}(?:,?[ ]{_TIME})?\.?"

RULES = (
    Rule(":", r":(?:\*\*)?(?!\S)", _speaker, after=BLANKS + "*"),
    Rule(
        ":",
        rf"(?::[0-5]\d){{1,2}}(?:[.,]\d{{1,3}})?(?:[ ]?-->[ ]?{_TIME})?(?![\w:])",
        _time,
        digits,
        digits,
    ),
    Rule("[(#", rf"\[{_TIMES}\]|\({_TIMES}\)|\#{_TIME}-\d\#", _bracketed_time, after=digits),
    Rule(
        "[({*",
        rf"\[{_NOTE}\]|\(\({_NOTE}\)\)|\({_NOTE}\)|\{{{_NOTE}\}}|\*{_NOTE}\*",
        _note,
        after=LETTERS + "(",
    ),
)
