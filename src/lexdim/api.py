"""Making and opening lexicons, and the default lexicon's calls as plain functions."""

from collections.abc import Iterable
from functools import cache, reduce
from typing import TYPE_CHECKING, Any

import polars as pl

from lexdim.counts import store
from lexdim.counts.counts import Counts
from lexdim.counts.manifest import Manifest
from lexdim.errors import LexdimError
from lexdim.evidence import Evidence, default_evidence
from lexdim.files import Location, Source, find_sources
from lexdim.inputs import Strings
from lexdim.lexicon import Lexicon
from lexdim.models.trained import TrainedModel
from lexdim.norms import Norms, Scale, read_norms

if TYPE_CHECKING:
    from lexdim.results import Report


def load(
    folder: Location | None = None,
    *,
    norms: Location | Norms | None = None,
    norms_scale: Scale | None = None,
    group: str | None = None,
    model: Location | TrainedModel | None = None,
) -> Lexicon:
    """A saved lexicon, or the default one.

    `norms` replaces the concreteness ratings, and `norms_scale` is their lowest and highest rating
    if not 1 and 5. `model` is one that `train` made, which adds columns to `pairs` and `find`.
    """
    if norms_scale and (norms is None or isinstance(norms, Norms)):
        raise LexdimError(
            "--norms-scale describes a file of your own norms. Give that with --norms."
        )
    own_norms = (
        norms if norms is None or isinstance(norms, Norms) else read_norms(norms, norms_scale)
    )
    if folder is None and own_norms is None:
        evidence = default_evidence()
    else:
        evidence = Evidence(
            default_evidence().stored if folder is None else store.open_stored(folder), own_norms
        )
    own_model = (
        model if model is None or isinstance(model, TrainedModel) else TrainedModel.load(model)
    )
    lexicon = Lexicon(evidence, own_model)
    return lexicon if group is None else lexicon.group(group)


def build(
    paths: Location | Iterable[Location | Source],
    *,
    output: Location | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    format: str | None = None,
    unit: str = "file",
    encoding: str = "utf-8",
    column: str | None = None,
    sheet: str | None = None,
    tagset: str | None = None,
    fields: str | None = None,
    spacy: str | None = None,
    pairs_from: Location | Iterable[Location] = (),
    group_by: str | None = None,
    years: int | str | None = None,
    skip_bad: bool = False,
    allow_incomplete: bool = False,
    progress: bool = True,
) -> Lexicon:
    """Count a corpus of files, folders, globs, archives or URLs. `docs/corpora.md` has each option.

    With `output` the lexicon is saved there, and a build that was killed resumes. `scheduler` is
    a Dask client or a scheduler's address.
    """
    from lexdim.corpus.settings import Settings
    from lexdim.counts.building import count_corpus
    from lexdim.counts.checkpoints import Checkpoints

    settings = Settings(
        format=format,
        unit=unit,
        encoding=encoding,
        column=column,
        sheet=sheet,
        tagset=tagset,
        fields=fields,
        spacy=spacy,
        group_by=group_by or (None if years is None else "year"),
        years=None if years is None else str(years),
        skip_bad=skip_bad,
        allow_incomplete=allow_incomplete,
    )
    sources, pair_sources = find_sources(paths), find_sources(pairs_from)
    checkpoints = None
    if output is not None:
        checkpoints = Checkpoints(store.check_destination(output))
        sources = [source for source in sources if not checkpoints.is_output(source)]
    if not sources:
        raise LexdimError("There is nothing to count. Name a file or a folder.")
    stored = count_corpus(
        sources,
        pair_sources,
        settings,
        workers=workers,
        scheduler=scheduler,
        checkpoints=checkpoints,
        progress=progress,
    )
    lexicon = Lexicon(Evidence(stored))
    if output is not None and checkpoints:
        lexicon.save(output)
        checkpoints.clear()
    return lexicon


def merge(*lexicons: Lexicon | Location) -> Lexicon:
    """The sum of lexicons, which may share no source and must agree in their settings."""
    if len(lexicons) < 2:
        raise LexdimError("Merging needs two lexicons or more.")
    parts = [
        (part if isinstance(part, Lexicon) else load(part)).evidence.stored for part in lexicons
    ]
    manifest = reduce(Manifest.merged, [part.manifest for part in parts])
    counts = Counts.sum([part.counts() for part in parts]).sorted()
    return Lexicon(Evidence(store.Stored.of(counts, manifest)))


@cache
def _default() -> Lexicon:
    return load()


def words(words: Strings | None = None, *, min_count: int = 1) -> pl.DataFrame:
    """A row for each word, in order; with no argument, the whole default lexicon."""
    return _default().words(words, min_count=min_count)


def pairs(pairs: Strings | None = None, *, min_count: int = 1) -> pl.DataFrame:
    """A row for each "black mood" or ("red", "car"); with no argument, every attested pair."""
    return _default().pairs(pairs, min_count=min_count)


def score(
    texts: Strings, *, per_token: bool = False, lines: bool = False, workers: int = 1
) -> pl.DataFrame:
    """A row for each text, in order, or with `per_token` for each word of each text."""
    return _default().score(texts, per_token=per_token, lines=lines, workers=workers)


def find(texts: Strings, *, lines: bool = False, workers: int = 1) -> pl.DataFrame:
    """A row for each adjective-noun pair in the texts, with `nonliteral` judged in context."""
    return _default().find(texts, lines=lines, workers=workers)


def order(adjectives: Strings) -> list[str]:
    """The adjectives in their natural order before a noun."""
    return _default().order(adjectives)


def explain(item: str | tuple[str, str], *, kind: str | None = None) -> "Report":
    """The evidence behind the scores of a word, a pair or a text. Print it, or read its tables."""
    return _default().explain(item, kind=kind)


def info() -> "Report":
    """The versions of code and data, and what to cite."""
    return _default().info()
