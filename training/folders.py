"""Where the recipes read and write."""

import os
from pathlib import Path

from lexdim.models.fitted import open_models

ROOT = Path(__file__).parent.parent
SHIPPED = ROOT / "src" / "lexdim" / "data"
MODELS = open_models()
SEED = 2014


def source_data() -> Path:
    """The folder of corpora, treebanks and human judgements that `training/README.md` lists."""
    if "LEXDIM_DATA" not in os.environ:
        raise SystemExit("Set LEXDIM_DATA to the data folder: see training/README.md.")
    return Path(os.environ["LEXDIM_DATA"])


def work_folder() -> Path:
    """Intermediate files, from which an interrupted recipe resumes."""
    folder = Path(os.environ.get("LEXDIM_WORK", ROOT / "work"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder
