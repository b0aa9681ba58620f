"""Commands that bring papers in, from files and from the web."""

import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict

from shortlist.cli.arguments import Commands, Context, Parser
from shortlist.cli.output import print_json, print_papers, print_table, say, say_removed, show_progress, tell
from shortlist.frontend.reports import brought_line, by_reason, doubts_line, failure_lines, key_line
from shortlist.library import CONFERENCE_CREDIT
from shortlist.library.records import Change
from shortlist.model import ImportReport
from shortlist.seeds import SAMPLES
from shortlist.text.display import counted, shortened
from shortlist.text.metadata.links import typed_references

_FORMATS = """\
Formats are recognised by content: PDF, Zotero's folder, BibTeX, BibLaTeX, RIS, EndNote XML, MEDLINE,
Ovid, Web of Science, CSV, TSV, xlsx, JSON and JSON Lines, CSL-JSON, Paper Copilot, OpenReview,
Crossref, OpenAlex, Semantic Scholar, arXiv (metadata, Atom, RSS, e-mail), papis folders, Markdown
lists, abstracts in plain text, and shortlist's own exports. Text may be gzipped."""
_SKIPS_NAMED = 10  # for each reason; --json has them all
_WARNINGS_NAMED = 3


def register(commands: Commands) -> None:
    def common(parser: Parser, *, rejected: bool = False) -> None:
        parser.add_argument("--tag", action="append", default=[], metavar="T", help="tag every paper (may be repeated)")
        if rejected:
            parser.add_argument(
                "--include-rejected", action="store_true", help="keep rejected and withdrawn submissions"
            )
        parser.json()

    examples: tuple[str, ...] = (
        "import --samples",
        "import ~/Zotero",
        "import thesis.bib papers/ --tag thesis",
        "import - --venue ICML --year 2025 < abstracts.txt",
    )
    parser = commands.add("import", _import, "import files and folders", *examples, more=_FORMATS)
    parser.words("paths", "PATH", "*", "files or folders; - is standard input")
    parser.add_argument("--samples", action="store_true", help="import the 38 bundled abstracts")
    parser.add_argument("--venue", metavar="V", help="the venue of every paper")
    parser.add_argument("--year", metavar="Y", type=int, help="the year of every paper")
    parser.add_argument("--encoding", metavar="E", help="if it is not UTF-8, Windows-1252 or UTF-16 with a BOM")
    parser.add_argument("--include-removed", action="store_true", help="bring back Zotero items that you removed here")
    parser.dry_run()
    parser.set_defaults(parser=parser)
    common(parser, rejected=True)

    parser = commands.add("imports", _imports, "list past imports, or remove one", "imports", "imports remove 3")
    parser.json()
    parser.commands().add("remove", _remove_import, "remove the papers that an import added").add_argument(
        "id", type=int
    )

    more = "It goes by DOI or arXiv id, or else by a close title, and finds a preprint's published version.\n"
    more += "It shows the changes, and on a terminal asks before it makes them. Corrections stay."
    examples = ("refresh", "refresh has:doubt --dry-run")
    parser = commands.add("refresh", _refresh, "complete papers from doi.org, arXiv and Crossref", *examples, more=more)
    parser.query("the papers; without one, those that are kept, your own or have a file")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.dry_run()
    parser.json()

    parser = commands.add("get", _get, "download a whole conference from Paper Copilot", "get icml 2025")
    parser.add_argument("venue", metavar="VENUE")
    parser.add_argument("year", metavar="YEAR", type=int)
    common(parser, rejected=True)

    examples = ("add 1706.03762 https://doi.org/10.1038/nature14539", 'add "Computing Machinery and Intelligence"')
    parser = commands.add("add", _add, "queue papers by link, id or title", *examples)
    parser.words("references", "REFERENCE", "+", "any link; an arXiv id, DOI, PMID:NUMBER or ISBN; or a title")
    common(parser)


def _warn_of_skips(report: ImportReport) -> None:
    for line in (
        *by_reason("Skipped", report.skipped, _SKIPS_NAMED),
        *by_reason("Note on", report.warnings, _WARNINGS_NAMED),
        *map(key_line, report.keys),
    ):
        tell(line + (" (--json lists them all)" if re.match(r"[\w ]+ [\d,]+ more: ", line) else ""))


def print_report(context: Context, report: ImportReport, args: Namespace, lead: str = "") -> None:
    _warn_of_skips(report)
    orphans = context.library.notes.orphans() if report.added else []
    if waiting := sum(note.paper_is_back for note in orphans):
        tell(f"`shortlist recover` can put {counted(waiting, 'note')} back on papers that are here.")
    if args.json:
        print_json(asdict(report))
    else:
        say(f"{lead}{report.summary}.")
        for line in filter(None, [brought_line(report), doubts_line(report, "`shortlist review`")]):
            tell(line)


def _import(context: Context, args: Namespace) -> None:
    if not args.paths and not args.samples:
        args.parser.error("name at least one PATH, or give --samples")
    report = context.library.import_files(
        [*(SAMPLES if args.samples else ()), *args.paths],
        venue=args.venue,
        year=args.year,
        tags=args.tag,
        include_rejected=args.include_rejected,
        include_removed=args.include_removed,
        encoding=args.encoding,
        dry_run=args.dry_run,
        progress=show_progress,
    )
    print_report(context, report, args, "Dry run, nothing changed: " if args.dry_run else "")


def _refresh(context: Context, args: Namespace) -> int:
    library = context.library
    ids = library.searches.as_typed(" ".join(args.query)).ids if args.query else None
    found = library.online.look_up(ids, progress=show_progress)
    for line in failure_lines(found.failures):
        tell(line)
    if args.dry_run:
        print_changes(found.changes, args.json, dry_run=True)
    elif found.changes and sys.stdin.isatty() and not (args.yes or args.json):
        print_change_table(found.changes)
        if input(f"Change {counted(len({each.paper_id for each in found.changes}))}? [y/N] ").lower().startswith("y"):
            library.online.apply(found)
            tell("Changed. `shortlist undo` takes that back.")
    else:
        print_changes(library.online.apply(found), args.json, dry_run=False)
    return int(bool(found.failures) and not found.found)


def _imports(context: Context, args: Namespace) -> None:
    imports = context.library.imports.all()
    if args.json:
        print_json([asdict(each) for each in imports])
    else:
        rows = ((each.id, each.imported_at[:10], counted(each.papers), each.source) for each in imports)
        print_table(rows, "Nothing is imported yet. Try `shortlist import --samples`.")


def _remove_import(context: Context, args: Namespace) -> None:
    notes = sum(each.notes for each in context.library.imports.all() if each.id == args.id)
    say_removed(context.library.imports.remove(args.id), notes)


def _get(context: Context, args: Namespace) -> None:
    report = context.library.online.conference(
        args.venue, args.year, tags=args.tag, include_rejected=args.include_rejected, progress=show_progress
    )
    print_report(context, report, args)
    tell(CONFERENCE_CREDIT)


def _add(context: Context, args: Namespace) -> None:
    report, papers = context.library.online.add(
        typed_references(args.references), tags=args.tag, progress=show_progress
    )
    if args.json:
        print_report(context, report, args)
    else:
        _warn_of_skips(report)
        print_papers(papers, as_json=False)


def print_change_table(changes: Sequence[Change]) -> None:
    rows = ((c.key, c.field, f"{shortened(c.old, 60)} → {shortened(c.new, 60)}".lstrip()) for c in changes)
    print_table(rows, "There is nothing to change.")


def print_changes(changes: Sequence[Change], as_json: bool, dry_run: bool) -> None:
    if as_json:
        print_json([asdict(change) for change in changes])
        return
    print_change_table(changes)
    if papers := len({change.paper_id for change in changes}):
        done = f"Changed {counted(papers)}. `shortlist undo` takes that back."
        tell(f"Dry run: {counted(papers)} would change." if dry_run else done)
