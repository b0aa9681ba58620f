"""Embedding many texts: on every core while someone waits, or in a process of low priority."""

import os
import pickle
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from shortlist.errors import ShortlistError
from shortlist.meaning.model_files import ModelFiles
from shortlist.processes import start_python

EmbedAll = Callable[[list[str]], list[bytes]]


@contextmanager
def on_every_core(encode: Callable[[str], bytes]) -> Iterator[EmbedAll]:
    with ThreadPoolExecutor(os.cpu_count(), "embedding") as threads:
        yield lambda texts: list(threads.map(encode, texts))


@contextmanager
def at_low_priority(files: ModelFiles) -> Iterator[EmbedAll]:
    process = start_python("shortlist.meaning.encoder:serve", str(files.folder), stdout=subprocess.PIPE)

    def embed(texts: list[str]) -> list[bytes]:
        assert process.stdin and process.stdout
        try:
            pickle.dump(texts, process.stdin)
            process.stdin.flush()
            return list(pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise ShortlistError("The model stopped. `shortlist embed` says why.") from error

    try:
        yield embed
    finally:
        process.kill()
        with suppress(OSError), process:
            pass
