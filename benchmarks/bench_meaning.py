"""Embedding against a bare onnxruntime loop, and a search by meaning against one by words.

It embeds the corpus, which takes most of an hour. The benchmarks that follow it then have the model on.
"""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from measuring import Bench, p95, report, seconds
from tokenizers import Tokenizer, Truncation

from shortlist import Library
from shortlist.meaning.encoder import TOKENS, onnxruntime  # imported there with its telemetry off
from shortlist.meaning.model_files import TOKENIZER, model_files

PAPERS = 600  # in each of three rounds
QUESTIONS = 150


def bare_loop(texts: list[str]) -> float:
    """A thread on each core and a text at a time, which is quicker than padded batches. Tokenising is not timed."""
    files, options = model_files(None), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(files.network, options)
    tokenizer = Tokenizer.from_file(str(files.folder / TOKENIZER))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=TOKENS)
    tokens = [np.array([each.ids]) for each in tokenizer.compile().encode_batch(texts)]
    inputs = [{"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0} for ids in tokens]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return seconds(lambda: [None for _ in threads.map(partial(session.run, None), inputs)])


def run(bench: Bench) -> None:
    copy, ours, bare = bench.library_copy(), 0.0, 0.0
    copy.with_name(f"{copy.name}.vectors").unlink(missing_ok=True)
    with Library.open(copy) as library:
        library.embed("id:1")
        for first in range(2, 3 * PAPERS, PAPERS):
            query = f"id:{first}..{first + PAPERS - 1}"
            bare += bare_loop([f"{paper.title}. {paper.abstract}" for paper in library.search(query, None).papers])
            ours += seconds(partial(library.embed, query))
    report(f"embedding {3 * PAPERS:,} papers", ours, bare, at_most=1 / 0.9, against="a bare onnxruntime loop")

    # A question is twelve words of an abstract, and two that it lacks, so that no paper has them all.
    abstracts = [record["abstract"].split() for record in bench.records() if len(record.get("abstract", "")) > 400]
    questions = [
        f"which papers discuss {' '.join(words[20:32])}" for words in random.Random(1).sample(abstracts, QUESTIONS)
    ]
    with Library.open(bench.library) as library:
        library.embed()
        find = partial(library.searches.find, limit=50, partial=True)
        find("load the model and all the embeddings before the clock starts")
        by_words, by_meaning = (
            p95([seconds(partial(find, question, meaning=meaning)) for question in questions])
            for meaning in (False, True)
        )
    report("a question by meaning, p95", by_meaning, by_words, at_most=3, unit="ms", against="by words")
