"""Short pieces to paste into a manuscript or a message."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from shortlist.errors import ShortlistError
from shortlist.exporters import bibtex
from shortlist.exporters.escaping import link
from shortlist.model import Paper

SNIPPETS: dict[str, str] = {
    "key": "Citation key",
    "cite": "\\cite{…}",
    "markdown": "Markdown link",
    "bibtex": "BibTeX entry",
}


def _markdown(paper: Paper) -> str:
    return link(paper.title, paper.link) + (" (derived label)" if paper.title_derived else "")


def _citation_only(paper: Paper) -> Paper:
    """A manuscript's bibliography is shared with co-authors, so nothing private goes into it."""
    return replace(paper, abstract="", keywords=(), note="", tags=(), rating=None, status="new")


def snippet(kind: str, papers: Sequence[Paper]) -> str:
    match kind:
        case "key":
            return ", ".join(paper.key for paper in papers)
        case "cite":
            return f"\\cite{{{','.join(paper.key for paper in papers)}}}"
        case "markdown":
            return "\n".join(("- " if len(papers) > 1 else "") + _markdown(paper) for paper in papers)
        case "bibtex":
            return "".join(bibtex.render(map(_citation_only, papers)))
    raise ShortlistError(f"{kind!r} cannot be copied. Use one of: {', '.join(SNIPPETS)}.")
