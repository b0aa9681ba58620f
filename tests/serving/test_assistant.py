"""The assistant's tools, through the mcp package's own client."""

import re
import sys

import pytest
from mcp import Client, StdioServerParameters, stdio_client
from pdf_writer import RESULT, study

from shortlist.mcp.server import build
from shortlist.mcp.tools import REPLY_CHARS


@pytest.fixture
def ask(library, write):
    library.import_files(write("lake.pdf", study()))
    library.edit(1, key="lake")

    async def ask(tool, *, fails=False, **arguments):
        async with Client(build(library, allow_writes=True)) as client:
            result = await client.call_tool(tool, arguments)
        assert result.is_error == fails, result.content
        return result.content[0].text

    return ask


async def test_over_stdio_it_offers_only_reading_unless_told(samples, tmp_path):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "shortlist", "--library", str(samples.path), "mcp"]
    )
    with (tmp_path / "errors").open("w") as errors:
        async with Client(stdio_client(command, errors)) as client:
            tools = (await client.list_tools()).tools
            found = await client.call_tool("search", {"query": "spikng venue:iclr"})
    assert sorted(each.name for each in tools) == "cite find_passages get_paper lists read_paper search similar".split()
    assert all(each.annotations.read_only_hint for each in tools)
    assert "deeptage2025" in found.content[0].text


async def test_replies_carry_keys_and_printed_pages(library, ask):
    assert (await ask("find_passages", question="loudest ripples", limit=1)).split("\n") == [
        "lake, p. 214 (file page 3) 3 Results",
        RESULT,
    ]
    assert (await ask("read_paper", paper="lake", page=3)).startswith("lake, page 3 of 3, printed as p. 214")
    assert "2 Method (page 2)" in await ask("read_paper", paper="lake")
    assert "@misc{lake" in await ask("cite", papers=["lake"])


async def test_a_long_note_and_a_long_search_come_whole_in_parts(library, ask, add):
    library.set_note(1, " ".join(f"w{n}" for n in range(9000)))
    words, offset = [], 0
    while offset is not None:
        part = await ask("get_paper", paper="lake", offset=offset)
        assert len(part) < REPLY_CHARS + 100
        words += re.findall(r"\bw\d+", part)
        offset = int(more[1]) if (more := re.search(r"offset=(\d+)", part)) else None
    assert " ".join(words) == library.get(1).note
    add(*({"title": f"Tide {n}", "key": f"tide{n}"} for n in range(70)))
    first, second = (
        await ask("search", query="tide ", limit=999),
        await ask("search", query="tide ", limit=50, offset=50),
    )
    assert ("offset=50" in first, len(set(re.findall(r"tide\d+", first + second)))) == (True, 70)


async def test_each_write_is_one_step_in_the_assistants_name(library, ask):
    library.set_note(1, "Mine.")
    await ask("append_note", paper="lake", text="Theirs.")
    await ask("add_tag", papers=["lake"], tag="ice")
    await ask("set_status", papers=["lake"], status="queued")
    await ask("add_to_list", name="New", papers=["lake"])
    paper = library.get(1)
    assert (paper.note, paper.tags, paper.status, library.lists.holding(1)) == (
        "Mine.\n\nTheirs.",
        ("ice",),
        "queued",
        ["New"],
    )
    assert all(library.undo().startswith("the assistant's") for _ in range(4))
    assert (library.get(1).note, library.lists.all()) == ("Mine.", [])


async def test_mistakes_are_explained_and_no_file_is_read(library, ask, write):
    assert "nobody" in await ask("add_tag", papers=["lake", "nobody"], tag="x", fails=True)
    assert "There is no page 0" in await ask("read_paper", paper="lake", page=0, fails=True)
    assert "by its name" in await ask("cite", papers=["lake"], style=str(write("secret.csl", "")), fails=True)
    assert library.get(1).tags == ()


def test_without_the_extra_one_line_says_how_to_get_it(sh, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    sh("mcp", status=1)
    assert ('".[mcp]"' in sh.err, sh.err.count("\n")) == (True, 1)
