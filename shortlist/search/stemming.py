"""One stem for the forms of a word: "learning" and "learns" are both "learn"."""

from collections.abc import Callable

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

_MOST_KEPT = 300_000  # words, of about 150 bytes each
_STEMMER = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()


class _Stems(dict[str, str]):
    """Looking a word up takes about half as long as stemming it, so the index is given stems, not words to stem."""

    def __missing__(self, word: str) -> str:
        if len(self) >= _MOST_KEPT:
            self.clear()
        found = "".join(_STEMMER.analyze(word))
        found = self[word] = word if found in ("", word) else found
        return found


stem: Callable[[str], str] = _Stems().__getitem__
