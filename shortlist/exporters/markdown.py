"""A reading list as a Markdown document."""

import json
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from shortlist.db.store import Store
from shortlist.exporters.document import document, template_fields
from shortlist.exporters.options import Digest, ExportOptions
from shortlist.exporters.selection import Selection, public_details
from shortlist.exporters.templating import environment, render_own
from shortlist.model import Paper
from shortlist.system.files import user_path
from shortlist.text.display import shortened
from shortlist.text.language.derived_titles import around_contribution

_CITED = (
    *("key", "title", "title_derived", "authors", "venue", "venue_full", "year", "url", "doi", "arxiv_id"),
    *("openreview_id", "decision", "kind", "pdf_url", "names"),
)
_INERT = str.maketrans({char: f"\\u{ord(char):04x}" for char in "'<"})


def _definition(label: object, values: Mapping[str, Any]) -> str:
    """A link definition that nothing refers to: no renderer shows it, and it is not HTML."""
    data = json.dumps({name: value for name, value in values.items() if value}, ensure_ascii=False)
    return f"[shortlist {label}]: # '{data.translate(_INERT)}'\n"


def _for_importing(selection: Selection, variables: Mapping[str, Any]) -> Iterator[str]:
    """Each paper's citation, for importers/readers/exported_list.py. Abstracts are read from the text itself."""
    name = selection.options.list_name
    remarks = selection.store.lists.remarks(name) if name else {}
    yield "\n" + _definition("list", {"name": variables["title"], "description": variables["description"]})
    for number, paper in enumerate(selection, 1):
        values = {field: getattr(paper, field) for field in _CITED}
        details = {name: value for name, value in public_details(paper).items() if ":" not in name}
        values |= {"details": details, "remark": remarks.get(paper.id)}
        if paper.title_derived or not paper.authors:  # its citation alone would not identify it
            values["fingerprints"] = selection.fingerprints(paper)
        yield _definition(number, values)


def render_digest(store: Store, digest: Digest) -> str:
    selection = Selection(store, [], ExportOptions(notes=False))

    def shown(paper: Paper) -> dict[str, Any]:
        gist = around_contribution(paper.abstract)[1] or shortened(paper.abstract, 300)
        return template_fields(selection, paper) | {"gist": gist}

    rest = "Also worth a look" if digest.projects else "For you"
    sections = [(name, list(map(shown, papers))) for name, papers in (*digest.projects.items(), (rest, digest.others))]
    return environment().get_template("digest.md.j2").render(day=date.today(), new=digest.new, sections=sections)


def render(selection: Selection) -> Iterator[str]:
    options, variables = selection.options, document(selection)
    if options.template:
        yield from render_own(user_path(options.template), variables)
        return
    yield from environment().get_template(f"{options.style}.md.j2").generate(variables)
    if variables["papers"]:
        yield from _for_importing(selection, variables)
