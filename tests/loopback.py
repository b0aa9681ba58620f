"""A server on 127.0.0.1 that plays the outside services, in their documented form.

    def test_something(library, services):
        services.arxiv_paper("1706.03762", "Attention Is All You Need")
        Library.open(path, services=services.urls).online.add(["1706.03762"])

`services.config` is the same addresses as a `[services]` table. In the test's own process, waiting
takes no time (`services.clock` shows how long it would have been), and no other host can be reached.
"""

import json
import re
import socket
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatch
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

import pytest

from shortlist.online import rate_limits
from shortlist.online.services import DEFAULT_URLS

PDF = b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\ntrailer\n<< /Root 1 0 R >>\n%%EOF\n"
CSL_JSON = "application/vnd.citationstyles.csl+json"


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: bool = False  # the connection ends half-way through the body
    silent: bool = False  # nothing is sent until the server stops
    sized: bool = True  # with Content-Length


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    at: float  # on the clock


class Clock:
    """Time that passes only while the client waits."""

    def __init__(self):
        self.now = self.began = time.time()

    def sleep(self, seconds):
        self.now += seconds

    @property
    def waited(self):
        return self.now - self.began


def feed(entries=(), total=0):
    return Reply(
        f"""<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"
      xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
<id>https://arxiv.org/api/query</id><title>arXiv Query</title>
<opensearch:totalResults>{total}</opensearch:totalResults>
{"".join(entries)}
</feed>""".encode()
    )


def _entry(id, title, authors, abstract, category, submitted):
    return f"""<entry><id>http://arxiv.org/abs/{id}v1</id>
<title>{escape(title)}</title><summary>{escape(abstract)}</summary>
<published>{submitted:%Y-%m-%dT%H:%M:%SZ}</published><updated>{submitted:%Y-%m-%dT%H:%M:%SZ}</updated>
<link href="https://arxiv.org/abs/{id}v1" rel="alternate" type="text/html"/>
<link href="https://arxiv.org/pdf/{id}v1" rel="related" type="application/pdf" title="pdf"/>
<category term="{category}"/><arxiv:primary_category term="{category}"/>
{"".join(f"<author><name>{escape(name)}</name></author>" for name in authors)}</entry>"""


class Services:
    def __init__(self):
        self.clock = Clock()
        self.requests = []
        self.files = {}  # path -> the Reply that it always gets
        self._scripts = defaultdict(deque)
        self._arxiv = {}
        self._stopped = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.services = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.urls = {name: f"{self.url}/{name}" for name in DEFAULT_URLS}
        self.config = "[services]\n" + "".join(f'{name} = "{url}"\n' for name, url in self.urls.items())
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        """From now on, connections are refused, as when offline."""
        if not self._stopped.is_set():
            self._stopped.set()
            self._server.shutdown()
            self._server.server_close()

    def script(self, path, *replies):
        """The next requests for `path` get these replies. None stands for the usual one."""
        self._scripts[path].extend(replies)

    def conference(self, name, year, papers):
        """Each paper is a title, or a dict of Paper Copilot's fields."""
        rows = []
        for number, paper in enumerate(papers):
            id = f"{name}{year}n{number}"
            usual = {"id": id, "track": "main", "status": "Poster", "author": "A. Author;B. Author", "abstract": ""}
            usual |= {"site": f"https://openreview.net/forum?id={id}", "keywords": "", "aff": "", "primary_area": ""}
            rows.append(usual | (paper if isinstance(paper, dict) else {"title": paper}))
        self.files[f"/papercopilot/{name}/{name}{year}.json"] = Reply(json.dumps(rows).encode())

    def arxiv_paper(self, id, title, *, authors=("A. Author",), abstract="", category="cs.LG", days_ago=1.0):
        submitted = datetime.now(UTC) - timedelta(days=days_ago)
        self._arxiv[id] = (submitted, category, _entry(id, title, authors, abstract, category, submitted))
        self.files[f"/arxiv_pdf/{id}"] = Reply(PDF)

    def doi_paper(self, doi, title, *, authors=("A. Author",), journal="Nature", year=2015):
        item = {"DOI": doi, "type": "journal-article", "title": title, "container-title": journal}
        item["author"] = [dict(zip(("given", "family"), name.rsplit(" ", 1), strict=True)) for name in authors]
        item["issued"] = {"date-parts": [[year]]}
        self.files[f"/doi/{doi}"] = Reply(status=302, headers={"Location": f"/agency/{len(self.files)}"})
        self.files[self.files[f"/doi/{doi}"].headers["Location"]] = Reply(json.dumps(item).encode())

    def crossref_finds(self, *dois):
        """Every search of Crossref lists these, which `doi_paper` has made."""
        works = [json.loads(self.files[self.files[f"/doi/{doi}"].headers["Location"]].body) for doi in dois]
        listed = {"status": "ok", "message-type": "work-list", "message": {"items": works}}
        self.files["/crossref/works"] = Reply(json.dumps(listed).encode())

    def openalex_finds(self, title, author, *pdf_urls):
        work = {"id": "https://openalex.org/W1", "title": title, "authorships": [{"author": {"display_name": author}}]}
        work["locations"] = [{"pdf_url": url} for url in pdf_urls]
        self.files["/openalex/works"] = Reply(json.dumps({"meta": {"count": 1}, "results": [work]}).encode())

    def answer(self, request):
        self.requests.append(request)
        if self._scripts[request.path] and (scripted := self._scripts[request.path].popleft()):
            return scripted
        if request.path == "/arxiv/query":
            return self._query(request.query)
        if request.path.startswith("/agency/") and request.headers.get("Accept") != CSL_JSON:
            return Reply(b"<html>The publisher's page</html>")
        return self.files.get(request.path, Reply(b"Not Found", 404))

    def _query(self, query):
        if "id_list" in query:
            ids = query["id_list"].split(",")
            for id in ids:
                if not re.fullmatch(r"\d\d(0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+/\d{7}", id):
                    error = f"<id>https://arxiv.org/api/errors#incorrect_id_format_for_{id}</id><title>Error</title>"
                    return Reply(feed([f"<entry>{error}</entry>"], 1).body, 400)
            found = [self._arxiv[id] for id in ids if id in self._arxiv]
        elif query["search_query"].startswith("ti:"):
            wanted = re.findall(r"ti:(\w+)", query["search_query"])
            found = [paper for paper in self._arxiv.values() if all(word in paper[2].lower() for word in wanted)]
        else:
            asked = re.fullmatch(r"cat:(\S+) AND submittedDate:\[(\d{12}) TO (\d{12})\]", query["search_query"])
            found = sorted(
                (
                    paper
                    for paper in self._arxiv.values()
                    if fnmatch(paper[1], asked[1]) and asked[2] <= f"{paper[0]:%Y%m%d%H%M}" <= asked[3]
                ),
                reverse=query.get("sortOrder") != "ascending",
            )
        start = int(query.get("start", 0))
        return feed([paper[2] for paper in found[start : start + int(query.get("max_results", 10))]], len(found))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        services, address = self.server.services, urlsplit(self.path)
        request = Request(unquote(address.path), dict(parse_qsl(address.query)), dict(self.headers), services.clock.now)
        reply = services.answer(request)
        if reply.silent:
            services._stopped.wait()
            return
        with suppress(ConnectionError):  # the client hangs up on a reply that is too large
            self.send_response(reply.status)
            for name, value in (({"Content-Length": len(reply.body)} if reply.sized else {}) | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(reply.body[: len(reply.body) // 2] if reply.cut else reply.body)

    def log_message(self, *message):
        pass


@pytest.fixture
def services(monkeypatch):
    playing, resolve = Services(), socket.getaddrinfo

    def only_loopback(host, *rest, **options):
        if host != "127.0.0.1":
            pytest.fail(f"A test was about to reach {host}.")
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setattr(rate_limits, "sleep", playing.clock.sleep)
    monkeypatch.setattr(rate_limits, "time", lambda: playing.clock.now)
    yield playing
    playing.stop()
