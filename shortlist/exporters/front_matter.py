"""Updating some properties of a note's YAML front matter, and leaving every other line as the user typed it."""

import json
import re
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

import yaml

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?P<yaml>(?:.*\n)*?)---[ \t]*(?:\n|$)")
_COMMENT = re.compile(r"(?:^|\s)(#.*)", re.MULTILINE)
SHARED_LISTS = ("tags", "aliases")  # the user's items and the library's live side by side


def digest(value: object) -> str:
    """Short, and the same however Obsidian quotes the value."""
    plain = [str(item) for item in value] if isinstance(value, list) else str(value)
    return blake2b(json.dumps(plain).encode(), digest_size=4).hexdigest()


def digests(properties: Mapping[str, Any]) -> dict[str, str]:
    """What to remember of `properties`, to tell later which ones the user has changed."""
    return {
        name: " ".join(map(digest, value)) if name in SHARED_LISTS else digest(value)
        for name, value in properties.items()
    }


def _dumped(properties: Mapping[str, Any]) -> str:
    return yaml.safe_dump(dict(properties), allow_unicode=True, sort_keys=False, width=2**30) if properties else ""


def _wanted(name: str, present: Any, new: Any, written: str | None) -> Any:
    """The value that a property should have now. None for no value."""
    if name in SHARED_LISTS:
        items = present if isinstance(present, list) else [present] if present else []
        if name == "tags" and isinstance(present, str):
            items = present.replace(",", " ").split()
        theirs = [item for item in items if digest(item) not in (written or "").split() and item not in (new or ())]
        return [*(new or ()), *theirs] or None
    return new if not present or digest(present) == written else present


def _merged(source: str, new: Mapping[str, Any], written: Mapping[str, str]) -> str:
    root = yaml.compose(source, yaml.BaseLoader)
    if root is None:
        return source + _dumped(new)
    if not isinstance(root, yaml.MappingNode) or root.flow_style:
        return source
    present = yaml.load(source, yaml.BaseLoader)  # every scalar as text, and nothing is run
    starts = [key.start_mark.index for key, _ in root.value]
    pieces = [source[: starts[0]]]
    for (key, _), start, end in zip(root.value, starts, [*starts[1:], len(source)], strict=True):
        name, lines = key.value, source[start:end]
        if name in new or name in written:
            wanted = _wanted(name, present[name], new.get(name), written.get(name))
            if wanted is None or digest(wanted) != digest(present[name]):
                comments = [text for text in _COMMENT.findall(lines) if text.rstrip("\"'") not in str(present[name])]
                lines = _dumped({} if wanted is None else {name: wanted}) + "".join(f"{text}\n" for text in comments)
        pieces.append(lines)
    merged = "".join(pieces) + _dumped({name: value for name, value in new.items() if name not in present})
    yaml.compose(merged, yaml.BaseLoader)  # it may have held an anchor that another property uses
    return merged


def updated(note: str, new: Mapping[str, Any], written: Mapping[str, str]) -> str:
    """`note` with the `new` properties, but for those that the user has changed since they were `written`."""
    found = _FRONT_MATTER.match(note)
    if not found:
        return f"---\n{_dumped(new)}---\n{note}" if new else note
    try:
        merged = _merged(found["yaml"], new, written)
    except (yaml.YAMLError, RecursionError):
        return note  # what cannot be read cannot be changed safely
    return note[: found.start("yaml")] + merged + note[found.end("yaml") :]
