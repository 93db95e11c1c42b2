"""What the large reader makes of a phrase of two words, in the shortest of sentences."""

import numpy as np
import torch

from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.readers.judgement import WORD_OUTPUTS
from lexdim.models.readers.large_network import split_into_pieces
from training.folders import MODELS, work_file
from training.models.encoders import remembered


def readings(phrases: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Both words' outputs, and their hidden states. Each column has a spread of 1."""
    path = work_file("phrase-readings.npz", __file__, SHIPPED_MODELS / "large-reader.npz")
    found = remembered(path, _read, phrases)
    found /= found.std(axis=0)
    return found[:, : 2 * len(WORD_OUTPUTS)], found[:, 2 * len(WORD_OUTPUTS) :]


@torch.inference_mode()
def _read(phrases: list[str]) -> np.ndarray:
    reader, heard = MODELS.reader("large"), []
    width = reader.network.encoder.config.hidden_size
    sentences = [["The", *(f" {word}" for word in phrase.split()), "."] for phrase in phrases]
    pieces = split_into_pieces(reader.splitter, sentences)
    found = np.zeros((len(phrases), 2 * (len(WORD_OUTPUTS) + width)), np.float16)
    with reader.network.word_head.register_forward_pre_hook(lambda _, given: heard.extend(given)):
        for members in reader.batches(pieces):
            outputs = reader.network([pieces[member] for member in members])[0]
            parts = (
                part.unflatten(0, (len(members), -1))[:, 1:3].flatten(1)
                for part in (outputs, heard.pop()[:, :width])
            )
            found[members] = torch.cat(list(parts), 1).cpu().numpy()
    return found
