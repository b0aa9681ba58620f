"""What single LaTeX macros stand for."""

import unicodedata
from functools import cache, lru_cache
from typing import Any

ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_PREFERRED = {
    "ie": "i.e.",
    "eg": "e.g.",
    "etal": "et al.",
    "etc": "etc.",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "eps": "ε",
    "epsilon": "ε",
    "phi": "φ",
    "dots": "…",
    "cdot": "·",
    "mid": "|",
    "to": "→",
    "item": "•",
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textunderscore": "_",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "slash": "/",
    "hyphen": "-",
    "par": "\n\n",
    "newline": " ",
    "quad": " ",
    "qquad": " ",
    "ell": "ℓ",
}


@cache
def _macros() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db  # slow to import, and seldom needed

    return get_default_latex_context_db()


@lru_cache(maxsize=4096)
def symbol(macro: str) -> str | None:
    """The text for a macro that takes no argument, such as "×" for `times`."""
    if macro in _PREFERRED:
        return _PREFERRED[macro]
    known = _macros().get_macro_spec(macro)
    text = known.simplify_repl if known else None
    return text if isinstance(text, str) and text and "%" not in text else None


def accented(accent: str, letter: str) -> str:
    return unicodedata.normalize("NFC", letter.lstrip("\\") + ACCENTS[accent])


def capital(alphabet: str, letter: str) -> str:
    """A capital of the maths alphabet "bb" or "cal", such as ℝ or ℒ."""
    name = f"{'DOUBLE-STRUCK' if alphabet == 'bb' else 'SCRIPT'} CAPITAL {letter}"
    try:
        return unicodedata.lookup(name)
    except KeyError:
        return unicodedata.lookup(f"MATHEMATICAL {name}")
