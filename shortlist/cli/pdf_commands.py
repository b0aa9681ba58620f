"""Commands about papers' files: downloading, reading, highlights, attaching and relinking."""

import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import asdict

from shortlist.cli.arguments import Commands, Context, count
from shortlist.cli.output import (
    BOLD,
    DIM,
    print_highlights,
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

    parser = commands.add("read", _read, "print the text of a paper's PDF", "read 12 | less", "read 12 --page 3")
    parser.paper()
    parser.add_argument("--page", type=count, metavar="N", help="only this page")
    parser.json()

    examples = ("highlights 12", "highlights 12 --quote 2")
    parser = commands.add("highlights", _highlights, "list what you marked in a paper's PDFs", *examples)
    parser.paper()
    one = parser.add_mutually_exclusive_group()
    one.add_argument("--quote", type=count, metavar="N", help="add the Nth to the paper's note")
    one.add_argument("--remove", type=count, metavar="N", help="take the Nth out of the library")
    parser.json()

    parser = commands.add("attach", _attach, "give a paper a file, or take one off", "attach 12 slides.pdf")
    parser.paper()
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--remove", action="store_true", help="take it off the paper; it is not deleted")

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


def _read(context: Context, args: Namespace) -> None:
    pages = dict(enumerate(context.library.pdfs.pages(args.paper), 1))
    if args.page is not None:
        if args.page not in pages:
            raise ShortlistError(f"There is no page {args.page}. The PDF has {counted(len(pages), 'page')}.")
        pages = {args.page: pages[args.page]}
    if args.json:
        print_json([{"page": number, "paragraphs": paragraphs} for number, paragraphs in pages.items()])
        return
    for number, paragraphs in pages.items():
        say("\n\n".join(map(wrapped, [f"── page {number} ──", *paragraphs])) + "\n")


def _highlights(context: Context, args: Namespace) -> None:
    pdfs = context.library.pdfs
    highlights = pdfs.highlights(args.paper)
    if (number := args.quote if args.remove is None else args.remove) is not None:
        if not 1 <= number <= len(highlights):
            raise ShortlistError(f"There is no highlight {number}. The paper has {len(highlights):,}.")
        (pdfs.quote if args.quote else pdfs.remove_highlight)(args.paper, highlights[number - 1])
        say("Quoted it in the note." if args.quote else "Removed it. The file is not changed.")
    elif args.json:
        print_json([asdict(each) for each in highlights])
    elif highlights:
        print_highlights(highlights)
    else:
        tell("This paper has no highlights. Mark its PDF in any viewer, and save it.")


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
