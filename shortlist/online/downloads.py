"""Downloading papers' open PDFs into the folder beside the library."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from shortlist import limits
from shortlist.db.store import Store
from shortlist.errors import ShortlistError
from shortlist.model import Paper
from shortlist.online.catalogues import Catalogues
from shortlist.online.http_client import Cancelled, Declined, HttpClient
from shortlist.online.pdf_links import candidates
from shortlist.online.reports import Downloads
from shortlist.pdf.upkeep import attach
from shortlist.system.files import make_folder, replacing, stamp_of
from shortlist.text.metadata.links import is_web_link


def _place_of(paper: Paper, folder: Path) -> Path:
    """The id in the name separates two keys that are spelled alike there."""
    name = f"{re.sub(r'[^A-Za-z0-9_-]+', '_', paper.key)[:80]}-{paper.id}.pdf"
    return folder / name


class _Download:
    def __init__(self, web: HttpClient, urls: Mapping[str, str], paper: Paper) -> None:
        self._web, self._urls, self._paper = web, urls, paper
        self._failures: list[str] = []
        self._searched: list[str] = []

    def _addresses(self) -> Iterator[str]:
        """The paper's own links; then the same paper on arXiv; then the copies that OpenAlex knows."""
        paper, catalogues = self._paper, Catalogues(self._web, self._urls)
        yield from candidates(paper, self._urls)
        for name in ("OpenAlex",) if paper.arxiv_id else ("arXiv", "OpenAlex"):
            try:
                if name == "OpenAlex":
                    copies = (
                        Paper(0, "", "", pdf_url=url) for url in catalogues.open_copies(paper) if is_web_link(url)
                    )
                    yield from (url for copy in copies for url in candidates(copy, self._urls))
                elif preprint := catalogues.on_arxiv(paper):
                    yield from candidates(Paper(0, "", "", arxiv_id=preprint.arxiv_id), self._urls)
                self._searched.append(name)
            except ShortlistError as error:
                self._failures.append(str(error))

    def _content(self, url: str) -> bytes | None:
        service = "arxiv" if url.startswith(f"{self._urls['arxiv_pdf']}/") else None
        try:
            content = self._web.get(
                url, doing=f"Downloading {self._paper.key}", limit=limits.FILE_BYTES, service=service
            )
        except Declined as error:
            is_for_members = url.startswith(f"{self._urls['openreview']}/") and error.status == 403
            refusal = "OpenReview gives no PDF to guests."
            self._failures.append(
                refusal if is_for_members else f"The PDF at {url} is not to be had (error {error.status})."
            )
        except ShortlistError as error:
            self._failures.append(str(error))
        else:
            if b"%PDF-" in content[:1024]:
                return content
            self._failures.append(f"{url} is not a PDF; it may need a login.")
        return None

    def to(self, target: Path) -> None:
        tried = set()
        for url in self._addresses():
            if url not in tried and (content := self._content(url)):
                make_folder(target.parent)
                with replacing(target) as scratch:
                    scratch.write_bytes(content)
                return
            tried.add(url)
        said = [
            self._failures[0] if self._failures else f"No open PDF is known for {self._paper.key}.",
            f"No other copy was found on {' or '.join(self._searched)}." if self._searched and self._failures else "",
            f"Its page is {self._paper.link}" if self._paper.link else "Give it an arXiv id or a link.",
        ]
        raise ShortlistError(" ".join(filter(None, said)))


def download(store: Store, web: HttpClient, urls: Mapping[str, str], ids: Sequence[int]) -> Downloads:
    """Give each paper a PDF unless it has one here, as one step to undo. A failure costs only its paper."""
    report, attachments, action = Downloads(), store.attachments, None
    for paper in store.papers.get(ids):
        files, target = attachments.all([paper.id]), _place_of(paper, store.pdfs_folder)
        if present := next((file.path for file in files if file.path.lower().endswith(".pdf") and file.is_here), None):
            report.files[paper.id] = Path(present)
            continue
        try:
            if is_new := not stamp_of(str(target)):
                _Download(web, urls, paper).to(target)
        except Cancelled:
            report.cancelled = True
            break
        except ShortlistError as error:
            report.failures[paper.id] = str(error)
            continue
        with store.action("download PDFs" if len(ids) > 1 else "download a PDF", resume=action) as action:
            # A download from before the library moved is replaced. The user's own file may be on a disk that is
            # not plugged in, so its path stays.
            for file in files:
                if Path(file.path).parent.name == target.parent.name:
                    attachments.move(file, str(target))
            attach(store, store.papers.one(paper.id).id, str(target))
            for file in attachments.alike(str(target), "") if is_new else ():
                attachments.update(file, downloaded=stamp_of(file.path))
        report.files[paper.id] = target
        report.fetched += 1
    return report
