"""The embeddings of a library's papers, as vectors of length 1, and making many of them."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from shortlist.db.caches.id_set import IdSet
from shortlist.db.caches.vector_cache import VectorCache
from shortlist.errors import ShortlistError
from shortlist.meaning.model_files import ModelFiles, check_runtime
from shortlist.system.log import logged
from shortlist.system.worker import Worker

Floats = NDArray[np.float32]
_BLOCK = 4_096  # rows that are read, held and multiplied at a time


def unit(vectors: NDArray[np.number]) -> Floats:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    rows = vectors.astype(np.float32)
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled


def _matrix(rows: Sequence[bytes]) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), -1)


class Embeddings:
    """It may be used from several threads. With no model, or no paper embedded, `are_there` is False."""

    def __init__(self, cache: VectorCache, files: ModelFiles | None) -> None:
        self.cache, self.files = cache, files
        self._lock = threading.Lock()
        self._held: tuple[int | None, int] = None, 0  # the cache's epoch, and the last serial number read
        self._blocks: list[tuple[NDArray[np.int64], NDArray[np.int8], Floats]] = []  # ids, rows and their lengths
        self.of_text = lru_cache(256)(self._of_text)

    def _epoch(self) -> int | None:
        self.cache.follow()
        return self.cache.epoch(self.files.identity) if self.files else None

    @property
    def are_there(self) -> bool:
        return self._epoch() is not None

    @cached_property
    def encode(self) -> Callable[[str], bytes]:
        assert self.files
        check_runtime()
        from shortlist.meaning.encoder import Encoder

        return Encoder(self.files)

    def can_encode(self) -> bool:
        """Whether the model loads. Embedding says why it does not; all else goes on with words."""
        with logged(ShortlistError):
            return bool(self.files and self.files.network and self.encode)
        return False

    def _of_text(self, text: str) -> Floats:
        return unit(np.frombuffer(self.encode(text), np.int8))

    def of(self, ids: Sequence[int], texts: Sequence[str] = ()) -> Floats | None:
        """A row for each paper and then each text, of zeros where there is no embedding. None if no paper has one."""
        if not self.are_there or not (found := self.cache.get("embeddings", ids)):
            return None
        nothing = bytes(len(next(iter(found.values()))))
        rows = [found.get(paper, nothing) for paper in ids]
        rows += map(self.encode, texts) if texts and self.can_encode() else [nothing] * len(texts)
        return unit(_matrix(rows))

    def _all(self) -> Iterable[tuple[NDArray[np.int64], NDArray[np.int8], Floats]]:
        with self._lock:
            if (epoch := self._epoch()) != self._held[0] or len(self._blocks) > 1_000:
                self._held, self._blocks = (epoch, 0), []
            while epoch is not None and (found := self.cache.embeddings_after(self._held[1], _BLOCK)):
                serials, ids, data = zip(*found, strict=True)
                rows = _matrix(data)
                self._blocks.append((np.array(ids), rows, np.linalg.norm(rows.astype(np.float32), axis=1)))
                self._held = epoch, serials[-1]
            return list(self._blocks)

    def closest(self, vector: Floats, among: IdSet, limit: int) -> list[int]:
        """The `limit` papers whose embeddings are nearest to `vector`, nearest first."""
        if not (blocks := self._all()):
            return []
        ids = np.concatenate([ids for ids, _, _ in blocks])
        cosines = np.concatenate([np.einsum("ij,j->i", rows, vector) / lengths for _, rows, lengths in blocks])
        bits = (among.bits & ((2 << int(ids.max())) - 1)).to_bytes(int(ids.max()) // 8 + 1, "little")
        allowed = np.unpackbits(np.frombuffer(bits, np.uint8), bitorder="little")[ids].astype(bool)
        ids, cosines = ids[allowed], cosines[allowed]
        best = np.argpartition(-cosines, limit)[:limit] if limit < len(ids) else np.arange(len(ids))
        return [int(paper) for paper in ids[best[np.argsort(-cosines[best])]]]


EmbedAll = Callable[[list[str]], list[bytes]]


@contextmanager
def on_every_core(encode: Callable[[str], bytes]) -> Iterator[EmbedAll]:
    with ThreadPoolExecutor(os.cpu_count(), "embedding") as threads:
        yield lambda texts: list(threads.map(encode, texts))


@contextmanager
def at_low_priority(files: ModelFiles) -> Iterator[EmbedAll]:
    with closing(Worker()) as worker:
        yield lambda texts: worker.call("shortlist.meaning.encoder:encode_quietly", files.folder, texts)
