"""The word lists in the package's data."""

from functools import cache

from lexdim.base.resources import DATA


def word_lines(name: str) -> list[list[str]]:
    """The lines of `data/english/NAME.txt` as words. A line that begins with `#` is a comment."""
    lines = (DATA / "english" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word for line in word_lines(name) for word in line)
