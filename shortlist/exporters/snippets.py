"""Short pieces to paste into a manuscript or a message."""

from collections.abc import Sequence
from dataclasses import replace

from shortlist.exporters import bibtex
from shortlist.exporters.escaping import link
from shortlist.exporters.options import Snippet
from shortlist.model import Paper


def _markdown(paper: Paper) -> str:
    return link(paper.title, paper.link) + (" (derived label)" if paper.title_derived else "")


def _citation_only(paper: Paper) -> Paper:
    """`paper` without anything private, because a bibliography is shared with co-authors."""
    return replace(paper, abstract="", keywords=(), note="", tags=(), rating=None, status="new")


def snippet(kind: Snippet, papers: Sequence[Paper]) -> str:
    match kind:
        case Snippet.KEY:
            return ", ".join(paper.key for paper in papers)
        case Snippet.CITE:
            return f"\\cite{{{','.join(paper.key for paper in papers)}}}"
        case Snippet.MARKDOWN:
            return "\n".join(("- " if len(papers) > 1 else "") + _markdown(paper) for paper in papers)
        case Snippet.BIBTEX:
            return "".join(bibtex.render(map(_citation_only, papers)))
