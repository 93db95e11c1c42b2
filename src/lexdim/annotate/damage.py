"""Characters and words that a page's layout, a wrong encoding or an escape has damaged."""

import html
import re
from functools import lru_cache

from lexdim.annotate.rules import ALPHANUMERIC, BLANKS, LETTERS, Match, Rule
from lexdim.annotate.symbols import LIGATURES, NEWLINE, SPACE, Draft
from lexdim.english.folding import fold
from lexdim.english.usage import Trait, form_id, has, zipf
from lexdim.english.words import form_property

_LONGEST_PART = 30
_WORD_BACKWARDS = re.compile(r"[^\W_]*")
_GAP = r"[ ]?\r?\n[ \t]{0,16}|[ ]?\r[ \t]{0,16}|[ ]"
# UTF-8's first bytes and later ones, as Windows-1252, Latin-1 and Mac Roman show them.
_FIRST_BYTES = "ÂÃÄÅÆÉÊËÌÎÏÐÑáâãïð‚√¬Ô"
_HIGH_BYTES = bytes(range(0x80, 0xC0))
_LATER_BYTES = "\ufffd" + "".join(
    _HIGH_BYTES.decode(encoding, "ignore") for encoding in ("cp1252", "latin-1", "mac-roman")
)
_ESCAPE = r"""\\(?:\\?(?P<blank>r\\{1,2}n|[nrt])(?=(?P<word>[A-Za-z]{0,30}))
    |(?P<quote>['"])
    |u(?P<code>[0-9a-fA-F]{4})
    |(?P<bytes>x[89a-f][0-9a-f](?:\\x[89ab][0-9a-f]){0,3}))"""
_AFTER_WOULD = r"(?:have|be|been|better|rather|like|never|not)\b"


def _word_before(draft: Draft, position: int) -> str:
    found = _WORD_BACKWARDS.match(draft.text[max(position - _LONGEST_PART, 0) : position][::-1])
    return fold(found[0][::-1]) if found else ""


def _is_word(form: str) -> bool:
    return has(form, Trait.WORD | Trait.NAME) and (zipf(form) >= 3 or len(form) > 4)


def _ligature(draft: Draft, match: Match) -> None:
    start = match.start()
    draft.write(start, start + 1, match[0])
    if rest := match["rest"]:  # text from a PDF often has a space after one
        first = _word_before(draft, start + 1)
        if (len(first) < 3 or not _is_word(first)) and has(first + rest, Trait.WORD):
            draft.drop(start + 1, start + 2)


def _broken_word(draft: Draft, match: Match) -> bool:
    start, end = match.span()
    is_in_line = match["gap"] == " "
    if draft.lines and not is_in_line:
        return False
    first, rest = _word_before(draft, start), match["rest"]
    if match[0][0] == "\xad" or (rest[0].isalpha() and _is_one_word(first, rest, is_in_line)):
        draft.drop(start, end)
    elif rest in ("and", "or") or (is_in_line and not zipf(f"{first}-{fold(rest)}")):
        return False  # "pre- and post-war", or a dash
    else:
        draft.write(start, end, "-")
    return True


@lru_cache(maxsize=1 << 14)
def _is_one_word(first: str, written_rest: str, is_in_line: bool) -> bool:
    rest = fold(written_rest)
    if not first[-1:].isalpha() or (is_in_line and min(len(first), len(rest)) < 2):
        return False
    are_words = _is_word(first) and _is_word(rest)
    if whole := zipf(first + rest):
        is_chance = whole < 2.5 and (rest in ("and", "or") or (are_words and is_in_line))
        return whole >= zipf(f"{first}-{rest}") and not is_chance
    return not (is_in_line or are_words or zipf(f"{first}-{rest}") or written_rest.istitle())


def _elision(draft: Draft, match: Match) -> bool:
    """The e of "wither'd", but not the "would" of "mother'd have"."""
    stem = _word_before(draft, match.start())
    is_past = form_property("verb")[form_id(stem + "ed")] and len(stem) > 2
    if is_elided := bool(is_past) and stem not in ("she", "who", "one", "how", "there"):
        draft.write(match.start(), match.start() + 1, "e")
    return is_elided


def _entity(draft: Draft, match: Match) -> bool:
    if is_character := len(character := html.unescape("&" + match["name"])) == 1:
        draft.write(*match.span(), character)
    return is_character


def _escape(draft: Draft, match: Match) -> bool:
    if blank := match["blank"]:
        word = match["word"]
        if word.islower() and len(blank) == 1 and zipf(blank + word) > zipf(word):
            return False  # "C:\new", "\times"
        draft.write(*match.span(), chr(SPACE if blank == "t" else NEWLINE))
    elif match["bytes"]:
        character = bytes.fromhex(match[0].replace("\\x", "")).decode(errors="replace")
        draft.write(*match.span(), character[0])
    else:
        draft.write(*match.span(), match["quote"] or chr(int(match["code"], 16)))
    return True


def _misdecoded(draft: Draft, match: Match) -> bool:
    start, damaged = match.start(), match[0]
    sides = draft.text[max(start - 1, 0) : start], draft.text[match.end() : match.end() + 1]
    before, after = (side if side.isascii() and side.strip() else " " for side in sides)
    if (mended := _decoded(before, damaged, after)) == damaged:
        return False
    # Each character takes the share of the place that its bytes have.
    sizes = [len(character.encode(errors="replace")) for character in mended]
    done, total = 0, sum(sizes)
    for character, size in zip(mended, sizes, strict=True):
        first, last = (start + len(damaged) * at // total for at in (done, done + size))
        if first < last:
            draft.write(first, last, character)
        done += size
    return True


@lru_cache(maxsize=1 << 12)
def _decoded(before: str, damaged: str, after: str) -> str:
    import ftfy  # here, because clean text never needs it

    # It judges a sequence by its neighbours. Windows-1252 loses a closing quote's last byte.
    whole = re.sub("â€(?:\ufffd|$)", "â€\x9d", damaged)
    mended: str = ftfy.fix_encoding(before + whole + after)
    return mended[1:-1] if (mended[0], mended[-1]) == (before, after) else damaged


def _lost_apostrophe(draft: Draft, match: Match) -> None:
    draft.write(*match.span(), "'")


RULES = (
    Rule(LIGATURES, r".(?=(?:[ ](?P<rest>[a-z]{1,30}))?)", _ligature),
    Rule(
        "-‐\xad¬",
        rf".(?<=[^\W_].)(?P<gap>{_GAP})(?=(?P<rest>[^\W_]{{1,30}}))",
        _broken_word,
        after=BLANKS,
    ),
    Rule("'’", rf".d\b(?![ ]{_AFTER_WOULD})", _elision, before=LETTERS, after="d"),
    Rule(
        "&",
        r"(?i:&(?:amp;){0,3}(?P<name>(?:[a-z]{2,8}|\#[0-9]{2,6}|\#x[0-9a-f]{2,5});))",
        _entity,
        after=ALPHANUMERIC + "#",
    ),
    Rule("\\", _ESCAPE, _escape),
    Rule(_FIRST_BYTES, r"[^\0-\x7f]{2,200}", _misdecoded, after=_LATER_BYTES),
    Rule("\ufffd", r".(?=(?:s|t|d|m|re|ve|ll)\b)", _lost_apostrophe, before=LETTERS),
)
