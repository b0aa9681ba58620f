"""Keeping up with the attached PDFs: reading those that are new or changed, and finding those that have moved."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path, PureWindowsPath

from shortlist.db.store import Store
from shortlist.files import digest_of, stamp_of
from shortlist.log import logged
from shortlist.model import Progress
from shortlist.pdf.contents import Contents
from shortlist.pdf.workers import read_all
from shortlist.text.wording import counted

_BATCH = 16


def read_and_keep(store: Store, paths: Sequence[str], *, in_background: bool = False) -> Generator[Contents]:
    """Each file's contents, once its text is in the cache."""
    cache = store.pdf_cache
    with closing(read_all(paths, in_background=in_background)) as reading:
        while batch := list(islice(reading, _BATCH)):
            texts = {each.digest: (each.pages, each.stems, each.references) for each in batch if not each.problem}
            cache.keep(((each.path, each.stamp, each.digest, each.problem) for each in batch), texts)
            yield from batch


def update(
    store: Store,
    ids: Iterable[int] | None = None,
    *,
    progress: Progress | None = None,
    cancelled: Callable[[], bool] | None = None,
    in_background: bool = False,
) -> int:
    """Read the new and changed PDFs of some papers, or of all. Returns how many. It is not a step to undo."""
    cache, attachments = store.pdf_cache, store.attachments
    attached = [each for each in attachments.all(ids) if each[1].lower().endswith(".pdf")] if cache.is_writable else []
    known = cache.files(path for _, path, _ in attached)
    owners: defaultdict[str, dict[int, str | None]] = defaultdict(dict)
    for paper, path, digest in attached:
        stamp, read_as, problem = known.get(path, ("", "", ""))
        if (now := stamp_of(path)) and (now != stamp or (digest != read_as and not problem)):
            owners[path][paper] = digest
    done = 0
    with closing(read_and_keep(store, list(owners), in_background=in_background)) as reading:
        for done, contents in enumerate(reading, 1):
            if not contents.problem:  # else it may be half-saved, and what was read before stays
                with store.transaction():
                    for paper in owners[contents.path]:
                        attachments.record_reading(paper, contents.path, contents.digest, contents.highlights)
                if outdated := [d for d in owners[contents.path].values() if d and not attachments.with_digests([d])]:
                    cache.forget(outdated)
            if progress:
                progress(f"Reading {counted(len(owners), 'PDF')}", done / len(owners))
            if cancelled and cancelled():
                break
    return done


def relink(store: Store, folder: Path, progress: Progress | None = None) -> tuple[int, int]:
    """Find missing files in `folder`, by content or else by a name that only one file has. Returns found and not."""
    attachments = store.attachments
    missing = [each for each in attachments.all() if not stamp_of(each[1])]
    files = [str(path) for path in sorted(folder.rglob("*")) if stamp_of(str(path))] if missing else []
    by_digest, by_name = {}, defaultdict(list)
    for number, file in enumerate(files):
        by_name[Path(file).name].append(file)
        if file.lower().endswith(".pdf"):
            if progress:
                progress("Comparing files", number / len(files))
            with logged(OSError):
                by_digest[digest_of(file)] = file
    taken = {by_digest[digest] for _, _, digest in attachments.all() if digest in by_digest}
    names = [PureWindowsPath(path).name for path in {path for _, path, digest in missing if digest not in by_digest}]
    found = 0
    with store.action("relink files"):
        for paper, path, digest in missing:
            name = PureWindowsPath(path).name
            namesakes = [file for file in by_name[name] if file not in taken] if names.count(name) == 1 else []
            if new := by_digest.get(digest or "") or (namesakes[0] if len(namesakes) == 1 else None):
                attachments.move(paper, path, new)
                found += 1
    return found, len(missing) - found
