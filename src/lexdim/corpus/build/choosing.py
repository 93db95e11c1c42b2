"""Which files hold the corpus. Any other is left out, and named."""

import re
import warnings
from collections import defaultdict
from pathlib import PurePosixPath

from lexdim.base.errors import LexdimWarning, listing
from lexdim.corpus.formats.format import Format
from lexdim.corpus.formats.prose import Prose
from lexdim.corpus.formats.recognize import UnclearFile, recognize, sample_text
from lexdim.corpus.settings import Settings
from lexdim.io.source import Source
from lexdim.io.streams import is_binary

# What an annotated corpus comes with. The first kind can look just like the corpus itself.
_LISTS = re.compile(r"(?i)(^|[-_ .])lexicon(\.txt)?$|totalcounts|^bncHdr\.xml")
_NOTES = re.compile(
    r"(?i)(^|[-_ .])(sources|contents|cats|categories|metadata|index|stats|subgenre\w*|"
    r"changelog|contributing|citation|copying|notice|readme|licen[cs]e|eval)([-_ .]|$)"
)
_TEXT_ENDINGS = ("", ".txt", ".text", ".md")


def choose_files(sources: list[Source], settings: Settings) -> dict[Source, Format]:
    """Each file's reader. A few odd files do not refuse the rest."""
    readers: dict[Source, Format] = {}
    unclear: dict[Source, UnclearFile] = {}
    for source in sources:
        try:
            readers[source] = recognize(source, settings)
        except UnclearFile as error:
            unclear[source] = error

    companions = _companions(sources, readers, settings.encoding)
    unclear = {source: error for source, error in unclear.items() if source not in companions}
    readers = {source: reader for source, reader in readers.items() if source not in companions}
    if len(unclear) > len(readers):
        raise next(iter(unclear.values()))
    is_prose = all(reader.annotates for reader in readers.values())
    for source in [source for source in unclear if source.ending in _TEXT_ENDINGS]:
        is_readable = not is_binary(text := sample_text(source, settings.encoding))
        if is_readable and is_prose and not settings.format:  # as `score` would read it
            readers[source] = Prose.fitted(settings, text)
            del unclear[source]
        elif source.ending and not is_readable:  # text in another encoding, not to be lost
            raise unclear[source]

    copies = _packed_copies(list(readers))
    for files, reason in (
        (companions, "beside an annotated corpus, taken for its notes, word list or raw text"),
        (
            unclear,
            f"not {settings.format}" if settings.format else "in no format that lexdim reads",
        ),
        (copies, "the same as another file of that name, once unpacked"),
    ):
        if files:
            names = listing(source.name for source in sources if source in files)
            warnings.warn(f"Left out {names}: {reason}.", LexdimWarning, stacklevel=2)
    return {s: readers[s] for s in sources if s in readers and s not in copies}


def _stem(source: Source) -> PurePosixPath:
    return PurePosixPath(source.name).parent / source.plain_name.stem


def _companions(sources: list[Source], readers: dict[Source, Format], encoding: str) -> set[Source]:
    annotated = {source for source, reader in readers.items() if not reader.annotates}
    lists = {source for source in sources if _LISTS.search(source.plain_name.name)}
    if not annotated - lists:
        return set()
    by_stem = {_stem(source): source for source in annotated}

    def is_raw_text(source: Source) -> bool:
        """Of an annotated file with the same name, as Universal Dependencies ships them."""
        if type(readers.get(source)) is not Prose or _stem(source) not in by_stem:
            return False
        words = re.findall(r"\w+", sample_text(source, encoding)[:200])
        tagged = set(re.findall(r"[^\W_]+", sample_text(by_stem[_stem(source)], encoding)))
        return sum(word in tagged for word in words) > 0.8 * len(words)

    others = (source for source in sources if source not in annotated)
    return lists | {s for s in others if _NOTES.search(s.plain_name.name) or is_raw_text(s)}


def _packed_copies(sources: list[Source]) -> set[Source]:
    """As where `gunzip --keep` has left both."""
    namesakes = defaultdict(list)
    for source in sources:
        namesakes[_stem(source), source.ending].append(source)
    copies: set[Source] = set()
    for files in namesakes.values():
        if len(files) > 1:
            copies |= set(files) - set({file.digest(): file for file in files[::-1]}.values())
    return copies
