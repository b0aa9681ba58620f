"""arXiv's daily e-mail, pasted as text or saved as a message."""

import re
from collections.abc import Iterator
from email import message_from_string

from shortlist.importers.readers import arxiv
from shortlist.importers.record import Record, Skip
from shortlist.importers.source import Source

_START = re.compile(r"^\\\\ ?\n(?=arXiv:|Paper: )", re.MULTILINE)
_FIELD = re.compile(r"^([A-Z][\w-]{1,20}): (.*)", re.MULTILINE)


def recognises(source: Source) -> bool:
    is_encoded_message = "Content-Transfer-Encoding:" in source.head and "daily Subj-class mailing" in source.head
    return is_encoded_message or bool(_START.search(source.head))


def _body(source: Source) -> str:
    if "Content-Transfer-Encoding:" not in source.head:
        return source.text
    plain = (part for part in message_from_string(source.text).walk() if part.get_content_type() == "text/plain")
    content = next((part.get_payload(decode=True) for part in plain), None)
    return Source(source.name, content=content).text if isinstance(content, bytes) else source.text


def read(source: Source) -> Iterator[Record | Skip]:
    for number, entry in enumerate(_START.split(_body(source))[1:], 1):
        heading, _, rest = entry.partition("\n\\\\")
        abstract = "" if rest.startswith(" (") else rest.partition("\n\\\\")[0]  # a replacement has none
        fields = dict(_FIELD.findall(re.sub(r"\n +", " ", heading)))
        record = Record(
            f"entry {number}",
            title=fields.get("Title", ""),
            abstract=abstract,
            authors=arxiv.authors(fields.get("Authors") or fields.get("Author", "")),
            doi=fields.get("DOI", ""),
            keywords=fields.get("Categories", "").split(),
            original=fields | {"Abstract": abstract},
        )
        yield arxiv.preprint(record, heading.partition("\n")[0].replace("Paper: ", "arXiv:"))
