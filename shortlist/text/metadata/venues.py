"""One short name for a venue, however a source spells it."""

import re
from functools import lru_cache

from shortlist.text.language.folding import STOP_WORDS, words

# Short name -> the name for citations, then other spellings.
KNOWN: dict[str, tuple[str, ...]] = {
    "3DV": ("International Conference on 3D Vision",),
    "AAAI": ("AAAI Conference on Artificial Intelligence",),
    "AAMAS": ("International Conference on Autonomous Agents and Multiagent Systems",),
    "ACL": ("Annual Meeting of the Association for Computational Linguistics", "ACL-IJCNLP", "ACL/IJCNLP"),
    "ACM MM": ("ACM International Conference on Multimedia", "ACMMM", "ACM Multimedia Conference"),
    "ACML": ("Asian Conference on Machine Learning",),
    "AISTATS": (
        "International Conference on Artificial Intelligence and Statistics",
        "Artificial Intelligence and Statistics",
    ),
    "ALT": ("International Conference on Algorithmic Learning Theory",),
    "AutoML": ("International Conference on Automated Machine Learning",),
    "BMVC": ("British Machine Vision Conference",),
    "CHI": (
        "CHI Conference on Human Factors in Computing Systems",
        "SIGCHI Conference on Human Factors in Computing Systems",
        "Conference on Human Factors in Computing Systems",
    ),
    "CIKM": ("International Conference on Information and Knowledge Management",),
    "COLING": ("International Conference on Computational Linguistics",),
    "COLM": ("Conference on Language Modeling",),
    "COLT": ("Conference on Learning Theory", "Conference on Computational Learning Theory"),
    "CoNLL": ("Conference on Computational Natural Language Learning",),
    "CoRL": ("Conference on Robot Learning",),
    "CVPR": (
        "Conference on Computer Vision and Pattern Recognition",
        "Computer Society Conference on Computer Vision and Pattern Recognition",
    ),
    "EACL": ("Conference of the European Chapter of the Association for Computational Linguistics",),
    "ECAI": ("European Conference on Artificial Intelligence",),
    "ECCV": ("European Conference on Computer Vision",),
    "EMNLP": ("Conference on Empirical Methods in Natural Language Processing", "EMNLP-IJCNLP", "EMNLP/IJCNLP"),
    "ICAPS": ("International Conference on Automated Planning and Scheduling",),
    "ICASSP": ("International Conference on Acoustics, Speech and Signal Processing",),
    "ICCV": ("International Conference on Computer Vision",),
    "ICLR": ("International Conference on Learning Representations",),
    "ICML": ("International Conference on Machine Learning",),
    "ICRA": ("International Conference on Robotics and Automation",),
    "IJCAI": ("International Joint Conference on Artificial Intelligence",),
    "IJCV": ("International Journal of Computer Vision",),
    "Interspeech": ("Annual Conference of the International Speech Communication Association",),
    "IROS": ("International Conference on Intelligent Robots and Systems",),
    "JAIR": ("Journal of Artificial Intelligence Research",),
    "JMLR": ("Journal of Machine Learning Research",),
    "KDD": (
        "ACM SIGKDD Conference on Knowledge Discovery and Data Mining",
        "SIGKDD International Conference on Knowledge Discovery and Data Mining",
        "SIGKDD",
    ),
    "LREC": (
        "International Conference on Language Resources and Evaluation",
        "Language Resources and Evaluation Conference",
    ),
    "MICCAI": ("International Conference on Medical Image Computing and Computer-Assisted Intervention",),
    "MLSys": ("Conference on Machine Learning and Systems",),
    "NAACL": (
        "Conference of the North American Chapter of the Association for Computational Linguistics",
        "NAACL-HLT",
        "HLT-NAACL",
        "Conference of the Nations of the Americas Chapter of the Association for Computational Linguistics",
    ),
    "NeurIPS": ("Advances in Neural Information Processing Systems", "NIPS"),
    "RSS": ("Robotics: Science and Systems",),
    "SIGGRAPH": ("ACM SIGGRAPH Conference",),
    "SIGGRAPH Asia": ("ACM SIGGRAPH Asia Conference", "SIGGRAPHAsia"),
    "SIGIR": ("International ACM SIGIR Conference on Research and Development in Information Retrieval",),
    "TACL": ("Transactions of the Association for Computational Linguistics",),
    "TMLR": ("Transactions on Machine Learning Research",),
    "TPAMI": ("IEEE Transactions on Pattern Analysis and Machine Intelligence", "PAMI"),
    "UAI": ("Conference on Uncertainty in Artificial Intelligence",),
    "WACV": ("Winter Conference on Applications of Computer Vision",),
    "WSDM": ("International Conference on Web Search and Data Mining",),
    "WWW": (
        "The Web Conference",
        "World Wide Web Conference",
        "International Conference on World Wide Web",
        "International World Wide Web Conference",
        "TheWebConf",
    ),
}


_YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d(?!\d|\.\d)|(?<=[A-Za-z])[ ]?['’]\d\d\b")
_GLUED_YEAR = re.compile(r"([A-Za-z]{3,})[ -]?(\d\d)")
_ORDINAL = (
    r"\d+(?:st|nd|rd|th)|(?:(?:twen|thir|for|fif|six|seven)ty[ -]?)?"
    r"(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth)"
    r"|tenth|eleventh|twelfth|[a-z]{3,5}teenth|[a-z]{3,5}tieth"
)
_FILLER = re.compile(
    rf"\b(?:{_ORDINAL}|\d+|proceedings|proc|in|of|on|the|and|for|annual|ieee|cvf|acm|rsj|advances|adv|conference|conf"
    r"|oral|spotlight|poster|track|main|papers|accepted|by|volume|vol)\b"
)
_ABBREVIATED = dict(
    pair.split("=")
    for pair in """int=international intl=international j=journal trans=transactions mach=machine learn=learning
    res=research inf=information process=processing syst=systems comput=computer vis=vision recognit=recognition
    artif=artificial intell=intelligence anal=analysis represent=representations modelling=modeling""".split()
)
_OPENING = re.compile(
    rf"(?:in:? )?(?:proc(?:eedings|\.)?(?: of| -|:)? )?(?:the )?(?:(?:{_ORDINAL}) )?(?:annual )?", re.IGNORECASE
)
_MEETING = re.compile(r"conf(?:erence|\.)|symposium|workshop|meeting|congress", re.IGNORECASE)
_SIDE_EVENT = re.compile(r"workshop|findings|companion|tutorial|demonstrations|extended abstracts", re.IGNORECASE)
_BRACKETED = re.compile(r"\(([A-Z][A-Za-z0-9&/-]{0,12}[A-Z][A-Za-z0-9]{0,6}?)(?:[ '’-]{0,2}\d{2,4})?\)")
# A comma ends the name, except in a list of subjects such as "Machine Learning, Optimization, and Data Science".
_BREAK = re.compile(r"[:;(]| [-–—] |\. (?=[A-Z]+\b)|,(?![^,\d():]{0,60}(?:,[^,\d():]{0,60})? (?:and|&) )")
_OPENREVIEW_ID = re.compile(r"(?:\S*/)?([\w-]+)(?:\.\w+)?/((?:19|20)\d\d)(/\S*)?")
_INITIALISMS = frozenset({"IEEE", "ACM", "SIAM", "BMC", "PLOS", "JAMA", "AI"})
_PREPRINTS = re.compile(r"(?i)(arxiv|corr\b|computing research repository)|(biorxiv)|(medrxiv)")


def _signature(name: str) -> str:
    """What is left of a name without its numbering and the words that come and go."""
    return " ".join(_ABBREVIATED.get(word, word) for word in _FILLER.sub("", " ".join(words(name))).split())


_SHORT = {_signature(name): short for short, names in KNOWN.items() for name in (short, *names)}
_ALSO_SUBJECTS = frozenset({"COLM", "COLT", "CoRL", "LREC", "WWW"})


def _known(name: str) -> str | None:
    signature = _signature(name)
    short = _SHORT.get(signature) or _SHORT.get(" ".join(dict.fromkeys(signature.split())))
    # A subject alone may be a journal: "Language Resources and Evaluation" is not LREC, nor "Robot Learning" CoRL.
    is_subject = short in _ALSO_SUBJECTS and short.lower() not in signature and not _MEETING.search(name)
    return None if is_subject else short


def _mentioned(name: str) -> str | None:
    """The known conference that a longer name speaks of: the last acronym in it, else a full name."""
    acronyms = [word for word in re.findall(r"\w+", name) if not word.islower() and word.lower() in _SHORT]
    if acronyms:
        return _SHORT[acronyms[-1].lower()]
    signature = f" {_signature(name)} "
    inside = [known for known in _SHORT if known.count(" ") > 1 and f" {known} " in signature]
    return _SHORT[max(inside, key=len)] if inside else None


def _tidied(name: str) -> str:
    """An unknown conference without the year and number that would make each edition a venue of its own."""
    if acronym := _BRACKETED.search(name):
        return acronym[1]
    bare = " ".join(_YEAR.sub("", name).split())
    opening = _OPENING.match(bare)
    return _BREAK.split(bare[opening.end() if opening else 0 :])[0].strip(" ,.-") or bare


def _title_case(name: str) -> str:
    """A journal's name in title case, for Web of Science, which writes it in capitals."""
    cased = [
        word.lower() if word.lower() in STOP_WORDS and at else word if word in _INITIALISMS else word.title()
        for at, word in enumerate(name.split())
    ]
    return " ".join(cased)


def _short(name: str) -> str:
    if preprint := _PREPRINTS.match(name):
        return ("arXiv", "bioRxiv", "medRxiv")[(preprint.lastindex or 1) - 1]
    bare = " ".join(_YEAR.sub(" ", name).split())
    if side := _SIDE_EVENT.search(name):
        host = _mentioned(bare)
        return f"{host} {side[0].title()}" if host else _tidied(name)
    parts = _BREAK.split(bare)
    if short := _known(bare) or _known(parts[0]):
        return short
    acronym = _BRACKETED.search(name)
    if acronym and (short := _known(re.split("[-/]", acronym[1])[0])):
        return short
    for part in parts[1:3]:  # "Computer Vision – ECCV 2020", "KDD '19: Proceedings of ..."
        if (short := _known(part)) and (short in part or _MEETING.search(part)):
            return short
    if _MEETING.search(name):
        return _tidied(name)
    if " " not in bare.strip(" ,"):
        return bare.strip(" ,")
    journal = name.partition(" : ")[0]  # MEDLINE's "Cladistics : the international journal of ..."
    return _title_case(journal) if journal.isupper() and re.search(r"[A-Z]{7}| OF ", journal) else journal


@lru_cache(maxsize=4096)
def short_venue(name: str) -> tuple[str, int | None]:
    """The venue's name for the venue pane, and the year if the name holds one."""
    if not words(name):
        return "", None
    if "/" in name and (found := _OPENREVIEW_ID.fullmatch(name[:300])):
        host = _short(found[1])
        return f"{host} Workshop" if "workshop" in (found[3] or "").lower() else host, int(found[2])
    if (glued := _GLUED_YEAR.fullmatch(name)) and (short := _known(glued[1])):
        return short, _in_full(glued[2])
    year = _YEAR.search(name)
    return _short(name) or name, _in_full(year[0].lstrip(" '’")) if year else None


def _in_full(year: str) -> int:
    return int(year) + (0 if len(year) == 4 else 1900 if year > "60" else 2000)


def full_venue(short: str) -> str:
    """The name to cite a venue by."""
    return KNOWN.get(short, (short,))[0]
