"""All that is particular to the embedding model, and where its files are."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from fuzzydesk.system.resources import resource
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import Settings


class ModelError(Exception):
    """The model cannot be had or used. The message is for the user."""


class ModelFile(NamedTuple):
    path: str  # in the repository
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def is_intact(self, data: bytes) -> bool:
        return sha256(data).hexdigest() == self.sha256


# With another model, raise the numbers of its two sidecars in `schema.py`, and tune the cosines in
# `ranking/parameters.py` and `thesaurus/general.py`. It must be a BERT with mean pooling.
NAME = "all-MiniLM-L6-v2"
LICENCE = "Apache-2.0"
HUB = "https://huggingface.co"
REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS = ModelFile(
    "onnx/model_quantized.onnx",
    22_972_370,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
TOKENIZER = ModelFile(
    "tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
)
FILES = (WEIGHTS, TOKENIZER)
LANGUAGE = "english"
DIMENSIONS = 384  # a multiple of 64
MAX_TOKENS = 224

DOWNLOAD = f"{sum(it.size for it in FILES) / 1e6:.0f} MB from {HUB.partition('//')[2]}"


def bundled() -> Path:
    """Where an installer has the model."""
    return resource("model")


def folder_of(home: Home) -> Path:
    own = home.models / NAME
    return bundled() if bundled().is_dir() and not own.is_dir() else own


def is_on(settings: Settings) -> bool:
    return bundled().is_dir() if settings.meaning is None else settings.meaning


def read(folder: Path, file: ModelFile) -> bytes:
    """What is checked is what is used, so nothing can change in between."""
    remedy = "`fuzzydesk meaning on` fetches it again"
    try:
        data = (folder / file.name).read_bytes()
    except FileNotFoundError:
        raise ModelError(f"The model is missing from {folder}: {remedy}.") from None
    except OSError as error:
        raise ModelError(f"The model in {folder} cannot be read: {error.strerror}.") from None
    if not file.is_intact(data):
        raise ModelError(f"The model in {folder} is damaged: {remedy}.")
    return data
