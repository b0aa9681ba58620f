"""A list as one HTML page, which loads nothing from anywhere."""

from collections.abc import Iterator
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from shortlist.exporters.document import document
from shortlist.exporters.selection import Selection
from shortlist.text.display import byline, counted, printable
from shortlist.text.markup.maths import as_unicode, readable
from shortlist.text.markup.spans import Span, spans
from shortlist.text.metadata.links import is_web_link

_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")


def _span(span: Span) -> Markup:
    shown = escape(as_unicode(span.text) if span.kind == "maths" else span.text)
    for applies, pattern in (
        (span.kind == "url", '<a href="{0}">{0}</a>'),
        (span.italic, "<em>{}</em>"),
        (span.bold, "<strong>{}</strong>"),
    ):
        shown = Markup(pattern).format(shown) if applies else shown
    return shown


def _prose(abstract: str) -> Markup:
    paragraphs = (Markup().join(map(_span, spans(line))) for line in abstract.split("\n") if line.strip())
    return Markup().join(map(Markup("<p>{}</p>").format, paragraphs))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("shortlist.exporters"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(readable=readable, prose=_prose, byline=byline, counted=counted)
    environment.filters["markdown"] = lambda text: Markup(_MARKDOWN.render(text))
    environment.tests["web_link"] = is_web_link
    return environment


def render(selection: Selection) -> Iterator[str]:
    return map(printable, _environment().get_template("page.html.j2").generate(document(selection)))
