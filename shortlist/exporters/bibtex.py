"""BibTeX, with the user's own data in the fields that JabRef uses."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from shortlist.exporters import tex, tex_characters
from shortlist.exporters.citation_fields import cited_venue, kind_of, page_range
from shortlist.model import GUESSED_VENUE, KINDS, Paper
from shortlist.text.display import byline, printable
from shortlist.text.metadata import works
from shortlist.text.metadata.dates import MONTHS
from shortlist.text.metadata.languages import babel_name
from shortlist.text.metadata.names import Name, authors_of, editors_of, in_role
from shortlist.text.metadata.rich_titles import RICH_TITLE, runs_of

_FIELD_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_ENTRY_START = re.compile(r"(?m)^([ \t]*)@(?=\w*[ \t]*[{(])")  # some parsers start afresh here, even inside a note


_WRITTEN_AS = {each.detail: each.bibtex_names[0] for each in works.VARIABLES}
_OURS = (RICH_TITLE, works.EXACT_TYPE, GUESSED_VENUE)
_NOT_PRINTED = ("keywords", "abstract", "groups", "comment", "url", "doi")


def _name(name: Name) -> str:
    if name.others:
        return "others"
    parts = [tex.text(part) for part in (name.organisation or name.surname, name.suffix, name.given)]
    # BibTeX would take one byte of such a letter as the initial.
    parts[2] = re.sub(r"(?<![^ -])[\u0180-\u024f\u1e00-\u1eff]", r"{\\relax{\g<0>}}", parts[2])
    # Braces keep BibTeX from cutting a name at a comma or an "and", or an organisation's at a space.
    cut = r"(?i)[ ,]|^and$" if not name.given else r"(?i),|(?:^| )and(?: |$)"
    return ", ".join(f"{{{part}}}" if name.organisation or re.search(cut, part) else part for part in parts if part)


def _address(link: str | None) -> str:
    return re.sub(r"[{}\\\s]", lambda found: quote(found[0]), link or "")


def _details(paper: Paper) -> dict[str, str]:
    """BibTeX's own styles read only the year and the month, so those come beside a full date."""
    details = {_WRITTEN_AS.get(name, name): value for name, value in paper.details.items() if name not in _OURS}
    date = works.issued(paper)
    details["date"] = date if len(date) > len("2021-03") else ""
    if date[4:5] == "-" and "month" not in details:
        details["month"] = MONTHS[int(date[5:7]) - 1]
    if language := details.pop("langid", ""):
        details |= {"langid": name} if (name := babel_name(language)) else {"language": language}
    details["pubstate"] = re.sub("^in ", "in", details.get("pubstate", ""))
    details["retracted"] = "yes" if paper.is_retracted else ""
    return {name: tex.text(value) for name, value in details.items() if value}


def fields_of(paper: Paper) -> dict[str, str]:
    kind = kind_of(paper)
    subtype = kind.csl if kind.csl in works.FINER else paper.kind if paper.kind in KINDS else kind.bibtex
    cited = {
        "title": tex.title(runs_of(paper)),
        "titlederived": "true" if paper.title_derived else "",
        "entrysubtype": subtype if subtype != kind.bibtex else "",
        "author": " and ".join(map(_name, authors_of(paper))),
        "editor": " and ".join(map(_name, editors_of(paper))),
        **{r.bibtex: " and ".join(map(_name, in_role(paper, r.csl))) for r in works.ROLES if r.csl in paper.names},
        "key": "" if paper.authors else tex.text(paper.key),  # styles sort by it when there is no author
        kind.venue_field: tex.text((kind.genre and paper.details.get("school")) or cited_venue(paper)),
        "year": str(paper.year or tex.text(paper.details.get("pubstate", ""))),
        "pages": tex.text("--".join(filter(None, page_range(paper)))),
    }
    own = {
        "doi": _address(paper.doi),
        "eprint": _address(paper.arxiv_id),
        "archiveprefix": "arXiv" if paper.arxiv_id else "",
        "url": _address(paper.url),
        "keywords": tex.text("; ".join(paper.keywords)),
        "abstract": tex.prose(printable(paper.abstract)),
        "groups": tex.verbatim(", ".join(paper.tags)),
        "readstatus": "read" if paper.status == "read" else "",
        "ranking": f"rank{paper.rating}" if paper.rating else "",
        "comment": tex.verbatim(printable(paper.note).strip()),
    }
    given = _details(paper) | {name: tex.verbatim(raw) for name, raw in works.foreign_fields(paper, "bibtex").items()}
    details = {
        name: value
        for name, value in sorted(given.items(), key=lambda each: (each[0] != "volume", each[0]))
        if _FIELD_NAME.fullmatch(name) and not cited.get(name) and name not in ("crossref", "comment")
    }
    written = cited | details | {name: value for name, value in own.items() if value}
    return {name: value for name, value in written.items() if value}


def _entry(paper: Paper, fields: dict[str, str]) -> str:
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    lines = _ENTRY_START.sub(r"\1{@}", lines)
    return f"@{kind_of(paper).bibtex}{{{paper.key},\n{lines}}}\n"


def render(papers: Iterable[Paper], warnings: list[str] | None = None) -> Iterator[str]:
    """`warnings` gains a line that names the entries which pdflatex cannot print, if there are any."""
    defined: set[str] = set()
    foreign: dict[str, set[str]] = {}
    for number, paper in enumerate(papers):
        fields = fields_of(paper)
        printed = " ".join(value for name, value in fields.items() if name not in _NOT_PRINTED)
        definitions = [each for each in tex_characters.definitions(printed) if each not in defined]
        defined.update(definitions)
        preamble = "".join(f'@preamble{{"{each}"}}\n' for each in definitions)
        if scripts := tex_characters.foreign_scripts(printed):
            foreign[paper.key] = scripts
        yield ("\n" if number else "") + preamble + _entry(paper, fields)
    if foreign and warnings is not None:
        named = ", ".join(sorted(set().union(*foreign.values())))
        warnings.append(f"Citing {byline(list(foreign), 20)} needs XeLaTeX or LuaLaTeX, for these scripts: {named}.")
