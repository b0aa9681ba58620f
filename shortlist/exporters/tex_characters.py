"""Characters beyond ASCII in a form that pdflatex prints with no package, through BibTeX and through biber."""

import re
import unicodedata
from functools import cache

from shortlist.text.markup.maths import SMALL
from shortlist.text.markup.symbols import ACCENTS, symbol

_LETTERS = dict(zip("ßæÆœŒøØłŁıđĐðÐþÞŋŊ", "ss ae AE oe OE o O l L i dj DJ dh DH th TH ng NG".split(), strict=True))
_ACCENT_MACROS = {mark: macro for macro, mark in ACCENTS.items()} | {"\u0326": "c"}
_SYMBOL_MACROS = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon
    phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell infty sim approx simeq leq geq neq
    equiv in subset cap cup partial nabla sum prod int forall exists oplus otimes oslash odot star ast circ propto wedge
    vee leftrightarrow Rightarrow Leftarrow Leftrightarrow mapsto mp surd perp ll gg supset subseteq emptyset aleph hbar
    langle rangle parallel""".split()
_KNOWN_MACROS = frozenset(
    """varepsilon vartheta varphi sqrt frac tilde widetilde hat widehat bar overline vec dot mathcal mathrm mathbf
    mathit mathsf mathtt texttt textbf textit textrm textsc emph log exp min max left right cdot times pm le ge to
    lbrace rbrace ensuremath mbox textsuperscript textsubscript textbraceleft textbraceright textbackslash
    textasciitilde textasciicircum textbar textless textgreater relax u r H v d c b""".split()
)
# What stands in for a macro of a package that the document does not load.
_STAND_INS = dict.fromkeys(("mathbb", "bm", "boldsymbol", "mathfrak"), r"\mathbf") | {
    "mathscr": r"\mathcal",
    "text": r"\mbox",
    "operatorname": r"\mathrm",
    "dfrac": r"\frac",
    "tfrac": r"\frac",
}
# LaTeX's default font encoding lacks these, so they are borrowed from T1.
_IN_T1_ONLY = {name: name for name in "dj DJ dh DH th TH ng NG k".split()} | {
    "«": "guillemetleft",
    "»": "guillemetright",
    "„": "quotedblbase",
    "‚": "quotesinglbase",
}
_PRINTABLE = re.compile(r"[\x00-\x7f\xa0-\xffˆˇ˘˙˜˝‐-―‘’‚“”„†‡•…‰€™℞№←↑→↓]")
_MATHS_ALPHABETS = {"SCRIPT CAPITAL": "mathcal", "DOUBLE-STRUCK": "mathbb"}
_SMALL = {
    level: {small: char for small, char in SMALL[sign].items() if small not in "*°′"}
    for level, sign in (("super", "^"), ("sub", "_"))
}
_PIECE = re.compile(
    "|".join(f"(?P<{level}>[{''.join(table)}]+)" for level, table in _SMALL.items())
    + r"|(?:[^\W\d_]|[^\x00-\x7f])[\u0300-\u036f]+|[^\x00-\x7f]"
)


@cache
def _symbols() -> dict[str, str]:
    named = {symbol(macro) or "": f"\\{macro}" for macro in _SYMBOL_MACROS}
    variants = {"ϵ": r"\epsilon", "ϕ": r"\phi", "ϑ": r"\vartheta", "√": r"\surd", "∆": r"\Delta", "′": "{}'"}
    return named | variants | {"∗": r"\ast", "∘": r"\circ", "⋅": r"\cdot"}


def _in_maths(char: str) -> str | None:
    name = unicodedata.name(char, "")
    for alphabet, macro in _MATHS_ALPHABETS.items():
        if alphabet in name and (letter := unicodedata.normalize("NFKC", char)).isascii():
            return f"\\{macro}{{{letter}}}"
    return None if _PRINTABLE.match(char) else _symbols().get(char)


def _is_accented(char: str) -> bool:
    base, *marks = list(unicodedata.normalize("NFD", char))
    return bool(marks) and base.isascii() and base.isalpha()


def _with_accents(letter: str) -> str:
    """A letter as macros. A mark that LaTeX lacks is left out."""
    written, *marks = list(unicodedata.normalize("NFD", letter))
    for macro in sorted(filter(None, map(_ACCENT_MACROS.get, marks)), key=lambda macro: macro in "dcbk"):
        written = f"\\{macro}{{{written}}}" if macro.isalpha() or len(written) > 1 else f"\\{macro}{written}"
    return written


@cache
def _command(letter: str) -> str:
    """One character with its marks. One that LaTeX has no command for stays as it is."""
    letter = unicodedata.normalize("NFC", letter.replace("ı", "i")) if len(letter) > 1 else letter
    if len(letter) > 1 and letter[0].isalpha():  # Unicode has no one character for it
        base, *marks = list(unicodedata.normalize("NFD", letter))
        return f"{{{_with_accents(letter)}}}" if base.isascii() and set(marks) <= _ACCENT_MACROS.keys() else letter
    if _is_accented(letter[0]):
        # Beyond the letters of Europe, biber garbles the macros: those stay Unicode, and the preamble defines them.
        return f"{{{_with_accents(letter[0])}}}" if letter < "\u0180" else letter[0]
    if len(letter) > 1:
        return "".join(map(_command, letter))
    if letter in _LETTERS:
        return f"{{\\{_LETTERS[letter]}}}"
    if maths := _in_maths(letter):
        return f"{{{{\\ensuremath{{{maths}}}}}}}"  # in single braces, BibTeX would change its case
    if letter in "\ufffc\ufffd" or "\u0300" <= letter <= "\u036f" or unicodedata.category(letter) == "Cf":
        return ""
    plain = unicodedata.normalize("NFKC", letter).replace("−", "-")
    return plain if re.fullmatch(r"[A-Za-z0-9 .,:;()!?+=-]+", plain) and not _PRINTABLE.match(letter) else letter


def _piece(found: re.Match[str]) -> str:
    if level := found.lastgroup:
        return f"{{{{\\text{level}script{{{''.join(_SMALL[level][char] for char in found[0])}}}}}}}"
    return _command(found[0])


def in_text(text: str) -> str:
    return text if text.isascii() else _PIECE.sub(_piece, text)


def in_maths(maths: str) -> str:
    def written(found: re.Match[str]) -> str:
        command = None if found.lastgroup else _in_maths(found[0][0])
        return f"{{{command}}}" if command else f"\\mbox{{{_piece(found)}}}"

    return _PIECE.sub(written, maths)


def definitions(tex: str) -> list[str]:
    """What a preamble must hold for `tex` to compile with no package. None replaces a document's own definition."""
    found = []
    macros = re.findall(r"\\([A-Za-z]+)|\\.", tex)
    characters = [] if tex.isascii() else [c for c in tex if c > "z" and (c in _IN_T1_ONLY or _is_accented(c))]
    for name in dict.fromkeys(filter(None, macros + characters)):
        if macro := _IN_T1_ONLY.get(name):
            use = "UseTextAccent" if name == "k" else "UseTextSymbol"
            found.append(f"\\ProvideTextCommandDefault{{\\{macro}}}{{\\{use}{{T1}}{{\\{macro}}}}}")
        elif not name.isascii():
            found += definitions(accented := _with_accents(name))
            found.append(f"\\expandafter\\providecommand\\csname u8:\\detokenize{{{name}}}\\endcsname{{{accented}}}")
        elif name not in _KNOWN_MACROS and name not in (*_SYMBOL_MACROS, *_LETTERS.values()):
            stand_in = _STAND_INS.get(name, f"\\mathrm{{{name}}}")
            found.append(f"\\providecommand{{\\{name}}}{{{stand_in}}}")
    return found


def foreign_scripts(tex: str) -> set[str]:
    """The names of the scripts in `tex` that pdflatex cannot print, such as "Cyrillic"."""
    left = [] if tex.isascii() else [char for char in _PRINTABLE.sub("", tex) if not _is_accented(char)]
    names = {unicodedata.name(char, "other").split()[0] if char.isalpha() else "symbols" for char in left}
    return {name if name in ("CJK", "symbols") else name.title() for name in names}
