"""Text as it is compared: lower case, no accents, cut into words."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

STOP_WORDS = frozenset(
    """a about after all also am an and any anyone are as at be been being between both but by can could did do
    does doing done each for from had has have how i if in into is it its may me more most much must my
    no not of on onto or other our over should so some such than that the their them then there these
    they this those through to toward towards under until upon us very via was we were what when where
    whether which while who whom whose why will with within would you your""".split()
)

_UNDECOMPOSED = {"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ħ": "h"}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma"
_GREEK_NAMES = f"{_GREEK} tau upsilon phi chi psi omega".split()
_LONE_GREEK = re.compile(r"(?<![α-ω])[α-ω](?![α-ω])")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_PLUS_PLUS = re.compile(r"(?<=[a-z0-9])\+\+")
_SHARP = re.compile(r"\b([cf])#")
_PUNCTUATION = str.maketrans({chr(code): " " for code in range(128) if not chr(code).isalnum()})


def is_ideograph(char: str) -> bool:
    """Chinese and Japanese are written without spaces, so each of their characters counts as a word."""
    return "\u3040" <= char <= "\u30ff" or "\u3400" <= char <= "\u9fff" or "\U00020000" <= char <= "\U0003134f"


@cache
def _fold_char(char: str) -> str:
    if is_ideograph(char):
        return f" {char} "
    if "\uac00" <= char <= "\ud7a3":  # Hangul syllables would fall apart into letters
        return char
    parts = unicodedata.normalize("NFKD", char).casefold()
    kept = (part for part in parts if not unicodedata.category(part).startswith("M"))
    return "".join(_UNDECOMPOSED.get(part, part) if part.isalnum() else " " for part in kept)


def fold(text: str) -> str:
    """The words of `text`, parted by spaces alone. "C++" is "cplusplus" and "β-VAE" is "beta vae"."""
    text = text.lower()
    if "++" in text:
        text = _PLUS_PLUS.sub("plusplus ", text)
    if "#" in text:
        text = _SHARP.sub(r"\1sharp ", text)
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _fold_char(found[0]), text)
        text = _LONE_GREEK.sub(lambda found: f" {_GREEK_NAMES[ord(found[0]) - ord('α')]} ", text)
    return text.translate(_PUNCTUATION)


def words(text: str) -> list[str]:
    return fold(text).split()


def letters(text: str) -> str:
    """Letters and digits alone, which two spellings of one title share."""
    return fold(text).replace(" ", "")


def label(name: str) -> str:
    """A venue, tag or list as filters compare it. Quotes go, because a query cannot hold one."""
    return " ".join(name.replace('"', " ").replace("“", " ").replace("”", " ").casefold().split())
