"""One short name for a venue, however a source spells it."""

from __future__ import annotations

import re
from functools import lru_cache

from shortlist.text.folding import words

# Short name -> the name for citations, then other spellings.
KNOWN: dict[str, tuple[str, ...]] = {
    "3DV": ("International Conference on 3D Vision",),
    "AAAI": ("AAAI Conference on Artificial Intelligence",),
    "ACL": ("Annual Meeting of the Association for Computational Linguistics",),
    "ACML": ("Asian Conference on Machine Learning",),
    "AISTATS": ("International Conference on Artificial Intelligence and Statistics",),
    "ALT": ("International Conference on Algorithmic Learning Theory",),
    "AutoML": ("International Conference on Automated Machine Learning",),
    "COLING": ("International Conference on Computational Linguistics",),
    "COLM": ("Conference on Language Modeling",),
    "COLT": ("Conference on Learning Theory",),
    "CoRL": ("Conference on Robot Learning",),
    "CVPR": ("Conference on Computer Vision and Pattern Recognition",),
    "ECCV": ("European Conference on Computer Vision",),
    "EMNLP": ("Conference on Empirical Methods in Natural Language Processing",),
    "ICCV": ("International Conference on Computer Vision",),
    "ICLR": ("International Conference on Learning Representations",),
    "ICML": ("International Conference on Machine Learning",),
    "ICRA": ("International Conference on Robotics and Automation",),
    "IJCAI": ("International Joint Conference on Artificial Intelligence",),
    "IROS": ("International Conference on Intelligent Robots and Systems",),
    "NAACL": ("Conference of the North American Chapter of the Association for Computational Linguistics",),
    "NeurIPS": ("Advances in Neural Information Processing Systems", "NIPS"),
    "RSS": ("Robotics: Science and Systems",),
    "UAI": ("Conference on Uncertainty in Artificial Intelligence",),
    "WACV": ("Winter Conference on Applications of Computer Vision",),
    "WWW": ("The Web Conference",),
}
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SHORT = {" ".join(words(name)): short for short, names in KNOWN.items() for name in (short, *names)}


@lru_cache(maxsize=4096)
def short_venue(name: str) -> tuple[str, int | None]:
    """The venue's name for the venue pane, and the year if the name holds one."""
    year = _YEAR.search(name)
    bare = " ".join(_YEAR.sub("", name).split())
    return _SHORT.get(" ".join(words(bare)), bare), int(year[0]) if year else None


def full_venue(short: str) -> str:
    """The name to cite a venue by."""
    return KNOWN.get(short, (short,))[0]
