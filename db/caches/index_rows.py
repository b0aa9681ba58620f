"""Papers as the search index reads them: in one query, and with nothing decoded that it has no use for."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shortlist.db.engine.transactions import Engine, id_list
from shortlist.db.tables.attachments import MAIN_FILE
from shortlist.db.tables.key_aliases import NAMED_BY

# Other tools may store a value of any type, and one such row must not stop every search.
_TEXTS = ", ".join(
    f"CAST(papers.{name} AS TEXT)"
    for name in "key title authors keywords abstract venue decision url doi arxiv_id".split()
)
_SELECT = f"""
    SELECT papers.id, {_TEXTS}, {MAIN_FILE}, CAST(year AS INTEGER),
        CAST(coalesce(import_id, 0) AS INTEGER), CAST(coalesce(source, '') AS TEXT),
        coalesce(notes.text, ''),
        coalesce((SELECT group_concat(alias, ' ') FROM key_aliases own
            WHERE paper_id = papers.id AND paper_id = {NAMED_BY("own.alias")}), ''),
        coalesce((SELECT group_concat(text || ' . ' || comment || ' . ' || tags, ' . ') FROM highlights
            WHERE paper_id = papers.id), ''),
        json_extract(details, '$.retracted') IS 'yes'
    FROM json_each(?) AS wanted
    CROSS JOIN papers ON papers.id = wanted.value
    LEFT JOIN imports ON imports.id = import_id
    LEFT JOIN notes ON notes.paper_id = papers.id"""


class IndexRow(NamedTuple):
    id: int
    key: str
    title: str
    authors: str  # these two are JSON arrays
    keywords: str
    abstract: str
    venue: str | None
    decision: str | None
    url: str | None
    doi: str | None
    arxiv_id: str | None
    pdf: str | None
    year: int | None
    import_id: int
    source: str
    note: str
    aliases: str  # separated by spaces
    highlights: str
    is_retracted: bool


def index_rows(store: Engine, ids: Iterable[int]) -> Iterator[IndexRow]:
    """The row of each paper that still exists."""
    return map(IndexRow._make, store.rows(_SELECT, id_list(ids)))
