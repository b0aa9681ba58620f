"""The passages of PDFs that are nearest in meaning to a question."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from shortlist.db.caches.pdf_cache import Found, PdfCache
from shortlist.meaning.embeddings import EmbedAll, Embeddings, Floats, on_every_core

_DAMPING = 20  # of reciprocal rank fusion: this far down a list, a place counts half


def embed(cache: PdfCache, model: str, digest: str, count: int, embed_all: EmbedAll) -> None:
    """Store the embeddings of a document's `count` passages of prose, each read under its heading."""
    blocks, _ = cache.text(digest) or ([], [])
    headings, heading = [], ""
    for block in blocks:
        headings.append(heading := block.text if block.kind == "heading" and block.level else heading)
    texts = [f"{headings[n]}: {blocks[n].text[start:end]}" for n, start, end in cache.places(digest, 0, count)]
    cache.keep_vectors(digest, model, embed_all(texts))


class PassageEmbeddings:
    def __init__(self, cache: PdfCache, embeddings: Embeddings) -> None:
        self._cache, self._embeddings = cache, embeddings
        self._held: dict[str, tuple[NDArray[np.int8], Floats]] = {}  # each document's rows, and their lengths

    @property
    def _model(self) -> str:
        assert self._embeddings.files
        return self._embeddings.files.identity

    def embed_now(self, counts: Mapping[str, int]) -> None:
        """Embed some documents, given how many passages each has."""
        with on_every_core(self._embeddings.encode) as embed_all:
            for digest, count in counts.items():
                embed(self._cache, self._model, digest, count, embed_all)

    def fused(self, question: str, digests: Sequence[str], by_words: Sequence[Found], pool: int) -> list[Found]:
        """The order of words joined with that of meaning. A document that is not embedded goes by words alone."""
        vector = self._embeddings.of_text(question)
        for digest, data in self._cache.vectors([each for each in digests if each not in self._held], self._model):
            rows = np.frombuffer(data, np.int8).reshape(-1, len(vector))
            self._held[digest] = rows, np.linalg.norm(rows.astype(np.float32), axis=1)
        if not (held := [each for each in digests if each in self._held]):
            return list(by_words)
        cosines = [np.einsum("ij,j->i", rows, vector) / lengths for rows, lengths in map(self._held.__getitem__, held)]
        ends, scores = np.cumsum([len(each) for each in cosines]), defaultdict[Found, float](float)
        for place, row in enumerate(np.argsort(-np.concatenate(cosines))[:pool]):
            of = int(np.searchsorted(ends, row, side="right"))
            scores[Found(held[of], int(row - ends[of] + len(cosines[of])))] += 1 / (_DAMPING + place)
        for place, found in enumerate(by_words):
            scores[found] += (1 if found.digest in self._held else 2) / (_DAMPING + place)
        return sorted(scores, key=lambda found: -scores[found])
