"""The name that an abstract coins for its own work, such as "DeepTAGE"."""

import re
from collections import defaultdict

from shortlist.text.language.folding import STOP_WORDS
from shortlist.text.markup.spans import URL

SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\bal)(?<!\bvs)[.?!。]\s+(?=[A-Z“\"])")
_VERBS = r"propos|introduc|present|develop|design|devis|releas|contribut|creat|construct|build|describ|offer"
_ADVERB = r"(?:\w+ly|then|thus|first|also|further|here|therefore|have)"
_WE = rf"\b(?:(?<!how )[Ww]e|I|[Tt]his (?:paper|work|study|article))\s+(?:{_ADVERB}\s+)?"
INTRODUCES = re.compile(rf"{_WE}(?:{_VERBS})(?:e|es|s|ed)?\b(?: and \w+)?[:,]?\s+(?:to\s+)?")
DOES = re.compile(rf"{_WE}(?:(?:aim|seek|want)s? to )?(?P<verb>[a-z]+)\s+(?:that\s+)?")
NAMING = r"(?:called|named|dubbed|termed|coined|namely|call(?: it)?|term|refer(?:red)? to as|known as|denoted)(?: as)?"
APPOSITION = re.compile(r"[”\"'’_)]*(?: \([^()]{1,90}\))?(?: \w+)?(?:,| ?[:—–]| -| is|, which is) ?(?=(?:an?|the) )")

_TOKEN = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*\+{0,2}")
_KIND = r"(?:model|method|framework|system|approach|dataset|benchmark|algorithm|network|architecture|corpus|tool)"
_QUOTE = r"[ (“\"'‘_]+$"
_FIELD_TERMS = frozenset(
    """AI API BERT CLIP CNN DNN GAN GNN GPT GPU LiDAR LLM LSTM ML MLP NeRF NLP RGB RL RNN SGD SLAM SOTA UAV VAE
    ViT VLM""".split()
)

# What speaks for or against a word being the name. benchmarks/fit_label_weights.py fits the weights.
_BEFORE = {
    "after the verb": re.compile(rf"\b(?:{_VERBS})(?:e|es|s|ed|ing)?(?: the)?[,:]?{_QUOTE}"),
    "named": re.compile(rf"\b{NAMING}[:,]?(?: the)?{_QUOTE}"),
    "ours": re.compile(rf"\b(?:[Oo]ur|proposed|resulting)(?: [a-z]+)?,?{_QUOTE}"),
    "after its kind": re.compile(rf"{_KIND}[,:]?{_QUOTE}"),
    "starts a sentence": re.compile(r"(?:^|[.?!] |ly, |\bthat )$"),
    "a test set": re.compile(r"\b(?:on|and|than|as|like|from)(?: the)? $"),
    "evaluated": re.compile(r"\b(?:evaluate|validate|test|apply|compare|(?:ness|ity|acy|ance) of) $"),
}
_IN_FULL = {  # the same, with the name's long form between
    "after the verb": re.compile(rf"\b(?:{_VERBS})e?s? (?:the )?(?:[A-Z][\w-]+ ){{2,6}}\($"),
    "named": re.compile(rf"\b{NAMING} (?:[\w-]+ ){{2,8}}\($"),
}
_AFTER = {
    "described": APPOSITION,
    "spelled out": re.compile(r" \([A-Za-z][^()]{10,100}\)"),
    "abbreviated": re.compile(r" \([A-Z]{2,8}\)"),
    "acts": re.compile(r" (?:can|\w+ly |[a-z]{2,}[^s]s )"),
    "part of a phrase": re.compile(r" [A-Z][a-z]"),
}
_SHAPE = {
    "camel case": re.compile(r"[a-z]-?[A-Z]|[A-Z]{2}[a-z]{2}"),
    "capitals": re.compile(r"^[A-Z0-9-]+$"),
    "an ordinary word": re.compile(r"^[A-Z][a-z]+(?:-[A-Z]?[a-z]+)*$"),
    "plural": re.compile(r"[A-Z]s$"),
    "an adjective": re.compile(r"-[a-z]{4,}$"),
    "short": re.compile(r"^.{,3}$"),
}
WEIGHTS = {
    "named": 2.5,
    "after the verb": 2.1,
    "linked": 1.8,
    "after its kind": 1.7,
    "introduced first": 1.6,
    "camel case": 1.3,
    "capitals": 1.1,
    "described": 1.1,
    "bracketed": 0.8,
    "ours": 0.8,
    "acts": 0.7,
    "2 mentions": 0.6,
    "starts a sentence": 0.6,
    "evaluated": 0.5,
    "spelled out": 0.5,
    "3 mentions": 0.2,
    "introduced later": 0.1,
    "abbreviated": -0.4,
    "5 mentions": -0.5,
    "plural": -0.7,
    "an adjective": -0.8,
    "a test set": -1.0,
    "also in lower case": -1.0,
    "background": -1.4,
    "of the field": -1.4,
    "part of a phrase": -1.4,
    "short": -1.8,
    "an ordinary word": -1.9,
}
_ENOUGH = 2.2


def evidence(text: str) -> dict[str, set[str]]:
    """Each word that could be a name, with all that is true of any of its mentions."""
    links = " ".join(re.findall(URL, text)).lower()
    text = re.sub(URL, "", text)
    introductions = [found.end() for found in INTRODUCES.finditer(text)]
    turn = introductions[0] if introductions else (does.end() if (does := DOES.search(text)) else 0)
    mentions = defaultdict(list)
    for token in _TOKEN.finditer(text):
        name = token[0]
        if not name.islower() and len(name) > 2 and any(map(str.isupper, name)) and name.lower() not in STOP_WORDS:
            mentions[name].append(token.span())
    facts_by_name = {}
    for name, places in mentions.items():
        facts = {fact for fact, pattern in _SHAPE.items() if pattern.search(name)}
        for start, end in places[:6]:
            before, after = text[max(0, start - 40) : start], text[end : end + 110]
            facts.update(fact for fact, pattern in _BEFORE.items() if pattern.search(before))
            facts.update(fact for fact, pattern in _AFTER.items() if pattern.match(after))
            if before.endswith("(") and after.startswith(")"):
                facts.add("bracketed")
                facts.update(
                    fact for fact, pattern in _IN_FULL.items() if pattern.search(text, max(0, start - 100), start)
                )
            for number, at in enumerate(introductions):
                if at <= start < at + 250 and not SENTENCE_END.search(text, at, start + 1):
                    facts.add("introduced later" if number else "introduced first")
        facts.update(f"{n} mentions" for n in (2, 3, 5) if len(places) >= n)
        others = {
            "linked": f"/{name.lower()}" in links,
            "background": 0 < text.find(name.removesuffix("s")) < turn - 60,
            "of the field": name.removesuffix("s") in _FIELD_TERMS,
            "also in lower case": name.istitle() and name.lower() in text,
        }
        facts_by_name[name] = facts | {fact for fact, holds in others.items() if holds}
    return facts_by_name


def _doubt(facts: set[str]) -> float:
    return 1.5 * ("background" in facts) + 2.5 * (facts >= {"an ordinary word", "part of a phrase"})


def coined_name(text: str) -> str | None:
    scores = {
        name: score
        for name, facts in evidence(text).items()
        # A wrong name misleads more than none, so the likeliest mistakes need more evidence.
        if (score := sum(WEIGHTS[fact] for fact in sorted(facts))) >= _ENOUGH + _doubt(facts)
    }
    return max(scores, key=scores.__getitem__, default=None)
