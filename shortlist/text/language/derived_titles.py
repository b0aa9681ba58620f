"""A label for an abstract that came without a title, taken from its own words."""

import re

from shortlist.text.language.coined_names import APPOSITION, DOES, INTRODUCES, NAMING, SENTENCE_END, coined_name
from shortlist.text.language.folding import STOP_WORDS
from shortlist.text.markup.spans import spans

WIDTH = 100
_READ = 4000  # characters: any real abstract has said what it introduces by then

_STUDIES = re.compile(
    r"(?:stud|investigat|examin|explor|consider|address|analy|show|demonstrat|prove|find|argue|observ)"
)
_SENTENCE_END = re.compile(
    r"(?<!\bal)(?<!\bvs)(?<!\b[a-zA-Z]\.[a-zA-Z])(?<!\b[A-Z])[.?!][\"”)*]*\s+(?=[A-Z*“\"])|\n\s*"
)
_IN_THIS_PAPER = re.compile(r"\b(?:In this (?:paper|work|study|article|letter)|Here,? we|This (?:paper|work|study))\b")
_CLAUSE = re.compile(r"[,;:]\s|\s[(—–]|—|\s(?:that|which|where|whose|while|and then|by|to|using|through|via|with)\s")
_PAUSE = re.compile(r"[;:]|, (?:[a-z]+ing|which|where|while|and|but|with|together|thereby|so)\b")
_NO_SUBJECT = re.compile(
    r"\b(?:address|solve|tackle|overcome) (?:the|this|these) (?:problem|issue|challenge)s?\b(?! of)"
)
_ASIDE = re.compile(r"^(?:when|while|although|even though) [^,.]{5,80}, | \([^()]*,[^()]*\)")  # a lead-in, or a list
_FILLER = re.compile(
    r"(?:(?:an?|the|our)\s+)?(?:(?:novel|new|simple (?:yet|but|and) effective),?\s+)*(?:and\s+)?", re.IGNORECASE
)


def _phrase(text: str, width: int) -> str:
    """The start of `text`, up to its sentence's end or the last clause break that fits."""
    text = SENTENCE_END.split(text, maxsplit=1)[0].rstrip(".")
    unnamed = re.split(rf"(?:,| —)? (?:which we )?{NAMING}\b", text, maxsplit=1)[0]
    text = unnamed if len(unnamed) >= 30 else re.sub(rf",? (?:which we )?{NAMING} \S+(?: \([^()]*\))?", "", text)
    breaks = [found.start() for found in _CLAUSE.finditer(text) if 30 <= found.start() <= width]
    pauses = [at for at in breaks if _PAUSE.match(text, at) and at >= 45]
    if pauses or (breaks and len(text) > width):
        text = re.sub(r", \w+$", "", text[: pauses[0] if pauses else breaks[-1]])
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
    before = SENTENCE_END.split(text[max(0, at - 130) : at])[-1]
    before = re.split(rf"{INTRODUCES.pattern}|\b{NAMING},? |[,:] ", before)[-1]
    if len(before) > 70 or DOES.match(before):  # more than the name: keep its last noun phrase
        before = re.split(r"\b(?:the|an?) ", before)[-1]
    return _without_filler(before).strip("“”\"'")


def _without_filler(text: str) -> str:
    found = _FILLER.match(text)
    return text[found.end() :] if found else text


def _contribution(text: str, name: str | None = None) -> str:
    """The text from where the abstract says what it brings."""
    introductions = [text[found.end() :] for found in INTRODUCES.finditer(text)]
    for rest in sorted(introductions, key=lambda rest: bool(_NO_SUBJECT.search(_phrase(rest, WIDTH)))):
        if not name or not _without_filler(rest).startswith(name):
            return rest
    if does := DOES.search(text):
        rest = text[does.end() if _STUDIES.match(does["verb"]) else does.start("verb") :]
        return re.sub(r"^(?:\w+ )?(?:this|these)\b[^.:]{0,40}?(?: by|:) ", "", rest)  # it only points back
    return text


def _descriptions(text: str, name: str) -> list[str]:
    """What could follow the name, best first."""
    mentions = [found.end() for found in re.finditer(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]
    appositions = [found.end() for at in mentions if (found := APPOSITION.match(text, at))]
    return [
        _long_form(text, name) or "",
        *re.findall(rf"((?:\b[A-Z][\w-]* ){{2,}}[A-Z][\w-]*),? {NAMING} {re.escape(name)}\b", text)[:1],
        *(text[at:] for at in appositions[:1]),
        _contribution(text, name),
        *(text[at:].lstrip(" ,)") for at in mentions[:1]),
    ]


def around_contribution(abstract: str) -> tuple[str, str, str]:
    """An abstract in three parts, of which the second is the sentence that says what the paper does, or is empty."""
    surest = filter(None, (pattern.search(abstract, 0, _READ) for pattern in (INTRODUCES, _IN_THIS_PAPER)))
    if not (found := min(surest, key=re.Match.start, default=None) or DOES.search(abstract, 0, _READ)):
        return abstract, "", ""
    ends = [end.end() for end in _SENTENCE_END.finditer(abstract)]
    start = max((at for at in ends if at <= found.start()), default=0)
    end = min((at for at in ends if at > found.end()), default=len(abstract))
    return abstract[:start].strip(), abstract[start:end].strip(), abstract[end:].strip()


def derive_label(abstract: str) -> str:
    """What the abstract introduces, name first: "DeepTAGE: Deep Temporal-Aligned Gradient Enhancement"."""
    text = " ".join("".join(span.text for span in spans(abstract[:_READ])).split())
    if name := coined_name(text):
        for description in _descriptions(text, name):
            phrase = _phrase(re.sub(r"^(an?|the) (?:novel|new) (?=[^aeiouAEIOU])", "a ", description), WIDTH)
            if len(re.findall(r"\w+", phrase)) >= 3 and len(name) < 38:
                return f"{name}: {phrase}"
    phrase = _phrase(_without_filler(_ASIDE.sub("", _contribution(text))), WIDTH) or text[:WIDTH] or abstract[:WIDTH]
    if re.search(r" and [a-z]+ (?:them|it) ", phrase) and INTRODUCES.search(text):  # a second verb needs the first
        phrase = f"introduce {phrase}"
    first = phrase.split(" ")[0]
    return phrase[0].upper() + phrase[1:] if first.islower() else phrase
