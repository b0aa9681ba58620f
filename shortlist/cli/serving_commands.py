"""The two doors that stay shut until the user opens them: the browser's button, and an assistant."""

import signal
import sys
from argparse import Namespace
from contextlib import suppress
from importlib.util import find_spec

from shortlist.cli.arguments import Commands, Context, count
from shortlist.cli.output import say, tell
from shortlist.connector import PORT
from shortlist.connector.server import Connector
from shortlist.errors import ShortlistError
from shortlist.model import Paper


def register(commands: Commands) -> None:
    more = "Install the Zotero Connector in your browser, and quit Zotero. Its button then saves here, with the PDF."
    parser = commands.add("connector", _connector, "let the browser's Zotero button save here", "connector", more=more)
    parser.add_argument("--port", type=count, default=PORT, metavar="N", help=f"on 127.0.0.1 ({PORT})")

    more = "An assistant's client starts this itself. What the assistant reads goes to its provider."
    parser = commands.add("mcp", _mcp, "serve the library to an assistant, over MCP", "mcp --allow-writes", more=more)
    parser.add_argument("--allow-writes", action="store_true", help="let it add to notes, tag, mark and list papers")


def _connector(context: Context, args: Namespace) -> None:
    def saved(papers: list[Paper]) -> None:
        with suppress(OSError):  # a paper is saved even if nobody is reading
            for paper in papers:
                say(f"Saved {paper.key}: {paper.title}")
            sys.stdout.flush()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Connector(context.library, args.port, saved, tell) as server:
        tell(f"The browser's Zotero button now saves here (port {server.port}). Ctrl+C stops that.")
        server.serve_forever()


def _mcp(context: Context, args: Namespace) -> None:
    if not find_spec("mcp"):
        raise ShortlistError('This needs the mcp package. In shortlist\'s folder, run: pip install ".[mcp]"')
    from shortlist.mcp.server import serve

    serve(context.library, allow_writes=args.allow_writes)
