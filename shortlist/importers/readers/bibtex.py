"""BibTeX and BibLaTeX, with what JabRef, Zotero and Mendeley add to them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bibtexparser.middlewares.names import split_multiple_persons_names

from shortlist import limits
from shortlist.importers.readers import user_data
from shortlist.importers.readers.bibtex_entries import Entry, parse
from shortlist.importers.readers.values import subtitled, terms
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source
from shortlist.text.clean import clean_abstract, clean_line
from shortlist.text.links import arxiv_citation
from shortlist.text.names import people
from shortlist.text.symbols import symbol
from shortlist.text.venue_names import KNOWN
from shortlist.text.venues import short_venue

_ENTRY = re.compile(r"^[ \t]{0,80}@[A-Za-z_]{2,30}[ \t]{0,9}[{(][^\n]{0,300}?(?:[,=]|$)", re.MULTILINE)
_ESCAPED = re.compile(r"\\(textbraceleft|textbraceright|textbackslash)\{\}")
_NAME_PART = re.compile(r"\b(given|prefix|family|suffix)=([^,]*)")
_DETAILS = frozenset(
    """volume number pages publisher address editor edition series chapter month isbn issn school institution
    organization howpublished note pmid primaryclass""".split()
)
_RENAMED = {"issue": "number", "location": "address", "city": "address", "eprintclass": "primaryclass"}
_KINDS = {"conference": "inproceedings", "book_section": "incollection", "web_page": "online", "generic": "misc"}
_VOLUMES = ("book", "proceedings", "collection")
_TAGS = ("groups", "tags", "mendeley-tags", "mendeley-groups", "priority")
_NOTES = ("comment", "annote", "annotation", "review")


def recognises(source: Source) -> bool:
    return bool(_ENTRY.search(source.head)) or (source.suffix == ".bib" and bool(_ENTRY.search(source.text)))


def _name(name: str) -> str:
    if "family=" not in name:
        return name.strip()
    parts = dict(_NAME_PART.findall(name))
    return " ".join(parts[part].strip() for part in ("given", "prefix", "family", "suffix") if part in parts)


def _names(field: str) -> list[str]:
    """The names in an author field, even one that was typed with commas or semicolons in place of "and"."""
    names = split_multiple_persons_names(field)
    is_plain_list = len(names) == 1 and not set("{=\\") & set(field) and field.count(",") + field.count(";") > 1
    if is_plain_list and (";" in field or field.count(" ") > 4):
        return people(field)
    return [_name(name) for name in names if name.strip()]


def _attachments(field: str) -> Iterator[str]:
    """Zotero's bare paths, and JabRef's and Mendeley's "description:path:type"."""
    field = field.replace("$\\backslash$", "\\").replace("{\\_}", "_").replace("\\_", "_")
    for attachment in re.split(r"(?<!\\);", field):
        parts = re.split(r"(?<!\\):(?!\\|//)|(?<![A-Za-z\\]):|(?<=\w\w):(?!//)", attachment)
        if len(parts) >= 3:
            path = ":".join(parts[1:-1]) if len(parts[1]) == 1 else parts[1]
            path = re.sub(r"\\([\\:;])", r"\1", path)
            yield f"/{path}" if path.startswith(("Users/", "home/")) else path  # Mendeley drops the first slash
        else:
            yield attachment.replace("\\:", ":")


def _note(name: str, text: str) -> str:
    """A note field as Markdown. JabRef's comments are that already, and other tools' notes are LaTeX."""
    if name.startswith("comment") or len(text) > limits.ABSTRACT_CHARS:
        return _ESCAPED.sub(lambda found: symbol(found[1]) or "", text.replace("{@}", "@"))
    return clean_abstract(text, latex=True)


def _tags(fields: dict[str, str]) -> list[str]:
    tags = (tag for name in _TAGS if name in fields for tag in terms(fields[name]))
    return [clean_line(tag, latex=True) if "\\" in tag or "{" in tag else tag for tag in tags]


def _outlet(how_published: str) -> str:
    """`howpublished` if it names a known venue. It may hold anything from "Manuscript" to a link."""
    short = short_venue(how_published[:400])[0] if how_published else ""
    return how_published if short.partition(" ")[0] in (*KNOWN, "arXiv", "bioRxiv", "medRxiv") else ""


def _record(entry: Entry, folder: Path | None, groups: list[str]) -> Record:
    fields = entry.fields

    def field(*names: str) -> str:
        for name in names:
            if name in fields:
                return fields[name]
        return ""

    kind = _KINDS.get(entry.kind, entry.kind)
    title = subtitled(field("title"), field("subtitle"))
    if kind == "inbook" and field("chapter") and not field("chapter").isdigit() and not title:
        title = field("chapter")
    archive = field("archiveprefix", "eprinttype").lower()
    eprint = field("arxivid", "arxiv") or (field("eprint") if archive in ("", "arxiv") else "")
    published = field("booktitle", "eventtitle") if kind.startswith("in") else ""
    venue = published or field("journal", "journaltitle", "shortjournal", "booktitle", "eventtitle")
    venue = venue or _outlet(field("howpublished"))
    is_preprint = archive == "arxiv" or field("publisher").lower() == "arxiv"
    link = re.match(r"(?:\\url\{)?https?://[^\s{}]+", field("howpublished", "note"))
    notes = (_note(name, text) for name, text in fields.items() if name in _NOTES or name.startswith("comment-"))
    attached = field("file", "pdf", "local-url")
    return Record(
        entry.where,
        title=title or (field("booktitle") if kind in _VOLUMES or not field("abstract") else ""),
        abstract=field("abstract", "abstractnote"),
        authors=_names(field("author")),
        venue="arXiv" if is_preprint and not venue else "" if kind in _VOLUMES and not title else venue,
        year=field("year", "date"),
        url=re.sub(r"\\url|[\\{}]", "", field("url", "ee") or (link[0] if link else "")).strip().partition(" ")[0],
        doi=re.sub(r"[\\{}]", "", field("doi")),
        arxiv_id=eprint
        or (field("volume") if field("volume").startswith("abs/") else arxiv_citation(field("note", "howpublished"))),
        keywords=terms(field("keywords", "author_keywords", "keyword")),
        kind=kind,
        details={
            _RENAMED.get(name, name): text
            for name, text in fields.items()
            if (name in _DETAILS or name in _RENAMED) and text != venue
        },
        pdf_url=attached if attached.startswith("http") else "",
        latex=True,
        original=fields,
        key=entry.key,
        tags=_tags(fields) + groups,
        note="\n\n".join(notes),
        status=user_data.status(field("readstatus")) if "readstatus" in fields else "",
        rating=user_data.rating(field("ranking", "rating")),
        pdf=user_data.pdf(_attachments(attached), folder) if attached else "",
        title_derived=field("titlederived").lower() == "true",
    )


def read(source: Source) -> Iterator[Record | Skip]:
    entries, comments = parse(source.text)
    folder, groups = source.folder, defaultdict(list)
    for comment in comments:
        if comment.startswith("jabref-meta: fileDirectory:"):
            folder = (folder or Path()) / comment.split(":", 2)[2].rstrip(";").replace("\\\\", "\\")
        elif comment.startswith("jabref-meta: groupstree:"):  # before version 4, each group listed its entries
            for line in comment.replace("\n", "").split("ExplicitGroup:")[1:]:
                name, *rest = line.partition("\\;;")[0].split("\\;")
                for key in rest[1:]:
                    groups[key].append(name)
    for number, entry in enumerate(entries):
        source.share_read = number / len(entries)
        yield entry if isinstance(entry, Skip) else _record(entry, folder, groups.get(entry.key, []))
