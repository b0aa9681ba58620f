"""Choosing papers, and taking them out as a document, citations or an Obsidian vault."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from shortlist import limits
from shortlist.db.tables.ordering import in_order
from shortlist.errors import ShortlistError
from shortlist.exporters import bibliography, exporter, markdown, snippets
from shortlist.exporters.comparison import Comparison
from shortlist.exporters.options import (
    DEFAULT_TITLE,
    EXTENSIONS,
    FORMATS,
    STYLES,
    BibliographyReport,
    Digest,
    ExportOptions,
    Scope,
    Snippet,
    VaultReport,
    format_for,
    is_for_others,
)
from shortlist.exporters.selection import Selection
from shortlist.exporters.vault import Vault
from shortlist.library.group import Group, public_calls
from shortlist.library.searches import Searches
from shortlist.search.query import narrowed, parse
from shortlist.system.arguments import PaperRefs, checked, one_or_many
from shortlist.system.files import PathLike, user_path, write_text

_OPTIONS = ("format", "style", "group_by", "abstracts", "notes", "template", "title", "csl")
_PREVIEWED = 3_000  # papers that a preview groups and counts
_PREVIEWED_IN_A_STYLE = 30


@dataclass(frozen=True, slots=True)
class ExportReport:
    papers: int
    notes: int  # how many of the user's notes the file holds
    format: str
    warnings: tuple[str, ...] = ()


@public_calls
class Export(Group):
    """Where a call takes a `scope`, a query will do as well."""

    def scope(
        self,
        query: str = "",
        *,
        list_name: str | None = None,
        papers: PaperRefs | None = None,
        everything: bool = False,
    ) -> Scope:
        """The full matches of `query` and `list_name`, these `papers` in this order, `everything`, or else the queue.

        Matches come with the queued ones first, unless the query has an order of its own.
        """
        parts = self._parts
        if everything:
            return Scope(self._queue_first(parts.store.papers.all_ids()), whole_library=True)
        query = narrowed(query, {"list": [list_name] if list_name else []})
        parsed = parse(query)
        names = [parts.store.lists.get(name).name for name in parsed.wanted("list")]  # a misspelt list is an error
        shown_list = names[0] if len(names) == 1 else None
        if papers is not None:
            return Scope(tuple(parts.store.papers.require(papers)), shown_list)
        if not query:
            return Scope(tuple(parts.store.states.queue()))
        matches = Searches(parts).find(query)
        ids = tuple(matches.ids) if parsed.sort or names else self._queue_first(matches.ids)
        return Scope(ids, shown_list, corrections=matches.corrections)

    def among(self, query: str, ids: PaperRefs) -> Scope:
        """Some papers picked from the results of `query`, in the order and under the name that it would give."""
        parsed, picked = parse(query), self._ids(ids)
        has_own_order = parsed.sort or parsed.wanted("list")
        return self.scope(query, papers=picked if has_own_order else self._queue_first(picked))

    def mine(self) -> Scope:
        """The user's papers, the queued ones first."""
        return Scope(self._queue_first(sorted(self._store.reads.mine())))

    def _queue_first(self, ids: list[int]) -> tuple[int, ...]:
        return tuple(in_order(ids, self._store.states.queue()))

    def _selection(self, scope: Scope | str, given: dict[str, Any], most: int | None = None) -> Selection:
        scope = scope if isinstance(scope, Scope) else self.scope(scope)
        for name in given.keys() - _OPTIONS:
            raise ShortlistError(f"{name!r} is not an option of an export. Use any of: {', '.join(_OPTIONS)}.")
        usual = {"format": FORMATS[0], "style": STYLES[0], "title": scope.list_name or DEFAULT_TITLE}
        given = usual | {k: v for k, v in given.items() if v is not None}
        given.setdefault("notes", not is_for_others(given["format"], given["style"]))
        checked(ExportOptions, **given)
        options = ExportOptions(**given, list_name=scope.list_name, whole_library=scope.whole_library)
        return Selection(self._store, scope.ids, options, most)

    def stream(self, write: Callable[[str], object], scope: Scope | str = "", **options: Any) -> ExportReport:
        """Hand the document to `write` in pieces, so that one of any size fits in memory."""
        for piece in exporter.render(selection := self._selection(scope, options)):
            write(piece)
        return self._report(selection)

    def _report(self, selection: Selection) -> ExportReport:
        notes = self._store.notes.count(selection.ids) if selection.options.notes else 0
        return ExportReport(len(selection.ids), notes, selection.options.format, tuple(selection.warnings))

    def text(self, scope: Scope | str = "", **options: Any) -> str:
        """The whole document."""
        return "".join(exporter.render(self._selection(scope, options)))

    def preview(self, scope: Scope, characters: int, **options: Any) -> str:
        """The start of the document. It is quick for a scope of any size."""
        text = ""
        is_styled = options.get("csl") or options.get("format") == "references"
        for piece in exporter.render(
            self._selection(scope, options, _PREVIEWED_IN_A_STYLE if is_styled else _PREVIEWED)
        ):
            if len(text := text + piece) > characters:
                break
        return text[:characters]

    def bibliography(
        self, drafts: PathLike | Iterable[PathLike], path: PathLike | None = None, *, notes: bool = False
    ) -> BibliographyReport:
        """Bring the BibTeX file at `path` up to date with what the drafts cite. Others' entries in it stay."""
        files = list(map(user_path, one_or_many(drafts)))
        return bibliography.update(self._store, files, None if path is None else user_path(path), notes=bool(notes))

    def comparison(self, scope: Scope | str = "") -> Comparison:
        """A table with a row for each paper, and a column for each name in lines such as "dataset:: ImageNet"."""
        if len(ids := (scope if isinstance(scope, Scope) else self.scope(scope)).ids) > limits.COMPARED:
            raise ShortlistError(f"Up to {limits.COMPARED:,} papers are compared. Narrow the search, as with has:note.")
        if not (table := Comparison.of(self._store.papers.get(ids))).columns:
            raise ShortlistError("These papers' notes have nothing to compare. Write lines such as dataset:: ImageNet.")
        return table

    def write_comparison(self, path: PathLike, table: Comparison, *, overwrite: bool = False) -> None:
        """As CSV or Markdown, by the file's extension."""
        if (format := format_for(file := user_path(path))) not in ("markdown", "csv"):
            raise ShortlistError("A comparison is written as Markdown or CSV. End the file's name in .md or .csv.")
        write_text(file, ["\ufeff", table.as_csv()] if format == "csv" else [table.as_markdown()], overwrite=overwrite)

    def digest(self, digest: Digest) -> str:
        """What `news.digest` gave, as Markdown."""
        return markdown.render_digest(self._store, digest)

    def write(
        self, path: PathLike, scope: Scope | str = "", *, overwrite: bool = False, **options: Any
    ) -> ExportReport:
        """Write a file, whole or not at all, by default in the format that its extension stands for."""
        file = user_path(path)
        format = options.get("format") or format_for(file)
        if file.suffix and not (format or options.get("template")):
            known = ", ".join(EXTENSIONS.values())
            raise ShortlistError(f"No format ends in {file.suffix}. Choose a format, or use one of: {known}.")
        exporter.write(selection := self._selection(scope, options | {"format": format}), file, overwrite=overwrite)
        return self._report(selection)

    def vault(self, folder: PathLike, scope: Scope | str = "") -> VaultReport:
        """Write or refresh one Obsidian note for each paper of `scope`, by default those of `kept`."""
        selection = self._selection(scope or self.mine(), {})
        if not selection.ids:
            raise ShortlistError("There is nothing to write. Queue or note some papers, or give a search.")
        return Vault(user_path(folder)).update(selection)

    def snippet(self, kind: Snippet, ids: PaperRefs, *, csl: str | None = None) -> str:
        """A short piece to paste into a manuscript or a message. `csl` is the style of a formatted reference."""
        return snippets.snippet(kind, self._store.papers.get(self._ids(ids)), csl)
