"""Finding the passages of some papers' PDFs that answer a question, or that have a search's words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shortlist.db.caches.pdf_cache import Found
from shortlist.library.parts import Parts
from shortlist.model import Passage, Position
from shortlist.pdf.document import Document
from shortlist.pdf.marking import document_of
from shortlist.search.highlight import Marks
from shortlist.text.display import one_line
from shortlist.text.language.folding import STOP_WORDS, stem, words

_AROUND = 160  # characters of a search's passage, on each side of its match
_POOL = 100  # passages that words, and meaning, each put forward
_EMBEDDED_ON_THE_SPOT = 200  # passages: a few seconds' work


class PassageFinder:
    """For the papers with these `ids`, or for all."""

    def __init__(self, parts: Parts, ids: Sequence[int] | None) -> None:
        self._parts, self._cache = parts, parts.store.pdf_cache
        self._files = {each.digest: each for each in reversed(parts.store.attachments.all(ids)) if each.digest}

    def answers(self, question: str, limit: int) -> list[Passage]:
        """Best first: by words and, with the model, by meaning."""
        said, digests, pool = words(question), list(self._files), max(limit, _POOL)
        stems = dict.fromkeys(map(stem, [word for word in said if word not in STOP_WORDS] or said))
        found = self._cache.best([(each,) for each in stems], digests, pool, prose=True)
        model = self._parts.model
        if digests and model and model.network and self._parts.suggester.embeddings.can_encode():
            self._embed_if_few(model.identity)
            found = self._parts.suggester.passages.fused(question, digests, found, pool)
        return [passage for passage, _ in self._passages(found[:limit])]

    def _embed_if_few(self, model: str) -> None:
        waiting = {digest: count for digest, count in self._cache.unembedded(model).items() if digest in self._files}
        if sum(waiting.values()) <= _EMBEDDED_ON_THE_SPOT and self._cache.is_writable:
            self._parts.suggester.passages.embed_now(waiting)

    def best_match(self, marks: Marks) -> Passage | None:
        """The few lines that have the most of a search's words."""
        found = self._cache.best(sorted(marks.phrases), list(self._files), 1, prose=False) if self._files else []
        return next((_around_its_matches(*each, marks) for each in self._passages(found)), None)

    def _passages(self, found: Sequence[Found]) -> Iterator[tuple[Passage, Document]]:
        documents = {digest: document_of(self._parts.store, self._files[digest]) for digest in {d for d, _ in found}}
        for each in found:
            file, document = self._files[each.digest], documents[each.digest]
            if document and (places := self._cache.places(*each)):
                block, start, end = places[0]
                page, text = document.page_at(place := Position(block, start)), document.blocks[block].text[start:end]
                where = page, document.printed_page(page), document.section_at(block)
                yield Passage(file.paper_id, file.path, *where, one_line(text), place), document


def _around_its_matches(passage: Passage, document: Document, marks: Marks) -> Passage | None:
    text = passage.text
    if not (found := marks.find(text)):
        return None

    def variety(start: int) -> int:
        return len({text[a:b].lower() for a, b in found if start <= a < start + _AROUND})

    at = max((start for start, _ in found[:50]), key=variety)
    start, end = text.find(" ", at - _AROUND, at) + 1 if at > _AROUND else 0, text.find(" ", at + _AROUND)
    shown = ("…" if start else "") + (f"{text[start:end]}…" if end > 0 else text[start:])
    page = document.page_at(place := passage.start._replace(offset=passage.start.offset + at))
    return replace(passage, text=shown, start=place, page=page, printed_page=document.printed_page(page))
