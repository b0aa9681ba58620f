"""Each tool's names for the kinds of work, as BibTeX entry types."""

from shortlist.text.folding import letters

_NAMES = {
    "article": """article journalarticle articlejournal articlemagazine articlenewspaper magazinearticle
        newspaperarticle review jour ejour mgzn news j ieeejournals ieeemagazines""",
    "inproceedings": """inproceedings conference conferencepaper paperconference proceedingsarticle proceedingspaper
        conf cpaper c ieeeconferences""",
    "incollection": "incollection chapter bookchapter booksection chap echap",
    "book": "book monograph editedbook ebook edbook b",
    "phdthesis": "phdthesis thesis dissertation thes",
    "techreport": "techreport report rprt",
    "unpublished": "unpublished manuscript unpb",
    "misc": "misc generic gen document preprint postedcontent dataset data webpage elec blogpost postweblog",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}


def kind(name: str) -> str:
    """The BibTeX type for another tool's name for it, or "" if that is unknown."""
    return _KINDS.get(letters(name[:40]), "")
