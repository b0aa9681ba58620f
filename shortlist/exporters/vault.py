"""An Obsidian folder: one note for each paper, and an index."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any

from shortlist.db.store import Store
from shortlist.errors import ShortlistError, reason
from shortlist.exporters import managed_block
from shortlist.exporters.document import template_fields
from shortlist.exporters.escaping import inline
from shortlist.exporters.front_matter import digest
from shortlist.exporters.options import VaultReport
from shortlist.exporters.selection import Selection
from shortlist.exporters.templating import environment
from shortlist.model import Paper
from shortlist.system.files import make_folder, replacing
from shortlist.text.display import one_line
from shortlist.text.markup.maths import readable
from shortlist.text.notes import LINK, linked_keys

INDEX = "Shortlist index.md"  # no key has a space, so no paper's note has this name
_DEVICE = re.compile(r"(?i)con|prn|aux|nul|(?:com|lpt)[\d¹²³]")
_IN_WIKI_LINK = str.maketrans("[]|<`", "()∣‹'")


def obsidian_tag(tag: str) -> str:
    """`tag` as Obsidian accepts it: no space or punctuation but _, - and /, and not digits alone."""
    spelled = re.sub(
        r"(?:[^\w/\x80-\U0010ffff-]|[\s\u2000-\u200c\u200e-\u206f])+", "-", tag.replace("+", "p").replace("#", "sharp")
    )
    spelled = "/".join(part.strip("-") or "_" for part in spelled.split("/"))
    return f"_{spelled}" if spelled.replace("/", "").isdigit() else spelled


def _properties(paper: Paper) -> dict[str, Any]:
    properties = {
        "title": paper.title,
        "title_derived": paper.title_derived,
        "aliases": [readable(paper.title)],
        "authors": list(paper.authors),
        "venue": paper.venue,
        "year": paper.year,
        "url": paper.link,
        "doi": paper.doi,
        "citekey": paper.key,
        "status": paper.status,
        "rating": paper.rating,
        "tags": list(dict.fromkeys(map(obsidian_tag, paper.tags))),
    }
    return {name: value for name, value in properties.items() if value}


def _folded(name: str) -> str:
    """A file's name as Windows and macOS compare it."""
    return unicodedata.normalize("NFC", name).casefold()


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise ShortlistError(f"Could not read {path}: {reason(error)}. Check its permissions.") from error


def _refresh(path: Path, body: str, properties: Mapping[str, Any], identity: Mapping[str, object]) -> bool:
    """Returns whether the file had to be written. It keeps its line ends, and bytes that are not UTF-8."""
    stored = _read(path)
    present = stored.removeprefix("\ufeff").replace("\r\n", "\n")
    if (new := managed_block.updated(present, body, properties, identity)) == present:
        return False
    with replacing(path) as scratch:
        scratch.write_bytes((new.replace("\n", "\r\n") if "\r\n" in stored else new).encode(errors="surrogateescape"))
    return True


class Vault:
    def __init__(self, folder: Path) -> None:
        make_folder(folder)
        self._folder = folder
        self._names: Counter[str] = Counter()
        self._known: defaultdict[str, list[Path]] = defaultdict(list)  # by fingerprint, and by key with title
        self._unclaimed: dict[Path, list[str]] = {}  # each note's fingerprints
        for path in self._files():
            self._names[_folded(path.stem)] += 1
            if path.is_file() and "key" in (state := managed_block.state_of(_read(path))):
                self._unclaimed[path] = str(state.get("paper", "")).split()
                for mark in (*self._unclaimed[path], f"{state['key']} {state['properties'].get('title')}"):
                    self._known[mark].append(path)

    def _files(self) -> Iterator[Path]:
        """Every Markdown file in the vault, shorter names first so that a note comes before its copies."""
        for parent, folders, names in os.walk(self._folder):
            notes = [name for name in chain(names, folders) if name.lower().endswith(".md")]
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            yield from (Path(parent, name) for name in sorted(notes, key=lambda name: (len(name), name)))

    def _claim(self, paper: Paper, fingerprints: list[str]) -> tuple[Path, list[str]]:
        """The paper's note, and the fingerprints to mark it with. They outlast a new key, title or machine."""
        for mark in fingerprints:
            for path in self._known.get(mark, ()):
                if path in self._unclaimed and set(self._unclaimed[path]) <= set(fingerprints):
                    return path, self._unclaimed.pop(path)
        for path in self._known.get(f"{paper.key} {digest(paper.title)}", ()):
            if path in self._unclaimed:
                return path, self._unclaimed.pop(path)
        return self._free_path(paper), fingerprints

    def _free_path(self, paper: Paper) -> Path:
        stem = re.sub(r"[^\w+&'-]", "-", paper.key).encode()[:100].decode(errors="ignore")
        stem = f"{stem}-paper" if _DEVICE.fullmatch(stem) else stem
        for name in chain([stem], (f"{stem}-{number}" for number in count(2))):
            path = self._folder / f"{name}.md"
            if not self._names[_folded(name)]:
                self._names[_folded(name)] += 1
                break
            if self._lost_its_comments(path, paper):
                break
        return path

    def _lost_its_comments(self, path: Path, paper: Paper) -> bool:
        note = _read(path) if path.is_file() else ""
        cites = re.search(rf"^citekey: [\"']?{re.escape(paper.key)}[\"']?\s*$", note, re.MULTILINE)
        return bool(cites) and not managed_block.state_of(note)

    def _wiki_link(self, path: Path, shown: str = "") -> str:
        shared = self._names[_folded(path.stem)] > 1
        target = path.relative_to(self._folder).with_suffix("").as_posix() if shared else path.stem
        return f"[[{target}|{one_line(shown).translate(_IN_WIKI_LINK)}]]" if shown else f"[[{target}]]"

    def _with_live_links(self, store: Store, note: str, paths: Mapping[int, Path]) -> str:
        """A link may give a former key, and a note's file need not be named as its key is."""
        papers = store.papers.with_keys(linked_keys(note))

        def live(found: re.Match[str]) -> str:
            if not (path := paths.get(papers.get(found["key"], 0))) or self._wiki_link(path) == f"[[{found['key']}]]":
                return found[0].replace("[[@", "[[") if path else found[0]
            return self._wiki_link(path, found["shown"] or found["key"])

        return LINK.sub(live, note)

    def update(self, selection: Selection) -> VaultReport:
        """The papers that the notes link to get a note as well."""
        template, known = environment().get_template("note.md.j2"), set(selection.ids)
        for paper_id in selection.ids:  # which grows meanwhile
            linked = [each for each in selection.store.notes.links(paper_id) if each not in known]
            known.update(linked)
            selection.ids += linked
        claimed = {paper.id: self._claim(paper, selection.fingerprints(paper)) for paper in selection}
        written, entries, paths = 0, [], {paper_id: path for paper_id, (path, _) in claimed.items()}
        for paper in selection:
            (path, marks), note = claimed[paper.id], self._with_live_links(selection.store, paper.note, paths)
            body = template.render(paper=template_fields(selection, paper) | {"note": note})
            written += _refresh(path, body, _properties(paper), {"key": paper.key, "paper": " ".join(marks)})
            name = self._wiki_link(path, readable(paper.title)) + (" (derived label)" if paper.title_derived else "")
            entries.append(" · ".join(filter(None, (f"- {name}", inline(paper.where)))))
        earlier = [f"- {self._wiki_link(path)}" for path in sorted(self._unclaimed)]
        lines = ["# Papers", "", *entries, *(["", "## From earlier exports", "", *earlier] if earlier else [])]
        _refresh(self._folder / INDEX, "\n".join(lines), {}, {})
        return VaultReport(written, len(entries) - written)
