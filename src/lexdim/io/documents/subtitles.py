"""SRT and WebVTT: the words of the cues, joined so that a sentence runs across them."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from lexdim.io.documents.document import Document

_TIME = r"((?:\d{1,4}:){1,2}\d{1,2}(?:[,.]\d{1,3})?)"
_TIMING = re.compile(rf"^[ \t]*{_TIME} *--> *{_TIME}.*", re.MULTILINE)
_MARKUP = re.compile(r"<rt>[^<>]*|</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_VOICE = re.compile(r"<v[ .]([^<>]*)>")
_NEW_SPEAKER = re.compile(r"(?:[-–—]|>>+)\s*")
_SENTENCE_END = re.compile(r"""(?:(?<!\.)(?<!\bMr|\bMs|\bDr|\bSt)(?<!\bMrs)\.|[!?♪\])])["'”’]?$""")
_LONG_PAUSE = 5  # seconds, after which a cue begins anew with or without a full stop


@dataclass(frozen=True)
class _Cue:
    start: float
    end: float
    lines: list[str]


def prose(document: Document) -> Iterator[str]:
    text = re.sub(r"\r{1,2}\n|\r", "\n", document.text())
    # Automatic captions, which time each word, show each line again as it rolls up.
    rolls = bool(re.search(r"<[\d:.]+><c>", text))
    paragraph: list[str] = []
    voice, last_line, last_end = None, "", 0.0
    for cue in _cues(text):
        for number, marked in enumerate(cue.lines):
            line = html.unescape(_MARKUP.sub("", marked)).strip()
            if not line or (rolls and line == last_line):
                continue
            speaker = named[1] if (named := _VOICE.search(marked)) else voice
            dash = _NEW_SPEAKER.match(line)
            has_ended = cue.start - last_end > _LONG_PAUSE or _SENTENCE_END.search(last_line[-8:])
            if dash or speaker != voice or (number == 0 and has_ended):
                yield " ".join(paragraph)
                paragraph = []
            paragraph.append(line[dash.end() :] if dash else line)
            voice, last_line = speaker, line
        last_end = cue.end
    yield " ".join(paragraph)


def _cues(text: str) -> Iterator[_Cue]:
    before, *parts = _TIMING.split(text)
    is_vtt = before.lstrip().startswith("WEBVTT")
    if not parts and before.strip() and not is_vtt:
        raise ValueError("it has no timed cues")
    for index in range(0, len(parts), 3):
        start, end, body = parts[index : index + 3]
        # What follows is a comment, or the next cue's name or number.
        if is_vtt:
            body = body.partition("\n\n")[0]
        elif index + 3 < len(parts):
            body = re.sub(r"\n\ufeff?\d+[ \t]*\n\Z", "", body)
        yield _Cue(_seconds(start), _seconds(end), body.strip().split("\n"))


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))
