"""The keys that a LaTeX draft cites, and the files that it includes.

No pattern may scan far and then fail from many starts: reading takes linear time, whatever the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_LATEX_UNREAD = re.compile(
    r"""(?xs) \\begin\{(?P<env>[Vv]erbatim\*?|comment|lstlisting|minted)\}.*?(?:\\end\{(?P=env)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^\sa-zA-Z{\[])[^\n]*?(?:(?P=mark)|(?m:$))
    | \\(?:url|href)\{[^{}\n]*\}
    | \\(?:mintinline(?:\[[^\]\n]{0,200}\])?\{\w{1,30}\}|lstinline(?:\[[^\]\n]{0,200}\])?)
        \{(?:[^{}\n]|\{[^{}\n]{0,200}\}){0,400}\}
    | (?m:^[ \t]*)\\iffalse\b.*?(?:\\else\b|\\fi\b|\Z)
    | (?P<kept>\\[\\%])
    | %[^\n]*\n?[ \t]*"""
)
_LATEX_CITE = re.compile(
    r"""(?x) (?P<defined>\\(?:[gex]?def|let|(?:re)?newcommand\*?|providecommand)\s{0,9})?
    \\(?:(?P<command>[A-Za-z]*[Cc]ite[A-Za-z]*|[a-z]*(?:text|block)cquote|bibentry)\*?
       | begin\{(?P<environment>[a-z]*displaycquote)\})"""
)
_NOT_CITING = re.compile(
    r"Declare|At[A-Z]|[Nn]ew|[Ss]et|if|On[A-Z]|mancite|citetext|.*(?:style|reset|setup|index[ft]|tracker|delim|font|color)"
)
_BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_ARGUMENT = re.compile(
    rf"\s{{0,80}}(?:\[(?:[^\[\]{{}}]|{_BRACED}){{0,400}}\]|\([^()]{{0,400}}\)|<[^<>]{{0,400}}>|\{{(?P<braced>[^{{}}]*)\}})"
)
_MACRO = re.compile(
    r"\\(?:[gex]?def|(?:re)?newcommand\*?|providecommand)\s{0,9}\{?(\\[A-Za-z]+)\}?\s{0,9}\{([^{}#]{0,400})\}"
)
_MOST_ARGUMENTS = 300
_LATEX_INCLUDE = re.compile(
    r"\\(?:input|include|subfile|InputIfFileExists)\s*\{((?:[^{}#]|\{\})+)\}|\\input\s+([^\s{}\\]+)"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}#]*)\}\s*\{([^{}#]+)\}"
)
_LATEX_OPEN_KEY = re.compile(r"^\*$|\w[#\\]|#\d.")  # every key, or one that a macro puts together
_LATEX_LOADS = re.compile(r"(?i)\\@?(?:sub)?(?:input|include(?!graphics|only|pdf|svg)|import\b|file(?!name))")


@dataclass(slots=True)
class Cited:
    keys: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)  # of the draft's own figures and the like, which `@` names too
    is_open: bool = False  # it may cite keys that it does not spell out: all of them, or through a computed name
    macros: dict[str, str] = field(default_factory=dict)  # those with no arguments, which a path may hold


def _key_lists(text: str, command: re.Match[str]) -> Iterator[str]:
    r"""The arguments that hold keys. `\cites` has several, and `\volcite` has a volume before each, or a language."""
    name, at, braced = command["command"] or command["environment"], command.end(), list[str]()
    has_many, has_volumes = name.endswith("cites"), bool(re.search("[Vv]olcite|^(?:foreign|hy).*cquote", name))
    for _ in range(_MOST_ARGUMENTS):
        if not (argument := _ARGUMENT.match(text, at)) or (len(braced) > has_volumes and not has_many):
            break
        at = argument.end()
        braced += [] if argument["braced"] is None else [argument["braced"]]
    yield from braced[1::2] if has_volumes else braced


def in_latex(source: str) -> Cited:
    text = _LATEX_UNREAD.sub(lambda found: " " if found["kept"] else "", source).partition("\\end{document}")[0]
    commands = (c for c in _LATEX_CITE.finditer(text) if not (c["defined"] or _NOT_CITING.match(c["command"] or "")))
    keys = [key.strip() for command in commands for each in _key_lists(text, command) for key in each.split(",")]
    includes = [f"{folder}/{name}" if folder else a or b or name for a, b, folder, name in _LATEX_INCLUDE.findall(text)]
    is_open = len(_LATEX_LOADS.findall(text)) > len(includes) or any(map(_LATEX_OPEN_KEY.search, keys))
    plain = [key.removeprefix("*") for key in keys if key not in ("", "*") and not re.search(r"[#\\\s]", key)]
    return Cited(plain, includes, is_open=is_open, macros=dict(_MACRO.findall(text)))
