"""The keys that a draft cites, and the files that it includes, in LaTeX, pandoc's Markdown and Quarto, and Typst.

No pattern may scan far and then fail from many starts: reading takes linear time, whatever the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_LATEX_UNREAD = re.compile(
    r"""(?xs) \\begin\{(?P<env>[Vv]erbatim\*?|comment|lstlisting|minted)\}.*?(?:\\end\{(?P=env)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^\sa-zA-Z{\[])[^\n]*?(?:(?P=mark)|(?m:$))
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
_MOST_ARGUMENTS = 300
_LATEX_INCLUDE = re.compile(
    r"\\(?:input|include|subfile|InputIfFileExists)\s*\{([^{}#\\]+)\}|\\input\s+([^\s{}\\]+)"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}#\\]*)\}\s*\{([^{}#\\]+)\}"
)
_LATEX_OPEN_KEY = re.compile(r"^\*$|\w[#\\]|#\d.")  # every key, or one that a macro puts together
_LATEX_LOADS = re.compile(r"(?i)\\@?(?:sub)?(?:input|include(?!graphics|only|pdf|svg)|import\b|file(?!name))")

_MARKDOWN_UNREAD = re.compile(
    r"""(?xsm) ^[ \t>]*(?P<fence>```++|~~~++)[^\n`]*\n.*?(?:^[ \t>]*(?P=fence)|\Z)
    | <!--.*?(?:-->|\Z) | (?<!`)(?P<ticks>`++)[^`\n]++(?P=ticks) | \]\([^)\]\s]*\) | https?://[^\s\]]+ | \\."""
)
_PANDOC_KEY = re.compile(r"(?<![\w@])@(?:\{([^\s{}]+)\}|(\w(?:\w|[:.#$%&+?<>~/-](?=\w))*))")
_CROSS_REFERENCE = re.compile(
    r"(?i)(?:fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|nte|tip|wrn|imp|cau)[-:]"
)

_TYPST_UNREAD = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`]*`|https?://[^\s\"\]]+|/\*.*?(?:\*/|\Z)|//[^\n]*|\\.")
_TYPST_KEY = re.compile(r"""\bcite\(\s*(?:<([^\s<>]+)>|label\("([^"]+)"\))|"@[\w-]+/[^"\n]*"|(?<!\w)@([\w:.-]*[\w-])""")
_TYPST_INCLUDE = re.compile(r'\b(?:include|import)\s+"([^"@][^"]*)"(?!\s*\+)')
_TYPST_LOADS = re.compile(
    r'(?m)(?:^|[#{;=])[ \t]*+(?:include\s|import\s++(?!"@))|\bfull:\s*true|\blabel\((?!"[^"]*"\))'
)


@dataclass(slots=True)
class Cited:
    keys: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)  # of the draft's own figures and the like, which `@` names too
    is_open: bool = False  # it may cite keys that it does not spell out: all of them, or through a computed name


def _key_lists(text: str, command: re.Match[str]) -> Iterator[str]:
    r"""The arguments that hold keys. `\cites` has several, and `\volcite` has a volume before each, or a language."""
    name, at, braced = command[1], command.end(), list[str]()
    has_many, has_volumes = name.endswith("cites"), bool(re.search("[Vv]olcite|^(?:foreign|hy).*cquote", name))
    for _ in range(_MOST_ARGUMENTS):
        if not (argument := _ARGUMENT.match(text, at)) or (len(braced) > has_volumes and not has_many):
            break
        at = argument.end()
        braced += [] if argument["braced"] is None else [argument["braced"]]
    yield from braced[1::2] if has_volumes else braced


def in_latex(source: str) -> Cited:
    text = _LATEX_UNREAD.sub(lambda found: " " if found["kept"] else "", source).partition("\\end{document}")[0]
    commands = (command for command in _LATEX_CITE.finditer(text) if not _NOT_CITING.match(command[1]))
    keys = [key.strip() for command in commands for each in _key_lists(text, command) for key in each.split(",")]
    includes = [f"{folder}/{name}" if folder else a or b or name for a, b, folder, name in _LATEX_INCLUDE.findall(text)]
    is_open = len(_LATEX_LOADS.findall(text)) > len(includes) or any(map(_LATEX_OPEN_KEY.search, keys))
    plain = [key for key in keys if key not in ("", "*") and not re.search(r"[#\\\s]", key)]
    return Cited(plain, includes, is_open=is_open)


def in_markdown(source: str) -> Cited:
    text = _MARKDOWN_UNREAD.sub(" ", source)
    keys = [braced or bare for braced, bare in _PANDOC_KEY.findall(text)]
    examples = re.findall(r"(?m)^\(@([\w-]+)\)\s", text)
    includes = [name.strip().strip("\"'") for name in re.findall(r"\{\{<\s*include\s([^<>]+)>\}\}", text)]
    raw = in_latex(
        _MARKDOWN_UNREAD.sub(lambda found: found[0] if found[0][0] == "\\" else " ", source).replace("%", "")
    )
    labels = {*examples, *filter(_CROSS_REFERENCE.match, keys)}
    return Cited(keys + raw.keys, includes + raw.includes, labels, raw.is_open or "@*" in text)


def in_typst(source: str) -> Cited:
    text = _TYPST_UNREAD.sub(" ", source)
    keys = [key for found in _TYPST_KEY.findall(text) for key in found if key]
    labels = re.findall(r"(?<![(,\s])\s*<([\w:.-]+)>", text)
    is_open = bool(_TYPST_LOADS.search(_TYPST_INCLUDE.sub("", text)))
    return Cited(keys, _TYPST_INCLUDE.findall(text), set(labels), is_open)
