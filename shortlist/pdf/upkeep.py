"""Keeping up with the attached PDFs: reading those that are new or changed, and finding those that have moved."""

import json
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path, PureWindowsPath

from shortlist.db.store import Store
from shortlist.db.tables.attachments import Attachment
from shortlist.model import Progress
from shortlist.pdf.contents import Contents, are_alike
from shortlist.pdf.marking import move_to_their_pages
from shortlist.pdf.workers import read_all
from shortlist.record.files import highlight_facts, without_highlights
from shortlist.record.marks import IN_FILE, highlight_uids, mark_of, uid_from
from shortlist.record.merge import merge, tidied
from shortlist.record.registry import of_field, typed_texts
from shortlist.system.files import digest_of, is_online_only, stamp_of
from shortlist.system.log import logged
from shortlist.text.display import counted, printable
from shortlist.text.language.folding import letters

_BATCH = 16


def read_and_keep(store: Store, paths: Sequence[str], *, in_background: bool = False) -> Generator[Contents]:
    """Each file's contents, once its text is in the cache."""
    cache = store.pdf_cache
    with closing(read_all(paths, in_background=in_background)) as reading:
        while batch := list(islice(reading, _BATCH)):
            texts = {each.digest: each.text for each in batch if each.text}
            cache.keep(((each.path, each.stamp, each.digest, each.problem) for each in batch), texts)
            yield from batch


def attach(store: Store, paper_id: int, path: str, *, is_main: bool = False) -> None:
    """Give a paper the file at `path`, inside an action. Two machines that attach one PDF give it the same uid."""
    digest = ""
    if path.lower().endswith(".pdf") and stamp_of(path) and not is_online_only(path):
        with logged(OSError):
            digest = digest_of(path)
    for file in store.attachments.all([paper_id]):
        if (file.path == path and not file.is_displaced) or digest in (file.digest, file.content):
            if file.path == path or not file.is_here:
                return store.attachments.add(paper_id, file.uid, path, is_main=is_main)
            digest = ""  # a second copy
    return store.attachments.add(paper_id, digest[:16] or uid_from(path), path, is_main=is_main)


def _is_same_document(store: Store, file: Attachment, contents: Contents) -> bool:
    if contents.digest in (file.digest, file.content) or not (file.signature or file.digest):
        return True
    paper, found = store.papers.one(file.paper_id), contents.recognised
    names = (letters(paper.title), letters(found.title)), (paper.doi, found.doi), (paper.arxiv_id, found.arxiv_id)
    is_alike = bool(file.signature) and are_alike(file.signature, contents.signature)
    return is_alike or any(ours and ours == theirs for ours, theirs in names)


def note_reading(store: Store, file: Attachment, contents: Contents) -> bool:
    """Take in what is at a file's path now, inside a transaction. Returns False if it is another document."""
    if not _is_same_document(store, file, contents):
        store.attachments.update(file, stranger=contents.stamp, own_path="")
        return False
    marks, uids = dict[str, object](), highlight_uids(IN_FILE, contents.highlights)
    for order, (uid, each) in enumerate(zip(uids, contents.highlights, strict=True), 1):
        marks |= highlight_facts(uid, file.uid, IN_FILE, each, order)
    # A clean copy erases no highlight, and nor does another version with marks of its own.
    before = json.loads(file.marks or "{}")
    has_same_text = contents.signature.split()[1:] == file.signature.split()[1:]
    has_old_marks = not of_field(before, "highlight").keys().isdisjoint(uids)
    is_same_copy = bool(file.marks) and (not before or has_old_marks or (has_same_text and bool(uids)))
    is_latest = not file.content or (is_same_copy and contents.digest != file.digest)
    columns = {"content": contents.digest} if is_latest else {}
    columns |= {"signature": contents.signature} if is_latest or not file.signature else {}
    store.attachments.update(
        file,
        digest=contents.digest,
        marks=json.dumps(marks),
        stranger=file.stranger if file.own_path else "",
        **columns,
    )
    if is_same_copy and not has_old_marks and (comments := typed_texts(before)):
        store.orphans.keep(store.records.groups([file.paper_id])[file.paper_id], comments)
    superseded = store.attachments.superseded(file.paper_id)
    stale = [uid for uid, each in zip(uids, contents.highlights, strict=True) if mark_of(each) in superseded]
    base, theirs = (without_highlights(each, stale) for each in (before if is_same_copy else {}, marks))
    store.records.edit(file.paper_id, lambda facts: tidied(merge(base, facts, theirs)))
    if contents.digest != file.digest:
        move_to_their_pages(store, file.paper_id)
    return True


def update(
    store: Store,
    ids: Iterable[int] | None = None,
    *,
    progress: Progress | None = None,
    cancelled: Callable[[], bool] | None = None,
    in_background: bool = False,
    download: bool = False,
) -> int:
    """Read the new and changed PDFs of some papers, or of all. Returns how many. It is not a step to undo.

    A file that is online only is left alone, unless the user has asked for it and so for its `download`.
    """
    cache, attachments = store.pdf_cache, store.attachments
    attached = (
        [file for file in attachments.all(ids) if file.path.lower().endswith(".pdf")] if cache.is_writable else []
    )
    known, owners = cache.files(file.path for file in attached), defaultdict[str, set[int]](set)
    for file in attached:
        stamp, read_as, problem = known.get(file.path, ("", "", ""))
        is_unread = not problem and (file.digest != read_as or not (file.signature and file.marks))
        is_due = (now := stamp_of(file.path)) not in ("", file.stranger) and (now != stamp or is_unread)
        if is_due and (download or not is_online_only(file.path)):
            owners[file.path].add(file.paper_id)
    done = 0
    with closing(read_and_keep(store, list(owners), in_background=in_background)) as reading:
        for done, contents in enumerate(reading, 1):
            with store.transaction():
                files = [file for file in attachments.all(owners[contents.path]) if file.path == contents.path]
                for file in files:
                    if not contents.problem:  # else it may be half-saved, and what was read before stays
                        note_reading(store, file, contents)
                    elif contents.digest and not (file.digest or file.signature):  # so that no other passes for it
                        attachments.update(file, digest=contents.digest)
            if not contents.problem:
                read = {contents.digest, *(file.digest for file in files if file.digest)}
                cache.forget(digest for digest in read if not attachments.with_digests([digest]))
            if progress:
                progress(f"Reading {counted(len(owners), 'PDF')}", done / len(owners))
            if cancelled and cancelled():
                break
    return done


def find_structure(
    store: Store,
    ids: Iterable[int] | None = None,
    *,
    progress: Progress | None = None,
    cancelled: Callable[[], bool] | None = None,
    in_background: bool = False,
) -> None:
    """Find the headings, paragraphs and references in the PDFs of some papers, or of all, where that is still to do."""
    cache = store.pdf_cache
    digests = cache.awaiting("structure") if cache.is_writable else set()
    files = [file for file in (store.attachments.all(ids) if digests else ()) if file.digest in digests]
    waiting = {file.digest or "": file.path for file in files if file.is_here and not is_online_only(file.path)}
    with closing(read_all(list(waiting.values()), in_background=in_background, structured=True)) as reading:
        for done, (digest, contents) in enumerate(zip(waiting, reading, strict=True), 1):
            cache.improve(digest, contents.text if contents.digest == digest else None)
            if progress:
                progress(f"Finding the structure of {counted(len(waiting), 'PDF')}", done / len(waiting))
            if cancelled and cancelled():
                break


def relink(store: Store, folder: Path, progress: Progress | None = None) -> tuple[int, int]:
    """Find missing files in `folder`, by content or else by a name that only one file has. Returns found and not."""
    attached = store.attachments.all()
    missing = [file for file in attached if not file.is_here]
    paths = map(str, sorted(folder.rglob("*")) if missing else ())
    files, by_digest, by_name = [p for p in paths if p == printable(p) and stamp_of(p)], {}, defaultdict(list)
    for number, path in enumerate(files):
        by_name[Path(path).name].append(path)
        if path.lower().endswith(".pdf") and not is_online_only(path):
            if progress:
                progress("Comparing files", number / len(files))
            with logged(OSError):
                by_digest[digest_of(path)] = path

    def by_content(file: Attachment) -> str | None:
        return by_digest.get(file.digest or "") or by_digest.get(file.content or "")

    taken = {by_content(file) for file in attached} | {file.path for file in missing}
    names = [PureWindowsPath(path).name for path in {file.path for file in missing if not by_content(file)}]
    found = 0
    with store.action("relink files"):
        for file in missing:
            name = PureWindowsPath(file.path).name
            namesakes = [path for path in by_name[name] if path not in taken] if names.count(name) == 1 else []
            if new := by_content(file) or (namesakes[0] if len(namesakes) == 1 else None):
                store.attachments.move(file, new)
                found += 1
    return found, len(missing) - found
