"""The large reader."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from typing import Final

import numpy as np
import polars as pl
import torch

from lexdim.annotate.annotator import Annotated
from lexdim.base.arrays import Floats, Integers
from lexdim.english.words import WordIndex, Words
from lexdim.models.readers.encoder import find_encoder, load_encoder
from lexdim.models.readers.judgement import LONGEST_TOKEN, WORD_OUTPUTS, Judgement, as_rating
from lexdim.models.readers.large_network import LargeNetwork, Pieces, split_into_pieces

# In characters, each of which is one piece at the most. The encoder takes 510 pieces.
_LONGEST: Final = 508
_MARGIN: Final = 80
_CORE: Final = _LONGEST - 2 * _MARGIN - LONGEST_TOKEN - 1
_BATCH_PIECES: Final = {"cpu": 2_000}
_GPU_PIECES: Final = 16_000


@dataclass(frozen=True)
class _Window:
    """The tokens that the network sees, and those among them that it speaks for."""

    sentence: int
    seen: slice
    own: slice


def _windows(bounds: Integers, spelled: list[str]) -> Iterator[_Window]:
    """A sentence that fits is one window, and a longer one is several that overlap."""
    starts = np.cumsum([0, *map(len, spelled)])
    for sentence, (first, after) in enumerate(pairwise(bounds.tolist())):
        length = starts[after] - starts[first]
        if length <= _LONGEST:
            yield _Window(sentence, slice(first, after), slice(first, after))
            continue
        places = np.linspace(starts[first], starts[after], -(-length // _CORE) + 1)
        for begin, end in pairwise(starts.searchsorted(places).tolist()):
            left = max(first, int(starts.searchsorted(starts[begin] - _MARGIN)))
            right = min(after, int(starts.searchsorted(starts[end] + _MARGIN, "right")) - 1)
            yield _Window(sentence, slice(left, right), slice(begin, end))


def _device_and_type() -> tuple[torch.device, torch.dtype]:
    if gpu := torch.accelerator.current_accelerator(check_available=True):
        return gpu, torch.float32
    abilities = torch.cpu.get_capabilities()
    is_native = abilities.get("avx512_bf16") or abilities.get("amx_bf16")
    return torch.device("cpu"), torch.bfloat16 if is_native else torch.float32


class LargeReader:
    def __init__(self, weights: Path, encoder_folder: Path | None) -> None:
        encoder, self.splitter = load_encoder(find_encoder(encoder_folder))
        with torch.random.fork_rng([]):  # the caller's random numbers are not ours to use up
            self.network = LargeNetwork(encoder)
        with np.load(weights) as saved:
            for name, weight in self.network.named_parameters():
                if weight.requires_grad:
                    weight.data.copy_(torch.from_numpy(saved[name]))
            self._lemmas = WordIndex(pl.Series(saved["lemmas"]))
            self._habits = np.append(saved["habits"].astype(float), 0)
        self.network.merge_adapters()
        device, kind = _device_and_type()
        self.network.eval().to(device).encoder.to(kind)
        self._batch_pieces = _BATCH_PIECES.get(device.type, _GPU_PIECES)

    def habits(self, lemmas: Words) -> Floats:
        """What the way that VUA's annotators treat each lemma adds to its log odds."""
        return self._habits[self._lemmas.rows(lemmas)]

    def batches(self, sentences: list[Pieces]) -> Iterator[list[int]]:
        """Sentences of one length need no padding, which would cost time and move their scores."""
        lengths = [len(sentence.ids) for sentence in sentences]
        order = sorted(range(len(lengths)), key=lengths.__getitem__)
        for length, alike in groupby(order, lengths.__getitem__):
            members, size = list(alike), self._batch_pieces // length
            yield from (members[start : start + size] for start in range(0, len(members), size))

    @torch.inference_mode()
    def judge(self, batch: Annotated, advance: Callable[[int], None]) -> Judgement:
        spelled, bounds = batch.spans.spelled(LONGEST_TOKEN), batch.sentence_bounds
        windows = list(_windows(bounds, spelled))
        pieces = split_into_pieces(self.splitter, [spelled[window.seen] for window in windows])
        words: Floats = np.empty((len(spelled), len(WORD_OUTPUTS)))
        sentences = np.zeros(len(bounds) - 1)
        for members in self.batches(pieces):
            scores, wholes = self.network([pieces[member] for member in members])
            of_words, of_windows = scores.cpu().numpy(), wholes.sigmoid()
            done = 0
            for member, opinion in zip(members, of_windows.tolist(), strict=True):
                seen, own = windows[member].seen, windows[member].own
                first, count = done + own.start - seen.start, own.stop - own.start
                words[own] = of_words[first : first + count]
                sentences[windows[member].sentence] += opinion * count
                done += seen.stop - seen.start
                advance(count)
        words[:, 0] += self.habits(batch.tokens.lemma)
        nonliteral, opinions, sense, doubt = 1 / (1 + np.exp(-words.T))
        sentences /= np.diff(bounds)
        return Judgement(
            nonliteral.round(3), opinions.round(3), as_rating(sense), doubt, sentences.round(3)
        )
