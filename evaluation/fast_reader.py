"""The default reader, and the baselines of both readers."""

from functools import partial

from evaluation import metaphor, opinion, senses
from evaluation.figures import SHIPPED

TASKS = (
    *(partial(part.figures, SHIPPED, "fast") for part in (metaphor, opinion, senses)),
    metaphor.baselines,
    opinion.baselines,
    partial(senses.baselines, SHIPPED),
)
