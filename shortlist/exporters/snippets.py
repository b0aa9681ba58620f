"""Short pieces to paste into a manuscript or a message."""

import re
from collections.abc import Sequence

from shortlist.exporters import bibtex, references
from shortlist.exporters.escaping import link
from shortlist.exporters.options import Snippet
from shortlist.exporters.selection import citation_only
from shortlist.model import Paper

_BARE = re.compile(r"\w+(?:[:.-]\w+)*")  # a key that may follow an @ as it is


def _markdown(paper: Paper) -> str:
    return paper.warning + link(paper.title, paper.link) + (" (derived label)" if paper.title_derived else "")


def snippet(kind: Snippet, papers: Sequence[Paper], csl: str | None = None) -> str:
    keys = [paper.key for paper in papers]
    match kind:
        case Snippet.KEY:
            return ", ".join(keys)
        case Snippet.CITE:
            return f"\\cite{{{','.join(keys)}}}"
        case Snippet.PANDOC:
            return f"[{'; '.join(f'@{key}' if _BARE.fullmatch(key) else f'@{{{key}}}' for key in keys)}]"
        case Snippet.TYPST:
            return " ".join(f"@{key}" if _BARE.fullmatch(key) else f'#cite(label("{key}"))' for key in keys)
        case Snippet.MARKDOWN:
            return "\n".join(("- " if len(papers) > 1 else "") + _markdown(paper) for paper in papers)
        case Snippet.REFERENCE:
            return references.as_text(papers, csl).strip()
        case Snippet.BIBTEX:
            return "".join(bibtex.render(map(citation_only, papers)))
