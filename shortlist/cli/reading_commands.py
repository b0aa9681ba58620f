"""Commands for reading a paper: its text, its references, its highlights, questions, and comparing notes."""

import sys
from argparse import Namespace
from dataclasses import asdict

from shortlist.cli.arguments import Commands, Context, count
from shortlist.cli.output import (
    BOLD,
    DIM,
    clear_progress,
    print_highlights,
    print_json,
    print_papers,
    print_table,
    say,
    show_progress,
    styled,
    tell,
    wrapped,
)
from shortlist.errors import ShortlistError
from shortlist.frontend import desktop
from shortlist.frontend.graphics.page_view import show_pages
from shortlist.model import COLOURS
from shortlist.text.display import counted, shortened


def register(commands: Commands) -> None:
    examples: tuple[str, ...] = ("read 12 | less", "read 12 --outline", "read 12 --page 3 --real")
    parser = commands.add("read", _read, "print the text of a paper's PDF, or show a real page", *examples)
    parser.paper()
    parser.add_argument("--page", type=count, metavar="N", help="only this page, counted from 1")
    one = parser.add_mutually_exclusive_group()
    one.add_argument("--outline", action="store_true", help="only the headings")
    one.add_argument("--real", action="store_true", help="show the page as a picture, or else in your viewer")
    parser.json()

    examples = ("references 12", "references 12 --add 7")
    parser = commands.add("references", _references, "list a paper's references, or queue one", *examples)
    parser.paper()
    parser.add_argument("--add", type=count, metavar="N", help="queue the Nth")
    parser.json()

    examples = (
        "highlights 12",
        'highlights 12 --add "the words to mark" --comment why?',
        "highlights 12 -o marked.pdf",
    )
    parser = commands.add("highlights", _highlights, "list, add or change a paper's highlights", *examples)
    parser.paper()
    one = parser.add_mutually_exclusive_group()
    one.add_argument("--add", metavar="TEXT", help="mark these words")
    one.add_argument("--change", type=count, metavar="N", help="give the Nth another comment or colour")
    one.add_argument("--quote", type=count, metavar="N", help="add the Nth to the paper's note")
    one.add_argument("--remove", type=count, metavar="N", help="take the Nth out of the library")
    one.add_argument("-o", "--output", metavar="FILE", help="write a copy of the PDF that has them all")
    parser.add_argument("--page", type=count, metavar="N", help="of the words to mark, counted from 1")
    parser.add_argument("--comment", metavar="TEXT", help="with --add or --change")
    parser.add_argument("--colour", metavar="NAME", help=", ".join(COLOURS))
    parser.force()
    parser.json()
    parser.set_defaults(parser=parser)

    examples = ("ask how do they pick hard negatives", "ask --list Thesis which datasets are used")
    parser = commands.add("ask", _ask, "find the passages of your PDFs that answer a question", *examples)
    parser.words("question", "WORD", "+", "the question")
    one = parser.add_mutually_exclusive_group()
    one.add_argument("--paper", metavar="PAPER", help="only in this paper")
    one.add_argument("--list", metavar="NAME", help="only in this list")
    parser.add_argument("--limit", type=count, default=5, metavar="N", help="at most N passages (5)")
    parser.json()

    more = 'Each line such as "dataset:: ImageNet" in a note fills a column.'
    examples = ("compare --list Thesis", "compare tag:survey -o table.csv")
    parser = commands.add("compare", _compare, "make a table from the notes of a list or search", *examples, more=more)
    parser.query("the papers to compare; without one, the queue")
    parser.add_argument("--list", metavar="NAME", help="a named list, in its order")
    parser.add_argument("--csv", action="store_true", help="print CSV, not Markdown")
    parser.add_argument("-o", "--output", metavar="FILE", help="write to FILE.md or FILE.csv")
    parser.force()


def _show_real_page(context: Context, args: Namespace) -> None:
    library, page = context.library, args.page or 1
    file = library.reader.openable(args.paper).path
    if show_pages(library, file, page) is None:
        say(f"Opened {desktop.open_paper(library.get(args.paper), [file], viewer=context.config.viewer, page=page)}")


def _read(context: Context, args: Namespace) -> None:
    if args.real:
        _show_real_page(context, args)
        return
    document = context.library.reader.document(args.paper)
    if args.outline:
        headings = [document.blocks[number] for number in document.outline]
        if args.json:
            print_json([{"page": each.page, "level": each.level, "text": each.text} for each in headings])
        for each in () if args.json else headings:
            say(f"{document.printed_page(each.page):>5}  {'  ' * (each.level - 1)}{each.text}")
        return
    pages = dict(enumerate(document.pages(), 1))
    if args.page is not None:
        document.check_page(args.page)
        pages = {args.page: pages[args.page]}
    if args.json:
        print_json([{"page": number, "paragraphs": paragraphs} for number, paragraphs in pages.items()])
        return
    for number, paragraphs in pages.items():
        printed = "" if document.printed_page(number) == str(number) else f" (p. {document.printed_page(number)})"
        say("\n\n".join(map(wrapped, [f"── page {number}{printed} ──", *paragraphs])) + "\n")


def _references(context: Context, args: Namespace) -> None:
    entries = context.library.reader.references(args.paper)
    if args.add is not None:
        if not 1 <= args.add <= len(entries):
            raise ShortlistError(f"There is no reference {args.add}. The paper has {len(entries):,}.")
        print_papers([context.library.online.add_reference(entries[args.add - 1], progress=show_progress)], args.json)
    elif args.json:
        print_json([{"text": e.text, "title": e.title, "key": e.paper.key if e.paper else None} for e in entries])
    else:
        rows = ((n, f"✓ {each.paper.key}" if each.paper else "", each.text) for n, each in enumerate(entries, 1))
        print_table(rows, "No list of references was found in this PDF.")


def _change_highlight(context: Context, args: Namespace, number: int) -> None:
    pdfs = context.library.pdfs
    highlights = pdfs.highlights(args.paper)
    if not 1 <= number <= len(highlights):
        raise ShortlistError(f"There is no highlight {number}. The paper has {len(highlights):,}.")
    if args.change:
        print_highlights(
            [pdfs.change_highlight(args.paper, highlights[number - 1], comment=args.comment, colour=args.colour)]
        )
    else:
        (pdfs.quote if args.quote else pdfs.remove_highlight)(args.paper, highlights[number - 1])
        say("Quoted it in the note." if args.quote else "Removed it. The file is not changed.")


def _highlights(context: Context, args: Namespace) -> None:
    pdfs, numbers = context.library.pdfs, [n for n in (args.change, args.quote, args.remove) if n is not None]
    if (args.comment is not None or args.colour) and args.add is None and args.change is None:
        args.parser.error("--comment and --colour go with --add TEXT or --change N")
    if numbers:
        _change_highlight(context, args, numbers[0])
    elif args.add is not None:
        print_highlights(
            [pdfs.add_highlight(args.paper, args.add, args.page, args.comment or "", args.colour or "yellow")]
        )
    elif args.output:
        lost = pdfs.write_annotated(args.paper, args.output, overwrite=args.force)
        say(f"Wrote {args.output}.")
        if lost:
            tell(f"The words of {counted(len(lost), 'highlight')} were not found, so each is a comment on its page.")
    elif args.json:
        print_json([asdict(each) for each in pdfs.highlights(args.paper)])
    elif highlights := pdfs.highlights(args.paper):
        print_highlights(highlights)
        for each in pdfs.lost_highlights(args.paper):
            tell(f"Not in this version of the PDF: “{shortened(each.text, 60)}”")
    else:
        tell("This paper has no highlights. Make one with --add, in the app, or in any viewer.")


def _ask(context: Context, args: Namespace) -> None:
    library = context.library
    papers = library.lists.papers(args.list) if args.list else args.paper
    passages = library.reader.passages(" ".join(args.question), papers, args.limit)
    keys = {paper.id: paper.key for paper in library.papers.get({each.paper_id for each in passages})}
    if args.json:
        print_json([{"key": keys[each.paper_id], **asdict(each)} for each in passages])
        return
    clear_progress()
    for each in passages:
        print(styled(keys[each.paper_id], BOLD), styled(f"p. {each.printed_page}  {each.section}".strip(), DIM))
        say(wrapped(each.text) + "\n")
    if not passages:
        tell("No passage answers that. Only papers with a PDF are asked.")


def _compare(context: Context, args: Namespace) -> None:
    export = context.library.export
    table = export.comparison(export.scope(" ".join(args.query), list_name=args.list))
    if args.output:
        export.write_comparison(args.output, table, overwrite=args.force)
        tell(f"Wrote {counted(len(table.rows))} and {counted(len(table.columns), 'column')} to {args.output}.")
    else:
        sys.stdout.write(table.as_csv() if args.csv else table.as_markdown())
