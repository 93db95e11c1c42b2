"""The large reader, on the same tasks as the fast one."""

from functools import partial

from evaluation import metaphor, opinion, senses
from evaluation.figures import LARGE

TASKS = tuple(partial(part.figures, LARGE, "large") for part in (metaphor, opinion, senses))
