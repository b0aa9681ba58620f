"""The marks that bioRxiv and medRxiv leave in their titles and abstracts."""

import re
import unicodedata

_FIGURE = re.compile(r"(?s)(?i:(?:graphical|TOC) (?:abstract|graphic)\s{0,9})?O_(FIG|TBL)\b.*?(?:C_\1|\Z)")
_SMALL_CAPITALS = re.compile(r"O_SCPLOW(.*?)C_SCPLOW")
_SIGNS = {"+/-": "±", "degrees": "°", "micro": "µ", "middle dot": "·", "approx": "≈", "->": "→", "<=": "≤", ">=": "≥"}
_SIGNS |= {"square root": "√", "infty": "∞", "checkmark": "✓", "superscript 2": "²"}


def _sign(found: re.Match[str]) -> str:
    name = found[1] or found[2]
    letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")  # as Unicode spells it
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    try:
        return _SIGNS.get(name) or unicodedata.lookup(f"GREEK {case} LETTER {letter}")
    except KeyError:
        return found[0]


def from_highwire(text: str) -> str:
    """`text` with its Greek letters and signs, each item of a list as a paragraph, and no figure or table."""
    text = _SMALL_CAPITALS.sub(r"\1", _FIGURE.sub("", text))
    text = re.sub(r"O_LI\s*", "\n\n• ", re.sub(r"(?:O_ST_ABS|C_LI(?!O_LI))", "\n\n", text)).replace("C_ST_ABS", ": ")
    text = re.sub(r"[OC]_(?:LI|TEXTBOX|QD|SCPCAP)", "", text)
    return re.sub(r"\[\{([^{}]{2,14})\}\]|\{([^{}]{2,14})\}", _sign, text.replace("[&le;]", "≤").replace("[&ge;]", "≥"))
