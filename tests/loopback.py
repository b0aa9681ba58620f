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


def oai(content, at=None):
    return Reply(
        f"""<?xml version="1.0" encoding="UTF-8"?>
<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">
<responseDate>{at or datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}</responseDate><request verb="ListRecords">oai</request>
{content}
</OAI-PMH>""".encode()
    )


def _oai_record(id, title, authors, abstract, category, created, changed, comment):
    people = (name.rpartition(" ") for name in authors)
    return f"""<record><header><identifier>oai:arXiv.org:{id}</identifier><datestamp>{changed}</datestamp></header>
<metadata><arXiv xmlns="http://arxiv.org/OAI/arXiv/"><id>{id}</id>
<created>{created}</created><updated>{changed}</updated>
<authors>{"".join(f"<author><keyname>{c}</keyname><forenames>{a}</forenames></author>" for a, _, c in people)}</authors>
<title>{escape(title)}</title><categories>{category}</categories>
{comment and f"<comments>{escape(comment)}</comments>"}
<abstract>{escape(abstract)}</abstract></arXiv></metadata></record>"""


def arxiv_id(number, days_ago=1):
    return f"{datetime.now(UTC) - timedelta(days=days_ago):%y%m}.{number:05}"


class Services:
    PAGE = 3  # records in a page of a listing

    def __init__(self):
        self.clock = Clock()
        self.requests = []
        self.files = {}  # path -> the Reply that it always gets
        self._scripts = defaultdict(deque)
        self._arxiv, self._harvested = {}, {}
        self.works, self.authors, self.preprints = [], [], []  # of OpenAlex, and of bioRxiv and medRxiv
        self.stopped = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.services = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.urls = {name: f"{self.url}/{name}" for name in DEFAULT_URLS}
        self.config = "[services]\n" + "".join(f'{name} = "{url}"\n' for name, url in self.urls.items())
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        """From now on, connections are refused, as when offline."""
        if not self.stopped.is_set():
            self.stopped.set()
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

    def arxiv_paper(
        self, id, title, *, authors=("A. Author",), abstract="", category="cs.LG", days_ago=1.0, held=0, comment=""
    ):
        """It was announced, or last revised, `days_ago`, and submitted `held` days before that."""
        changed = datetime.now(UTC) - timedelta(days=days_ago)
        submitted = changed - timedelta(days=held)
        record = _oai_record(id, title, authors, abstract, category, submitted.date(), changed.date(), comment)
        self._harvested[id] = (str(changed.date()), category, record)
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

    def work(self, id, title, *, author="A1000", cites="", days_ago=1, **fields):
        day = (datetime.now(UTC) - timedelta(days=days_ago)).date()
        person = {"id": f"https://openalex.org/{author}", "display_name": "Ada Lovelace"}
        work = {"id": f"https://openalex.org/{id}", "title": title, "authorships": [{"author": person}], "doi": None}
        work |= {"publication_year": day.year, "publication_date": str(day), "abstract_inverted_index": None}
        self.works.append(work | {"referenced_works": [cites]} | fields)

    def preprint(self, number, title, *, server="biorxiv", category="cell biology", version=1, days_ago=1):
        day = (datetime.now(UTC) - timedelta(days=days_ago)).date()
        row = {"doi": f"10.64898/{number}", "title": title, "authors": "Franklin, R.; Gosling, R. G.", "abstract": "NA"}
        self.preprints.append(row | {"date": str(day), "version": str(version), "category": category, "server": server})

    def _list_records(self, query):
        if "resumptionToken" in query:
            assert query.keys() == {"verb", "resumptionToken"}
            query = json.loads(query["resumptionToken"])
        assert (query["metadataPrefix"], "until" in query) == ("arXiv", False)
        wanted = ".".join(query["set"].split(":")[1:]) or query["set"]
        found = [
            record
            for day, category, record in self._harvested.values()
            if day >= query["from"] and any(f"{each}.".startswith(f"{wanted}.") for each in category.split())
        ]
        if not found:
            return oai('<error code="noRecordsMatch">The combination results in an empty list.</error>')
        start, end = query.get("skip", 0), query.get("skip", 0) + self.PAGE
        token = escape(json.dumps(query | {"skip": end})) if found[end:] else ""
        return oai(f"<ListRecords>{''.join(found[start:end])}<resumptionToken>{token}</resumptionToken></ListRecords>")

    def _works(self, query):
        asked = dict(part.split(":", 1) for part in query["filter"].split(","))
        found = [
            work
            for work in self.works
            if work["publication_date"] >= asked["from_publication_date"]
            and work["authorships"][0]["author"]["id"].endswith(asked.get("authorships.author.id", ""))
            and ("cites" not in asked or set(asked["cites"].split("|")) & set(work["referenced_works"]))
        ]
        assert int(query["per_page"]) <= 100
        start = 0 if query["cursor"] == "*" else int(query["cursor"])
        page = found[start : start + self.PAGE]  # the last page with works still has a cursor
        meta = {"count": len(found), "next_cursor": str(start + self.PAGE) if page else None}
        return Reply(json.dumps({"meta": meta, "results": page}).encode())

    def _details(self, path):
        server, first, last, cursor = path.split("/")[3:]
        found = [row for row in self.preprints if row["server"] == server and first <= row["date"] <= last]
        page = found[int(cursor) : int(cursor) + self.PAGE]
        message = {"status": "ok", "total": str(len(found) + 2)} if page else {"status": "no posts found"}
        return Reply(json.dumps({"messages": [message], "collection": page}).encode())

    def answer(self, request):
        self.requests.append(request)
        if self._scripts[request.path] and (scripted := self._scripts[request.path].popleft()):
            return scripted
        if request.path == "/arxiv/query":
            return self._query(request.query)
        if request.path == "/arxiv_oai":
            return self._list_records(request.query)
        if request.path == "/openalex/works" and "cursor" in request.query:
            return self._works(request.query)
        if request.path == "/openalex/authors":
            return Reply(json.dumps({"results": self.authors}).encode())
        if request.path.startswith("/biorxiv_api/details/"):
            return self._details(request.path)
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
        else:
            wanted = re.findall(r"ti:(\w+)", query["search_query"])
            found = [paper for paper in self._arxiv.values() if all(word in paper[2].lower() for word in wanted)]
        start = int(query.get("start", 0))
        return feed([paper[2] for paper in found[start : start + int(query.get("max_results", 10))]], len(found))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        services, address = self.server.services, urlsplit(self.path)
        request = Request(unquote(address.path), dict(parse_qsl(address.query)), dict(self.headers), services.clock.now)
        reply = services.answer(request)
        if reply.silent:
            services.stopped.wait()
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
