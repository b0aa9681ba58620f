"""LaTeX in prose, turned into readable text in one pass. Real maths is left as it is."""

import re

from shortlist.text.markup.maths import as_prose, script
from shortlist.text.markup.spans import MATHS, URL
from shortlist.text.markup.symbols import ACCENTS, accented, capital, symbol

# Emphasis is marked with these until the cleaner knows whether it covers whole words.
ITALIC, BOLD, END = "\x01", "\x02", "\x03"

_TOKEN = re.compile(
    rf"""(?=[\\${{}}~h])(?:  # what any token starts with, so that prose is passed over quickly
        \\url\s*\{{(?P<url>[^{{}}]{{0,2000}})\}}
      | \\href\s*\{{(?P<href>[^{{}}]{{0,2000}})\}}\s*\{{
      | (?P<bare_url>{URL})
      | (?P<maths>{MATHS})
      | \\\((?P<inline>.{{1,600}}?)\\\) | \\\[(?P<display>.{{1,600}}?)\\\]
      | \\cite[a-z]*\*?(?:\[[^\]]{{0,80}}\]){{0,2}}\{{(?P<cite>[^{{}}]{{0,400}})\}}
      | (?P<dropped>\\(?:begin|end|label|[vh]space\*?|color|textcolor|noopsort)\{{[^{{}}]{{0,80}}\}}
          | \\[vh]?phantom\ ?(?:\\[{{}}]|\{{(?:\\.|[^{{}}\\]|\{{[^{{}}]{{0,80}}\}}){{0,80}}\}}))
      | \\text(?P<level>super|sub)script\ ?(?P<script>\{{(?:[^{{}}]|\{{[^{{}}]{{0,80}}\}}){{0,80}}\}}|\w)
      | \\(?P<accent>[`'^~=."]|[urHvdckb](?![A-Za-z]))\ ?
        (?:\{{(?P<braced>\\[ij]|[^\W\d])\ ?\}}|(?P<letter>\\[ij](?![A-Za-z])\ ?|[^\W\d]))
      | \\(?P<stacked>[`'^~=."urHvdckb])\{{(?=\{{?\\)
      | \\ensuremath\{{\\math(?P<alphabet>bb|cal)\{{(?P<capital>[A-Z])\}}\}}
      | (?P<group>\{{(?!\\(?:[urHvdckb][ {{]|text(?:sub|super)script|ensuremath)))?
        \\(?P<macro>[A-Za-z]+)(?P<after>\{{\}}|\ ?\{{|\ )?
      | \\(?P<escaped>.)
      | (?P<brace>[{{}}])
      | (?P<tie>~))""",
    re.VERBOSE,
)
_STYLES = {
    **dict.fromkeys(("emph", "textit", "textsl", "mkbibemph", "em", "it", "itshape", "sl"), ITALIC),
    **dict.fromkeys(("textbf", "bf", "bfseries"), BOLD),
    **dict.fromkeys(("sc", "tt", "rm", "sf", "small", "large", "relax", "protect", "noindent", "xspace"), ""),
}
_WRAPPERS = {"footnote": (" (", ")"), "enquote": ("“", "”"), "mkbibquote": ("“", "”")}
# Some proceedings publish abstracts with every brace removed: "\emphany", "\sqrtT".
_LOST_BRACES = re.compile(r"(?:emph|text(?:it|bf|tt|sc)|math(?:cal|bb|bf|rm)|(?:wide)?tilde|sqrt|url|cite)(?=.)")
_ESCAPE = re.compile(
    r"""(?P<brace>[{$])?(?:(?P<tilde>\\~\{\}|\\sim\b)|\\(?P<char>[&%$\#_])
      | \\(?P<name>text(?:less|greater|underscore|asciitilde|asciicircum|bar|endash|quotesingle)|backslash)
        (?:\{\}|\ )?)(?(brace)[}$])""",
    re.VERBOSE,
)
_ACCENTED = re.compile(r"""\{\\(?:[`'^~=."]|[a-zA-Z]{1,2}\b) ?(?:\{\\?\w\}|\\?\w)?\}""")
_PROTECTED_WORD = re.compile(r"(?<![_^])\{([A-Z][A-Za-z0-9-]+)\}|\{([A-Z])\}(?=[a-z])")


class _Converter:
    def __init__(self, strict: bool) -> None:
        self.strict = strict
        self.closers: list[str] = []  # what each open group's closing brace will write

    def __call__(self, found: re.Match[str]) -> str:
        if maths := found["maths"]:
            return _maths(maths)
        if inner := found["inline"] or found["display"]:
            return _maths(f"${inner.strip()}$")
        if url := found["url"] or found["bare_url"]:
            return url.replace("\\", "")
        if url := found["href"]:
            return self._open("", " (" + url.replace("\\", "") + ")")
        if level := found["level"]:
            return script("^" if level == "super" else "_", from_latex(found["script"], strict=True))
        if found["cite"]:
            return f"[{found['cite']}]"
        if found["accent"]:
            return accented(found["accent"], (found["braced"] or found["letter"]).strip())
        if found["alphabet"]:
            return capital(found["alphabet"], found["capital"])
        if found["stacked"]:
            return self._open("", ACCENTS[found["stacked"]])
        if found["macro"]:
            return self._macro(found["macro"], found["after"] or "", bool(found["group"]))
        if char := found["escaped"]:
            return self._escaped(char)
        if found["brace"] or found["tie"]:
            return self._punctuation(found[0], found.string[max(0, found.start() - 1) : found.end() + 1])
        return ""

    def _open(self, opener: str, closer: str) -> str:
        self.closers.append(closer)
        return opener

    def _escaped(self, char: str) -> str:
        if char in "\\ ,;:":
            return " "
        if char in "-/@!":
            return ""
        return char if self.strict or char in "%&$#_{}" else f"\\{char}"

    def _punctuation(self, char: str, around: str) -> str:
        if char == "}":
            return self.closers.pop() if self.closers else "" if self.strict else char
        if char == "{":
            hidden = self.strict and not around.startswith(("_", "^"))
            return self._open("", "") if hidden else self._open("{", "}")
        is_tie = len(around) == 3 and not around[0].isspace() and around[0] != "(" and not around[0].isdigit()
        return " " if is_tie and (self.strict or around[2] in "\\([") else char

    def _macro(self, name: str, after: str, in_group: bool) -> str:
        style, takes_argument = _STYLES.get(name), after.endswith("{")
        if in_group and style and not takes_argument:  # {\em ...}
            return self._open(style, END)
        before = self._open("", "") if in_group else ""
        text = "" if style is not None else symbol(name)
        if takes_argument:
            opener, closer = (style, END) if style else _WRAPPERS.get(name, (text or "", ""))
            return before + self._open(opener, closer)
        if text is None and (run_on := _LOST_BRACES.match(name)):
            text = {"sqrt": "√", "cite": " "}.get(run_on[0], "") + name[run_on.end() :]
        if text is None:
            return before + (name if self.strict or after == "{}" else f"\\{name}") + after.strip("{}")
        swallows_space = not text or (self.strict and len(text) == 1 and len(name) <= 2)  # "Stra\ss e"
        return before + text + ("" if swallows_space else after.strip("{}"))


def _maths(maths: str) -> str:
    prose = as_prose(maths)
    if prose is not None:
        return prose
    return maths if maths.startswith("$$") or maths.endswith("\\ $") else f"${maths[1:-1].strip()}$"


def unescaped(address: str) -> str:
    """A DOI, link or path without the escapes that exporters put into it. Its other characters are no markup."""
    address = _ESCAPE.sub(
        lambda found: "~" if found["tilde"] else found["char"] or symbol(found["name"]) or "", address
    )
    return _ACCENTED.sub(lambda found: from_latex(found[0], strict=True), address)


def from_latex(text: str, *, strict: bool = False) -> str:
    """`text` without its LaTeX. Unless `strict` says that it is all LaTeX, what may be prose stays."""
    if not strict and "\\" not in text and "$" not in text:
        return _PROTECTED_WORD.sub(r"\1\2", text)
    return _TOKEN.sub(_Converter(strict), text)
