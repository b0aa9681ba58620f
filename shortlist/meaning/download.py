"""Getting a model from Hugging Face."""

import logging
from contextlib import suppress

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import RemoteEntryNotFoundError
from huggingface_hub.utils.tqdm import disable_progress_bars

from shortlist.errors import ShortlistError
from shortlist.meaning.model_files import NETWORKS, TOKENIZER, ModelFiles
from shortlist.text.display import one_line, shortened


def download(files: ModelFiles) -> None:
    """Fetch the model's files. Each file takes its place only once it is whole."""

    def fetch(name: str) -> None:
        hf_hub_download(files.repository, name, revision=files.revision, local_dir=files.folder)

    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        fetch(TOKENIZER)
        for name in NETWORKS:
            with suppress(RemoteEntryNotFoundError):
                return fetch(name)
    except Exception as error:  # the hub's own, its HTTP client's and the disk's
        cause = shortened(one_line(str(error)), 160).rstrip(".")
        raise ShortlistError(f"Could not download {files.name}: {cause}. Everything works on words.") from error
    raise ShortlistError(f"{files.name} has no ONNX file. Name another `model` in config.toml.")
