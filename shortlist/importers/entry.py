"""A cleaned record with its fingerprints and key, all worked out before the library is locked for writing."""

import json

from shortlist.importers.record import Record
from shortlist.matching import fingerprints
from shortlist.model import Paper
from shortlist.text.metadata import keys

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str, skipkeys=True).encode


def _unstored(record: Record, paper: Paper) -> str | None:
    """What the source said, as JSON, less the values that `paper` holds word for word."""
    texts = (paper.title, paper.abstract, paper.venue, paper.year, paper.url, paper.doi)
    held = (*texts, list(paper.authors), list(paper.keywords) or None, "", None)
    rest = {name: value for name, value in record.original.items() if value not in held}
    return _encode(rest).encode(errors="replace").decode() if rest else None


class Entry:
    def __init__(self, record: Record, paper: Paper, number: int = 0) -> None:
        self.record, self.paper, self.number = record, paper, number  # of the import's entries
        self.paper_id = 0  # of the paper that it becomes
        self.file = ""  # as the report names it
        self.outcome = "added"  # or "merged", "unchanged" or "skipped"
        self.skip_reason_if_new = ""  # it is taken only as news of a paper that the library has
        self.has_user_data = bool(paper.tags or paper.note or paper.rating or paper.status_at or paper.status != "new")
        extras = record.files, record.facts, record.origin, record.own, record.key, record.corrected, record.doubt
        self.brings_facts = self.has_user_data or any(extras)
        self.fingerprints = fingerprints.fingerprints(paper)
        if record.contents:  # two scans may have one name and nothing else to tell them by
            self.fingerprints[0] = fingerprints.of_file(record.contents.digest)
        if self.has_user_data:
            self.fingerprints.append(fingerprints.user_data_fingerprint(paper))
        self.all_fingerprints = self.fingerprints + record.fingerprints  # with those of the library that exported it
        self.original = _unstored(record, paper)
        self.key = keys.suggested_key(paper.title, paper.authors, paper.year)
