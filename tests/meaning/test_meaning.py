import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from processes import UNTITLED

from shortlist import Library, ShortlistError
from shortlist.frontend import config
from shortlist.meaning import embeddings
from shortlist.meaning.encoder import Encoder
from shortlist.meaning.model_files import model_files

PAPERS = [
    {"title": "Automobile collisions", "abstract": "We forecast wrecks on highways. Rain matters most.", "year": 2020},
    {"title": "Sourdough", "abstract": "Yeast leavens loaves.", "year": 2021},
]
QUESTION = "predicting car crashes in traffic"


@pytest.fixture
def cars(meaningful, write):
    meaningful.import_files(write("more.json", json.dumps(PAPERS)))
    meaningful.embed()
    return meaningful.search("automobile").papers[0]


def embedded(library):
    return library.housekeeping.model_status().embedded


def test_a_paper_that_shares_no_word_is_found_marked_and_explained(meaningful, cars):
    found = meaningful.search(QUESTION)
    assert cars.id in [paper.id for paper in found.papers[:4] if paper.partial]
    assert cars.id in found.by_meaning
    assert (found.total, found.venues) == (0, {})
    assert "Sourdough" not in [paper.title for paper in found.papers]
    assert meaningful.meaning.sentences(QUESTION, cars) == {cars.id: "We forecast wrecks on highways."}


@pytest.mark.parametrize("exact", ["year:2025", "-highways", '"neural network"', "status:queued"])
def test_filters_and_phrases_stay_exact(meaningful, cars, exact):
    assert cars.id not in [paper.id for paper in meaningful.search(f"{QUESTION} {exact}").papers]


def test_short_searches_are_as_without_the_model(meaningful):
    with Library.open(meaningful.path, model="off") as plain:
        for query in ("spikng", "graph neural", "diffusion volcano"):
            assert meaningful.search(query) == plain.search(query)


def test_among_equals_the_users_own_paper_comes_first(library, add):
    papers = add(*({"title": f"Glacier maps {name}", "authors": [name]} for name in ("Oslo", "Bern", "Lima")))
    library.set_status(papers[2], "read")
    for query in ("glacier", "glacier maps from orbit"):
        assert library.search(query).papers[0].id == papers[2].id


def test_similar_papers_and_suggestions_go_by_meaning_too(meaningful, cars, write):
    other = {"title": "Road safety", "abstract": "Drivers have traffic accidents in bad weather."}
    meaningful.import_files(write("other.json", json.dumps([other])))
    assert meaningful.embed() == 1
    meaningful.set_status(cars, "queued")
    assert meaningful.similar(cars, 1)[0].title == meaningful.suggest(limit=1)[0].title == "Road safety"


def test_half_a_library_embedded_still_finds_the_other_half_by_words(tmp_path, model):
    with Library.open(tmp_path / "half.db", model=model) as library:
        library.import_files(UNTITLED)
        assert library.embed("venue:iclr") == library.search("venue:iclr").total == embedded(library)
        unembedded = library.search("venue:icml").papers[0]
        assert library.search(f"{unembedded.abstract[:200]} volcano").papers[0].id == unembedded.id
        library.set_status(unembedded, "queued")
        assert len(library.suggest(limit=50)) == 37


def test_edits_are_followed_but_a_note_embeds_nothing(meaningful, cars):
    meaningful.set_note(cars, "Ask about snow")
    assert meaningful.embed() == 0
    meaningful.edit(cars, title="Knitting", abstract="Wool becomes a scarf.")
    assert cars.id not in meaningful.search(QUESTION).by_meaning
    assert meaningful.embed() == 1
    meaningful.remove(cars)
    assert embedded(meaningful) == 39


def test_after_a_restore_no_paper_has_the_meaning_of_another(meaningful, model, write, tmp_path):
    meaningful.backup(tmp_path / "before.db")
    meaningful.import_files(write("cars.json", json.dumps(PAPERS[:1])))
    meaningful.embed()
    meaningful.close()
    Library.restore(meaningful.path, tmp_path / "before.db")
    with Library.open(meaningful.path, model=model) as library:
        library.import_files(write("bread.json", json.dumps(PAPERS[1:])))
        assert embedded(library) == 38


def test_another_model_starts_afresh_and_a_damaged_cache_does_too(meaningful, model, tmp_path):
    with Library.open(meaningful.path, model=str(shutil.copytree(model, tmp_path / "copy"))) as other:
        assert (embedded(other), other.embed("spiking"), embedded(meaningful)) == (0, embedded(other), 0)
    Path(f"{meaningful.path}.vectors").write_bytes(b"not a database" * 500)
    assert meaningful.search(QUESTION).by_meaning == frozenset()
    assert meaningful.embed() == 38


def test_the_background_takes_own_papers_then_the_search_then_the_newest(tmp_path, model, monkeypatch):
    monkeypatch.setattr("shortlist.library.meaning._BATCH_IN_BACKGROUND", 1)
    with Library.open(tmp_path / "order.db", model=model) as library:
        library.import_files(UNTITLED)
        library.set_status(7, "queued")
        assert library.meaning.embed_quietly("id:3", lambda: embedded(library) == 3) == 3
        assert [library.embed(f"id:{paper}") for paper in (7, 3, 38, 37)] == [0, 0, 0, 1]


def test_the_background_gives_the_same_embeddings(model):
    with embeddings.at_low_priority(files := model_files(model)) as embed:
        assert embed([QUESTION]) == [Encoder(files)(QUESTION)]


def test_a_damaged_model_is_named_and_words_go_on(meaningful, model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "copy")
    (folder / "onnx" / "model_quantized.onnx").write_bytes(b"cut off")
    with Library.open(meaningful.path, model=str(folder)) as library:
        with pytest.raises(ShortlistError, match="damaged"):
            library.embed()
        with pytest.raises(ShortlistError, match="damaged"):
            library.meaning.embed_quietly("", lambda: False)
        assert library.search("how do spiking networks learn from gradients").papers


@pytest.mark.parametrize(("setting", "cause"), [("off", "turned off"), ("./nowhere", "no tokenizer.json")])
def test_embedding_without_a_model_says_why(tmp_path, setting, cause):
    with Library.open(tmp_path / "l.db", model=setting) as library, pytest.raises(ShortlistError, match=cause):
        library.embed()


def test_a_failed_download_is_one_line(samples, closed_port, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", closed_port)
    done = subprocess.run([sys.executable, "-m", "shortlist", "embed"], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith("shortlist: Could not download Xenova/all-MiniLM-L6-v2")


def test_a_folder_in_the_config_is_relative_to_it(write, tmp_path):
    assert config.load(write("config.toml", 'model = "./mini"')).model == str(tmp_path / "mini")
    assert config.load(write("config.toml", 'model = "owner/mini@v2"')).model == "owner/mini@v2"


def test_the_shell_marks_meaning_and_loads_the_model_only_for_it(meaningful, cars, model, write):
    write("config.toml", f"model = {json.dumps(model)}")
    script = "import sys; from shortlist.cli.main import main; main(sys.argv[1:]); print('onnxruntime' in sys.modules)"

    def run(*words):
        return subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True, check=True).stdout

    assert "by meaning: We forecast wrecks on highways." in run("search", QUESTION)
    assert '"by_meaning": true' in run("search", QUESTION, "--json")
    for words in (["search", "spiking"], ["suggest"], ["similar", "1"], ["stats"]):
        assert run(*words).endswith("False\n")


def test_a_typed_title_needs_no_meaning(meaningful):
    title = "Metric for comparing the geometry of noisy neural trajectories"
    assert meaningful.searches.find(title, partial=True).question == ""
    assert meaningful.searches.find(QUESTION, partial=True).question == QUESTION


def test_telemetry_is_off_before_onnxruntime_loads_in_any_process(monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    script = """
import os, sys
def spy(event, args):
    if event == "import" and args[0] == "onnxruntime":
        print(os.environ["ORT_DISABLE_TELEMETRY"], flush=True)
        os._exit(0)
sys.addaudithook(spy)
import shortlist.meaning.encoder
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "1\n"
