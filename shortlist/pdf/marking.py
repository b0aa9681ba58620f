"""The highlights that are made here: storing one, changing one, and keeping them on their pages in a new version."""

import os
import re
from dataclasses import replace

from shortlist import limits
from shortlist.db.store import Store
from shortlist.db.tables.attachments import Attachment
from shortlist.errors import ShortlistError
from shortlist.model import COLOURS, Highlight
from shortlist.pdf.document import Document, Stretch
from shortlist.record.files import highlight_facts
from shortlist.record.marks import IN_LIBRARY
from shortlist.record.merge import patched
from shortlist.text.display import printable

_BLOCK = 100_000  # a highlight's order is its block's number times this, and its place in the block


def document_of(store: Store, file: Attachment) -> Document | None:
    """The file's text as it was last read."""
    text = store.pdf_cache.text(file.digest) if file.digest else None
    return Document(file.path, *text) if text else None


def _colour(name: str) -> str:
    if not (colour := COLOURS.get(name.lower()) or (re.fullmatch(r"#[0-9a-fA-F]{6}", name) and name.lower())):
        raise ShortlistError(f"{name!r} is not a colour. Use {', '.join(COLOURS)}, or one such as #ffd400.")
    return colour


def _comment(text: str) -> str:
    if len(text) > limits.NOTE_CHARS:
        raise ShortlistError(f"The comment is longer than {limits.NOTE_CHARS:,} characters. Shorten it.")
    return printable(text).strip()


def _is_extended(old: Highlight, new: Highlight, document: Document, stretch: Stretch) -> bool:
    """Whether `new` marks all the words of `old` and more, in the same colour."""
    if (old.origin, old.file, old.colour) != (IN_LIBRARY, new.file, new.colour) or old.text not in new.text:
        return False
    place = document.place_of(old)
    return bool(place and place != stretch and stretch.start <= place.start and place.end <= stretch.end)


def add(store: Store, paper_id: int, document: Document, stretch: Stretch, colour: str, comment: str) -> Highlight:
    highlight = replace(document.highlight(stretch, _colour(colour), _comment(comment)), origin=IN_LIBRARY)
    if not highlight.text or len(highlight.text) > limits.ABSTRACT_CHARS:
        raise ShortlistError(f"A highlight has from 1 to {limits.ABSTRACT_CHARS:,} characters. Select other words.")
    with store.action("add a highlight"):
        file = next((each.uid for each in store.attachments.all([paper_id]) if each.path == document.file), "")
        order = stretch.start.block * _BLOCK + stretch.start.offset + 1
        if highlight not in (known := store.attachments.highlights(store.papers.one(paper_id).id).values()):
            extended = [each for each in known if _is_extended(each, highlight, document, stretch)]
            for each in extended:
                store.attachments.remove_highlight(paper_id, each)
            comments = dict.fromkeys(filter(None, (each.comment for each in (*extended, highlight))))
            highlight = replace(highlight, comment="\n".join(comments))
            added = highlight_facts(os.urandom(8).hex(), file, IN_LIBRARY, highlight, order)
            store.records.edit(paper_id, lambda facts: {**facts, **added})
    return highlight


def change(store: Store, paper_id: int, highlight: Highlight, colour: str | None, comment: str | None) -> Highlight:
    new = replace(
        highlight,
        colour=highlight.colour if colour is None else _colour(colour),
        comment=highlight.comment if comment is None else _comment(comment),
    )
    if not (new.text or new.comment):
        raise ShortlistError("This comment marks no words, so it cannot be empty. Remove it instead.")
    with store.action("change a highlight"):
        uid = store.attachments.supersede(paper_id, highlight)
        *where, _, text = store.records.load([paper_id])[paper_id][f"highlight/{uid}"]
        changes = {f"highlight/{uid}": [*where, new.colour, text], f"comment/{uid}": new.comment or None}
        store.records.edit(paper_id, lambda facts: patched(facts, changes))
    return new


def move_to_their_pages(store: Store, paper_id: int) -> None:
    """Give the highlights that were made here the pages on which their file has them now, inside a transaction."""
    ours = {uid: each for uid, each in store.attachments.highlights(paper_id).items() if each.origin == IN_LIBRARY}
    changes: dict[str, object] = {}
    for file in store.attachments.all([paper_id]) if ours else ():
        document, facts = document_of(store, file), store.records.load([paper_id])[paper_id]
        for uid, old in ours.items():
            if document and old.file == file.path and (stretch := document.place_of(old)):
                now, (of_file, origin, _, *rest) = document.highlight(stretch), facts[f"highlight/{uid}"]
                changes |= {
                    f"highlight/{uid}": [of_file, origin, now.page, *rest],
                    f"page_label/{uid}": now.label or None,
                }
    if changes:
        store.records.edit(paper_id, lambda facts: patched(facts, changes))
