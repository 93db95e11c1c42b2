"""What a reader says of running text. Both readers say the same things."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final, Protocol

from lexdim.base.arrays import Floats

if TYPE_CHECKING:
    from lexdim.annotate.annotator import Annotated

# A sense's concreteness lies between the word's rating and the reader's own `sense`, and `doubt`
# says how far along. So a word with one sense keeps about its rating.
WORD_OUTPUTS: Final = ("nonliteral", "opinion", "sense", "doubt")
READERS: Final = ("fast", "large")
OPINION_THRESHOLD: Final = 0.5
LONGEST_TOKEN: Final = 32  # characters that the large reader sees of one


@dataclass(frozen=True)
class Judgement:
    """The first four have a value for each token. All but `sense` are from 0 to 1."""

    nonliteral: Floats
    opinion: Floats
    sense: Floats
    doubt: Floats
    sentence_opinion: Floats


def sense_concreteness(rating: Any, sense: Any, doubt: Any) -> Any:
    """For arrays and, in training, tensors."""
    return rating + doubt * (sense - rating)


def as_rating(share: Any) -> Any:
    """A reader's `sense`, from a share between 0 and 1. The margins put 1 and 5 within reach."""
    return 0.5 + 5 * share


class Reader(Protocol):
    def judge(self, batch: "Annotated", advance: Callable[[int], None]) -> Judgement:
        """A slow reader tells `advance` of the tokens that it has finished."""
