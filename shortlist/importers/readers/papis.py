"""papis's info.yaml, one to a folder, and the several documents in a row that it exports."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from shortlist import limits
from shortlist.importers.readers import columns
from shortlist.importers.readers.values import items, text
from shortlist.importers.record import Record, Refused, Skip
from shortlist.importers.source import Source

_OWN_FIELD = re.compile(r"^(?:papis_id|author_list|ref|files|time-added):", re.MULTILINE)
_MOST_ALIASES = 12  # each can double a document


def recognises(source: Source) -> bool:
    is_yaml = source.suffix in (".yaml", ".yml") or _OWN_FIELD.search(source.head)
    return bool(is_yaml and re.search(r"^(?:- |  )?(?:title|abstract|author):", source.head, re.MULTILINE))


def _documents(content: str) -> Iterator[Any]:
    """The YAML documents, with every value as text so that an arXiv id does not turn into a number."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    depth = aliases = 0
    try:
        for event in yaml.parse(content, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            aliases = 0 if isinstance(event, yaml.DocumentStartEvent) else aliases + isinstance(event, yaml.AliasEvent)
            if depth > limits.NESTING or aliases > _MOST_ALIASES:
                raise Refused("its YAML is nested too deep, or has too many aliases. Export it as BibTeX.")
        yield from yaml.load_all(content, loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Refused(f"it is not valid YAML{f' at line {mark.line + 1}' if mark else ''}. Mend it.") from error


def _notes(name: str, folder: Path | None) -> str:
    """The text of the notes file `name` beside info.yaml. A file anywhere else is not read."""
    if not folder or not re.fullmatch(r"[\w .-]{1,100}\.\w{1,9}", name):
        return name
    path = folder / name
    return Source(name, path=path).text if path.is_file() and not path.is_symlink() else ""


def read(source: Source) -> Iterator[Record | Skip]:
    for number, document in enumerate((each for all_ in _documents(source.text) for each in items(all_)), 1):
        if not isinstance(document, dict):
            yield Skip(f"document {number}", "not a list of fields")
            continue
        fields = {name: value for name, value in document.items() if value not in ("null", "~")}
        record = columns.read(fields, f"document {number}", source.folder)
        if isinstance(tags := fields.get("tags"), str) and "," not in tags:
            record.tags = tags.split()
        if record.note == text(fields.get("notes")):
            record.note = _notes(record.note, source.folder)
        record.pdf_url = record.pdf_url or text(fields.get("doc_url"))
        record.own = bool(_OWN_FIELD.search(source.head))
        yield record
