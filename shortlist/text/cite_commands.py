"""The keys that a draft cites, and the files that it includes, in LaTeX, pandoc's Markdown and Quarto, and Typst."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_LATEX_UNREAD = re.compile(
    r"""(?xs) \\begin\{(?P<env>[Vv]erbatim\*?|comment|lstlisting|minted)\}.*?(?:\\end\{(?P=env)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^\sa-zA-Z{\[])[^\n]*?(?P=mark)
    | \\(?:url|href)\{[^{}\n]*\}
    | (?m:^[ \t]*)\\iffalse\b.*?(?:\\else\b|\\fi\b|\Z)
    | (?P<kept>\\[\\%])
    | %[^\n]*\n?[ \t]*"""
)
_LATEX_CITE = re.compile(r"\\([A-Za-z]*[Cc]ite[A-Za-z]*|[a-z]*(?:text|block)cquote|bibentry)\*?")
_NOT_CITING = re.compile(
    r"Declare|At[A-Z]|New|set|.*(?:style|citetext|reset|setup|indexf|indext|delim|font|color|url$)"
)
_ARGUMENT = re.compile(r"\s{0,80}(?:\[(?:[^\[\]{}]|\{[^{}]*\}){0,400}\]|\([^()]{0,400}\)|\{(?P<braced>[^{}]*)\})")
_LATEX_INCLUDE = re.compile(
    r"\\(?:input|include|subfile|InputIfFileExists)\s*\{([^{}#\\]+)\}|\\input\s+([^\s{}\\]+)"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}#\\]*)\}\s*\{([^{}#\\]+)\}"
)

_MARKDOWN_UNREAD = re.compile(
    r"""(?xsm) ^[ \t>]*(?P<fence>```+|~~~+)[^\n`]*\n.*?(?:^[ \t>]*(?P=fence)|\Z)
    | <!--.*?(?:-->|\Z) | (?P<ticks>`+)[^`\n]+(?P=ticks) | \]\([^)\s]*\) | https?://[^\s\]]+ | \\."""
)
_PANDOC_KEY = re.compile(r"(?<![\w@])@(?:\{([^\s{}]+)\}|(\w(?:\w|[:.#$%&+?<>~/-](?=\w))*))")
_CROSS_REFERENCE = re.compile(
    r"(?i)(?:fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|nte|tip|wrn|imp|cau)[-:]"
)

_TYPST_UNREAD = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`]*`|https?://[^\s\"\]]+|/\*.*?(?:\*/|\Z)|//[^\n]*|\\.")
_TYPST_KEY = re.compile(r"""\bcite\(\s*(?:<([^\s<>]+)>|label\("([^"]+)"\))|"@[\w-]+/[^"\n]*"|(?<!\w)@([\w:.-]*[\w-])""")


@dataclass(slots=True)
class Cited:
    keys: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)  # of the draft's own figures and the like, which `@` names too


def _key_lists(text: str, command: re.Match[str]) -> Iterator[str]:
    r"""The arguments that hold keys. `\cites` has several, and `\volcite` has a volume before each."""
    name, at, braced = command[1], command.end(), list[str]()
    has_many, has_volumes = name.endswith("cites"), "volcite" in name.lower()
    while (argument := _ARGUMENT.match(text, at)) and (has_many or len(braced) <= has_volumes):
        at = argument.end()
        braced += [] if argument["braced"] is None else [argument["braced"]]
    yield from braced[1::2] if has_volumes else braced


def in_latex(source: str) -> Cited:
    text = _LATEX_UNREAD.sub(lambda found: " " if found["kept"] else "", source).partition("\\end{document}")[0]
    commands = (command for command in _LATEX_CITE.finditer(text) if not _NOT_CITING.match(command[1]))
    keys = (key.strip() for command in commands for each in _key_lists(text, command) for key in each.split(","))
    includes = [f"{folder}/{name}" if folder else a or b or name for a, b, folder, name in _LATEX_INCLUDE.findall(text)]
    return Cited([key for key in keys if key not in ("", "*") and not re.search(r"[#\\\s]", key)], includes)


def in_markdown(source: str) -> Cited:
    text = _MARKDOWN_UNREAD.sub(" ", source)
    keys = [braced or bare for braced, bare in _PANDOC_KEY.findall(text)]
    examples = re.findall(r"(?m)^\(@([\w-]+)\)\s", text)
    includes = re.findall(r"\{\{<\s*include\s+\"?([^\">]+?)\"?\s*>\}\}", text)
    raw = in_latex(
        _MARKDOWN_UNREAD.sub(lambda found: found[0] if found[0][0] == "\\" else " ", source).replace("%", "")
    )
    return Cited(keys + raw.keys, includes, {*examples, *filter(_CROSS_REFERENCE.match, keys)})


def in_typst(source: str) -> Cited:
    text = _TYPST_UNREAD.sub(" ", source)
    keys = [key for found in _TYPST_KEY.findall(text) for key in found if key]
    labels = re.findall(r"(?<![(,\s])\s*<([\w:.-]+)>", text)
    return Cited(keys, re.findall(r'\b(?:include|import)\s+"([^"@][^"]*\.typ)"', text), set(labels))
