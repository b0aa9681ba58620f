"""A label for an abstract that came without a title, taken from its own words."""

from __future__ import annotations

import re
from collections import Counter

from shortlist.text.folding import STOP_WORDS
from shortlist.text.spans import URL, spans

WIDTH = 100
_READ = 4000  # characters: any real abstract has said what it introduces by then

_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\bal)(?<!\bvs)[.?!。]\s+(?=[A-Z“\"])")
_VERBS = r"propos|introduc|present|develop|design|devis|releas|contribut|creat|construct|build|describ|offer"
_ADVERB = r"(?:\w+ly|then|thus|first|also|further|here|therefore|have)"
_WE = rf"\b(?:[Ww]e|I|[Tt]his (?:paper|work|study|article))\s+(?:{_ADVERB}\s+)?"
_INTRODUCES = re.compile(rf"{_WE}(?:{_VERBS})(?:e|es|s|ed)?\b(?: and \w+)?[:,]?\s+(?:to\s+)?")
_DOES = re.compile(rf"{_WE}(?:(?:aim|seek|want)s? to )?(?P<verb>[a-z]+)\s+(?:that\s+)?")
_STUDIES = re.compile(r"(?:stud|investigat|examin|explor|consider|address|analy|show|demonstrat|prove|find|argue)")
_NAMING = r"(?:called|named|dubbed|termed|coined|namely|call(?: it)?|term|refer(?:red)? to as|known as|denoted)(?: as)?"
_NAMED = re.compile(rf"\b{_NAMING}[:,]? (?:the )?[“\"'‘]?$")
_TOKEN = re.compile(r"(?<![\w-])[^\W_]+(?:[-.][^\W_]+)*\+{0,2}")
_APPOSITION = re.compile(r"[”\"'’)]*(?: \([^()]{1,90}\))?(?: \w+)?(?:,| ?[:—–]| -| is|, which is) ?(?=(?:an?|the) )")
_CLAUSE = re.compile(r"[,;:]\s|\s[(—–]|—|\s(?:that|which|where|whose|while|and then|by|to|using|through|via|with)\s")
_FILLER = re.compile(
    r"(?:(?:an?|the|our)\s+)?(?:(?:novel|new|simple (?:yet|but|and) effective),?\s+)*(?:and\s+)?", re.IGNORECASE
)


def _looks_like_name(token: str) -> bool:
    return any(char.isupper() for char in token[1:]) or (token[0].isupper() and any(map(str.isdigit, token)))


def _name(text: str) -> str | None:
    """The name that the abstract coins: introduced, then repeated, and not part of the background."""
    links = " ".join(URL.findall(text)).lower()
    text = URL.sub("", text)
    tokens = list(_TOKEN.finditer(text))
    counts = Counter(token[0] for token in tokens)
    introductions = [found.end() for found in _INTRODUCES.finditer(text)]
    turn = introductions[0] if introductions else (found.end() if (found := _DOES.search(text)) else 0)
    scores: dict[str, float] = {}
    for token in tokens:
        name, start, end = token[0], token.start(), token.end()
        if name.islower() or len(name) < 3 or not any(map(str.isalpha, name)) or name.lower() in STOP_WORDS:
            continue
        before, after = text[max(0, start - 40) : start], text[end : end + 110]
        since = min((start - at for at in introductions if at <= start), default=_READ)
        in_introduction = since < 200 and not _SENTENCE_END.search(text, start - since, start + 1)
        bracketed = before.endswith("(") and after.startswith(")")
        in_phrase = bool(re.match(r" [A-Z]", after) or re.search(r"\b[A-Z][\w-]* $", before))
        score = (
            3.0 * (since <= 1 or (since == 4 and before.endswith("the ")))
            + 3.5 * bool(_NAMED.search(before))
            + 2.0 * bool(_APPOSITION.match(after))
            + 1.0 * in_introduction
            + 2.0 * (in_introduction and bracketed)
            + 2.0 * bool(re.search(r"\b(?:[Oo]ur|proposed)(?: \w+,)? $", before))
            + 1.5 * (_looks_like_name(name) and bool(re.match(r" (?:out|achiev|surpass|signif|consist)", after)))
            + 2.0 * (f"/{name.lower()}" in links)
            + 1.0 * min(counts[name] - 1, 4)
            - 3.5 * (text.find(name.removesuffix("s")) < turn - 60)
            - 2.5 * (not _looks_like_name(name)) * (1 + in_phrase)
            - 2.0 * bool(re.search(r"[A-Z]s$|-[a-z]{4,}$", name))
        )
        scores[name] = max(score, scores.get(name, score))
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= 3 else None


def _phrase(text: str, width: int) -> str:
    """The start of `text`, up to its sentence's end or the last clause break that fits."""
    text = _SENTENCE_END.split(text, maxsplit=1)[0].rstrip(".")
    text = re.split(rf",? (?:which we )?{_NAMING}\b", text, maxsplit=1)[0] or text
    breaks = [found.start() for found in _CLAUSE.finditer(text) if 30 <= found.start() <= width]
    pauses = [at for at in breaks if text[at] in ",;:" and at >= 45]
    if pauses or (breaks and len(text) > width):
        text = text[: pauses[0] if pauses else breaks[-1]]
    elif len(text) > width:
        kept = text[:width].split(" ")[:-1] or [text[: width - 1]]
        while len(kept) > 3 and kept[-1].lower() in STOP_WORDS:
            kept.pop()
        text = " ".join(kept).rstrip(",;:") + "…"
    for opener, closer in ("()", "“”"):
        if text.count(opener) > text.count(closer):
            text = text[: text.rindex(opener)].rstrip() or text
    return text[: text.rindex("$")].rstrip() or text if text.count("$") % 2 and "\\" in text else text


def _long_form(text: str, name: str) -> str | None:
    """What the name stands for, from "Long Form (NAME)" or "NAME (Long Form)"."""
    escaped = re.escape(name)
    if found := re.search(rf"{escaped}[”\"]? \((?:short for )?([A-Za-z][^(),]{{10,100}})\)", text):
        return found[1]
    if (at := text.find(f" ({name})")) < 0:
        return None
    before = _SENTENCE_END.split(text[max(0, at - 130) : at])[-1]
    before = re.split(rf"{_INTRODUCES.pattern}|\b{_NAMING},? |[,:] ", before)[-1]
    return _without_filler(before).strip("“”\"'")


def _without_filler(text: str) -> str:
    found = _FILLER.match(text)
    return text[found.end() :] if found else text


def _contribution(text: str, name: str | None = None) -> str:
    """The text from where the abstract says what it brings."""
    introductions = list(_INTRODUCES.finditer(text))
    for found in introductions:
        rest = text[found.end() :]
        if not name or not _without_filler(rest).startswith(name):
            return rest
    if does := _DOES.search(text):
        return text[does.end() if _STUDIES.match(does["verb"]) else does.start("verb") :]
    return text


def _descriptions(text: str, name: str) -> list[str]:
    """What could follow the name, best first."""
    mentions = [found.end() for found in re.finditer(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]
    appositions = [found.end() for at in mentions if (found := _APPOSITION.match(text, at))]
    return [
        _long_form(text, name) or "",
        *(text[at:] for at in appositions[:1]),
        _contribution(text, name),
        *(text[at:].lstrip(" ,)") for at in mentions[:1]),
    ]


def derive_label(abstract: str) -> str:
    """What the abstract introduces, name first: "DeepTAGE: Deep Temporal-Aligned Gradient Enhancement"."""
    text = " ".join("".join(span.text for span in spans(abstract[:_READ])).split())
    if name := _name(text):
        for description in _descriptions(text, name):
            phrase = _phrase(re.sub(r"^(an?|the) (?:novel|new) (?=[^aeiouAEIOU])", "a ", description), WIDTH)
            if len(re.findall(r"\w+", phrase)) >= 3 and len(name) < 38:
                return f"{name}: {phrase}"
    phrase = _phrase(_without_filler(_contribution(text)), WIDTH) or text[:WIDTH] or abstract[:WIDTH]
    first = phrase.split(" ")[0]
    return phrase[0].upper() + phrase[1:] if first.islower() else phrase
