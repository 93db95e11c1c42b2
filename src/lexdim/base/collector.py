"""Python's collector of cycles, which would otherwise take a tenth of the time of importing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def making_lasting_objects() -> Iterator[None]:
    """Modules make no garbage, so it is not sought among them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # what the program itself has frozen must stay so
            gc.freeze()
            gc.unfreeze()  # all is now in the oldest generation, which is seldom searched
        if was_enabled:
            gc.enable()
