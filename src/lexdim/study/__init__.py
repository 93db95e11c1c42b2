"""The paper's experiments, and training and comparing on a user's data."""

from lexdim.study.comparison import compare
from lexdim.study.replication import replicate
from lexdim.study.testing import evaluate
from lexdim.study.training import train
from lexdim.study.transformer import PairFeatures

__all__ = ["PairFeatures", "compare", "evaluate", "replicate", "train"]
