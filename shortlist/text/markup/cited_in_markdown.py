"""The keys that a draft cites in pandoc's Markdown, Quarto or R Markdown, and the files that it includes."""

import re

from markdown_it import MarkdownIt

from shortlist.text.markup.cited_in_latex import Cited, in_latex

_BLOCKS = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).disable(["inline", "reference"])
_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n")
# What is indented under a footnote or a definition is prose, as under a list's item.
_OPENS_AN_ITEM = re.compile(
    r"(?m)^(?:\[\^[^\]\s]+\]:| {0,2}[:~](?=\s)|(?:#|[a-z]|[ivx]+)[.)](?= )|\((?:[a-z]|\d+)\)(?= ))[ \t]*"
)
_TABLE_RULE = re.compile(r"(?m)^ {0,3}-+(?: +-+)+ *$")  # what is indented under it is a row, and no code
_UNREAD = re.compile(
    r"""(?xsm) <!--.*?(?:-->|\Z) | <(?P<tag>style|script|pre|code)\b.*?(?:</(?P=tag)>|\Z)
    | </?[A-Za-z][\w-]*(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>
    | (?<!`)(?P<ticks>`++)(?:(?!\n\n).){1,2000}?(?<!`)(?P=ticks)(?!`)
    | \$\$[^$]{1,4000}\$\$ | \$(?!\s)[^$\n]{1,600}(?<![\s\\])\$(?!\d)
    | ^\ {0,3}\[[^\]@\n]+\]:[^\n]* | \]\([^)\]\s]*(?:\ "[^"\n]*")?\) | (?:https?://|mailto:)[^\s\]]+
    | (?P<escaped>\\.)"""
)
_KEY = re.compile(r"(?<![\w@])(?<!\w\.)@(?:\{([^\s{}]+)\}|(\w(?:\w|[:.#$%&+?<>~/-](?=\w))*))")
_CROSS_REFERENCE = re.compile(
    r"(?i)(?:fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|nte|tip|wrn|imp|cau)[-:]"
)
_CAPTION = re.compile(
    r"""(?xm) ^[ \t]*(?:\#|//|%%|--)\|[ ]*[\w.-]*cap[ ]*[:=](.*(?:\n[ \t]*(?:\#|//|%%|--)\|(?:[ ]{2}|[ ]-).*)*)
    | \b(?:fig\.(?:sub)?cap|tab\.cap|caption)\ *=\ *("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
)
_INCLUDE = re.compile(r"\{\{<\s*include\s([^<>]+)>\}\}")
_CHILD = re.compile(r"""\bchild *[=:] *(?:c\()?((?:["'][^"'\n]+["'],? *)+)""")


def _prose(source: str) -> tuple[str, list[str]]:
    """`source` without its code, but with its chunks' captions; and the files that its chunks include."""
    front = _FRONT_MATTER.match(source)
    body = _OPENS_AN_ITEM.sub("-   ", source[front.end() if front else 0 :])
    body = _TABLE_RULE.sub("|", body)
    lines, children = body.split("\n"), []
    for token in _BLOCKS.parse(body):
        if token.type in ("fence", "code_block") and token.map and token.info.strip() not in ("{=latex}", "{=tex}"):
            chunk = f"{token.info}\n{token.content}" if token.info.lstrip().startswith("{") else ""
            children += [name for each in _CHILD.findall(chunk) for name in re.findall(r"""["']([^"']+)["']""", each)]
            captions = " ".join(option + argument for option, argument in _CAPTION.findall(chunk))
            lines[slice(*token.map)] = [captions.replace("\\\\", "\\"), *[""] * (token.map[1] - token.map[0] - 1)]
        elif token.type == "fence" and token.map:
            lines[token.map[0]] = lines[token.map[1] - 1] = ""
    return (front[0] if front else "") + "\n".join(lines), children


def in_markdown(source: str) -> Cited:
    prose, children = _prose(source)
    text = _UNREAD.sub(" ", prose)
    keys = [braced or bare for braced, bare in _KEY.findall(text)]
    examples = re.findall(r"(?m)^\(@([\w-]+)\)\s", text)
    includes = [name.strip().strip("\"'") for name in _INCLUDE.findall(source)]
    raw = in_latex(_UNREAD.sub(lambda found: found["escaped"] or " ", prose).replace("%", ""))
    labels = {*examples, *filter(_CROSS_REFERENCE.match, keys)}
    return Cited(keys + raw.keys, includes + children + raw.includes, labels, raw.is_open or "@*" in text)
