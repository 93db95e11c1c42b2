"""The paper's experiments, and training and comparing on a user's data."""

from importlib import import_module
from typing import TYPE_CHECKING

_MODULES = {
    "PairFeatures": "transformer",
    "compare": "comparison",
    "evaluate": "testing",
    "replicate": "replication",
    "train": "training",
}

if TYPE_CHECKING:
    from lexdim.study.comparison import compare
    from lexdim.study.replication import replicate
    from lexdim.study.testing import evaluate
    from lexdim.study.training import train
    from lexdim.study.transformer import PairFeatures
else:

    def __getattr__(name):
        # Imported when first used, since only some need scikit-learn, which is slow to load.
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


__all__ = ["PairFeatures", "compare", "evaluate", "replicate", "train"]
