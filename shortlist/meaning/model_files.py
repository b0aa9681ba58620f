"""Which embedding model is meant, where its files are, and how far a library is embedded. Nothing here loads it."""

import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.system.files import stamp_of, user_path

DEFAULT = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
OFF = "off"
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")  # best first
_ON_THE_HUB = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?")


@dataclass(frozen=True, slots=True)
class ModelFiles:
    folder: Path
    repository: str = ""  # on Hugging Face; none for a folder of the user's
    revision: str = ""

    @property
    def name(self) -> str:
        return self.repository or str(self.folder)

    @property
    def network(self) -> Path | None:
        """The ONNX file, if the model is all there."""
        found = (self.folder / name for name in NETWORKS if stamp_of(str(self.folder / name)))
        return next(found, None) if stamp_of(str(self.folder / TOKENIZER)) else None

    @property
    def identity(self) -> str:
        """What is stored with the embeddings, to tell when another model has to make them again."""
        if self.repository:
            return f"{self.repository}@{self.revision}"
        return f"{self.folder} {stamp_of(str(self.network))}"


def is_folder(setting: str) -> bool:
    return setting != OFF and not _ON_THE_HUB.fullmatch(setting)


def model_files(setting: str | None) -> ModelFiles | None:
    """The model that `setting` names: `owner/name`, `owner/name@revision`, or a folder's path. None for "off"."""
    if setting == OFF:
        return None
    if found := _ON_THE_HUB.fullmatch(setting or DEFAULT):
        repository, revision = found[1], found[2] or "main"
        folder = user_cache_path("shortlist", appauthor=False) / "models" / repository / revision
        return ModelFiles(folder, repository, revision)
    return ModelFiles(user_path(str(setting)).absolute())


def check_runtime() -> None:
    if not find_spec("onnxruntime"):
        raise ShortlistError(
            "Meaning needs onnxruntime, which has no build for this system. All else works without it."
        )


def missing(files: ModelFiles) -> ShortlistError:
    if files.repository:
        return ShortlistError(f"The model {files.name} is not on this machine. `shortlist embed` downloads it.")
    return ShortlistError(f"{files.folder} has no {TOKENIZER} and model.onnx. Correct `model` in config.toml.")


class ModelStatus(NamedTuple):
    model: str | None  # None if it is turned off, or cannot run here
    is_downloaded: bool
    embedded: int
    papers: int
    pdfs_waiting: int = 0


def model_status(store: Store, files: ModelFiles | None) -> ModelStatus:
    (cache := store.vector_cache).follow()
    files = files if find_spec("onnxruntime") else None
    embedded = cache.count(files.identity) if files else 0
    pdfs = store.attachments.with_digests(list(store.pdf_cache.unembedded(files.identity))) if files else []
    name, is_downloaded = files.name if files else None, bool(files and files.network)
    return ModelStatus(name, is_downloaded, embedded, store.papers.count(), len(pdfs))
