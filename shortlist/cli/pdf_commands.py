"""Commands about papers' files: downloading, attaching, gathering and relinking."""

import sys
from argparse import Namespace
from contextlib import suppress

from shortlist.cli.arguments import Commands, Context
from shortlist.cli.output import (
    BOLD,
    DIM,
    print_json,
    print_table,
    say,
    show_progress,
    styled,
    tell,
    wrapped,
)
from shortlist.errors import ShortlistError
from shortlist.frontend.reports import failure_lines
from shortlist.library import Library
from shortlist.library.records import UnknownPaper
from shortlist.text.display import counted, shortened

_MOST_DOWNLOADS = 200


def register(commands: Commands) -> None:
    examples: tuple[str, ...] = ("pdf vaswani2017attention", "pdf status:queued")
    more = "If a paper's own links fail, the same paper is looked for on arXiv, and an open copy through OpenAlex."
    parser = commands.add("pdf", _download, "download the open PDFs of a paper or a search", *examples, more=more)
    parser.words("query", "PAPER|QUERY", "+", "an id or a key, or words and filters")
    parser.limit(_MOST_DOWNLOADS)

    parser = commands.add("attach", _attach, "give a paper a file, or take one off", "attach 12 slides.pdf")
    parser.paper()
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--remove", action="store_true", help="take it off the paper; it is not deleted")

    more = "The papers then use the copies, so Zotero's folder can go. `shortlist backup` takes the copies along."
    parser = commands.add("gather", _gather, "copy linked files into the library's own folder", "gather", more=more)
    parser.words("papers", "PAPER", "*", "ids or keys; without any, all")

    examples = ("relink", "relink ~/Documents/Papers")
    parser = commands.add("relink", _relink, "find missing files in the folder that they moved to", *examples)
    parser.add_argument("folder", metavar="FOLDER", nargs="?", help="without one, the missing files are listed")

    examples = ("review", "review --confirm 12 15")
    parser = commands.add("review", _review, "go through the PDFs whose details are uncertain", *examples)
    parser.words("papers", "PAPER", "*", "ids or keys; without any, all that are uncertain")
    parser.add_argument("--confirm", action="store_true", help="say that their details are right")
    parser.json()


def _named(library: Library, words: list[str]) -> int | None:
    with suppress(UnknownPaper):
        return library.get(words[0]).id if len(words) == 1 else None
    return None


def _download(context: Context, args: Namespace) -> int:
    library, query = context.library, " ".join(args.query)
    if paper := _named(library, args.query):
        say(str(library.online.pdf(paper, show_progress)))
        return 0
    if not (ids := library.searches.as_typed(query).ids):
        library.get(query)  # its error suggests a key
    if len(ids) > args.limit:
        raise ShortlistError(f"{counted(len(ids))} match. Narrow the search, or give --limit {len(ids)}.")
    report = library.online.pdfs(ids, progress=show_progress)
    for path in report.files.values():
        say(str(path))
    for line in failure_lines({library.get(paper).key: why for paper, why in report.failures.items()}):
        tell(line)
    tell(f"{len(report.files):,} of {counted(len(ids), 'PDF')} here; {report.fetched:,} downloaded now.")
    return int(bool(report.failures))


def _gather(context: Context, args: Namespace) -> int:
    report = context.library.pdfs.gather(args.papers or None, show_progress)
    say(f"Copied {counted(report.copied, 'file')} into {report.folder}, and checked each. Nothing was removed.")
    for path, why in report.failures.items():
        tell(f"Left {path}: {why}.")
    return int(bool(report.failures))


def _attach(context: Context, args: Namespace) -> None:
    pdfs = context.library.pdfs
    (pdfs.detach if args.remove else pdfs.attach)(args.paper, args.file)
    print_table(([path] for path in pdfs.files(args.paper)), "The paper has no file now.")


def _relink(context: Context, args: Namespace) -> None:
    pdfs = context.library.pdfs
    if not args.folder:
        print_table(pdfs.missing(), "No file is missing.")
        return
    found, left = pdfs.relink(args.folder, show_progress)
    say(f"Relinked {counted(found, 'file')}.")
    if left:
        tell(f"Still missing: {counted(left, 'file')}. `shortlist relink` lists them.")


def _review(context: Context, args: Namespace) -> None:
    library = context.library
    doubts = library.pdfs.doubts()
    papers = library.papers.get(args.papers or list(doubts))
    if args.confirm:
        say(f"Confirmed {counted(library.pdfs.confirm(papers))}.")
        return
    if args.json:
        print_json([paper.as_json() | {"doubt": doubts.get(paper.id, "")} for paper in papers])
        return
    for paper in papers:
        print(styled(wrapped(f"{paper.id}  {paper.title}"), BOLD))
        say(wrapped(" · ".join(filter(None, [", ".join(paper.authors), paper.where, paper.doi, doubts.get(paper.id)]))))
        print(styled(wrapped(f"Page 1: {shortened(library.pdfs.first_page(paper), 400)}"), DIM), end="\n\n")
    sys.stdout.flush()
    how = "Correct one with `shortlist edit`, look them up with `refresh has:doubt`, or say `review --confirm PAPER`."
    tell(how if papers else "No paper's details are in doubt.")
