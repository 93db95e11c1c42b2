"""What is in a text besides prose: tags, links, handles, emoticons and footnote marks."""

import re
from string import digits

from lexdim.annotate.rules import ALPHANUMERIC, LETTERS, Match, Rule
from lexdim.annotate.symbols import NEWLINE, PARAGRAPH, SPACE, Draft

_OPEN, _CLOSE = "(?:<|&lt;)", "(?:>|&gt;)"
_BREAK = rf"{_OPEN}br\s?/?{_CLOSE}(?:[ ]?\r?\n(?!\r?\n))?"
_TAG = rf"""(?i:(?P<line>{_BREAK})
    |(?P<block>{_OPEN}/?(?:p|div|li|ul|ol|tr|td|th|h[1-6]|title|blockquote)
        (?:[ ][^<>\n]{{0,500}}?)?{_CLOSE})
    |</?[a-z][a-z0-9]{{0,11}}
        (?:[ ]+[a-z:-]{{1,40}}=(?:"[^"<>\n]{{0,500}}"|[^\s"<>]{{1,500}})){{0,20}}[ ]?/?>)"""
_REST_OF_ADDRESS = r"""[^\s<>"”\\]{0,2000}[\w/]"""
_DOMAINS = "com|org|net|edu|gov|info|io|co\\.uk|org\\.uk|ac\\.uk|gov\\.uk"
# Under any other domain it takes a path to tell a link from "nice.it was".
_BARE_LINK = rf"""\.(?:(?i:(?<=www\.)){_REST_OF_ADDRESS}
    |(?:{_DOMAINS})\b(?:\.[a-z]{{2}}\b)?(?![-'’])(?:/(?:{_REST_OF_ADDRESS})?)?
    |(?<=\w\w\.)[a-z]{{2,3}}/(?=[\w-]{{4}}){_REST_OF_ADDRESS}
    |co/{_REST_OF_ADDRESS})"""
_ADDRESS_START = re.compile(r"(?:[\w+-](?!\\)|\.(?=\w))*")  # read backwards, up to "..." or "\n"
_FACE = r"""(?:[:;=](?<![\d:;=].)['’]?[-^]?(?:\)+|\(+|(?<!\w.)[DPpOoSsx3/\\|*\]\[]+|[DP])
    |:(?<![^\s:].)[a-z][a-z0-9_+-]{1,40}:(?::[a-z][a-z0-9_+-]{1,40}:){0,20}
    |(?:<|&lt;)(?<![\d=].)/?3+(?![.,]\d|[ ]?%)
    |\^_*\^|>[._]<|¯\\?_\(ツ\)_/¯)(?![^\W_])"""
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈ†‡"
_NOTE_NUMBERS = r"\d{1,3}(?:[,–-][ ]?\d{1,3}){0,9}"


def _blank(draft: Draft, match: Match) -> None:
    draft.blank(*match.span())


def _tag(draft: Draft, match: Match) -> None:
    draft.blank(*match.span(), NEWLINE if match["line"] else PARAGRAPH if match["block"] else SPACE)


def _address_start(draft: Draft, match: Match) -> str:
    found = _ADDRESS_START.match(draft.text[max(match.start() - 64, 0) : match.start()][::-1])
    return found[0][::-1] if found else ""


def _address(draft: Draft, match: Match) -> None:
    draft.blank(match.start() - len(_address_start(draft, match)), match.end())


def _bare_link(draft: Draft, match: Match) -> None:
    """In "the new Amazon.com store" the name is a word of the sentence, and stays."""
    name = _address_start(draft, match)
    if name.isalnum() and name[0].isupper() and name.lower() != "www" and "/" not in match[0]:
        draft.omit(*match.span())
    else:
        _address(draft, match)


def _with_letter_before(draft: Draft, match: Match) -> None:
    draft.blank(match.start() - 1, match.end())


def _footnote_mark(draft: Draft, match: Match) -> None:
    if draft.text[match.end() : match.end() + 1].isalnum():
        draft.blank(*match.span())
    else:
        draft.omit(*match.span())


def _colour(draft: Draft, match: Match) -> None:
    draft.omit(*match.span())


RULES = (
    Rule("<&", _TAG, _tag, after=LETTERS + "/"),
    Rule(":", "://" + _REST_OF_ADDRESS, _address, after="/"),
    Rule("@", rf"@(?<=\w@)(?=[\w-]{{1,63}}\.\w){_REST_OF_ADDRESS}", _address),
    Rule(".", _BARE_LINK, _bare_link, before=ALPHANUMERIC, after=ALPHANUMERIC),
    Rule("@", r"@(?<!\w@)(?!\d+\b)\w{1,40}(?:[.@-]\w{1,40}){0,4}(?:['’]s\b|:(?=\s))?", _blank),
    Rule("/", r"/(?<=\b[ur]/)(?<![\w.]/[ur]/)\w[\w-]{2,30}", _with_letter_before, before="ur"),
    Rule(":;=<&^>¯", _FACE, _blank, after=LETTERS + "3'’-^)(/\\|*[]_."),
    Rule("-", r"-_+-", _blank, after="_"),
    Rule("_", r"(?<=\b[oOTxX])_+[oOTxX]\b", _with_letter_before, before="oOTxX"),
    Rule("_", "_x000D_", _blank, after="x"),  # a carriage return, as Excel stores it
    Rule("D", r"(?<=\bx)D+\b", _with_letter_before, before="x"),
    Rule("\x1b", r"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)", _colour),
    Rule(_RAISED, rf"[{_RAISED}]+(?:[,˒⁻–-][{_RAISED}]+)*(?![ᵉ-ᵛʰ-ʸ])", _footnote_mark),
    Rule("[", rf"\[(?:\^?{_NOTE_NUMBERS}|(?<=[.,;\]].)[a-h]|note[ ]\d+)\]", _footnote_mark),
    # A raised number is a plain one when it is copied from a page: "a terrible result.12 The".
    Rule(
        digits,
        rf"(?:(?<=[a-z]{{4}}[.,;])|(?<=[a-z]{{4}}[.,][\"”’])){_NOTE_NUMBERS}(?!\S)",
        _footnote_mark,
        before='.,;"”’',
    ),
)
