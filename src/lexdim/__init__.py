"""How concrete, how subjective and how literal English words, phrases and texts are."""

from lexdim.api import build, explain, find, info, load, merge, order, pairs, score, words
from lexdim.errors import LexdimError, LexdimWarning
from lexdim.frames import attach, summarize
from lexdim.lexicon import Lexicon
from lexdim.norms import read_norms
from lexdim.version import VERSION as __version__

__all__ = [
    "LexdimError",
    "LexdimWarning",
    "Lexicon",
    "__version__",
    "attach",
    "build",
    "explain",
    "find",
    "info",
    "load",
    "merge",
    "order",
    "pairs",
    "read_norms",
    "score",
    "summarize",
    "words",
]
