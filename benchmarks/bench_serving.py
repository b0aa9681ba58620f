"""A save from the browser and a search through MCP, with the corpus loaded, beside the same work from the shell."""

import asyncio
import json
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from statistics import median

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from measuring import Bench, report, seconds
from peers import program

from shortlist import Library
from shortlist.connector.server import Connector

_WORDS = "diffusion retrieval bandit parsing segmentation fairness pruning dialogue robot causal graph".split()
_HEADERS = {"Content-Type": "application/json", "X-Zotero-Connector-API-Version": "3"}


def _save(port: int, title: str) -> None:
    with closing(HTTPConnection("127.0.0.1", port)) as link:
        body = {"sessionID": title, "items": [{"id": "1", "itemType": "journalArticle", "title": title}]}
        link.request("POST", "/connector/saveItems", json.dumps(body), _HEADERS)
        assert link.getresponse().status == 201


async def _searches(arguments: list[str]) -> list[float]:
    times = []
    async with Client(stdio_client(StdioServerParameters(command=sys.executable, args=[*arguments, "mcp"]))) as client:
        for word in _WORDS:
            start = time.perf_counter()
            assert not (await client.call_tool("search", {"query": word})).is_error
            times.append(time.perf_counter() - start)
    return times


def run(bench: Bench) -> None:
    arguments = ["-m", "shortlist", "--library", str(path := bench.library_copy())]
    shell = program(bench.scratch / "home", sys.executable, *arguments)
    with Library.open(path) as library:
        (server := Connector(library, 0, lambda papers: None, print)).start()
        saved = median(seconds(lambda w=word: _save(server.port, f"A saved paper on {w}")) for word in _WORDS)
        server.stop()
    added = median(seconds(lambda w=word: shell("add", f"One more paper about {w}")) for word in _WORDS)
    report("a save from the browser", saved, added, at_most=1 / 2, unit="ms", against="`add` in the shell")
    searched = median(seconds(lambda w=word: shell("search", w)) for word in _WORDS)
    asked = median(asyncio.run(_searches(arguments)))
    report("a search through MCP", asked, searched, at_most=1 / 2, unit="ms", against="in the shell")
