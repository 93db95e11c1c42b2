"""How concrete, how subjective and how literal English words, phrases and texts are."""

from typing import TYPE_CHECKING

from lexdim.base.collector import making_lasting_objects

with making_lasting_objects():
    from lexdim.analysis.frames import attach
    from lexdim.analysis.summary import summarize
    from lexdim.api.functions import (
        analyze,
        build,
        explain,
        find,
        info,
        load,
        merge,
        metaphors,
        order,
        pairs,
        score,
        words,
    )
    from lexdim.api.lexicon import Lexicon
    from lexdim.base.errors import LexdimError, LexdimWarning
    from lexdim.base.version import VERSION as __version__
    from lexdim.lexicon.own_norms import read_norms

if TYPE_CHECKING:
    from lexdim.study.matching import match
else:

    def __getattr__(name):
        # Imported when first used, since SciPy and Altair would slow every start.
        if name != "match":
            raise AttributeError(f"module 'lexdim' has no attribute {name!r}")
        from lexdim.study.matching import match

        return match


__all__ = [
    "LexdimError",
    "LexdimWarning",
    "Lexicon",
    "__version__",
    "analyze",
    "attach",
    "build",
    "explain",
    "find",
    "info",
    "load",
    "match",
    "merge",
    "metaphors",
    "order",
    "pairs",
    "read_norms",
    "score",
    "summarize",
    "words",
]
