"""Embedding many texts: on every core while someone waits, or in a process of low priority."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from shortlist.meaning.model_files import ModelFiles
from shortlist.worker import Worker

EmbedAll = Callable[[list[str]], list[bytes]]


@contextmanager
def on_every_core(encode: Callable[[str], bytes]) -> Iterator[EmbedAll]:
    with ThreadPoolExecutor(os.cpu_count(), "embedding") as threads:
        yield lambda texts: list(threads.map(encode, texts))


@contextmanager
def at_low_priority(files: ModelFiles) -> Iterator[EmbedAll]:
    with closing(Worker()) as worker:
        yield lambda texts: worker.call("shortlist.meaning.encoder:encode_quietly", files.folder, texts)
