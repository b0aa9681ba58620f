"""What single LaTeX macros stand for: symbols, and the journals in ADS's BibTeX."""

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


_JOURNALS = {
    "aap": "Astronomy and Astrophysics",
    "aapr": "Astronomy and Astrophysics Review",
    "aaps": "Astronomy and Astrophysics Supplement",
    "actaa": "Acta Astronomica",
    "aj": "Astronomical Journal",
    "ao": "Applied Optics",
    "apj": "Astrophysical Journal",
    "apjl": "Astrophysical Journal Letters",
    "apjs": "Astrophysical Journal Supplement Series",
    "aplett": "Astrophysics Letters",
    "apspr": "Astrophysics Space Physics Research",
    "apss": "Astrophysics and Space Science",
    "araa": "Annual Review of Astronomy and Astrophysics",
    "azh": "Astronomicheskii Zhurnal",
    "baas": "Bulletin of the American Astronomical Society",
    "bac": "Bulletin of the Astronomical Institutes of Czechoslovakia",
    "bain": "Bulletin of the Astronomical Institutes of the Netherlands",
    "caa": "Chinese Astronomy and Astrophysics",
    "cjaa": "Chinese Journal of Astronomy and Astrophysics",
    "fcp": "Fundamentals of Cosmic Physics",
    "gca": "Geochimica et Cosmochimica Acta",
    "grl": "Geophysical Research Letters",
    "iaucirc": "IAU Circulars",
    "icarus": "Icarus",
    "jcap": "Journal of Cosmology and Astroparticle Physics",
    "jcp": "Journal of Chemical Physics",
    "jgr": "Journal of Geophysical Research",
    "jqsrt": "Journal of Quantitative Spectroscopy and Radiative Transfer",
    "jrasc": "Journal of the Royal Astronomical Society of Canada",
    "maps": "Meteoritics and Planetary Science",
    "memras": "Memoirs of the Royal Astronomical Society",
    "memsai": "Memorie della Società Astronomica Italiana",
    "mnras": "Monthly Notices of the Royal Astronomical Society",
    "na": "New Astronomy",
    "nar": "New Astronomy Reviews",
    "nat": "Nature",
    "nphysa": "Nuclear Physics A",
    "pasa": "Publications of the Astronomical Society of Australia",
    "pasj": "Publications of the Astronomical Society of Japan",
    "pasp": "Publications of the Astronomical Society of the Pacific",
    "physrep": "Physics Reports",
    "physscr": "Physica Scripta",
    "planss": "Planetary and Space Science",
    **{f"pr{letter}": f"Physical Review {letter.upper()}" for letter in "abcde"},
    "prl": "Physical Review Letters",
    "procspie": "Proceedings of the SPIE",
    "psj": "Planetary Science Journal",
    "qjras": "Quarterly Journal of the Royal Astronomical Society",
    "rmxaa": "Revista Mexicana de Astronomía y Astrofísica",
    "skytel": "Sky and Telescope",
    "solphys": "Solar Physics",
    "sovast": "Soviet Astronomy",
    "ssr": "Space Science Reviews",
    "zap": "Zeitschrift für Astrophysik",
}
_SYNONYMS = {"apjlett": "apjl", "apjsupp": "apjs", "applopt": "ao", "astap": "aap"}


def journal_named(field: str) -> str:
    r"""The journal's name if `field` is a macro such as `\apj`, else `field`."""
    macro = field.strip("{} ")
    return _JOURNALS.get(_SYNONYMS.get(macro[1:], macro[1:]), field) if macro.startswith("\\") else field
