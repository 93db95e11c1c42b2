"""Why there are not enough sets."""

from lexdim.base.errors import LexdimError, listing
from lexdim.study.matching.candidates import Candidates
from lexdim.study.matching.solving import capacity


def shortfall(candidates: Candidates, n: int, most: int, is_proved: bool) -> LexdimError:
    """How many sets can be made, and how many without each limit in turn."""
    limits, sizes = candidates.limits, candidates.sizes
    scarcest = min(sizes, key=sizes.__getitem__)
    count = _counted(most, "set")
    parts = [
        f"Only {count} can be made, not {n:,}."
        if is_proved
        else f"Only {count} could be found, not {n:,}, in a search of pruned candidates."
    ]
    if most < sizes[scarcest]:
        freed = {name: capacity(candidates.pool(name))[0] for name in limits}
        helpful = sorted((name for name in limits if freed[name] > most), key=lambda c: -freed[c])
        if helpful:
            first, *others = helpful
            parts.append(f"{_limit(candidates, first)} binds: without it, {freed[first]:,} can be.")
            parts += [f"Without that on {name} instead, {freed[name]:,}." for name in others]
        elif len(limits) > 1 and (free := capacity(candidates.pool(*limits))[0]) > most:
            parts.append(f"{listing(limits)} bind together: without them all, {free:,} can be.")
        else:
            parts.append("Some items stand in more than one row, and none is used twice.")
    if sizes[scarcest] < n:
        parts.append(f"The condition {scarcest!r} has {_counted(sizes[scarcest], 'candidate')}.")
    return LexdimError(" ".join(parts))


def _limit(candidates: Candidates, name: str) -> str:
    tolerance = candidates.design.on.get(name)
    return (
        f"The tolerance of {tolerance:g} on {name}" if tolerance else f"The exact match on {name}"
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
