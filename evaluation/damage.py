"""How many of a clean text's pairs come back after it is damaged, and how much repairs change.

A pair comes back if its paragraph gives the same two lemmas. Choose rules on `development` or on
the paragraphs that the readers learn from, and never on `reported`.
`python -m evaluation.damage` lists what the repairs change in the development paragraphs.
"""

import random
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple
from unittest import mock

import numpy as np

from evaluation.figures import SHIPPED, Figure, resampled
from lexdim.annotate import repairs
from lexdim.annotate.annotator import annotate_documents
from lexdim.annotate.rules import Rules
from lexdim.annotate.tokenizer import tokenize
from lexdim.english.folding import fold
from lexdim.english.misspellings import KEYBOARD
from training.corpus import corpus_names, is_kept_from_readers, paragraphs_of
from training.folders import SEED

PARAGRAPHS_OF_EACH_FILE = 160
Damage = Callable[[str, random.Random], str]

_LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}
_ALPHABETS = "𝐚𝑎𝒂𝓪𝖺𝗮𝘢𝚊ａⓐ"
_SENTENCE_GAP = r"(?:(?<=[a-z]{4}[.!?])) (?=[A-Z])"


def _some_words(share: float, change: Damage, shortest: int = 4) -> Damage:
    """Changes this share of the lower-case words that are long enough."""
    words = re.compile(rf"(?<![\w'’./@-])[a-z]{{{shortest},}}(?![\w'’/@-]|\.\w)")
    return lambda text, rng: words.sub(
        lambda word: change(word[0], rng) if rng.random() < share else word[0], text
    )


def _inserted(*extras: str) -> Damage:
    return _some_words(0.1, lambda word, rng: f"{rng.choice(extras)} {word}")


def _styled(word: str, rng: random.Random) -> str:
    first = ord(rng.choice(_ALPHABETS))
    return "".join(chr(first + ord(letter) - ord("a")) for letter in word).replace(
        "\U0001d455", "ℎ"
    )


def _broken(word: str, rng: random.Random) -> str:
    at = rng.randrange(2, len(word) - 2)
    return word[:at] + rng.choice(["-\n", "-\r\n", "- ", "\xad\n"]) + word[at:]


def _misspelt(word: str, rng: random.Random) -> str:
    """A letter is doubled, left out, swapped with the next, or missed for its neighbour."""
    at = rng.randrange(1, len(word) - 1)
    row = next(row for row in KEYBOARD if word[at] in row)
    neighbour = row[row.index(word[at]) - 1] if word[at] != row[0] else row[1]
    slip = rng.choice(
        [
            word[at] + word[at : at + 2],
            word[at + 1],
            word[at + 1] + word[at],
            neighbour + word[at + 1],
        ]
    )
    return word[:at] + slip + word[at + 2 :]


def _stretched(word: str, rng: random.Random) -> str:
    at = rng.choice([at for at, letter in enumerate(word) if letter in "aeiou"] + [len(word) - 1])
    return word[:at] + word[at] * rng.randint(2, 5) + word[at:]


def _unstopped(text: str, rng: random.Random) -> str:
    return re.sub(r"(?<=[a-z]{4})\.(?: (?=[A-Z])|$)", rng.choice(["\n", "\r\n", "<br>"]), text)


def _wrapped(width: int, line: Callable[[str], str] = str) -> Damage:
    return lambda text, _: "\n".join(map(line, textwrap.wrap(text, width, break_long_words=False)))


def _transcribed(text: str, rng: random.Random) -> str:
    labels = ["Moderator: ", "P12: ", "[00:14:07] Anna: ", "MR. BROWN: ", "00:03:41 Speaker 2: "]
    turns = re.split(
        _SENTENCE_GAP, _inserted("[laughter]", "(pause)", "[inaudible 12:04]")(text, rng)
    )
    return "\n".join(rng.choice(labels) + turn for turn in turns)


def _misdecoded(text: str, _: random.Random) -> str:
    curly = re.sub(r'(?<!\S)"', "“", text).replace('"', "”").replace("'", "’")
    return curly.encode().decode("cp1252", "replace")


DAMAGES: dict[str, Damage] = {
    "ligatures": lambda text, _: re.sub("|".join(_LIGATURES), lambda m: _LIGATURES[m[0]], text),
    "styled letters": _some_words(0.3, _styled),
    "footnote marks": _some_words(
        0.1, lambda word, rng: word + rng.choice(["¹", "²³", "[4]", "†"])
    ),
    "broken words": _some_words(0.3, _broken, 6),
    "misspelt words": _some_words(0.1, _misspelt, 6),
    "stretched words": _some_words(0.1, _stretched),
    "lines without full stops": _unstopped,
    "wrapped prose": _wrapped(70),
    "verse": _wrapped(40, lambda line: line[0].upper() + line[1:]),
    "transcripts": _transcribed,
    "handles, links and emoticons": _inserted(
        "@sunny_garden", "pic.example.com/Ab3dE", "bit.ly/2xKq9", ":D", ";-)", "<3"
    ),
    "colour codes": _some_words(0.3, lambda word, _: f"\x1b[1;31m{word}\x1b[0m"),
    "a wrong encoding": _misdecoded,
    "escapes": lambda text, _: ascii(re.sub(_SENTENCE_GAP, "\n", text))[1:-1],
}


class Samples(NamedTuple):
    development: list[str]
    reported: list[str]


@cache
def samples() -> Samples:
    """Two draws from each corpus file, which share no paragraph."""
    first_rng, second_rng, drawn = random.Random(SEED), random.Random(SEED + 1), Samples([], [])
    for name in corpus_names():
        kept = [p for p in paragraphs_of(name) if len(p) > 40 and is_kept_from_readers(name, p)]
        drawn.development.extend(_some_of(kept, first_rng))
        taken = set(drawn.development)
        drawn.reported.extend(_some_of([p for p in kept if p not in taken], second_rng))
    return drawn


def _some_of(paragraphs: list[str], rng: random.Random) -> list[str]:
    return rng.sample(paragraphs, min(len(paragraphs), PARAGRAPHS_OF_EACH_FILE))


def pairs_of(paragraphs: list[str]) -> list[Counter]:
    found = [Counter() for _ in paragraphs]
    for document, batch in annotate_documents(paragraphs):
        adjectives, nouns = batch.tokens.pairs()
        lemmas = (batch.tokens.lemma[words].strings() for words in (adjectives, nouns))
        for number, *pair in zip(document[adjectives].tolist(), *lemmas, strict=True):
            found[number][tuple(pair)] += 1
    return found


def _share(task: str, part, whole) -> Figure:
    """The interval resamples paragraphs."""
    return resampled(task, SHIPPED, lambda a, b: a.sum() / b.sum(), np.array(part), np.array(whole))


def pairs_that_come_back() -> Iterator[Figure]:
    paragraphs = samples().reported
    clean = pairs_of(paragraphs)
    for name, damage in DAMAGES.items():
        rng = random.Random(SEED)
        found = pairs_of([damage(paragraph, rng) for paragraph in paragraphs])
        back = [(before & after).total() for before, after in zip(clean, found, strict=True)]
        yield _share(f"Pairs that come back, {name}", back, [pairs.total() for pairs in clean])


def changed_words(paragraphs: list[str]) -> tuple[list[list[str]], list[int]]:
    """Each paragraph's words that the repairs hide, join or respell, and how many it has."""
    read: list[set] = [set() for _ in paragraphs]
    for document, batch in annotate_documents(paragraphs):
        forms = zip(batch.start.tolist(), batch.tokens.form.strings(), strict=True)
        for number, form in zip(document.tolist(), forms, strict=True):
            read[number].add(form)
    changed, sizes = [], []
    with mock.patch.object(repairs, "_rules", mock.Mock(return_value=Rules([]))):
        for text, forms in zip(paragraphs, read, strict=True):
            spans = tokenize(text)
            places = np.c_[spans.start, spans.end][spans.is_word].tolist()
            words = [(start, text[start:end]) for start, end in places]
            changed.append([word for start, word in words if (start, fold(word)) not in forms])
            sizes.append(len(words))
    return changed, sizes


def words_left_alone() -> Iterator[Figure]:
    changed, sizes = changed_words(samples().reported)
    same = [size - len(words) for words, size in zip(changed, sizes, strict=True)]
    yield _share("Words of clean text that the repairs leave alone", same, sizes)


TASKS = (pairs_that_come_back, words_left_alone)

if __name__ == "__main__":
    for changed in filter(None, changed_words(samples().development)[0]):
        print(*changed)
