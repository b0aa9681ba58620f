"""The browser's button, played against the real server on loopback."""

import http.client
import json
import socket
from contextlib import closing
from pathlib import Path

import pytest
from driving import using
from pdf_writer import pdf, study

from shortlist import Library, ShortlistError, limits
from shortlist.connector.server import Connector

EXTENSION = {"User-Agent": "Mozilla/5.0", "Origin": "moz-extension://a", "X-Zotero-Connector-API-Version": "3"}
SALT = {"id": "one", "itemType": "journalArticle", "title": "Salt in estuaries", "DOI": "10.5555/salt"}


def send(port, name, body, headers=EXTENSION):
    """The status and the JSON of the reply, or None if there is no reply."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as link:
        link.request("POST", f"/connector/{name}", body if isinstance(body, bytes) else json.dumps(body), headers)
        try:
            reply = link.getresponse()
        except ConnectionError:
            return None
        assert reply.getheader("X-Zotero-Version") and not reply.getheader("Access-Control-Allow-Origin")
        return reply.status, json.loads(reply.read() or "null")


class Browser:
    def __init__(self, library):
        self.failures = []
        self.server = Connector(library, 0, lambda papers: None, self.failures.append)
        self.port = self.server.port

    def __call__(self, name, body, **metadata):
        return send(self.port, name, body, EXTENSION | ({"X-Metadata": json.dumps(metadata)} if metadata else {}))

    def save(self, *items, session="s", **more):
        return self("saveItems", {"sessionID": session, "items": items, **more})

    def choose(self, name, tags=(), note=""):
        target = next(each["id"] for each in self("getSelectedCollection", {})[1]["targets"] if each["name"] == name)
        assert self("updateSession", {"sessionID": "s", "target": target, "tags": tags, "note": note}) == (200, {})


@pytest.fixture
def browser(library):
    (browser := Browser(library)).server.start()
    yield browser
    browser.server.stop()


def test_a_save_with_its_pdf_and_its_choice_is_one_step_and_is_backed_up(library, browser, tmp_path):
    library.lists.create("Thesis")
    assert (
        browser.save(SALT | {"tags": [{"tag": "Brine"}], "notes": [{"note": "<blockquote>Salt rises.</blockquote>"}]})[
            0
        ]
        == 201
    )
    for _ in range(2):
        assert (
            browser("saveAttachment?sessionID=s", study(), parentItemID="one", contentType="application/pdf")[0] == 201
        )
    browser.choose("Thesis", ["To Read"], "n < 30?<br>Ask.")
    (paper,) = library.queue()
    assert (paper.keywords, paper.tags, paper.note) == (("Brine",), ("to-read",), "> Salt rises.\n\nn < 30?\nAsk.")
    assert (library.lists.holding(paper), library.pdfs.files(paper)) == (
        ["Thesis"],
        [f"{library.path}.pdfs/Salt in estuaries.pdf"],
    )
    library.backup(tmp_path / "backup.db")
    assert library.undo() == "save “Salt in estuaries” from the browser"
    assert (library.papers.count(), library.housekeeping.last_step().label) == (0, "create the list Thesis")
    Path(paper.pdf).unlink()
    Library.restore(library.path, tmp_path / "backup.db")
    assert Path(paper.pdf).read_bytes() == study()


def test_a_changed_choice_takes_back_only_its_own_and_never_what_the_user_has_edited(library, browser, add):
    (known,) = add({"title": "Salt", "doi": SALT["DOI"], "tags": ["mine"], "note": "Mine.", "status": "reading"})
    library.lists.add("Thesis", known)
    library.lists.create("Seminar")
    browser.save(SALT)
    browser.choose("Thesis", ["mine", "typo"], "First")
    browser.choose("Seminar", [], "Second")
    assert (library.get(1).tags, library.get(1).note, library.get(1).status) == (
        ("mine",),
        "Mine.\n\nSecond",
        "reading",
    )
    library.set_note(known, "Mine.\n\nSecond, and more")
    browser.choose("shortlist", [], "Third")
    assert (library.lists.holding(known), library.get(1).note) == (["Thesis"], "Mine.\n\nSecond, and more\n\nThird")


def test_an_item_is_mapped_as_from_zotero_and_loses_the_campus_proxy(library, browser):
    thesis = {"itemType": "thesis", "title": "On ice", "university": "Cold College", "thesisType": "Bachelor's thesis"}
    creators = [{"lastName": "Ice Board", "fieldMode": 1, "creatorType": "author"}]
    link = {"url": "https://www-ice-example.proxy.example/a/1", "creators": creators}
    browser.save(thesis | link, proxy={"scheme": "%h.proxy.example/%p"})
    paper = library.get(1)
    assert (paper.url, paper.authors, paper.details["school"]) == (
        "https://www.ice.example/a/1",
        ("Ice Board",),
        "Cold College",
    )
    assert "Bachelor's thesis" in library.export.text(format="bibtex")


def test_a_page_a_scan_and_a_citation_file_are_saved(library, browser, write):
    browser("saveSnapshot", {"sessionID": "a", "url": "https://example.org/", "title": "A blog"})
    browser(
        "saveStandaloneAttachment?sessionID=b",
        pdf([[]]),
        title="=?UTF-8?Q?../=C3=9Cber_Eis?=",
        contentType="application/pdf",
    )
    ris = f"TY  - JOUR\nTI  - Seals\nL1  - {write('private.pdf', study())}\nER  - \n".encode()
    assert browser("import?session=c", ris) == (201, [{"title": "Seals", "itemType": "journalArticle"}])
    assert [(each.title, each.pdf) for each in library.queue()] == [
        ("A blog", None),
        ("../Über Eis", f"{library.path}.pdfs/Über Eis.pdf"),
        ("Seals", None),
    ]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://pages.example"},
        {"User-Agent": "Mozilla/5.0"},
        EXTENSION | {"Origin": "https://pages.example"},
        EXTENSION | {"Host": "127.0.0.1.pages.example"},
    ],
)
def test_a_web_page_neither_writes_nor_learns(library, browser, headers):
    for name, body in (("saveItems", {"sessionID": "s", "items": [SALT]}), ("getSelectedCollection", {})):
        assert send(browser.port, name, body, headers) in (None, (400, {"error": "INVALID_HOST"}))
    assert (library.papers.count(), browser.server.server_address[0]) == (0, "127.0.0.1")


def test_bad_and_slow_requests_cost_nothing_and_block_nobody(library, browser):
    with socket.create_connection(("127.0.0.1", browser.port)) as slow:
        slow.sendall(b"POST /connector/saveItems HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{")
        assert [browser.save(SALT)[0], browser.save(SALT)[0], browser("saveItems", b"[")[0]] == [201, 409, 400]
    assert browser("updateSession", {"sessionID": "x", "target": "L1"}) == (400, {"error": "SESSION_NOT_FOUND"})
    assert (
        browser("saveAttachment?sessionID=s", b"<html>Log in", parentItemID="one", contentType="application/pdf")[0]
        == 400
    )
    assert send(browser.port, "import", b"", EXTENSION | {"Content-Length": str(limits.FILE_BYTES + 1)})[0] == 413
    assert (library.papers.count(), library.pdfs.files(1), len(browser.failures)) == (1, [], 2)


def test_a_taken_port_names_the_cure(library, browser):
    with pytest.raises(ShortlistError, match=rf"Port {browser.port}.*connector\.url"):
        Connector(library, browser.port, print, print)


async def test_the_app_listens_only_once_it_is_turned_on_and_shows_a_save_at_once(samples):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    async with using(samples) as user:
        await user.type("<ctrl+p>", "browser", "<enter>", str(port), "<enter>")
    with pytest.raises(ConnectionRefusedError):
        send(port, "ping", {})
    async with using(samples) as user:
        await user.until(lambda: user.app.controller.connector)
        assert (await user.app.controller.run_thread(send, port, "saveItems", {"sessionID": "s", "items": [SALT]}))[
            0
        ] == 201
        await user.until(lambda: "Saved “Salt in estuaries”" in user.screen and "Queue 1" in user.screen)
        await user.type("<ctrl+p>", "browser", "<enter>", "y")
        with pytest.raises(ConnectionRefusedError):
            send(port, "ping", {})


def test_undoing_a_save_that_merged_takes_its_words_out_of_the_note(library, browser, add):
    title = "Salt in the estuaries of cold northern rivers"
    add({"title": title, "authors": ["Emmy Noether", "Ada Lovelace"], "year": 2014, "note": "mine"})
    author = {"lastName": "Noether", "firstName": "Emmy", "creatorType": "author"}
    item = {"itemType": "journalArticle", "title": title, "date": "2014", "creators": [author]}
    browser.save(item | {"notes": [{"note": "<blockquote>Salt rises.</blockquote>"}]})
    browser("updateSession", {"sessionID": "s", "target": "L1", "tags": [], "note": "From the pop-up"})
    assert (library.papers.count(), library.papers.links(1).merges) == (1, 1)
    library.undo()
    assert library.get(1).note == "mine"
    library.redo()
    assert library.get(1).note == "mine\n\n---\n\n> Salt rises.\n\nFrom the pop-up"
