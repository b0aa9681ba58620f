"""A title's italics, and the capitals that no style may lower: kept in CSL's markup, beside the plain title."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shortlist.model import Paper
from shortlist.text.markup.spans import literal_spans

RICH_TITLE = "richtitle"  # the detail that holds it
_PROTECT = '<span class="nocase">'
_TAG = re.compile(f"(</?i>|{_PROTECT}|</span>)")
_WORD = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+")  # with its combining marks
# In a title that capitalises every word, a name looks like any other. These are the common ones.
_EPONYM = re.compile(
    r"(?:Bayes|Gauss|Markov|Monte$|Carlo$|Fourier|Euclid|Riemann|Lipschitz|Wasserstein|Hilbert|Newton"
    r"|Langevin|Lagrang|Laplac|Hessian|Jacobi|Boolean|Dirichlet|Poisson|Kalman|Lyapunov|Hamilton|Boltzmann|Nash$|Pareto"
    r"|Shapley|Gibbs|Bellman|Thompson|Bernoulli|Bregman|Hebb|Hopfield|Koopman|Turing"
    r"|Schr[oö]dinger|English|Chinese|Arabic|German)"
)


class Run(NamedTuple):
    text: str
    is_italic: bool = False
    is_protected: bool = False


def as_markup(runs: Sequence[Run]) -> str:
    def tagged(run: Run) -> str:
        text = f"{_PROTECT}{run.text}</span>" if run.is_protected else run.text
        return f"<i>{text}</i>" if run.is_italic else text

    return "".join(map(tagged, runs))


def runs_of(paper: Paper) -> list[Run]:
    """The title as its source marked it. If the title has been changed since, it is one plain run."""
    runs, is_italic, is_protected = [], False, False
    for part in filter(None, _TAG.split(paper.details.get(RICH_TITLE, ""))):
        if part in ("<i>", "</i>"):
            is_italic = part == "<i>"
        elif part in (_PROTECT, "</span>"):
            is_protected = part == _PROTECT
        else:
            runs.append(Run(part, is_italic, is_protected))
    return runs if "".join(run.text for run in runs) == paper.title else [Run(paper.title)]


def _names_marked(text: str, *, is_start: bool, guesses: bool) -> Iterator[Run]:
    long = [word for word in _WORD.findall(text)[1:] if len(word) > 3]
    is_sentence_case = 2 * sum(word[0].isupper() for word in long) < len(long)
    at = 0
    for found in _WORD.finditer(text):
        word, is_first = found[0], is_start and not _WORD.search(text, 0, found.start())
        has_inner_capital = word[1:] != word[1:].lower() or (word.isupper() and word != "A")
        is_name = guesses and word[0].isupper() and not is_first and (is_sentence_case or _EPONYM.match(word))
        if has_inner_capital or is_name:
            yield from (Run(text[at : found.start()]), Run(word, is_protected=True))
            at = found.end()
    yield Run(text[at:])


def with_names_protected(runs: Sequence[Run]) -> list[Run]:
    """`runs` with maths and words such as BERT and 3D protected. Other names are guessed if the source marked none."""
    guesses = not any(run.is_protected and not run.is_italic for run in runs)
    found: list[Run] = []
    for run in runs:
        if run.is_italic or run.is_protected:
            found.append(run)
            continue
        for span in literal_spans(run.text):
            if span.kind == "maths":
                found.append(Run(span.text, is_protected=True))
            else:
                found += _names_marked(span.text, is_start=not found, guesses=guesses)
    return [run for run in found if run.text]


def says_more(runs: Sequence[Run]) -> bool:
    """Whether the marks tell anything that would not be guessed from the plain title."""

    def capitals(marked: Sequence[Run]) -> list[bool]:
        return [run.is_protected for run in with_names_protected(marked) for char in run.text if char.isupper()]

    plain = [Run("".join(run.text for run in runs))]
    return any(run.is_italic for run in runs) or capitals(runs) != capitals(plain)
