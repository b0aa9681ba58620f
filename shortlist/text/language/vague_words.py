"""The words of any abstract, which say nothing of its subject."""

from shortlist.text.language.folding import STOP_WORDS, stem

# No topic or reason has one of these.
FILLERS = frozenset(
    map(
        stem,
        """achieve across additionally address aim allow along although among approach available based beyond
        can certain challenging code comprehensive conduct consider consistently crucial current demonstrate despite
        different due effective either enable enhance even existing extensive finally first furthermore given here
        however important improve including introduce key leverage like make many method moreover multiple namely new
        novel numerous offer often one only outperform paper particularly present previous promising propose provide
        publicly recent remain require result several show significant specifically state-of-the-art still study
        superior thus toward towards two typically use using various well widely without work yet""".split(),
    )
)
# One of these says something only beside a more telling word, as "free" does in "free energy".
VAGUE = frozenset(
    map(
        stem,
        """ability accuracy accurate algorithm analysis application art baseline benchmark better case challenge
        complex cost data dataset deep design efficient empirical evaluation experiment experimental fast feature
        framework free function general good high information input large learning level limited long low model
        network number order output performance practical problem process quality real research scale set setting simple
        single small solution space standard state step strategy strong structure system task technique test theoretical
        time training type understanding unified value way world""".split(),
    )
)


def root(word: str) -> str:
    """The stem of a folded word, or "" for a stop word."""
    return "" if word in STOP_WORDS else stem(word)
