"""Finding `roberta-base`, in a folder or on the Hugging Face hub, and checking that it is ours."""

import hashlib
import sys
from pathlib import Path
from typing import Any, Final

from lexdim.base.errors import LexdimError, import_extra

NAME: Final = "FacebookAI/roberta-base"
REVISION: Final = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
# The adapters fit these files and no others.
SHA256: Final = {
    "config.json": "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9",
    "tokenizer.json": "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
    "model.safetensors": "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
}
_BY_HAND = (
    f"Where there is a network, run: hf download {NAME} {' '.join(SHA256)} --local-dir DIR. Then "
    "give --encoder DIR, or set LEXDIM_ENCODER."
)


def find_encoder(folder: Path | None) -> Path:
    """The encoder's folder. Without one, the hub's cache has it or gets it."""
    found = folder or _from_hub()
    for name, expected in SHA256.items():
        if not (found / name).is_file():
            raise LexdimError(f"The encoder's folder {found} lacks {name}. {_BY_HAND}")
        with (found / name).open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != expected:
                raise LexdimError(
                    f"{found / name} is damaged, or is not the {NAME} that the large reader was "
                    "trained on. Delete it and download it again."
                )
    return found


def _from_hub() -> Path:
    hub = import_extra("huggingface_hub", "large")
    paths = [hub.try_to_load_from_cache(NAME, name, revision=REVISION) for name in SHA256]
    if not all(isinstance(path, str) for path in paths):
        print(
            f"lexdim: downloading {NAME} (500 MB) from huggingface.co, once, for the large reader.",
            file=sys.stderr,
        )
        try:
            paths = [hub.hf_hub_download(NAME, name, revision=REVISION) for name in SHA256]
        except Exception as error:  # its HTTP client's errors share no narrower class
            raise LexdimError(
                f"Cannot download {NAME} ({type(error).__name__}). {_BY_HAND}"
            ) from error
    return Path(paths[0]).parent


def load_encoder(folder: Path) -> tuple[Any, Any]:
    """The network, and what splits text into its pieces."""
    from tokenizers import Tokenizer
    from transformers import RobertaModel

    logging = import_extra("transformers.utils.logging", "large")

    # It would report the language-model head, which the readers do not use, and draw a bar.
    verbosity, has_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        network = RobertaModel.from_pretrained(
            folder, add_pooling_layer=False, attention_probs_dropout_prob=0.0, use_safetensors=True
        )
    finally:
        logging.set_verbosity(verbosity)
        if has_bar:
            logging.enable_progress_bar()
    splitter = Tokenizer.from_file(str(folder / "tokenizer.json"))
    splitter.encode_special_tokens = True  # a text's own "<s>" is just text
    return network, splitter
