"""`nlp.add_pipe("lexdim")`, which spaCy finds through an entry point."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from multiprocessing.util import Finalize
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from lexdim.base.workers import start_pool

_TOKEN_COLUMNS = ("concreteness", "subjectivity", "nonliteral", "opinion", "sense_concreteness")
_DOC_NAMES = ("lexdim", "lexdim_pairs", "lexdim_metaphors")
_UNSET = ("lexicon", "norms", "norms_scale", "model", "encoder")


@Language.factory("lexdim", default_config=dict.fromkeys(_UNSET) | {"reader": "fast"})
def make_component(
    nlp: Language,
    name: str,
    lexicon: str | None,
    norms: str | None,
    norms_scale: list[float] | None,
    model: str | None,
    encoder: str | None,
    reader: str,
) -> "Component":
    scale = tuple(norms_scale) if norms_scale else None
    return Component((lexicon, norms, scale, model, encoder), reader)


class Component:
    """Sets `doc._.lexdim` to the text's row of `score`, and `doc._.lexdim_pairs` and
    `doc._.lexdim_metaphors` to those of `find` and `metaphors`.

    Tokens get the scores of the token rows, such as `_.nonliteral`. lexdim reads the text itself,
    so the values equal its other interfaces', in any pipeline. All are plain, for `DocBin`.
    """

    def __init__(self, options: tuple[Any, ...], reader: str) -> None:
        self._options, self._reader = options, reader
        _lexicon(options).analyze([], reader=reader)  # so that a bad option fails here

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        waiting = iter(docs)
        while batch := list(islice(waiting, batch_size)):
            task = self._options, self._reader, [doc.text for doc in batch]
            results = (
                _analyse(*task)
                if os.getpid() == _OWNER
                else _helper().submit(_analyse, *task).result()
            )
            for doc, (scores, pairs, metaphors, tokens) in zip(batch, results, strict=True):
                doc._.lexdim, doc._.lexdim_pairs = scores, tuple(pairs)
                doc._.lexdim_metaphors = tuple(metaphors)
                for start, end, *values in tokens:
                    for token in doc.char_span(start, end, alignment_mode="expand") or ():
                        for name, value in zip(_TOKEN_COLUMNS, values, strict=True):
                            if value is not None:
                                token._.set(name, value)
                yield doc


# spaCy forks its workers, and Polars hangs in a forked process. So each starts one fresh helper.
_OWNER = os.getpid()


@cache
def _helper() -> Any:
    pool = start_pool(1)
    Finalize(None, pool.shutdown, exitpriority=100)  # or the worker would wait for it at exit
    return pool


@cache
def _lexicon(options: tuple[Any, ...]) -> Any:
    from lexdim.api.functions import load

    folder, norms, scale, model, encoder = options
    return load(folder, norms=norms, norms_scale=scale, model=model, encoder=encoder)


def _analyse(options: tuple[Any, ...], reader: str, texts: list[str]) -> list[tuple[Any, ...]]:
    analysis = _lexicon(options).analyze(texts, reader=reader)
    results: list[tuple[Any, ...]] = [(row, [], [], []) for row in analysis.scores.to_dicts()]
    for place, table in enumerate((analysis.pairs, analysis.metaphors), 1):
        for row in table.to_dicts():
            results[row.pop("doc")][place].append(row)
    for doc, *token in analysis.tokens.select("doc", "start", "end", *_TOKEN_COLUMNS).iter_rows():
        results[doc][-1].append(token)
    return results


for _extended, _names in ((Doc, _DOC_NAMES), (Token, _TOKEN_COLUMNS)):
    for _name in _names:
        if not _extended.has_extension(_name):
            _extended.set_extension(_name, default=None)
