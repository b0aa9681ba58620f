from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from processes import set_status_at

from shortlist import Library, ShortlistError

FIELDS = {
    "Spiking networks": "neuromorphic membrane synapse threshold dendrite latency surrogate",
    "Protein design": "enzyme folding residue antibody backbone binding peptide",
    "Motion planning": "obstacle trajectory collision manipulator waypoint kinematic roadmap",
    "Machine translation": "bilingual corpus decoder lexicon sentence grammar fluency",
}
SPIKING, PROTEIN, MOTION, TRANSLATION = FIELDS


def record(field, number):
    a, b, c = list(combinations(FIELDS[field].split(), 3))[number]
    return {
        "title": f"{field} with {a}, {b} and {c}",
        "abstract": f"We study {field.lower()}. The {a} and the {b} improve results, as does the {c}.",
        "venue": ("ICML", "ICLR")[number % 2],
        "year": 2025,
    }


@pytest.fixture
def ids(add):
    """Thirty papers of each field, by field."""
    return {field: [paper.id for paper in add(*(record(field, n) for n in range(30)))] for field in FIELDS}


def fields(papers):
    return [paper.title.partition(" with ")[0] for paper in papers]


def test_an_empty_library_has_nothing_to_suggest(library):
    assert library.suggest() == library.search("sort:foryou").papers == library.stats.topics() == []


def test_without_decisions_the_first_papers_are_all_different(library, ids):
    assert library.triage.is_cold()
    assert set(fields(library.suggest(limit=4))) == set(FIELDS)


def test_a_dismissal_alone_steers_away_from_its_field(library, ids):
    library.set_status(ids[SPIKING][:1], "dismissed")
    assert set(fields(library.suggest(limit=3))) == set(FIELDS) - {SPIKING}


@pytest.mark.parametrize(
    "like",
    [
        lambda library, papers: library.set_status(papers, "queued"),
        lambda library, papers: library.set_status(papers, "read"),
        lambda library, papers: library.rate(papers, 5),
        lambda library, papers: library.add_tag(papers, "good"),
    ],
    ids=["queued", "read", "rated", "tagged"],
)
def test_a_liked_paper_brings_its_field_first(library, ids, like):
    like(library, ids[MOTION][:1])
    assert not library.triage.is_cold()
    assert fields(library.suggest()) == [MOTION] * 10


def test_a_paper_that_was_read_and_rated_poorly_counts_against(library, ids):
    library.set_status([ids[MOTION][0], ids[PROTEIN][0]], "read")
    library.rate(ids[MOTION][:1], 1)
    assert fields(library.suggest()) == [PROTEIN] * 10


def test_dismissals_lower_their_corner_of_a_kept_field(library, ids):
    library.set_status(ids[PROTEIN][:1], "queued")
    assert any("enzyme" in paper.title for paper in library.suggest(limit=3))
    library.set_status([paper.id for paper in library.search("enzyme status:new", 10).papers], "dismissed")
    assert not any("enzyme" in paper.title for paper in library.suggest(limit=3))


def test_a_tag_on_a_whole_import_is_not_a_liking(library, ids):
    library.add_tag(library.papers.all_ids(), "conference")
    assert library.triage.is_cold()


def test_only_new_full_matches_are_suggested_and_all_of_them_if_asked(library, ids):
    library.set_status(ids[SPIKING][:2], "queued")
    library.set_status(ids[PROTEIN][:2], "later")
    wanted = sorted(paper.id for paper in library.search("venue:icml status:new", None).papers)
    assert sorted(paper.id for paper in library.suggest("venue:icml", 500)) == wanted
    assert len(library.suggest("translation", 7)) == 7
    assert library.suggest("status:queued") == library.suggest(limit=0) == []


def test_a_misspelt_scope_is_read_as_the_search_reads_it(library, ids):
    assert fields(library.suggest("protien design", 3)) == [PROTEIN] * 3


def test_a_second_interest_comes_before_what_was_never_kept(library, ids):
    library.set_status(ids[PROTEIN][:1] + ids[SPIKING][:15], "queued")
    assert set(fields(library.suggest(limit=44))) == {SPIKING, PROTEIN}


@pytest.mark.parametrize(
    "move_in",
    [
        lambda library, papers: [library.add_tag(papers[n::3], f"thesis/{n}") for n in range(3)],
        lambda library, papers: library.set_status(papers, "read"),
        lambda library, papers: [
            set_status_at(library, [paper], "read", at=f"2020-01-{day:02}T10:00:00Z")
            for day, paper in enumerate(papers, 1)
        ],
    ],
    ids=["tagged", "marked at once", "decided long ago"],
)
def test_an_old_library_is_a_weak_prior(library, ids, move_in):
    move_in(library, ids[SPIKING][:25])
    assert fields(library.suggest(limit=5)) == [SPIKING] * 5
    library.set_status(ids[PROTEIN][:1], "queued")
    assert fields(library.suggest()) == [PROTEIN] * 10


def test_a_tagged_paper_is_not_unseen_unless_its_tag_is_asked_for(library, ids):
    library.add_tag(ids[MOTION][:3], "maybe/robots")
    assert not {paper.id for paper in library.suggest(limit=200)} & set(ids[MOTION][:3])
    assert {paper.id for paper in library.suggest("tag:maybe")} == set(ids[MOTION][:3])


def test_a_tag_that_came_with_an_import_hides_nothing(library, ids):
    library.add_tag(ids[MOTION], "daily")
    assert library.triage.is_cold()
    assert len(library.suggest(limit=200)) == 120


def test_each_list_learns_from_its_own_papers_alone(library, ids):
    library.set_status(ids[TRANSLATION][:5], "queued")
    library.lists.add("A", ids[MOTION][:1])
    library.lists.create("B", "Folding of enzymes and antibodies")
    assert fields(library.suggest(for_list="a")) == [MOTION] * 10
    assert fields(library.suggest(for_list="B")) == [PROTEIN] * 10
    assert fields(library.suggest()) == [TRANSLATION] * 10
    with pytest.raises(ShortlistError, match="no list 'C'"):
        library.suggest(for_list="C")


def test_a_list_is_offered_every_paper_but_the_dismissed_its_own_and_those_passed_over(library, ids):
    listed, passed, dismissed, read = ids[MOTION][:4]
    library.lists.add("A", listed)
    library.set_status(dismissed, "dismissed")
    library.set_status(read, "read")
    assert library.lists.pass_over("A", passed) == 1
    offered = {paper.id for paper in library.suggest(limit=200, for_list="A")}
    assert set(library.papers.all_ids()) - offered == {listed, passed, dismissed}
    assert library.get(passed).status == "new"
    assert library.undo() == "pass over for the list A"
    assert passed in [paper.id for paper in library.suggest(limit=200, for_list="A")]


def test_a_paper_is_on_a_list_or_passed_over_but_never_both(library, ids):
    paper = library.get(ids[MOTION][0])
    library.lists.add("A", paper)
    library.lists.pass_over("A", paper)
    assert (library.lists.papers("A"), library.lists.passed_over("A")) == ([], [paper])
    library.lists.add("A", paper)
    assert (library.lists.papers("A"), library.lists.passed_over("A")) == ([paper], [])


def test_passing_over_survives_a_merge_and_an_export(library, ids, sh, tmp_path):
    keep, drop = ids[MOTION][:2]
    library.lists.create("A")
    sh("list", "pass", "A", str(drop))
    library.duplicates.merge(keep, drop)
    sh("export", "id:1..", "-o", str(tmp_path / "all.jsonl"))
    with Library.open(tmp_path / "other.db") as other:
        other.import_files(tmp_path / "all.jsonl")
        assert [paper.key for paper in other.lists.passed_over("A")] == [library.get(keep).key]


def test_a_list_counts_the_good_candidates_that_arrived_since_its_last_visit(library, add):
    old = add(*(record(field, n) for field in FIELDS for n in range(0, 30, 3)))
    library.lists.add("A", [paper for paper in old if paper.title.startswith(MOTION)][:6])
    assert len(library.lists.arrivals("A")) == 0
    add(*(record(PROTEIN, n) for n in range(1, 30, 3)))
    assert len(library.lists.arrivals("A")) == 0
    add(*(record(MOTION, n) for n in range(1, 30, 3)))
    assert 3 <= len(library.lists.arrivals("A")) <= 10
    library.lists.note_visit("A")
    assert len(library.lists.arrivals("A")) == 0


def test_a_description_that_no_paper_matches_in_full_can_be_triaged(library, ids):
    description = "We would like a manipulator to avoid each obstacle on its way through a cluttered kitchen."
    assert library.search(description).total == 0
    assert fields(library.suggest(description, 5)) == [MOTION] * 5


def test_papers_like_several_have_something_of_each(library, ids):
    chosen = [ids[MOTION][0], ids[PROTEIN][0]]
    found = library.similar(chosen, 58)
    assert set(fields(found)) == {MOTION, PROTEIN}
    assert not {paper.id for paper in found} & set(chosen)


def test_typed_interests_take_turns_and_are_remembered(library, ids):
    library.triage.set_interests(" antibodies,, collision  avoidance ")
    with Library.open(library.path) as again:
        assert again.triage.interests() == "antibodies, collision avoidance"
        assert fields(again.suggest(limit=4)) == [PROTEIN, MOTION] * 2
    library.triage.set_interests("")
    assert library.triage.is_cold()


def test_an_interest_that_no_paper_has_wastes_no_turns(library, ids):
    library.triage.set_interests("volcanoes, antibodies")
    assert fields(library.suggest(limit=4)) == [PROTEIN] * 4


def test_interests_give_way_to_decisions(library, ids):
    library.triage.set_interests("protein design")
    library.set_status(ids[MOTION][:12], "queued")
    assert fields(library.suggest()).count(MOTION) >= 8


def test_too_many_interests_are_refused_and_the_old_ones_stay(library):
    library.triage.set_interests("proteins")
    with pytest.raises(ShortlistError, match="Name fewer"):
        library.triage.set_interests(",".join(f"topic {n}" for n in range(50)))
    assert library.triage.interests() == "proteins"


def test_undo_edits_and_other_programs_change_the_order(library, ids):
    kept = ids[MOTION][0]
    library.set_status([kept], "queued")
    assert fields(library.suggest(limit=1)) == [MOTION]
    with Library.open(library.path) as other:
        other.edit(kept, title="Bilingual lexicon", abstract="Machine translation of a corpus.")
    assert fields(library.suggest(limit=1)) == [TRANSLATION]
    library.undo()
    assert fields(library.suggest(limit=1)) == [MOTION]
    library.remove([kept])
    assert len(set(fields(library.suggest(limit=4)))) == 4


def test_a_paper_imported_later_is_ranked(library, ids, add):
    (kept,) = add({"title": "Volcano seismology", "abstract": "Tremors foretell eruptions."})
    library.set_status([kept.id], "queued")
    library.suggest()
    (late,) = add({"title": "Listening for eruptions", "abstract": "A volcano has tremors."})
    assert library.suggest(limit=1) == [late]


def test_the_for_you_sort_keeps_every_match(library, ids):
    library.set_status(ids[MOTION][:1], "queued")
    found = library.search("venue:icml sort:foryou", None)
    assert found.total == len(found.papers) == 60
    assert fields(found.papers[:15]) == [MOTION] * 15


def test_the_reason_quotes_the_paper_and_names_the_closest_kept_one(library, ids):
    library.set_status([ids[SPIKING][0], ids[SPIKING][29], ids[MOTION][0]], "queued")
    paper = library.get(ids[SPIKING][1])
    _, reason = library.triage.upcoming("", 1, first=paper.id).papers[0]
    assert reason.resembles.id == ids[SPIKING][0]
    assert {"spiking networks", "neuromorphic", "membrane"} == set(reason.words)
    assert {paper.abstract[start:end] for start, end in reason.marks.find(paper.abstract)} == set(reason.words)


def test_no_reason_is_made_up(library, ids, add):
    (stranger,) = add({"title": "Volcano seismology", "abstract": "Tremors foretell eruptions."})
    library.set_status([ids[MOTION][0]], "queued")
    _, reason = library.triage.upcoming("", 1, first=stranger.id).papers[0]
    assert (reason.words, bool(reason.marks), reason.resembles) == ((), False, None)


def test_a_reason_is_never_a_word_that_any_abstract_has(library, ids, add):
    abstract = "Our training-free method is free, and works on various publicly available {}."
    kept, other = add(
        {"title": "Various free glacier maps", "abstract": abstract.format("glacier maps")},
        {"title": "Free and various glacier films", "abstract": abstract.format("glacier films")},
    )
    library.set_status(kept, "queued")
    _, reason = library.triage.upcoming("", 1, first=other.id).papers[0]
    assert "glacier" in reason.words
    assert not {"free", "various", "publicly available", "method"} & {word.lower() for word in reason.words}


def test_similar_papers_are_of_the_same_field_and_never_the_paper_itself(library, ids):
    found = library.similar(ids[PROTEIN][3], 29)
    assert {paper.id for paper in found} == set(ids[PROTEIN]) - {ids[PROTEIN][3]}


def test_a_paper_without_telling_words_is_like_no_other(library, ids, add):
    (paper,) = add({"title": "What is it about?"})
    assert library.similar(paper.id) == []
    library.set_status([paper.id], "queued")
    assert len(library.suggest()) == 10


def test_unknown_papers_and_negative_limits_are_refused(library, ids):
    for call in (library.similar, lambda paper: library.tags.suggest([paper])):
        with pytest.raises(ShortlistError, match="no paper"):
            call(9999)
    with pytest.raises(ShortlistError, match="negative"):
        library.suggest(limit=-1)


def test_tags_come_from_similar_papers_and_are_not_applied(library, ids):
    paper = ids[SPIKING][9]
    assert library.tags.suggest([paper]) == []
    library.add_tag(ids[SPIKING][:2], "ml/snn")
    library.add_tag(ids[MOTION][:20], "robots")
    assert library.tags.suggest([paper])[0] == "ml/snn"
    assert library.get(paper).tags == ()


def test_a_tag_is_suggested_until_every_chosen_paper_has_it(library, ids):
    library.add_tag(ids[SPIKING][:3], "ml/snn")
    assert library.tags.suggest(ids[SPIKING][:2]) == []
    assert library.tags.suggest(ids[SPIKING][2:4]) == ["ml/snn"]


def test_a_tag_that_the_paper_names_comes_first(library, ids):
    library.add_tag(ids[PROTEIN][1:3], "bio/enzymes")
    library.add_tag(ids[PROTEIN][1:3], "bio/cells")
    assert library.tags.suggest(ids[PROTEIN][:1]) == ["bio/enzymes", "bio/cells"]


def test_topics_are_the_fields_and_each_filters_to_its_count(library, ids):
    topics = library.stats.topics("venue:icml", 4)
    assert {topic.label for topic in topics} == {field.lower() for field in FIELDS}
    assert [(t.papers, library.search(f"venue:icml {t.query}").total) for t in topics] == [(15, 15)] * 4


def test_a_search_is_not_its_own_topic(library, ids):
    labels = {topic.label for topic in library.stats.topics("protein")}
    assert labels and labels <= set(FIELDS[PROTEIN].split())


def test_the_samples_have_topics_that_filter(samples):
    topics = samples.stats.topics()
    assert len(topics) >= 4
    assert [topic.papers for topic in topics] == [samples.search(topic.query).total for topic in topics]


def test_threads_may_decide_and_rank_at_once(library, ids):
    def work(paper):
        library.set_status([paper], "queued")
        return (
            paper not in [each.id for each in library.suggest()]
            and library.triage.upcoming("", 2).papers
            and library.similar(paper)
        )

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, ids[MOTION][:12]))
    with Library.open(library.path) as fresh:
        assert fields(library.suggest(limit=2)) == fields(fresh.suggest(limit=2)) == [MOTION] * 2
