"""Making and opening lexicons, and the default lexicon's calls as plain functions."""

import os
from collections.abc import Iterable
from functools import cache, reduce
from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from lexdim.analysis.basis import Basis
from lexdim.analysis.grouping import Years
from lexdim.analysis.summary import By
from lexdim.api.lexicon import Inputs, Lexicon, TextOptions
from lexdim.base.errors import LexdimError
from lexdim.io.atomic import resolved
from lexdim.io.entries import FileOptions
from lexdim.io.files import Location, find_sources
from lexdim.io.source import Source
from lexdim.io.tables.header import Header
from lexdim.io.values import Strings
from lexdim.lexicon import store
from lexdim.lexicon.added_norms import NormsToAdd, read_added
from lexdim.lexicon.adding import sum_of
from lexdim.lexicon.evidence import Evidence, default_evidence
from lexdim.lexicon.manifest import Manifest
from lexdim.lexicon.norms import Norms, Scale
from lexdim.lexicon.own_norms import read_norms
from lexdim.models.fitted import SHIPPED_MODELS, Models, open_models
from lexdim.models.nonliteral import THRESHOLD_IN_CONTEXT
from lexdim.models.trained import TrainedModel

if TYPE_CHECKING:
    from lexdim.analysis.analysis import Analysis
    from lexdim.base.results import Report


def load(
    folder: Location | None = None,
    *,
    norms: Location | Norms | None = None,
    norms_scale: Scale | None = None,
    add_norms: NormsToAdd = (),
    norms_header: Header = None,
    encoding: str = "utf-8",
    group: str | None = None,
    model: Location | TrainedModel | None = None,
    models: Location | None = None,
    encoder: Location | None = None,
) -> Lexicon:
    """A saved lexicon, or the default one.

    `norms` replaces the concreteness ratings, and `norms_scale` is their lowest and highest rating
    if not 1 and 5. `add_norms` adds a column for each, as in {"valence": "norms.csv:V.Mean"}.
    `norms_header` and `encoding` are those of all these files. `model` is one that `train` made,
    which adds columns to `pairs` and `find`. `models` is a folder of fitted models to use in place
    of the shipped ones.
    `encoder` is a folder with the large reader's `roberta-base`; by default, LEXDIM_ENCODER.
    """
    if norms_scale and (norms is None or isinstance(norms, Norms)):
        raise LexdimError(
            "--norms-scale describes a file of your own norms. Give that with --norms."
        )
    if norms_header is not None and norms is None and not add_norms:
        raise LexdimError("--norms-header is for a file of --norms or --add-norms.")
    own_norms = (
        norms
        if norms is None or isinstance(norms, Norms)
        else read_norms(norms, norms_scale, encoding=encoding, header=norms_header)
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
    added = read_added(add_norms, encoding=encoding, header=norms_header)
    lexicon = Lexicon(Basis(evidence, _models(models, encoder), own_model, added))
    return lexicon if group is None else lexicon.group(group)


def _models(folder: Location | None = None, encoder: Location | None = None) -> Models:
    models = SHIPPED_MODELS if folder is None else resolved(folder)
    if not (models / "words.parquet").is_file():
        raise LexdimError(f"{folder} holds no models. It should be laid out as {SHIPPED_MODELS}.")
    encoder = encoder or os.environ.get("LEXDIM_ENCODER")
    return open_models(models, resolved(encoder) if encoder else None)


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
    header: Header = None,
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
    from lexdim.corpus.build.building import count_corpus
    from lexdim.corpus.build.checkpoints import Checkpoints
    from lexdim.corpus.settings import Settings

    settings = Settings(
        format=format,
        unit=unit,
        encoding=encoding,
        column=column,
        sheet=sheet,
        header=header,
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
    lexicon = Lexicon(Basis(Evidence(stored), _models()))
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
    counts = sum_of(part.counts() for part in parts)
    return Lexicon(Basis(Evidence(store.Stored.of(counts, manifest)), _models()))


@cache
def _default() -> Lexicon:
    return load()


def words(
    words: Inputs | None = None,
    *,
    min_count: int = 1,
    by: By = None,
    years: Years = None,
    **options: Unpack[FileOptions],
) -> pl.DataFrame:
    """A row for each word, in order; with no argument, the whole default lexicon."""
    return _default().words(words, min_count=min_count, by=by, years=years, **options)


def pairs(
    pairs: Inputs | None = None,
    *,
    min_count: int = 1,
    by: By = None,
    years: Years = None,
    **options: Unpack[FileOptions],
) -> pl.DataFrame:
    """A row for each "black mood" or ("red", "car"); with no argument, every attested pair."""
    return _default().pairs(pairs, min_count=min_count, by=by, years=years, **options)


def analyze(texts: Inputs, **options: Unpack[TextOptions]) -> "Analysis":
    """Read the texts once, for any of their tables."""
    return _default().analyze(texts, **options)


def score(
    texts: Inputs,
    *,
    per_token: bool = False,
    by: By = None,
    years: Years = None,
    **options: Unpack[TextOptions],
) -> pl.DataFrame:
    """A row for each text, in order, or with `per_token` for each word of each text."""
    return _default().score(texts, per_token=per_token, by=by, years=years, **options)


def find(
    texts: Inputs,
    *,
    word: Strings | None = None,
    by: By = None,
    years: Years = None,
    **options: Unpack[TextOptions],
) -> pl.DataFrame:
    """A row for each adjective-noun pair in the texts, or for each that has a `word`."""
    return _default().find(texts, word=word, by=by, years=years, **options)


def metaphors(
    texts: Inputs,
    *,
    threshold: float = THRESHOLD_IN_CONTEXT,
    by: By = None,
    years: Years = None,
    **options: Unpack[TextOptions],
) -> pl.DataFrame:
    """A row for each content word whose `nonliteral` reaches the threshold, with its context."""
    return _default().metaphors(texts, threshold=threshold, by=by, years=years, **options)


def order(adjectives: Strings) -> list[str]:
    """The adjectives in their natural order before a noun."""
    return _default().order(adjectives)


def explain(
    item: str | tuple[str, str], *, kind: str | None = None, reader: str = "fast"
) -> "Report":
    """The evidence behind the scores of a word, a pair or a text. Print it, or read its tables."""
    return _default().explain(item, kind=kind, reader=reader)


def info(*, reader: str | None = None) -> "Report":
    """The versions of code and data, and what to cite."""
    return _default().info(reader=reader)
