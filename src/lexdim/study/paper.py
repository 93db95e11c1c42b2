"""The figures that Hill and Korhonen (2014) report."""

from typing import Final

NOUNS: Final = 2000
PAIRS: Final = 20_000
CORRELATION: Final = -0.421
MPQA_ACCURACY: Final = 0.79

SUBJ: Final = {
    "flashy": 1.98,
    "honest": 1.63,
    "good": 1.59,
    "siberian": 0.00069,
    "interglacial": 0.00063,
    "soviet": 0.00019,
}
CONC: Final = {
    "umbrella": 5.0,
    "flask": 5.0,
    "automobile": 5.0,
    "virtue": 1.49,
    "pride": 1.46,
    "hope": 1.18,
}
DELTA: Final = {
    "white hope": 4.61,
    "fresh hope": 4.34,
    "male pride": 4.28,
    "wild hope": 4.06,
    "mature attitude": 4.05,
    "injured pride": 4.03,
    "black mood": 3.99,
    "white spirit": 3.93,
}
TABLE_3: Final = {
    "nonliteral": {"baseline": 0.55, "concreteness": 0.83, "subjectivity": 0.64, "combined": 0.85},
    "modification": {
        "baseline": 0.694,
        "concreteness": 0.727,
        "subjectivity": 0.704,
        "combined": 0.75,
    },
}
