"""The journal or conference that a front page names at its top or foot."""

import re
from collections.abc import Sequence

from shortlist.pdf.structure.line import Line

_EDGE_LINES = 6
_YEAR = r"(?:19|20)\d\d"
_NAME = r"(?P<name>(?:\d )?[A-Z][^\W\d][\w.’'-]*(?: (?:[A-Z][^\s\d,|()]*|of|and|&|in|for|the|on|de)){0,9}?)"
_PRINTED = (
    rf"(?:Published as a conference paper at|Proceedings of) (?P<name>[A-Z][\w-]+) {_YEAR}",
    r"(?P<name>(?:Proceedings|Findings) of the .{10,160}?)(?:, pages \d|, [A-Z][a-z]+, |,?$)",
    # A name, and then its year and volume in either order.
    rf"(?:\S+ et al\.?,? |\w+ (?:Article|Paper) )?+{_NAME}[.,]?? "
    rf"(?:\(?{_YEAR}\)?[,;.] ?\d+ ?[:,;(]|\({_YEAR}\),? \d+ ?[:,]"
    rf"|\d+ \({_YEAR}\) \d|\d+, \d+[–-]\d+.{{,20}}{_YEAR}|Vol(?:\.|ume) ?\d.{{,50}}{_YEAR})",
    rf"{_NAME} \| www\.",
)
_IN_METADATA = rf"{_NAME}(?:, doi:|,? {_YEAR}[ .,]+\d)"
_NOTICE = re.compile(rf"(?:©|\bc) ?{_YEAR}")
_NO_JOURNAL = re.compile(r"(?i)receiv|accept|publish|copyright|available|online|revised|(?:jan|febr)uary|\w+ember")


def journal(lines: Sequence[Line], subject: str) -> tuple[str, int | None]:
    """Its name or "", and the year beside that. In the file's `subject`, some publishers cite the paper."""
    downward = sorted(lines, key=lambda line: line.y)
    with_a_doi = [line for line in lines if re.search(r"\d[ ;|]+doi:", line.text)][:1]
    edges = [" ".join(line.text.split()) for line in (*downward[:_EDGE_LINES], *downward[-_EDGE_LINES:], *with_a_doi)]
    tried = [*((pattern, text) for pattern in _PRINTED for text in edges), (_IN_METADATA, subject)]
    for pattern, text in tried:
        if (found := re.match(pattern, text[:300])) and not _NO_JOURNAL.search(found["name"]):
            year = re.search(
                rf"(?<![\d–-]){_YEAR}(?![\d–-])", " ".join([found[0], text[:40], *filter(_NOTICE.search, edges)])
            )
            return found["name"], int(year[0]) if year else None
    return "", None
