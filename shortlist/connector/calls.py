"""The calls that the Zotero Connector makes, each answered through `Library`."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from typing import TYPE_CHECKING, Any

from shortlist.library import Library
from shortlist.model import Paper

if TYPE_CHECKING:
    from shortlist.library.records import Save

_PREFS = {"downloadAssociatedFiles": True, "supportsTagsAutocomplete": True, "canUserAddNote": True}
_NAME = "shortlist"
_SAVES_REMEMBERED = 500
_ITEM_TYPES = {"article": "journalArticle", "inproceedings": "conferencePaper", "book": "book", "online": "webpage"}

Answer = tuple[int, object]  # a status, and JSON or None


class Mistake(Exception):
    """A request that the extension would not make, or that comes too late."""

    def __init__(self, code: str, status: int = 400) -> None:
        self.code, self.status = code, status


def _object(text: bytes | str | None, mistake: str) -> dict[str, Any]:
    try:
        value = json.loads(text or "")
    except (ValueError, RecursionError) as error:
        raise Mistake(mistake) from error
    if not isinstance(value, dict):
        raise Mistake(mistake)
    return value


def _text(fields: Mapping[str, Any], name: str) -> str:
    return str(fields.get(name) or "")


def _decoded(title: str) -> str:
    """A title that is not ASCII comes as one encoded word of an e-mail header."""
    try:
        return str(make_header(decode_header(title))) if title.startswith("=?") else title
    except (HeaderParseError, LookupError, UnicodeError):
        return title


def _described(paper: Paper) -> dict[str, str]:
    return {"title": paper.title, "itemType": _ITEM_TYPES.get(paper.kind or "article", "document")}


@dataclass(frozen=True, slots=True)
class Request:
    query: Mapping[str, str]
    body: bytes
    metadata: str | None  # of a file

    @property
    def fields(self) -> dict[str, Any]:
        return _object(self.body, "INVALID_JSON")

    @property
    def file(self) -> dict[str, Any]:
        return _object(self.metadata, "METADATA_NOT_PROVIDED")


class Calls:
    """`saved` is told of the papers of each save, from the thread that made it."""

    def __init__(self, library: Library, saved: Callable[[list[Paper]], object]) -> None:
        self._library, self._saved, self._lock = library, saved, threading.Lock()
        self._saves: dict[str, Save | None] = {}  # by session; None while it is being stored
        self.by_name: dict[str, Callable[[Request], Answer]] = {
            "ping": lambda request: (200, {"prefs": _PREFS}),  # it may carry the open tab's address, which is not read
            "getSelectedCollection": self._targets,
            "saveItems": self._save_items,
            "saveSnapshot": self._save_page,
            "saveSingleFile": lambda request: (201, None),  # a copy of the page, which is not kept
            "saveAttachment": self._attach,
            "saveStandaloneAttachment": self._save_file,
            "getRecognizedItem": self._recognised,
            "hasAttachmentResolvers": lambda request: (200, False),
            "import": self._import,
            "updateSession": self._choose,
            "delaySync": lambda request: (204, None),
        }

    def _begin(self, session: str, store: Callable[[], Save]) -> list[Paper]:
        with self._lock:
            if session and session in self._saves:
                raise Mistake("SESSION_EXISTS", 409)
            self._saves = dict(list(self._saves.items())[-_SAVES_REMEMBERED:]) | {session: None}
        try:
            save = store()
        except BaseException:
            with self._lock:
                self._saves.pop(session, None)
            raise
        with self._lock:
            self._saves[session] = save
        self._saved(papers := save.papers())
        return papers

    def _save_of(self, fields: Mapping[str, Any]) -> Save:
        if not (session := _text(fields, "sessionID")) or not (save := self._saves.get(session)):
            raise Mistake("SESSION_NOT_FOUND")
        return save

    def _targets(self, request: Request) -> Answer:
        lists = sorted(self._library.browser.lists().items(), key=lambda each: each[1].casefold())
        places = [("L1", _NAME, 0), *((f"C{number}", name, 1) for number, name in lists)]
        return 200, {
            "libraryID": 1,
            "libraryName": _NAME,
            "id": None,
            "name": _NAME,
            **dict.fromkeys(("libraryEditable", "filesEditable", "editable"), True),
            "targets": [{"id": id, "name": name, "level": level, "filesEditable": True} for id, name, level in places],
            "tags": {"L1": [{"tag": tag} for tag in self._library.tags.counts()]},
        }

    def _save_items(self, request: Request) -> Answer:
        items, proxy = (fields := request.fields).get("items"), fields.get("proxy")
        if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
            raise Mistake("INVALID_JSON")
        scheme = _text(proxy, "scheme") if isinstance(proxy, dict) else ""
        self._begin(_text(fields, "sessionID"), lambda: self._library.browser.save_items(items, scheme))
        return 201, None

    def _save_page(self, request: Request) -> Answer:
        session, title, url = (_text(request.fields, name) for name in ("sessionID", "title", "url"))
        self._begin(session, lambda: self._library.browser.save_page(title, url))
        return 201, None

    def _attach(self, request: Request) -> Answer:
        file = request.file
        self._save_of(request.query).attach(_text(file, "parentItemID"), request.body, _text(file, "contentType"))
        return 201, None

    def _save_file(self, request: Request) -> Answer:
        kind, title, url = (_text(request.file, name) for name in ("contentType", "title", "url"))
        self._begin(
            _text(request.query, "sessionID"),
            lambda: self._library.browser.save_file(request.body, kind, _decoded(title), url),
        )
        return 201, {"canRecognize": True}

    def _recognised(self, request: Request) -> Answer:
        papers = self._save_of(request.fields).papers()
        return (200, _described(papers[0])) if papers else (204, None)

    def _import(self, request: Request) -> Answer:
        papers = self._begin(
            _text(request.query, "session"), lambda: self._library.browser.save_citations(request.body)
        )
        return 201, list(map(_described, papers))

    def _choose(self, request: Request) -> Answer:
        save, tags = self._save_of(fields := request.fields), fields.get("tags") or []
        targets: dict[str, int | None] = {"L1": None} | {
            f"C{number}": number for number in self._library.browser.lists()
        }
        if (target := _text(fields, "target")) not in targets:
            raise Mistake("COLLECTION_NOT_FOUND")
        tags = list(map(str, tags)) if isinstance(tags, list) else str(tags).split(",")
        save.choose(targets[target], tags, re.sub(r"<br ?/?>", "\n", _text(fields, "note")))
        return 200, {}
