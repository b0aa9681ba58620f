"""Score the ranking on a judged collection: nDCG@10, beside BM25 as SQLite's FTS5 has it, with Porter stems.

    python benchmarks/search_quality.py papers.jsonl.gz questions.jsonl

Each paper has a `title`, an `abstract` and a `url`. Each question has its `question`, and either `title`, that of the
one right paper, or `relevant`, a list of the right papers' urls or of those urls' last parts. Run it before and after
changing a constant in `search/ranking.py`, `search/ranking.py` or `search/engine.py`.
"""

import argparse
import sqlite3
import tempfile
from collections.abc import Sequence
from math import log2
from pathlib import Path
from statistics import fmean
from typing import Any

from measuring import read_records

from shortlist import Library
from shortlist.text.language.folding import STOP_WORDS, words

DEPTH = 10


def right_urls(question: dict[str, Any], papers: Sequence[dict[str, Any]]) -> set[str]:
    named = set(map(str, question.get("relevant", ())))
    return {
        paper["url"]
        for paper in papers
        if paper["title"] == question.get("title") or named & {paper["url"], paper["url"].rpartition("/")[2]}
    }


def ndcg(urls: Sequence[str | None], right: set[str]) -> float:
    ideal = sum(1 / log2(rank + 2) for rank in range(min(DEPTH, len(right))))
    return sum(1 / log2(rank + 2) for rank, url in enumerate(urls) if url in right) / ideal


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("papers", type=Path)
    parser.add_argument("questions", type=Path)
    args = parser.parse_args()
    papers = [paper for paper in read_records(args.papers) if paper.get("url")]
    judged = [(each["question"], right) for each in read_records(args.questions) if (right := right_urls(each, papers))]

    fts = sqlite3.connect(":memory:")
    fts.execute("CREATE VIRTUAL TABLE papers USING fts5(title, abstract, url UNINDEXED, tokenize=porter)")
    fts.executemany("INSERT INTO papers VALUES (:title, :abstract, :url)", papers)

    def bm25(question: str) -> list[str]:
        match = " OR ".join(f'"{word}"' for word in words(question) if word not in STOP_WORDS)
        return [url for (url,) in fts.execute("SELECT url FROM papers(?) ORDER BY rank LIMIT ?", (match, DEPTH))]

    with tempfile.TemporaryDirectory() as folder, Library.open(Path(folder, "judged.db")) as library:
        library.import_files(args.papers)
        ours = fmean(ndcg([p.url for p in library.search(text, DEPTH).papers], right) for text, right in judged)
    theirs = fmean(ndcg(bm25(text), right) for text, right in judged)
    print(f"nDCG@{DEPTH} on {len(judged)} questions: {ours:.3f}; BM25: {theirs:.3f}; {ours / theirs:.2f}x")


if __name__ == "__main__":
    main()
