"""Commands for writing a paper: its bibliography, and picking a citation from an editor."""

import time
from argparse import Namespace
from contextlib import suppress

from shortlist.cli.arguments import Commands, Context
from shortlist.cli.export_commands import to_clipboard
from shortlist.cli.output import print_json, say, tell
from shortlist.errors import ShortlistError
from shortlist.library.records import BibliographyReport, Snippet
from shortlist.system.files import stamp_of
from shortlist.text.display import counted

WATCH_SECONDS = 0.5
_FORMATS = {"keys": Snippet.KEY, "latex": Snippet.CITE, "pandoc": Snippet.PANDOC, "typst": Snippet.TYPST}


def register(commands: Commands) -> None:
    more = (
        "Entries that someone else put in the file stay. If a key is unknown, the rest are written and the status is 1."
    )
    examples: tuple[str, ...] = ("bib main.tex -o refs.bib", "bib thesis.qmd appendix.qmd -o refs.bib --watch")
    parser = commands.add("bib", _bib, "write the BibTeX of the papers that a draft cites", *examples, more=more)
    parser.words("drafts", "DRAFT", "+", "LaTeX, Markdown, Quarto or Typst; included files are read too")
    parser.add_argument("-o", "--output", metavar="FILE", help="the .bib file to keep; without one, standard output")
    parser.add_argument("--watch", action="store_true", help="keep it current until Ctrl+C")
    parser.add_argument("--notes", action="store_true", help="put your notes in too")
    parser.json()
    parser.set_defaults(parser=parser)

    more = "Type to search. Tab marks several, Enter prints them, and Esc prints nothing, with status 1."
    parser = commands.add("pick", _pick, "choose papers and print their keys", "pick --cite", "pick spiking", more=more)
    parser.query("what to start from")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--format", choices=_FORMATS, default="keys")
    how.add_argument("--cite", dest="format", action="store_const", const="latex", help=r"print \cite{...}")
    parser.add_argument("--clipboard", action="store_true", help="copy it too")


def _write(context: Context, args: Namespace) -> BibliographyReport:
    return context.library.export.bibliography(args.drafts, args.output, notes=args.notes)


def _tell(report: BibliographyReport, args: Namespace) -> None:
    if args.json:
        print_json(
            {name: getattr(report, name) for name in ("keys", "unknown", "others", "files", "warnings", "incomplete")}
        )
    elif args.output:
        others = (
            f", and {report.others:,} that {'was' if report.others == 1 else 'were'} there" if report.others else ""
        )
        tell(f"{args.output} has {counted(len(report.keys), 'cited paper')} from the library{others}.")
    elif report.text:
        say(report.text.rstrip())
    for problem in report.problems:
        tell(problem)


def _bib(context: Context, args: Namespace) -> int:
    args.output = None if args.output == "-" else args.output
    if args.watch and not args.output:
        args.parser.error("--watch needs a file to keep: give -o FILE")
    _tell(report := _write(context, args), args)
    if args.watch:
        tell("Watching. Ctrl+C stops.")
        with suppress(KeyboardInterrupt):
            _watch(context, args, report)
        return 0
    return int(bool(report.unknown))


def _watch(context: Context, args: Namespace, report: BibliographyReport) -> None:
    seen, failure = None, ""
    while True:
        time.sleep(WATCH_SECONDS)
        state = [context.library.housekeeping.revision(), *map(stamp_of, (*report.files, args.output))]
        if state == seen:
            continue
        seen = state
        try:
            before, report, failure = report, _write(context, args), ""
        except ShortlistError as error:  # an editor may be in the middle of saving
            if str(error) != failure:
                tell(failure := str(error))
            continue
        if (report.text, report.problems) != (before.text, before.problems):
            _tell(report, args)


def _pick(context: Context, args: Namespace) -> int:
    from shortlist.tui.citation_picker import pick  # no other command but the app needs Textual

    if not (ids := pick(context.library, " ".join(args.query), context.config.theme)):
        return 1
    text = context.library.export.snippet(_FORMATS[args.format], ids)
    if args.clipboard:
        to_clipboard(text)
    say(text)
    return 0
