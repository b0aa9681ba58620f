"""The embedding model: getting it, embedding papers with it, and what it finds."""

from collections.abc import Callable
from itertools import takewhile

from shortlist.errors import ShortlistError
from shortlist.library.group import Group, public_calls
from shortlist.library.searches import Searches
from shortlist.meaning import embeddings, fusion, passages
from shortlist.meaning.model_files import ModelFiles, check_runtime
from shortlist.model import Progress
from shortlist.system.arguments import PaperRefs

_BATCH = 64  # papers stored at a time: about two seconds' work for one core
_BATCH_IN_BACKGROUND = 16


@public_calls
class Meaning(Group):
    def _files(self) -> ModelFiles:
        if not (files := self._parts.model):
            raise ShortlistError('The model is turned off. Take `model = "off"` out of config.toml.')
        check_runtime()
        return files

    def download(self) -> None:
        """Fetch the model, unless it is on this machine."""
        if not (files := self._files()).network and files.repository:
            from shortlist.meaning.download import download

            download(files)

    def embed_now(
        self, query: str = "", progress: Progress | None = None, cancelled: Callable[[], bool] | None = None
    ) -> int:
        """Embed the full matches of `query` on every core, downloading the model if need be. Returns how many."""
        if progress and not self._files().network:
            progress(f"Downloading {self._files().name}", None)
        self.download()
        waiting = self._waiting(query, only_those=True)
        with embeddings.on_every_core(self._parts.suggester.embeddings.encode) as embed:
            done = self._embed(waiting, embed, _BATCH, progress, cancelled)
            ids = Searches(self._parts).find(query, partial=True, meaning=False).ids if query.strip() else None
            self._parts.follow_pdfs(ids, progress, cancelled, structured=True)
            self._embed_pdfs(ids, embed, progress, cancelled)
        return done

    def embed_quietly(self, first: str, cancelled: Callable[[], bool]) -> int:
        """Embed every paper at low priority: the user's own, the matches of `first`, the newest, and then PDFs."""
        with embeddings.at_low_priority(self._files()) as embed:
            done = self._embed(self._waiting(first, only_those=False), embed, _BATCH_IN_BACKGROUND, None, cancelled)
            self._embed_pdfs(None, embed, None, cancelled)
        return done

    def _embed_pdfs(
        self,
        ids: list[int] | None,
        embed: embeddings.EmbedAll,
        progress: Progress | None,
        cancelled: Callable[[], bool] | None,
    ) -> None:
        """Embed the passages of some papers' PDFs, or of all."""

        def in_batches(texts: list[str]) -> list[bytes]:
            starts = takewhile(lambda _: not (cancelled and cancelled()), range(0, len(texts), _BATCH_IN_BACKGROUND))
            return [vector for start in starts for vector in embed(texts[start : start + _BATCH_IN_BACKGROUND])]

        cache, model = self._store.pdf_cache, self._files().identity
        wanted = {file.digest for file in self._store.attachments.all(ids)} if cache.is_writable else set()
        waiting = [each for each in cache.unembedded(model).items() if each[0] in wanted]
        for done, (digest, count) in enumerate(waiting):
            if cancelled and cancelled():
                return
            if progress:
                progress(f"Embedding PDFs: {done:,} of {len(waiting):,}", done / len(waiting))
            passages.embed(cache, model, digest, count, in_batches)

    def _waiting(self, query: str, *, only_those: bool) -> list[int]:
        cache, reads = self._parts.suggester.embeddings.cache, self._store.reads
        cache.follow()
        done = set(cache.embedded(self._files().identity))
        if not (waiting := [paper for paper in reads.newest_first() if paper not in done]):
            return []
        if not cache.is_writable:
            raise ShortlistError(f"{cache.path} cannot be written, as the library is read-only. Embed a copy of it.")
        matches = Searches(self._parts).find(query, partial=True, meaning=False).ids if query.strip() else waiting
        wanted = set(waiting).intersection(matches if only_those else waiting)
        return [
            paper
            for paper in dict.fromkeys(
                [*reads.mine(), *reversed([paper for paper, *_ in self._store.states.judged()]), *matches, *waiting]
            )
            if paper in wanted
        ]

    def _embed(
        self,
        ids: list[int],
        embed: embeddings.EmbedAll,
        batch: int,
        progress: Progress | None,
        cancelled: Callable[[], bool] | None,
    ) -> int:
        reads, model = self._store.reads, self._files().identity
        for done in range(0, len(ids), batch):
            if cancelled and cancelled():
                return done
            if progress:
                progress(f"Embedding: {done:,} of {len(ids):,}", done / len(ids))
            texts = reads.texts(ids[done : done + batch])
            made = embed([f"{text.title}. {text.abstract}" for text in texts])
            self._parts.suggester.embeddings.cache.keep("embeddings", dict(zip(texts, made, strict=True)), model)
        return len(ids)

    def sentences(self, question: str, ids: PaperRefs) -> dict[int, str]:
        """Each paper's sentence that is nearest in meaning to `question`. With no model there are none."""
        model, papers = self._parts.suggester.embeddings, self._store.papers.get(self._ids(ids))
        if not papers or not model.can_encode():
            return {}
        return {each.id: fusion.nearest_sentence(model, question, [each.abstract or each.title]) for each in papers}
