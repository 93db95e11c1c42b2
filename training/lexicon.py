"""Build the default lexicon from the whole corpus: `python -m training.lexicon`."""

from contextlib import chdir

import lexdim
from lexdim.lexicon.evidence import DEFAULT_LEXICON
from training.folders import source_data, sources

if __name__ == "__main__":
    sources("corpus/*")  # checks them
    with chdir(source_data()):  # so that the manifest names no folder of this machine
        lexicon = lexdim.build("corpus", unit="line", group_by="prefix", progress=True)
    lexicon.save(DEFAULT_LEXICON, compression_level=19)
