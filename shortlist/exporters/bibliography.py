"""A draft's .bib file. Of what it holds, only shortlist's own unchanged entries are ever replaced or dropped."""

import re
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

from rapidfuzz import fuzz, process

from shortlist.db.store import Store
from shortlist.db.tables.papers import Papers
from shortlist.errors import ShortlistError, reason
from shortlist.exporters import bibtex, manuscripts
from shortlist.exporters.exporter import refuse_library
from shortlist.exporters.formats import format_for
from shortlist.exporters.options import BibliographyReport
from shortlist.exporters.selection import citation_only
from shortlist.files import replacing
from shortlist.text.wording import byline

_ENTRY_START = re.compile(r"(?im)(?:^|(?<=\}))[ \t]*@(?!comment|string|preamble)\w+\s*[{(]\s*([^\s,{}]+)\s*,")
_PREAMBLE = re.compile(r"(?m)^@preamble.*\n")
# Each entry that shortlist writes ends with a hash of the rest, by which it knows that nobody has changed it.
_SEAL = re.compile(r"  shortlist = \{(\w+)\},\r?\n\}\r?\n?(?:\r?\n)?")
_SUGGESTED = 100  # unknown keys that get a nearest match


def _hash(entry: str) -> str:
    return blake2b("".join(entry.split()).encode(errors="replace"), digest_size=4).hexdigest()


def _sealed(entry: str) -> str:
    body = entry.removesuffix("}\n")
    return f"{body}  shortlist = {{{_hash(body)}}},\n}}\n"


def _entries_in(text: str) -> list[tuple[str, slice | None, bool]]:
    """Each entry's key, its place if shortlist wrote it as it stands, and whether shortlist wrote it at all."""
    starts, found = list(_ENTRY_START.finditer(text)), []
    for start, following in zip(starts, [*(each.start() for each in starts[1:]), len(text)], strict=False):
        seal = _SEAL.search(text, start.start(), following)
        is_intact = seal and seal[1] == _hash(text[start.start() : seal.start()])
        found.append((start[1], slice(start.start(), seal.end()) if seal and is_intact else None, bool(seal)))
    return found


def _present(store: Store, path: Path) -> str:
    refuse_library(store, path)
    if format_for(path) != "bibtex":
        raise ShortlistError(f"{path} is not a .bib file. Name one, such as refs.bib.")
    try:
        return path.read_bytes().decode(errors="surrogateescape") if path.is_file() else ""
    except OSError as error:
        raise ShortlistError(f"Could not read {path}: {reason(error)}. Check its permissions.") from error


def _nearest(papers: Papers, unknown: Sequence[str], others: Sequence[str]) -> dict[str, str]:
    keys = [*papers.keys(), *others] if unknown else []
    found = {
        k: process.extractOne(k, keys, scorer=fuzz.ratio, processor=str.lower, score_cutoff=50)
        for k in unknown[:_SUGGESTED]
    }
    return {key: near[0] if (near := found.get(key)) else "" for key in unknown}


def update(store: Store, drafts: Sequence[Path], path: Path | None, *, notes: bool) -> BibliographyReport:
    """Write what `drafts` cite into `path`, unless that would change nothing. With no path, only report."""
    papers, manuscript = store.papers, manuscripts.read(drafts)
    stored = _present(store, path) if path else ""
    if "\0" in stored:
        raise ShortlistError(f"{path} is not text in UTF-8, and was left untouched. Save it as that.")
    rest, entries = stored, _entries_in(stored.replace("\ufeff", " "))
    ids = papers.with_keys([*manuscript.keys, *(key for key, _, _ in entries)])
    # An entry that this library cannot make again may be a co-author's, and one in a missing file may still be cited.
    ours = {
        key: place
        for key, place, _ in entries
        if place and key in ids and (key in manuscript.keys or not manuscript.missing)
    }
    for place in sorted(ours.values(), key=lambda place: -place.start):
        rest = rest[: place.start] + rest[place.stop :]
    others = [key for key, _, _ in entries if key not in ours]
    wanted: dict[str, str] = {}  # BibTeX takes keys that differ only in case for one
    for key in sorted(manuscript.keys.keys() - manuscript.labels | (manuscript.keys.keys() & ids.keys())):
        wanted.setdefault(key.casefold(), key)
    lacking = [wanted[folded] for folded in sorted(wanted.keys() - set(map(str.casefold, others)))]
    keys, warnings = [key for key in lacking if key in ids], list(manuscript.missing)
    cited = zip(keys, papers.get(ids[key] for key in keys), strict=True)
    shown = (replace(citation_only(paper), key=key, note=paper.note if notes else "") for key, paper in cited)
    pieces = list(bibtex.render(shown, warnings))
    preambles = "".join(line for piece in pieces for line in _PREAMBLE.findall(piece) if line.strip() not in rest)
    line_end = "\r\n" if "\r\n" in stored else "\n"
    written = [_sealed(_PREAMBLE.sub("", piece).lstrip("\n")).replace("\n", line_end) for piece in pieces]
    head = rest.rstrip("\r\n") + line_end if rest.strip() else ""
    text = line_end.join(filter(None, [head + preambles.replace("\n", line_end), *written]))
    if path and (text != stored or not path.exists()):
        with replacing(path) as scratch:
            scratch.write_bytes(text.encode(errors="surrogateescape"))
    if edited := [key for key, place, is_sealed in entries if is_sealed and not place]:
        warnings.append(
            f"Edited by hand, and so left as it is: {byline(edited, 10)}. Delete an entry to have it written again."
        )
    unknown = _nearest(papers, [key for key in lacking if key not in ids], others)
    return BibliographyReport(text, tuple(keys), unknown, len(others), tuple(manuscript.files), tuple(warnings))
