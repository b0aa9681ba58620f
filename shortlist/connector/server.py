"""The server: it listens on this machine alone, and answers the extension and no web page."""

import json
import re
import sys
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl

from shortlist import limits
from shortlist.connector.calls import Answer, Calls, Mistake, Request
from shortlist.errors import ShortlistError, reason
from shortlist.library import Library
from shortlist.library.records import Busy
from shortlist.model import Paper
from shortlist.system.log import unexpected, write_error

_API = "X-Zotero-Connector-API-Version"
_ZOTERO_VERSION = "7.0.30"  # without one, the extension turns to zotero.org
_THIS_MACHINE = re.compile(r"(?i)(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?")


class _Handler(BaseHTTPRequestHandler):
    server: "Connector"
    timeout = 30  # seconds of silence. Each request has a thread of its own

    def log_message(self, format: str, *args: object) -> None:
        """What the user browses is never written down."""

    def _is_from_a_page(self) -> bool:
        """A page can send the API's header only with our leave, and we give none."""
        origin, agent = self.headers.get("Origin"), self.headers.get("User-Agent", "")
        is_from_a_browser = origin is not None or agent.startswith("Mozilla/")
        return (is_from_a_browser and _API not in self.headers) or (origin or "").startswith(("http:", "https:"))

    def _body(self) -> bytes:
        if not re.fullmatch(r"[0-9]{1,15}", stated := self.headers.get("Content-Length", "0")):
            raise Mistake("LENGTH_NOT_PROVIDED")
        if int(stated) > limits.FILE_BYTES:
            self.server.failed(
                f"The browser sent more than {limits.FILE_BYTES // limits.MB} MB, so that was not saved."
            )
            raise Mistake("TOO_LARGE", 413)
        if len(body := self.rfile.read(int(stated))) < int(stated):
            raise Mistake("CUT_OFF")
        return body

    def _answer(self) -> Answer:
        path, _, query = self.path.partition("?")
        try:
            if not _THIS_MACHINE.fullmatch(self.headers.get("Host", "")):
                raise Mistake("INVALID_HOST")
            request = Request(dict(parse_qsl(query)), self._body(), self.headers.get("X-Metadata"))
            call = self.server.calls.by_name.get(path.removeprefix("/connector/"))
            return call(request) if call and self.command == "POST" else (404, None)
        except Mistake as mistake:
            return mistake.status, {"error": mistake.code}
        except ShortlistError as error:
            self.server.failed(str(error))
            return 503 if isinstance(error, Busy) else 400, {"error": "NOT_SAVED"}
        except (TimeoutError, ConnectionError):
            raise
        except Exception as error:
            self.server.failed(unexpected(error))
            return 500, {"error": "NOT_SAVED"}

    def do_POST(self) -> None:
        if self._is_from_a_page():
            return
        status, value = self._answer()
        body = b"" if value is None else json.dumps(value).encode()
        self.send_response(status)
        self.send_header("X-Zotero-Version", _ZOTERO_VERSION)
        self.send_header(_API, "3")
        self.send_header("Content-Type", "application/json" if body else "text/plain")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_OPTIONS = do_POST


class Connector(ThreadingTCPServer):
    """`saved` is told of each save's papers, and `failed` of each failure, from the thread of its request."""

    daemon_threads, request_queue_size = True, 64
    allow_reuse_address = sys.platform != "win32"  # there it would share a port that Zotero has

    def __init__(
        self, library: Library, port: int, saved: Callable[[list[Paper]], object], failed: Callable[[str], object]
    ) -> None:
        self.calls, self.failed = Calls(library, saved), failed
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OverflowError as error:
            raise ShortlistError(f"{port} is not a port. Give a number up to 65535.") from error
        except OSError as error:
            raise ShortlistError(
                f"Port {port} cannot be had ({reason(error)}). Quit Zotero, or give another with --port and set "
                "connector.url to http://127.0.0.1:PORT/ in the extension's Config Editor."
            ) from error
        self.port: int = self.server_address[1]

    def handle_error(self, request: object, client_address: object) -> None:
        """A client that has gone is no news for the user."""
        if error := sys.exception():
            write_error(error)

    def start(self) -> None:
        """Answer in the background."""
        threading.Thread(target=self.serve_forever, args=[0.1], name="connector", daemon=True).start()

    def stop(self) -> None:
        self.shutdown()
        self.server_close()
