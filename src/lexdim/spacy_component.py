"""`nlp.add_pipe("lexdim")`, which spaCy finds through an entry point."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from multiprocessing.util import Finalize
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly  # type: ignore[import-untyped]
from spacy.language import Language
from spacy.tokens import Doc, Token

from lexdim.api.functions import load
from lexdim.api.lexicon import Lexicon
from lexdim.base.workers import start_pool

if TYPE_CHECKING:
    from lexdim.analysis.analysis import Analysis

_TOKEN_COLUMNS = ("concreteness", "subjectivity", "nonliteral", "opinion", "sense_concreteness")
_UNSET = ("lexicon", "norms", "norms_scale", "model", "encoder")
_BATCH_CHARACTERS = 1_000_000  # a Doc keeps its batch's analysis alive, so that must stay small


def _key(name: str, start: int | None = None) -> Any:
    """Where spaCy keeps an attribute in `user_data`: a Doc's, or the token's that starts there."""
    return "._.", name, start, None


_SCORES = _key("lexdim")
# The token rows pass for the first token's, so `Span.as_doc` and `Doc.from_docs` move them along.
_TABLES = {
    "pairs": _key("lexdim_pairs"),
    "metaphors": _key("lexdim_metaphors"),
    "tokens": _key("lexdim_tokens", 0),
}
_HAS_TOKEN_VALUES = _key("lexdim_has_token_values")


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
    so the values equal its other interfaces', in any pipeline. As with `analyze`, a batch is read
    once, and each table but the scores is made when it is first used or saved.
    """

    def __init__(self, options: tuple[Any, ...], reader: str) -> None:
        self._options, self._reader = options, reader
        _lexicon(options).analyze([], reader=reader)  # so that a bad option fails here

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        # If the user has registered one of these names, no getter of ours will fetch its values.
        is_eager = any(Token.get_extension(name)[2] is None for name in _TOKEN_COLUMNS)
        for batch, texts in _batches(docs, batch_size):
            task = self._options, self._reader, texts
            results = (
                _user_data(*task)
                if os.getpid() == _OWNER
                else _helper().submit(_user_data, *task).result()
            )
            for doc, data in zip(batch, results, strict=True):
                doc.user_data.update(data)
                if is_eager:
                    _with_token_values(doc)
                yield doc


def _batches(docs: Iterable[Doc], most: int) -> Iterator[tuple[list[Doc], list[str]]]:
    batch, texts, size = [], [], 0
    for doc in docs:
        batch.append(doc)
        texts.append(doc.text)
        if (size := size + len(texts[-1])) >= _BATCH_CHARACTERS or len(batch) >= most:
            yield batch, texts
            batch, texts, size = [], [], 0
    if batch:
        yield batch, texts


# spaCy forks its workers, and Polars hangs in a forked process. So each starts one fresh helper.
_OWNER = os.getpid()


@cache
def _helper() -> Any:
    pool = start_pool(1)
    Finalize(None, pool.shutdown, exitpriority=100)  # or the worker would wait for it at exit
    return pool


@cache
def _lexicon(options: tuple[Any, ...]) -> Lexicon:
    folder, norms, scale, model, encoder = options
    return load(folder, norms=norms, norms_scale=scale, model=model, encoder=encoder)


def _user_data(options: tuple[Any, ...], reader: str, texts: list[str]) -> list[dict[Any, Any]]:
    analysis = _lexicon(options).analyze(texts, reader=reader)
    tables = {key: _Table(analysis, name) for name, key in _TABLES.items()}
    return [
        {_SCORES: scores, _HAS_TOKEN_VALUES: False}
        | {key: _Unread(table, doc) for key, table in tables.items()}
        for doc, scores in enumerate(analysis.scores.to_dicts())
    ]


class _Table:
    """One table of an analysis, made when some text's rows are first wanted."""

    def __init__(self, analysis: "Analysis", name: str) -> None:
        self._analysis, self._name = analysis, name
        self._rows: list[tuple[Any, ...]] = []

    def rows(self, doc: int) -> tuple[Any, ...]:
        if not self._rows:
            table, texts = getattr(self._analysis, self._name), len(self._analysis.scores)
            rows = (
                table.select("start", "end", *_TOKEN_COLUMNS).rows()
                if self._name == "tokens"
                else table.drop("doc").to_dicts()
            )
            bounds = table["doc"].to_numpy().searchsorted(np.arange(texts + 1)).tolist()
            self._rows = [tuple(rows[first:after]) for first, after in pairwise(bounds)]
        return self._rows[doc]


@dataclass(slots=True)
class _Unread:
    """Stands for a text's rows. Whatever copies, pickles or saves it gets the plain rows."""

    table: _Table
    doc: int

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (_plain(self),)


def _plain(value: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    """`chain` is the next of srsly's encoders."""
    if isinstance(value, _Unread):
        return value.table.rows(value.doc)
    return chain(value) if chain else value


def _get_rows(key: Any, doc: Doc) -> tuple[Any, ...] | None:
    if (rows := doc.user_data.get(key)) is not None:
        rows = doc.user_data[key] = tuple(_plain(rows))
    return rows


def _set_rows(key: Any, doc: Doc, rows: Any) -> None:
    doc.user_data[key] = rows


def _with_token_values(doc: Doc) -> dict[Any, Any]:
    """Its `user_data`, once each word's values have gone to the tokens that it overlaps."""
    data: dict[Any, Any] = doc.user_data
    if data.get(_HAS_TOKEN_VALUES):
        return data
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2).T
    for key in [key for key in data if type(key) is tuple and key[:2] == _TABLES["tokens"][:2]]:
        rows = _plain(data.pop(key))
        places = np.array([row[:2] for row in rows], np.int64).reshape(-1, 2) + key[2]
        firsts = (starts + lengths).searchsorted(places[:, 0], "right").tolist()
        afters, openings = starts.searchsorted(places[:, 1]).tolist(), starts.tolist()
        data.update(
            (_key(name, start), value)
            for row, first, after in zip(rows, firsts, afters, strict=True)
            for start in openings[first:after]
            for name, value in zip(_TOKEN_COLUMNS, row[2:], strict=True)
            if value is not None
        )
    data[_HAS_TOKEN_VALUES] = True
    return data


def _get_value(name: str, token: Token) -> float | None:
    return _with_token_values(token.doc).get(_key(name, token.idx))


def _set_value(name: str, token: Token, value: Any) -> None:
    _with_token_values(token.doc)[_key(name, token.idx)] = value


def _register() -> None:
    srsly.msgpack_encoders.register("lexdim", func=_plain)
    Doc.set_extension("lexdim", default=None, force=True)
    for key in (_TABLES["pairs"], _TABLES["metaphors"]):
        getter, setter = partial(_get_rows, key), partial(_set_rows, key)
        Doc.set_extension(key[1], getter=getter, setter=setter, force=True)
    for name in _TOKEN_COLUMNS:
        if not Token.has_extension(name):
            Token.set_extension(
                name, getter=partial(_get_value, name), setter=partial(_set_value, name)
            )


_register()
