"""A title without what databases and spreadsheets put round it, and with its subtitle."""

import re

_LANGUAGES = """Arabic Bulgarian Chinese Croatian Czech Danish Dutch English Finnish French German Greek Hebrew
    Hungarian Icelandic Italian Japanese Korean Lithuanian Norwegian Persian Polish Portuguese Romanian Russian Serbian
    Slovak Slovene Slovenian Spanish Swedish Thai Turkish Ukrainian""".split()
_LANGUAGE = f"(?:{'|'.join(_LANGUAGES)})"
_DATABASE_NOTE = re.compile(
    rf"""\.?\ ?\[(?:Review|References|\d+\ refs|see\ comments?|(?:Article\ in\ |in\ )?{_LANGUAGE}(?:,\ {_LANGUAGE})*
      | (?:Erratum\ appears|Republished|Reprint|Retraction|Update|Summary\ for\ patients)\ (?:in|from|of)\b
        (?:[^\[\]]|\[[^\[\]]*\])*)\]\.?$""",
    re.VERBOSE,
)
_WRAPPED = re.compile(r'"((?:[^"]|"")+)"|“([^“”]+)”')


def bare_title(title: str) -> str:
    """`title` without quotes round the whole of it, or Ovid's "[Review] [42 refs]" and "[German]" after it."""
    while title.endswith(("]", "].")) and (found := _DATABASE_NOTE.search(title, 1)):
        title = title[: found.start()]
    if title[:1] in '"“' and (found := _WRAPPED.fullmatch(title)):
        return (found[2] or found[1].replace('""', '"')).strip() or title
    return title


def subtitled(title: str, subtitle: str, mark: str = ":") -> str:
    """Both as one, with `mark` between them. A title that has its subtitle already stays as it is."""
    if not title or not subtitle or subtitle.lower() in title.lower():
        return title or subtitle
    return f"{title} {subtitle}" if title.endswith((":", "?", "!", ".")) else f"{title}{mark} {subtitle}"
