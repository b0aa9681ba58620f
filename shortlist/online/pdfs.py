"""Downloading a paper's PDF into the folder beside the library."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from shortlist import limits
from shortlist.db.connection import make_folder
from shortlist.errors import ShortlistError
from shortlist.files import replacing
from shortlist.model import Paper
from shortlist.online.http_client import Declined, HttpClient
from shortlist.online.pdf_links import candidates


def folder_of(library: Path) -> Path:
    return library.with_name(f"{library.name}.pdfs")


def place_of(paper: Paper, library: Path) -> Path:
    """Where the paper's PDF is stored. The id in its name separates two keys that are spelled alike there."""
    return folder_of(library) / f"{re.sub(r'[^A-Za-z0-9_-]+', '_', paper.key)[:80]}-{paper.id}.pdf"


def is_there(file: str | Path | None) -> bool:
    return bool(file and os.path.isfile(file))  # noqa: PTH113 (unlike Path's, it never raises)


def download(web: HttpClient, urls: Mapping[str, str], paper: Paper, target: Path) -> None:
    by_hand = f"Open its page with `shortlist open {paper.key}`."
    failures = []
    for url in candidates(paper, urls):
        service = "arxiv" if url.startswith(f"{urls['arxiv_pdf']}/") else None
        try:
            content = web.get(url, doing=f"Downloading {paper.key}", limit=limits.FILE_BYTES, service=service)
        except Declined as error:
            failures.append(f"The PDF at {url} is not to be had (error {error.status}). {by_hand}")
        except ShortlistError as error:
            failures.append(str(error))
        else:
            if b"%PDF-" in content[:1024]:
                make_folder(target.parent)
                with replacing(target) as scratch:
                    scratch.write_bytes(content)
                return
            failures.append(f"{url} is not a PDF; it may need a login. {by_hand}")
    unknown = f"No open PDF is known for {paper.key}. {by_hand if paper.link else 'Give it an arXiv id or a link.'}"
    raise ShortlistError(failures[0] if failures else unknown)
