"""The keys that a Typst draft cites, and the files that it includes."""

import re

from shortlist.text.markup.cited_in_latex import Cited

_UNREAD = r"(?P<unread>```.*?(?:```|\Z)|`[^`]*`|/\*(?:[^*/]++|/\*[^*/]*+\*/|(?!\*/).)*+(?:\*/|\Z)|//[^\n]*)"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_STATEMENT = r"#(?:let|set|show|import|include|if|for|while|context)\b"
_EXPRESSION = rf"(?P<statement>{_STATEMENT})|(?P<call>#(?:[\w.-]*\w)?(?=[(\[{{]))"
# What matters in each mode. "line" is code up to the end of its line, and "call" code as long as brackets follow.
_TOKENS = {
    "markup": rf"https?://[^\s\"\]]+|\\.|{_UNREAD}|{_EXPRESSION}|@(?P<key>[\w:.-]*[\w-])|<(?P<label>[\w:.-]+)>|[\[\]$]",
    "maths": rf"\\.|{_STRING}|{_UNREAD}|{_EXPRESSION}|\$",
    "code": rf"{_STRING}|{_UNREAD}|[()\[\]{{}}$]",
    "line": rf"{_STRING}|{_UNREAD}|[()\[\]{{}}$\n;]",
    "call": r"[(\[{]|(?=.)|\Z",
}
_NEXT = {mode: re.compile(pattern, re.DOTALL) for mode, pattern in _TOKENS.items()}
_CITE = re.compile(
    rf"""\b(?:cite|ref)\(\s*(?:[\w-]+:\s*(?:{_STRING}|\[[^\[\]]*\]|[\w.-]+)\s*,\s*)*(?:<([^\s<>]+)>|label\("([^"]+)"\))"""
)
_CITING_FUNCTION = re.compile(r"\blet ([\w-]++)[^\n=]{0,200}=[^\n]{0,200}?\bcite[(.]")
_GIVEN_A_LABEL = re.compile(r"(?<![\w-])([\w-]+)\(\s*<([^\s<>]+)>")
_INCLUDE = re.compile(r'\b(?:include|import)\s+"([^"@][^"]*)"(?!\s*\+)')
_LOADS = re.compile(r'(?m)(?:^|[#{;=])[ \t]*+(?:include\s|import\s++(?!"@))|\bfull:\s*true|\blabel\((?!"[^"]*"\))')


def _follow(modes: list[str], token: re.Match[str]) -> None:
    """Change the stack of modes as `token` does."""
    mode, text = modes[-1], token[0]
    if token.lastgroup in ("statement", "call"):
        modes.append("line" if token.lastgroup == "statement" else "call")
    elif text == "$" and mode != "maths":
        modes.append("maths")
    elif text in ("[", "(", "{"):
        modes.append("markup" if text == "[" else "code")
    elif text in ("", "$", "]", ")", "}", "\n", ";") and modes[1:]:
        modes.pop()
        if mode == "line" and text == "]" and modes[1:]:
            modes.pop()


def in_typst(source: str) -> Cited:
    """`@` cites only in markup: not in a string, in code or in maths."""
    found, modes, read, at = Cited(), ["markup"], [], 0
    while token := _NEXT[modes[-1]].search(source, at):
        is_unread = token.lastgroup == "unread" or (token[0].startswith("\\") and modes[-1] == "markup")
        read += [source[at : token.start()], " " if is_unread else token[0]]
        at = token.end()
        if token.lastgroup == "key":
            found.keys.append(token["key"])
        elif token.lastgroup == "label":
            found.labels.add(token["label"])
        else:
            _follow(modes, token)
    text = "".join(read) + source[at:]
    found.keys += [plain or quoted for plain, quoted in _CITE.findall(text)]
    citing = set(_CITING_FUNCTION.findall(text))  # the draft's own
    found.keys += [key for function, key in _GIVEN_A_LABEL.findall(text) if function in citing]
    found.includes, found.is_open = _INCLUDE.findall(text), bool(_LOADS.search(_INCLUDE.sub("", text)))
    return found
