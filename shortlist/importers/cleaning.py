"""From a record in the source's words to a paper in the library's."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import lru_cache, partial

from shortlist import limits
from shortlist.importers.record import Record, Skip
from shortlist.model import STATUSES, Paper
from shortlist.text.display import one_line, printable
from shortlist.text.language.derived_titles import derive_label
from shortlist.text.language.folding import label
from shortlist.text.markup.clean import clean_abstract, clean_line
from shortlist.text.markup.title_marks import marked_runs
from shortlist.text.metadata import links, rich_titles, works
from shortlist.text.metadata.dates import stored_time, year_in
from shortlist.text.metadata.keys import is_valid_key
from shortlist.text.metadata.names import author_fields, editor_fields, from_json
from shortlist.text.metadata.tags import clean_tag
from shortlist.text.metadata.titles import bare_title
from shortlist.text.metadata.venues import short_venue

_SUBMITTED = "Submitted to "  # as an export cites a paper that was not accepted
_NOT_ACCEPTED = re.compile(r"reject|withdraw")
_ROLES = ("author", "editor", *(role.csl for role in works.ROLES))
_RETRACTED = re.compile(r"RETRACTED(?: ARTICLE)?: ")  # as publishers mark a title
_FORMS = ("oral", "spotlight", "poster")
_latex_line: Callable[[str], str] = partial(clean_line, latex=True)
_PLAIN_NAME = re.compile(r"[A-Za-z'.-]++(?: [A-Za-z'.-]++)*+(?<=[^ ][a-z])")
_IN_BRACES = re.compile(r"\{(?!\\[^A-Za-z])((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+)\}")


def _too_long(record: Record) -> str | None:
    short = (
        record.venue,
        record.venue_full,
        record.url,
        record.doi,
        record.pdf_url,
        record.openreview_id,
        *record.files,
    )
    others = [name for names in record.roles.values() for name in names]
    if len(record.title) > limits.TITLE_CHARS:
        return f"its title is longer than {limits.TITLE_CHARS:,} characters"
    if len(record.abstract) > limits.ABSTRACT_CHARS:
        return f"its abstract is longer than {limits.ABSTRACT_CHARS:,} characters"
    if len(record.note) > limits.NOTE_CHARS:
        return f"its note is longer than {limits.NOTE_CHARS:,} characters"
    if max(map(len, (*short, *record.authors, *record.editors, *others, *record.keywords))) > limits.FIELD_CHARS:
        return f"a name, keyword or link is longer than {limits.FIELD_CHARS:,} characters"
    if (
        max(len(record.authors), len(record.editors), len(others), len(record.keywords), len(record.tags))
        > limits.AUTHORS
    ):
        return f"it has more than {limits.AUTHORS:,} authors, keywords or tags"
    return None


def _names(names: list[str], line: Callable[[str], str]) -> list[str]:
    """Each name as plain text. An organisation keeps its braces."""

    def plain(name: str) -> str:
        whole = _IN_BRACES.fullmatch(name.strip())
        return f"{{{line(whole[1])}}}" if whole else line(name)

    cleaned = [text for name in names if (text := name if _PLAIN_NAME.fullmatch(name) else plain(name))]
    half = len(cleaned) // 2
    return cleaned[:half] if cleaned[:half] == cleaned[half:] else cleaned  # some sources list all twice


def _people(record: Record, line: Callable[[str], str]) -> tuple[tuple[str, ...], str, dict[str, object]]:
    """The authors and the editors as text, and then both in parts."""
    editors, editor_parts = editor_fields(_names(record.editors, line)) if record.editors else ("", [])
    if record.verbatim:
        authors = tuple(map(line, record.authors))
        parts = {role: [name.as_json() for name in from_json(record.names.get(role))] for role in _ROLES}
    else:
        authors, author_parts = author_fields(_names(record.authors, line))
        parts = {"author": author_parts}
    parts |= {role: editor_fields(_names(names, line))[1] for role, names in record.roles.items()}
    parts |= {"editor": editor_parts} if editor_parts else {}
    return authors, editors, {role: names for role, names in parts.items() if names}


def _tags(record: Record) -> tuple[str, ...]:
    tags = _unique(clean_tag(tag[: limits.FIELD_CHARS]) for tag in record.tags)
    if any(len(tag) > limits.NAME_CHARS for tag in tags):
        record.warnings.append(f"a tag was cut to {limits.NAME_CHARS} characters")
    return _unique(clean_tag(tag[: limits.NAME_CHARS]) for tag in tags)


def _unique(texts: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for text in filter(None, texts):
        first.setdefault(text.casefold(), text)
    return tuple(first.values())


@lru_cache(maxsize=256)
def _decision(text: str) -> str | None:
    decision = one_line(text).lower()
    if refused := _NOT_ACCEPTED.search(decision):
        return "rejected" if refused[0] == "reject" else "withdrawn"
    if decision in ("active", "under review"):
        return "under review"
    form = next((form for form in _FORMS if re.search(rf"\b{form}\b", decision)), None)
    return form if form and "workshop" not in decision else decision or None


@lru_cache(maxsize=256)
def _venue(text: str, line: Callable[[str], str], *, verbatim: bool) -> tuple[str, str, str, int | None]:
    """The source's name for it, its label, its short name, and any year in it."""
    named = line(text)
    venue, year = (named, None) if verbatim else short_venue(named)
    return named, label(venue), venue, year


def _link(text: str) -> str | None:
    if not text or links.is_web_link(text):
        return text or None
    link = one_line(text).replace(" ", "%20")
    link = f"https://{link}" if link.startswith("www.") else link
    return link if links.is_web_link(link) else None


def _moment(text: str) -> str | None:
    try:
        return stored_time(datetime.fromisoformat(text))
    except (ValueError, OverflowError, OSError):
        return None


def _details(record: Record, line: Callable[[str], str], kind: str, year: int | None) -> dict[str, str]:
    details = {}
    for name, raw in record.details.items():
        if ":" not in name:
            details[one_line(name)] = line(raw[: limits.FIELD_CHARS])
        elif len(name) + len(raw) <= limits.FIELD_CHARS:  # a field that is in no table stays as it was
            details[one_line(name)] = one_line(raw)
    if not year and (state := works.state_named(record.year)):
        details["pubstate"] = state
    if record.verbatim:
        return {name: text for name, text in details.items() if text}
    return works.tidied(details, kind, year) if details else {}


def _title_marks(record: Record, title: str) -> dict[str, str]:
    is_latex = record.latex or record.latex_title
    if record.verbatim or not ("<" in record.title or (is_latex and "{" in record.title)):
        return {}
    runs = marked_runs(record.title, latex=is_latex)
    is_kept = "".join(run.text for run in runs) == title and rich_titles.says_more(runs)
    return {rich_titles.RICH_TITLE: rich_titles.as_markup(runs)} if is_kept else {}


def cleaned(record: Record, venue_names: dict[str, str]) -> Paper | Skip:
    """The paper that `record` describes. It has no id yet, and a key only if the source gave a usable one.

    `venue_names` gives the library's name for each venue's label, and learns the new ones.
    """
    if excess := _too_long(record):
        return Skip(record.where, excess)
    line = one_line if record.verbatim else _latex_line if record.latex else clean_line
    title = _latex_line(record.title) if record.latex_title else line(record.title)
    title = title if record.verbatim else bare_title(title)
    abstract = printable(record.abstract) if record.verbatim else clean_abstract(record.abstract, latex=record.latex)
    if not title and not abstract:
        return Skip(record.where, "it has neither a title nor an abstract")
    if record.venue.startswith(_SUBMITTED) and not record.verbatim:
        record.venue, record.decision = record.venue.removeprefix(_SUBMITTED), record.decision or "submitted"
    named, venue_label, venue, venue_year = _venue(record.venue, line, verbatim=record.verbatim)
    venue = venue_names.setdefault(venue_label, venue)
    # The user may have typed any year.
    is_typed = record.verbatim and re.fullmatch(r"[1-9][0-9]{3}", record.year)
    year = int(record.year) if is_typed else year_in(record.year[: limits.FIELD_CHARS])
    authors, editors, names = _people(record, line)
    kind = record.kind and one_line(record.kind[: limits.NAME_CHARS]).lower()
    finer = None if record.verbatim else works.FINER.get(kind)
    kind = finer.kind if finer else kind
    details = _details(record, line, kind, year) | _title_marks(record, title)
    details |= {works.EXACT_TYPE: finer.csl} if finer else {}
    details |= {"retracted": "yes"} if _RETRACTED.match(title) and not record.verbatim else {}
    record.files = [path for each in record.files if (path := printable(each).strip())]
    url = _link(record.url)
    doi = links.doi_in(one_line(record.doi)) if record.doi else None
    if not doi and url and "doi.org/" in url:
        doi = links.doi_in(url)
    arxiv_id = links.arxiv_id_in(record.arxiv_id[: limits.FIELD_CHARS]) if record.arxiv_id else None
    if not arxiv_id and "arxiv" in (hints := f"{url} {doi} {named}").lower():
        arxiv_id = links.arxiv_id_in(hints)
    key = record.key.strip()
    return Paper(
        id=0,
        key=key if key and is_valid_key(key) else "",
        title=title or derive_label(abstract),
        title_derived=record.title_derived or not title,
        authors=authors,
        names=names,
        venue=venue or None,
        year=year or venue_year,
        abstract=abstract,
        url=url,
        doi=doi,
        arxiv_id=arxiv_id,
        openreview_id=(record.openreview_id and one_line(record.openreview_id)) or links.openreview_id_in(url or ""),
        keywords=_unique(map(line, record.keywords)) if record.keywords else (),
        decision=(one_line if record.verbatim else _decision)(record.decision[: limits.NAME_CHARS]) or None,
        kind=kind or None,
        venue_full=(record.venue_full and line(record.venue_full)) or (named if venue and named != venue else None),
        details=details | {"editor": editors} if editors else details,
        pdf_url=_link(record.pdf_url),
        added_at=(record.added_at and _moment(record.added_at)) or "",
        status=status if (status := record.status.strip().lower()) in STATUSES else "new",
        status_at=_moment(record.status_at) if record.status_at else None,
        rating=record.rating if record.rating in (1, 2, 3, 4, 5) else None,
        note=record.note.encode(errors="replace").decode() if record.verbatim else printable(record.note).strip(),
        tags=_tags(record) if record.tags else (),
        own=record.own,
    )
