"""LaTeX maths as plain Unicode, for a terminal and for the index."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from shortlist import limits
from shortlist.text.markup.spans import literal_spans
from shortlist.text.markup.symbols import symbol

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_SCRIPTS = {
    "^": dict(
        zip(
            "0123456789+-−=()abcdefghijklmnoprstuvwxyzT*∘′",
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ*°′",
            strict=True,
        )
    ),
    "_": dict(zip("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
}
_MARKS = {"tilde": "\u0303", "widetilde": "\u0303", "hat": "\u0302", "widehat": "\u0302", "bar": "\u0304"}
SMALL = {sign: {small: char for char, small in reversed(table.items())} for sign, table in _SCRIPTS.items()}
_NUMBER_SETS = dict(zip("CNPQRZ", "ℂℕℙℚℝℤ", strict=True))
_UNSEEN = re.compile(
    r"math[a-z]+|text(?:bf|it|rm|tt|sc|sf|normal)?|[bB]igg?[lr]?|left|right"
    r"|operatorname|emph|bm|boldsymbol|mbox|rm|bf|it|cal|underline|displaystyle|ensuremath|!"
)
_WORDLIKE = re.compile(r"\\(?:emph|text(?:bf|it|rm|tt|sc|sf)?|mathbf|mathrm)\{([^{}\\^_]{3,})\}")


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isalnum() else f"({text})"


def _next(tokens: Iterator[str], depth: int) -> str:
    """The next argument, rendered."""
    return _render(next((token for token in tokens if token != " "), ""), tokens, depth + 1)


def _render(token: str, tokens: Iterator[str], depth: int) -> str:
    if depth > limits.NESTING:
        return token
    if token == "{":
        return "".join(_render(inner, tokens, depth + 1) for inner in iter(lambda: next(tokens, "}"), "}"))
    if token in _SCRIPTS:
        inner, small = _next(tokens, depth), _SCRIPTS[token]
        fits = all(char in small for char in inner)
        return "".join(small[char] for char in inner) if fits else token + _grouped(inner)
    if not token.startswith("\\"):
        return {"}": "", "~": " "}.get(token, token)
    name = token[1:]
    if name in ("frac", "tfrac", "dfrac", "nicefrac"):
        return f"{_grouped(_next(tokens, depth))}/{_grouped(_next(tokens, depth))}"
    if name.endswith("phantom"):
        _next(tokens, depth)
        return ""
    if name == "sqrt":
        return "√" + _grouped(_next(tokens, depth))
    if name == "mathbb":
        letter = _next(tokens, depth)
        return _NUMBER_SETS.get(letter, letter)
    if name in _MARKS:
        return unicodedata.normalize("NFC", _next(tokens, depth) + _MARKS[name])
    if _UNSEEN.fullmatch(name):
        return ""
    if not name.isalpha():
        return " " if name in ",;:\\" else "‖" if name == "|" else name
    text = symbol(name) or name
    return f"\0{text}" if len(text) > 1 else text


@lru_cache(maxsize=4096)
def as_unicode(maths: str) -> str:
    r"""`$O(\sqrt{n^2})$` as "O(√n²)"."""
    tokens = iter(_TOKEN.findall(maths.strip("$")))
    text = "".join(_render(token, tokens, 0) for token in tokens)
    return " ".join(re.sub(r"(?<=\w)\x00", " ", text).replace("\0", "").split())  # "n log", but "(log"


def script(sign: str, text: str) -> str:
    """`text` raised ("^") or lowered ("_"): in Unicode's small characters where it has them all, else as maths."""
    small, text = _SCRIPTS[sign], text.strip().replace("–", "-")
    if all(char in small for char in text):
        return "".join(small[char] for char in text)
    return f"${sign}{{{text}}}$" if re.fullmatch(r"[\w.,/+−-]+", text) else text


def as_prose(maths: str) -> str | None:
    """The text for maths that holds no variable, such as `$\\times$` or `$95\\%$`. None for real maths."""
    rest = _WORDLIKE.sub("", maths)
    if "^" in rest.replace("^\\circ", "").replace("^{\\circ}", "") or "_" in rest or "frac" in rest:
        return None
    return None if any(char.isalpha() for char in as_unicode(rest)) else as_unicode(maths)


def readable(text: str) -> str:
    """`text` with its maths in Unicode."""
    if "$" not in text:
        return text
    return "".join(as_unicode(s.text) if s.kind == "maths" else s.text for s in literal_spans(text))
