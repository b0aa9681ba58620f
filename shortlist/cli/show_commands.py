"""Commands that show papers, and lead from some to others."""

from argparse import Namespace
from dataclasses import asdict

from shortlist.cli.arguments import Commands, Context, count
from shortlist.cli.output import (
    BLUE,
    BOLD,
    DIM,
    YELLOW,
    print_highlights,
    print_json,
    print_paper,
    print_papers,
    print_table,
    say,
    show_progress,
    styled,
    tell,
    width,
)
from shortlist.errors import ShortlistError
from shortlist.frontend.charts import cells, charts, drawn
from shortlist.frontend.desktop import MissingFile, open_page, open_paper
from shortlist.system.log import logged
from shortlist.text.display import counted, one_line, shortened
from shortlist.text.metadata.citations import printed_in

_SHADES = {"new": "·", "dismissed": "░", "later": "▒", "queued": "▓", "reading": "▓", "read": "█"}


def register(commands: Commands) -> None:
    parser = commands.add("show", _show, "show one paper in full", "show deeptage2025", "show 12 --json")
    parser.paper()
    parser.json()
    parser = commands.add("open", _open, "open a paper's PDF, else its page", "open 12", "open 12 --page 4")
    parser.paper()
    parser.add_argument("--page", type=count, default=1, metavar="N", help="for the `viewer` of config.toml")
    parser.add_argument("--web", action="store_true", help="open its web page, even if it has a PDF")

    examples = ("suggest venue:icml", 'suggest --interests "spiking networks, protein design"')
    parser = commands.add("suggest", _suggest, "the new papers that you are likeliest to want", *examples)
    parser.query("where to look")
    parser.add_argument("--list", metavar="NAME", help="the papers that suit this list, by its papers and description")
    parser.add_argument("--interests", metavar="TEXT", help="set your interests, separated by commas")
    parser.limit(10)
    parser.json()

    parser = commands.add("similar", _similar, "the papers most like one, or several", "similar deeptage2025")
    parser.papers()
    parser.limit(10)
    parser.json()

    more = "The first run downloads a model of 23 MB from Hugging Face. No text leaves this machine.\n"
    more += "It can be stopped at any time, and goes on from there."
    examples = ("embed", "embed venue:icml year:2025")
    parser = commands.add("embed", _embed, "let papers be found by meaning", *examples, more=more)
    parser.query("the papers; without one, all")
    parser.json()

    parser = commands.add(
        "stats", _stats, "charts and main topics, of the library or a search", "stats", "stats diffusion"
    )
    parser.query()
    parser.json()


def _show(context: Context, args: Namespace) -> None:
    paper = context.library.get(args.paper)
    if args.json:
        print_json(paper.as_json())
    else:
        library = context.library
        highlights, has = library.pdfs.highlights(paper), library.papers.links(paper)
        facts = {
            "pdf": ", ".join(f"{path} (missing)" if path in has.missing else path for path in has.files),
            "comment": paper.details.get("comment", ""),
            "doubt": has.doubt,
            "lists": ", ".join(has.lists),
            "old keys": " ".join(has.former_keys),
            "links to": " ".join(each.key for each in library.notes.links(paper)),
            "links in": " ".join(each.key for each in library.notes.backlinks(paper)),
            "cites": " ".join(each.key for each in library.pdfs.references(paper)),
            "cited by": " ".join(each.key for each in library.pdfs.citing(paper)),
        }
        print_paper(paper, facts, printed_in(paper))
        if highlights:
            print(f"\n{styled('Highlights', YELLOW)}")
            print_highlights(highlights)


def _open(context: Context, args: Namespace) -> None:
    paper = context.library.get(args.paper)
    files = context.library.pdfs.files(paper)
    try:
        say(open_page(paper) if args.web else open_paper(paper, files, viewer=context.config.viewer, page=args.page))
    except MissingFile as error:
        raise ShortlistError(f"{error} See `shortlist relink`; `open --web` opens the paper's page.") from error


def _suggest(context: Context, args: Namespace) -> None:
    library = context.library
    if args.interests is not None:
        library.triage.set_interests(args.interests)
    papers = library.suggest(" ".join(args.query), args.limit, for_list=args.list)
    print_papers(papers, args.json)
    if args.list is not None:
        with logged(ShortlistError):  # a read-only or busy library still gives suggestions
            library.lists.note_visit(args.list)
    if not papers:
        tell("No new papers are left here. Import more, or widen the search.")
    elif args.list is not None and library.triage.is_cold(args.list):
        tell("This is a varied spread. Add a paper to the list, or describe it, and it will learn.")
    elif args.list is None and library.triage.is_cold():
        tell("This is a varied spread. Queue or dismiss a few papers, or give --interests, and it will learn.")


def _similar(context: Context, args: Namespace) -> None:
    print_papers(context.library.similar(context.ids(args), args.limit), args.json)


def _embed(context: Context, args: Namespace) -> None:
    embedded = context.library.embed(" ".join(args.query), show_progress)
    status = context.library.housekeeping.model_status()
    if args.json:
        print_json(status._asdict() | {"added": embedded})
    else:
        say(f"Embedded {counted(embedded)}; {status.embedded:,} of {status.papers:,} can be found by meaning.")


def _stats(context: Context, args: Namespace) -> None:
    library, query = context.library, " ".join(args.query)
    stats, topics = library.stats.summary(query), library.stats.topics(query)
    if args.json:
        print_json(asdict(stats) | {"topics": [asdict(topic) for topic in topics]})
        return
    say(" · ".join([counted(stats.papers), *(f"{n:,} {status}" for status, n in stats.statuses.items() if n)]))
    room = max(10, min(width(), 90) - 42)
    for chart in charts(stats):
        print(f"\n{styled(chart.title, BOLD)}")
        labels = [shortened(one_line(bar.label), 20) for bar in chart.bars]
        for label, bar in zip(labels, chart.bars, strict=True):
            stacked = "" not in bar.parts
            shape = (
                "".join(_SHADES[s] * n for s, n in cells(bar.parts, room).items())
                if stacked
                else drawn(bar.parts[""], room)
            )
            print(f"  {label:<{max(map(len, labels))}}  {styled(shape, BLUE)} {bar.figure}")
        if not chart.bars:
            print(f"  {styled(chart.if_empty, DIM)}")
        elif "" not in chart.bars[0].parts:
            print(f"  {styled('▒ later  ▓ in the queue  █ read  ░ dismissed  · new', DIM)}")
    if topics:
        print(f"\n{styled('Main topics', BOLD)}")
        print_table(((f"{topic.papers:,}", topic.label, topic.query) for topic in topics), "")
