"""Text as it is compared: lower case, no accents, cut into words, and each word's stem."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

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
_LONE_GREEK = re.compile(r"[α-ω](?<![α-ω].)(?![α-ω])")
# Thai and Lao, Burmese, Khmer, Japanese and Chinese; and Korean, which joins particles and compounds to its nouns.
UNSPACED: tuple[str, ...] = (
    "\u0e01\u0eff",
    "\u1000\u109f",
    "\u1780\u17ff",
    "\u3040\u30ff",
    "\u3400\u9fff",
    "\U00020000\U0003134f",
)
UNSPACED += ("\uac00\ud7a3",)
_INDIC = "\u0900-\u0dff"  # their vowel signs are letters, and no accents
# Arabic and Persian keyboards give different characters for one letter. Digits come in both their forms too.
_ONE_FORM = str.maketrans("يىكةە٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "ییکهه" + "0123456789" * 2, "ـ")
# Malayalam has a character for each of these consonants without its vowel, and also spells them with a sign.
_CHILLUS = {whole: f"{consonant}\u0d4d" for whole, consonant in zip("ൺൻർൽൾൿ", "ണനരലളക", strict=True)}
_ARABIC_ARTICLE = re.compile(r"\b(?:[وبفک]?ال|لل)(?=\w{3})")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_PLUS_PLUS = re.compile(r"\+(?<=[a-z0-9]\+)\+")
_SHARP = re.compile(r"#(?<=\b[cf]#)")
_LOWER_OR_SPACE = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256)).lower()


def is_ideograph(char: str) -> bool:
    """Whether its script is written without spaces, so that each character counts as a word."""
    return char >= "\u0e01" and any(ends[0] <= char <= ends[1] for ends in UNSPACED)


@cache
def _fold_char(char: str) -> str:
    if is_ideograph(char):
        return f" {char} " if char.isalnum() else ""  # a vowel sign or tone mark goes, as accents do
    parts = unicodedata.normalize("NFKD", char).casefold()
    kept = (part for part in parts if not unicodedata.category(part).startswith("M"))
    return "".join(_UNDECOMPOSED.get(part, part) if part.isalnum() else " " for part in kept)


@cache
def _fold_for_search(char: str) -> str:
    if re.match(f"[{_INDIC}]", char) and unicodedata.category(char).startswith("M"):
        return "" if "NUKTA" in unicodedata.name(char) else unicodedata.normalize("NFD", char)
    return "" if char == "\u200d" else _CHILLUS.get(char) or _fold_char(char).translate(_ONE_FORM)


def _folded_bytes(text: str, fold_char: Callable[[str], str]) -> bytes:
    # Every imported abstract passes through here twice, and `bytes.translate` is the quickest pass there is.
    if "+" in text or "#" in text:
        text = _SHARP.sub("sharp ", _PLUS_PLUS.sub("plusplus ", text.lower()))
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: fold_char(found[0]), text)
        if not text.isascii():
            text = _LONE_GREEK.sub(lambda found: f" {_GREEK_NAMES[ord(found[0]) - ord('α')]} ", text)
    return text.encode(errors="replace").translate(_LOWER_OR_SPACE)


def fold(text: str) -> str:
    """The words of `text`, separated by spaces alone. "C++" is "cplusplus" and "β-VAE" is "beta vae"."""
    folded = _folded_bytes(text, _fold_for_search).decode() if text else ""
    return folded if folded.isascii() else _ARABIC_ARTICLE.sub("", folded)


def words(text: str) -> list[str]:
    return fold(text).split()


def letters(text: str) -> str:
    """Letters and digits alone, which two spellings of one title share. Stored fingerprints are made of them."""
    return _folded_bytes(text, _fold_char).translate(None, b" ").decode()


def label(name: str) -> str:
    """A venue, tag or list as filters compare it. Quotes go, because a query cannot hold one."""
    return " ".join(name.replace('"', " ").replace("“", " ").replace("”", " ").casefold().split())


_STEMMER = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()


@lru_cache(maxsize=300_000)
def stem(word: str) -> str:
    return "".join(_STEMMER.analyze(word)) or word
