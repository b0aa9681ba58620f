"""One stem for the forms of a word: "learning" and "learns" are both "learn"."""

from functools import lru_cache

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

_STEMMER = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()


@lru_cache(maxsize=300_000)
def stem(word: str) -> str:
    return "".join(_STEMMER.analyze(word)) or word
