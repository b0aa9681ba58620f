"""A draft's .bib file. Of what it holds, only shortlist's own unchanged entries are ever replaced or dropped."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import zip_longest
from pathlib import Path

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from shortlist.db.store import Store
from shortlist.db.tables.papers import Papers
from shortlist.errors import ShortlistError, reason
from shortlist.exporters import bibtex, manuscripts
from shortlist.exporters.citation_fields import missing_parts
from shortlist.exporters.exporter import refuse_library
from shortlist.exporters.options import BibliographyReport, format_for
from shortlist.exporters.selection import citation_only
from shortlist.system.files import replacing
from shortlist.text.display import byline
from shortlist.text.language.folding import letters, words

_ENTRY_START = re.compile(r"(?im)(?:^|(?<=\}))[ \t]*@(?!comment|string|preamble)\w+\s*[{(]\s*([^\s,{}]+)\s*,")
_PREAMBLE = re.compile(r"(?m)^@preamble.*\n")
# Each entry that shortlist writes ends with a hash of the rest, by which it knows that nobody has changed it.
_SEAL = re.compile(r"  shortlist = \{(\w+)\},\r?\n\}\r?\n?(?:\r?\n)?")
_FIELD = re.compile(r"(?m)^  (\w+) = \{(.*)\},\r?$")
_MARK = "shortlistid"  # a hash of the paper's uid, by which its entry is known whatever is corrected later
_SUGGESTED = 100  # unknown keys that get a nearest match


def _hash(entry: str) -> str:
    return blake2b("".join(entry.split()).encode(errors="replace"), digest_size=4).hexdigest()


def _sealed(entry: str, mark: str) -> str:
    body = entry.removesuffix("}\n") + f"  {_MARK} = {{{mark}}},\n"
    return f"{body}  shortlist = {{{_hash(body)}}},\n}}\n"


def _entries_in(text: str) -> list[tuple[str, slice | None, bool]]:
    """Each entry's key, its place if shortlist wrote it as it stands, and whether shortlist wrote it at all."""
    starts, found = list(_ENTRY_START.finditer(text)), []
    for start, following in zip(starts, [*(each.start() for each in starts[1:]), len(text)], strict=False):
        seal = _SEAL.search(text, start.start(), following)
        is_intact = seal and seal[1] == _hash(text[start.start() : seal.start()])
        found.append((start[1], slice(start.start(), seal.end()) if seal and is_intact else None, bool(seal)))
    return found


def _is_same_work(old: Mapping[str, str], new: Mapping[str, str]) -> bool:
    """Whether two entries' fields describe one work. In doubt they do not."""
    agree = {name: old[name].lower() == new[name].lower() for name in old.keys() & new.keys()}
    if any(map(agree.get, (_MARK, "doi", "eprint"))):
        return True
    if False in map(agree.get, ("doi", "eprint", "edition")):
        return False
    surnames = {letters(each["author"].split(" and ")[0].split(",")[0]) for each in (old, new) if "author" in each}
    ours, theirs = (words(re.sub("[{}]", "", each.get("title", ""))) for each in (old, new))
    return len(surnames) < 2 and all(
        a == b or (len(a) > 5 and a.isalpha() and OSA.distance(a, b) == 1)  # a slip, but not "II" for "I"
        for a, b in zip_longest(ours, theirs, fillvalue="")
    )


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
    marks = {key: _hash(papers.uids([paper])[0]) for key, paper in ids.items()}
    shown = {
        key: replace(citation_only(paper), key=key, note=paper.note if notes else "")
        for key, paper in zip(ids, papers.get(ids.values()), strict=True)
    }
    ours, clashes = dict[str, slice](), list[str]()
    for key, place, _ in entries:
        if place and key in ids:  # one that this library cannot make again may be a co-author's
            old = dict(reversed(_FIELD.findall(stored[place])))
            if _is_same_work(old, bibtex.fields_of(shown[key]) | {_MARK: marks[key]}):
                ours[key], marks[key] = place, old.get(_MARK, marks[key])  # or co-authors would rewrite it in turn
            else:
                clashes.append(key)
    for place in sorted(ours.values(), key=lambda place: -place.start):
        rest = rest[: place.start] + rest[place.stop :]
    others = [key for key, _, _ in entries if key not in ours]
    wanted: dict[str, str] = {}  # BibTeX takes keys that differ only in case for one
    for key in sorted(manuscript.keys.keys() - manuscript.labels | (manuscript.keys.keys() & ids.keys())):
        wanted.setdefault(key.casefold(), key)
    manuscript.texts.append(rest.lower())  # another entry may name one as its crossref
    for key in ours:
        if key.casefold() not in wanted and manuscript.may_cite(key):
            wanted[key.casefold()] = key
    lacking = [wanted[folded] for folded in sorted(wanted.keys() - set(map(str.casefold, others)))]
    keys, warnings = [key for key in lacking if key in ids], list(manuscript.missing)
    pieces = list(bibtex.render((shown[key] for key in keys), warnings))
    preambles = "".join(line for piece in pieces for line in _PREAMBLE.findall(piece) if line.strip() not in rest)
    line_end = "\r\n" if "\r\n" in stored else "\n"
    written = [
        _sealed(_PREAMBLE.sub("", piece).lstrip("\n"), marks[key]).replace("\n", line_end)
        for key, piece in zip(keys, pieces, strict=True)
    ]
    head = rest.rstrip("\r\n") + line_end if rest.strip() else ""
    text = line_end.join(filter(None, [head + preambles.replace("\n", line_end), *written]))
    if path and (text != stored or not path.exists()):
        with replacing(path) as scratch:
            scratch.write_bytes(text.encode(errors="surrogateescape"))
    if edited := [key for key, place, is_sealed in entries if is_sealed and not place]:
        warnings.append(
            f"Edited by hand, and so left as it is: {byline(edited, 10)}. Delete an entry to have it written again."
        )
    if clashes:
        warnings.append(
            f"Another paper in the file than in your library, and so left as it is: {byline(clashes, 10)}. "
            "To cite yours, give it a new key; if they are the same, delete the entry."
        )
    if retracted := [key for key in wanted.values() if key in shown and shown[key].is_retracted]:
        warnings.append(f"Retracted: {byline(retracted, 20)}. Check whether you still want to cite that.")
    lacks = {key: parts for key in keys if (parts := missing_parts(shown[key]))}
    if named := [f"{key} (no {' or '.join(parts)})" for key, parts in lacks.items()]:
        cure = f"`shortlist refresh key:{','.join(list(lacks)[:20])}` looks that up."
        warnings.append(f"Incomplete: {byline(named, 20)}. {cure}")
    unknown = _nearest(papers, [key for key in lacking if key not in ids], others)
    return BibliographyReport(
        text, tuple(keys), unknown, len(others), tuple(manuscript.files), tuple(warnings), tuple(lacks)
    )
