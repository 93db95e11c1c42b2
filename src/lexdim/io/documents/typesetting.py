"""Printed lines as paragraphs again: unwrapped, without running heads, and with the notes last."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

_PAGE_NUMBER = re.compile(
    r"\W*(?:page\s+)?(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))(?:\s*(?:of|/)\s*\d+)?[^\w.]*",
    re.IGNORECASE,
)
_NUMBER_AT_AN_END = re.compile(r"^\d{1,4}(?=\s)|(?<=\s)\d{1,4}$")
_SENTENCE_END = re.compile(r"""[.!?:]["'”’)\]]*\d{0,3}$""")
_BULLET = re.compile(r"[•◦▪●‣\uf0b7\uf0a7]")
_WIDE_GAP = 1.25  # times the usual step from line to line
_MARGIN_LINES = 3


@dataclass(frozen=True, eq=False)
class PrintedLine:
    text: str
    left: float
    right: float
    bottom: float  # up from the page's foot
    height: float


Page = list[PrintedLine]


def paragraphs_of(pages: list[Page]) -> Iterator[str]:
    heights: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        heights[round(line.height, 1)] += len(line.text)
    height = heights.most_common(1)[0][0]
    step = _usual_step(pages, height)
    furniture = _furniture(pages, height, step)
    body: list[PrintedLine] = []
    notes: list[PrintedLine] = []
    for whole in pages:
        page = [line for line in whole if line not in furniture]
        # Small print at the foot would stand in the middle of a sentence that goes overleaf.
        foot = min((line.bottom for line in page if line.height > 0.93 * height), default=0)
        body += [line for line in page if line.bottom > foot - height / 2]
        notes += [line for line in page if line.bottom <= foot - height / 2]
    yield from _joined(body, height, step)
    yield from _joined(notes, height, step)


def _usual_step(pages: list[Page], height: float) -> float:
    """The distance between lines within a sentence."""
    steps = Counter(
        round(above.bottom - below.bottom, 1)
        for page in pages
        for above, below in pairwise(page)
        if height / 2 < above.bottom - below.bottom < 3 * height and below.text[0].islower()
    )
    return steps.most_common(1)[0][0] if steps else 1.3 * height


def _furniture(pages: list[Page], height: float, step: float) -> set[PrintedLine]:
    """Page numbers, and lines in the margins that repeat or that carry the page's number."""
    found = set()
    alike: dict[object, list[PrintedLine]] = {}
    numbered: dict[int, list[PrintedLine]] = {}
    for number, page in enumerate(pages):
        downwards = sorted(page, key=lambda line: -line.bottom)
        head, foot = _set_apart(downwards, step), _set_apart(downwards[::-1], step)
        ends = downwards[:1] + downwards[-1:]
        found |= {line for line in head + foot + ends if _PAGE_NUMBER.fullmatch(line.text)}
        for line in dict.fromkeys(head + foot):
            if line.height < 1.15 * height:  # or it is a heading
                wording = re.sub(r"\d+", "", line.text).strip()
                alike.setdefault((wording, round(line.bottom)), []).append(line)
                if line in head and (printed := _NUMBER_AT_AN_END.search(line.text)):
                    numbered.setdefault(int(printed[0]) - number, []).append(line)
    found.update(line for lines in alike.values() if len(lines) > 1 for line in lines)
    found.update(line for lines in numbered.values() if len(lines) > 2 for line in lines)
    return found


def _set_apart(inwards: Page, step: float) -> Page:
    """The few lines at a page's edge, if a gap parts them from the rest."""
    for count, (outer, inner) in enumerate(pairwise(inwards[: _MARGIN_LINES + 1]), 1):
        if abs(outer.bottom - inner.bottom) > _WIDE_GAP * min(step, 1.5 * inner.height):
            return inwards[:count]
    return []


def _joined(lines: list[PrintedLine], height: float, step: float) -> Iterator[str]:
    start = 0
    for index in range(1, len(lines) + 1):
        if index == len(lines) or _begins_paragraph(lines, index, height, step):
            # A broken word stays as "gorg- eous". The annotator knows which hyphens belong.
            yield " ".join(line.text for line in lines[start:index])
            start = index


def _begins_paragraph(lines: list[PrintedLine], index: int, height: float, step: float) -> bool:
    last, line = lines[index - 1], lines[index]
    has_ended = bool(_SENTENCE_END.search(last.text[-12:]))
    if _BULLET.match(line.text):
        return True
    if line.text[0].islower() and not has_ended:
        return max(last.height, line.height) > 1.5 * min(last.height, line.height)
    if abs(last.height - line.height) > 0.15 * height:
        return True
    drop = last.bottom - line.bottom  # negative at a new page or column
    if drop > _WIDE_GAP * step * max(1, line.height / (height or 1)):
        return True
    if abs(drop) < height / 2 and line.left >= last.right - height:
        return False  # the same line goes on, after a raised mark
    column = [near for near in lines[max(0, index - 6) : index + 5] if near.left <= last.right]
    margin = max(
        (near.right for near in column if abs(near.left - last.left) < 5 * height),
        default=last.right,
    )
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    # A line that was wrapped had no room for the next word.
    spare = margin - last.right - first_word
    if not has_ended:
        return spare > (margin - last.left) / 4
    return spare > 2 * height or 0.6 * height < line.left - last.left < 5 * height
