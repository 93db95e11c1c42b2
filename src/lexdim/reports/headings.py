"""What the columns of a report's tables mean."""

from lexdim.base.results import Section

_ENDS = {"low": "lower", "high": "upper"}


def interval_headings(*names: str) -> dict[str, str]:
    """For the columns `NAME_low` and `NAME_high`."""
    return {
        f"{name}_{end}": f"The {side} end of the 95% interval of {name}."
        for name in names
        for end, side in _ENDS.items()
    }


def headings_of(section: Section) -> dict[str, str]:
    """Those that the section's tables have, in their order."""
    known = {end: f"The {side} end of the 95% interval." for end, side in _ENDS.items()}
    known |= section.headings
    names = (name for table in section.tables.values() if len(table) for name in table.columns)
    return {name: known[name] for name in names if name in known}
