"""The manual keeps up with the program."""

import argparse
import ast
import dataclasses
import re
import shlex
import tomllib
from pathlib import Path

import pytest

import shortlist
from shortlist.cli.main import build_parser, main
from shortlist.frontend import config
from shortlist.frontend.actions import ACTIONS, UNLISTED
from shortlist.search.query import FIELDS
from shortlist.tui.keymap import Keymap

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def block(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands(parser, start=""):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield f"{start}{name}"
                yield from commands(inner, f"{start}{name} ")


def test_every_command_is_documented():
    names = list(commands(build_parser()))
    assert "list remark" in names
    assert [name for name in names if not re.search(rf"`{name}[ `]", page("usage"))] == []


@pytest.mark.parametrize(("name", "action"), ACTIONS.items(), ids=ACTIONS)
def test_every_key_is_documented_beside_its_action(name, action):
    (row,) = (
        line
        for line in page("usage").splitlines()
        if f"`{name}`" in line.rpartition(" | ")[2] and line.count(" | ") == 2
    )
    assert (f"`{action.keys}`" if action.keys else "none" if action in UNLISTED else "palette") in row.split(" | ")[0]


def test_every_field_of_the_query_language_is_documented():
    assert [field for field in FIELDS if f"`{field}:" not in page("searching")] == []


def test_the_python_interface_is_documented_and_its_examples_print_what_they_say(
    tmp_path, monkeypatch, capsys, services
):
    records = (shortlist.Paper, shortlist.Results, shortlist.ImportReport)
    assert [f.name for r in records for f in dataclasses.fields(r) if f"`{f.name}`" not in page("python")] == []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("shortlist.online.services.DEFAULT_URLS", services.urls)
    services.conference("colt", 2025, ["A Tight Bound"])
    services.arxiv_paper("1706.03762", "Attention Is All You Need", days_ago=3000)
    names = {}
    for example in block(page("python"), "python"):
        exec(example, names)
        assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", example)


def test_few_imports_stand_inside_functions():
    inside = [
        (path.name, node.lineno)
        for top in ("shortlist", "db", "tui")
        for path in (ROOT / top).rglob("*.py")
        for function in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef)
        and not (path.name == "facade.py" and "cached_property" in map(ast.unparse, function.decorator_list))
        for node in ast.walk(function)
        if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    assert 0 < len(set(inside)) <= 28, inside


def test_the_readmes_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in block(PAGES[ROOT / "README.md"], "sh")[1].splitlines():
        assert main(shlex.split(line, comments=True)[1:]) == 0, line
    assert "surrogate gradients" in (tmp_path / "reading.md").read_text()


def test_the_example_config_is_valid(write):
    write("config.toml", block(page("configuration"), "toml")[0])
    loaded = config.load(config.config_path())
    assert (loaded.theme, Keymap(loaded.keys).shown(ACTIONS["queue"])) == ("light", "z")


def test_links_between_pages_lead_somewhere():
    for path, text in PAGES.items():
        for target, heading in re.findall(r"\]\(([\w/.]*)(?:#([\w-]+))?\)", re.sub(r"(?s)```.*?```|`.*?`", "", text)):
            file = (path.parent / target).resolve() if target else path
            assert file.exists(), (path.name, target)
            assert not heading or f"# {heading.replace('-', ' ')}\n" in file.read_text(encoding="utf-8").lower()


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {
        path.parent.relative_to(ROOT)
        for top in ("shortlist", "db", "tui", "seeds")
        for path in (ROOT / top).rglob("__init__.py")
    }
    assert {"shortlist"} | {
        "shortlist." + ".".join(f.parts).removeprefix("shortlist.") for f in folders if f.parts != ("shortlist",)
    } == set(listed)
