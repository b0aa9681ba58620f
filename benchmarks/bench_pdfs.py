"""Importing and searching PDFs of ten pages, made from the corpus, beside bare pypdfium2 and pdfgrep."""

import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from bench_import import OURS
from bench_keystrokes import keystrokes, slow_keystroke
from measuring import Bench, in_own_process, report, seconds, typical

from shortlist import Library

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from pdf_writer import article

_IMPORTED, _SEARCHED, _ROUNDS = 500, 5000, 3
_PHRASE = "optimal transport"
_BARE = """
import pathlib, resource, sys, pypdfium2
for file in pathlib.Path(sys.argv[1]).glob("*.pdf"):
    document = pypdfium2.PdfDocument(file)
    text = [page.get_textpage().get_text_range() for page in document]
    document.close()
"""


def write_pdfs(folder: Path, papers: list[dict[str, Any]], records: list[dict[str, Any]]) -> Path:
    """Each paper's own front page, eight pages of other abstracts, and 25 references."""
    chance = random.Random(7)
    folder.mkdir()
    for number, paper in enumerate(papers):
        pages = [" ".join(each["abstract"] for each in chance.sample(records, 4))[:4000] for _ in range(8)]
        cites = [f"{', '.join(r['authors'][:2])}. {r['title']}. {r['year']}." for r in chance.sample(records, 25)]
        content = article(
            paper["title"], ", ".join(paper["authors"]), abstract=paper["abstract"], pages=pages, cites=cites
        )
        (folder / f"{number}.pdf").write_bytes(content)
    return folder


def run(bench: Bench) -> None:
    records = [each for each in bench.records() if each.get("abstract") and each.get("authors")]
    chosen = random.Random(7).sample(records, min(_SEARCHED, len(records)))
    few = write_pdfs(bench.scratch / "few", chosen[:_IMPORTED], records)
    bare, ours = [], []
    for number in range(_ROUNDS):
        bare.append(in_own_process(_BARE, few)[0])
        ours.append(in_own_process(OURS, few, bench.scratch / f"{number}.db"))
    report("import 500 PDFs", median(each for each, _ in ours), median(bare), at_most=1.5, against="bare pypdfium2")
    # The peak is the main process's plus the largest child's, and there is a child for each of two cores.
    report("peak memory, twice over", 2 * max(peak for _, peak in ours), 600, at_most=1, unit="MB", against="the limit")

    many, copy = write_pdfs(bench.scratch / "many", chosen, records), bench.library_copy()
    with Library.open(copy) as library:
        print("5,000 PDFs into the corpus:", library.import_files([many]).summary)
        library.search("warming up")
        ours_text = typical(partial(library.search, f'text:"{_PHRASE}"'))
    typed = keystrokes(records)
    with_text, without = slow_keystroke(copy, typed), slow_keystroke(bench.library, typed)
    report("keystroke p95, with 5,000 PDFs", with_text, without, at_most=2, unit="ms", against="with none")
    if not shutil.which("pdfgrep"):
        print("pdfgrep is not installed, so `text:` has no baseline.")
        return
    grep = seconds(partial(subprocess.run, ["pdfgrep", "-ril", _PHRASE, many], check=True, capture_output=True))
    report("text:", ours_text, grep, at_most=1 / 50, against="pdfgrep")
