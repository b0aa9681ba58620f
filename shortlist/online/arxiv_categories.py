"""arXiv's categories, from https://arxiv.org/category_taxonomy, and the OAI-PMH set of each."""

from difflib import get_close_matches

from shortlist.errors import ShortlistError

_SUBJECTS = {
    "cs": "AI AR CC CE CG CL CR CV CY DB DC DL DM DS ET FL GL GR GT HC IR IT LG LO MA MM MS NA NE NI OH OS PF PL RO "
    "SC SD SE SI SY",
    "econ": "EM GN TH",
    "eess": "AS IV SP SY",
    "math": "AC AG AP AT CA CO CT CV DG DS FA GM GN GR GT HO IT KT LO MG MP NA NT OA OC PR QA RA RT SG SP ST",
    "q-bio": "BM CB GN MN NC OT PE QM SC TO",
    "q-fin": "CP EC GN MF PM PR RM ST TR",
    "stat": "AP CO ME ML OT TH",
}
_PHYSICS = {
    "astro-ph": "CO EP GA HE IM SR",
    "cond-mat": "dis-nn mes-hall mtrl-sci other quant-gas soft stat-mech str-el supr-con",
    "nlin": "AO CD CG PS SI",
    "physics": "acc-ph ao-ph app-ph atm-clus atom-ph bio-ph chem-ph class-ph comp-ph data-an ed-ph flu-dyn gen-ph "
    "geo-ph hist-ph ins-det med-ph optics plasm-ph pop-ph soc-ph space-ph",
    **dict.fromkeys("gr-qc hep-ex hep-lat hep-ph hep-th math-ph nucl-ex nucl-th quant-ph".split(), ""),
}
_CATEGORIES = {
    name.lower(): name
    for archive, subjects in (_SUBJECTS | _PHYSICS).items()
    for name in (archive, *(f"{archive}.{subject}" for subject in subjects.split()))
}
_USUALLY_MEANT = {"cs.ml": "cs.lg", "ml": "cs.lg", "cs.nlp": "cs.cl", "nlp": "cs.cl"}


def category_named(text: str) -> str:
    """The category as arXiv spells it: `cs.LG` for `CS.lg`. An archive such as `cs` stands for all of its own."""
    if (typed := text.strip().lower()) in _CATEGORIES:
        return _CATEGORIES[typed]
    elsewhere = [name for name in _CATEGORIES if name.endswith(f".{typed.rpartition('.')[2]}")]
    meant = [_USUALLY_MEANT[typed]] if typed in _USUALLY_MEANT else get_close_matches(typed, _CATEGORIES, 1, 0.7)
    nearest = " or ".join(_CATEGORIES[name] for name in dict.fromkeys([*meant, *elsewhere[:1]]))
    cure = f"Did you mean {nearest}?" if nearest else "Give one such as cs.LG; `shortlist follow --help` has the rest."
    raise ShortlistError(f"{text!r} is not an arXiv category. {cure}")


def set_of(category: str) -> str:
    """Such as "cs:cs:LG" and "physics:hep-th"."""
    archive, _, subject = category_named(category).partition(".")
    if archive in _PHYSICS:
        return ":".join(filter(None, ("physics", archive, subject)))
    return f"{archive}:{archive}:{subject}" if subject else archive
