"""Journals' feeds, bioRxiv's marks, and what Zotero holds beside its items."""

import json

import pytest

from shortlist.text.markup.highwire import from_highwire


def feed(description, more=""):
    return f"""<?xml version="1.0"?><rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"
    xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/"><channel><title>Notes on Water</title>
    <item><title>Salt in estuaries</title><link>https://example.org/salt?visit=1</link>
    <description><![CDATA[{description}]]></description>{more}</item></channel></rss>"""


ABSTRACT = "Salt reaches farther upstream in dry years, and we measured how far at nine stations over a decade."


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Notes on Water, Volume 17, Issue 2, Page 69-79, March 2020.", {"abstract": "", "year": 2020}),
        (
            "<p>Publication date: March 2020</p><p><b>Source:</b> Notes on Water, Volume 17</p>"
            "<p>Author(s): Emmy Noether, Ada Lovelace</p>",
            {"abstract": "", "year": 2020, "authors": ("Emmy Noether", "Ada Lovelace"), "venue": "Notes on Water"},
        ),
        (
            "<p>Notes on Water, Published online: 04 March 2020; "
            f'<a href="https://example.org">doi:10.5555/salt</a></p>{ABSTRACT}',
            {"abstract": ABSTRACT, "year": 2020, "doi": "10.5555/salt"},
        ),
    ],
)
def test_a_feed_gives_what_is_true_and_no_boilerplate(library, write, description, expected):
    library.import_files(write("feed.xml", feed(description)))
    assert {name: getattr(library.get(1), name) for name in expected} == expected


def test_biorxivs_marks_are_read(library, add):
    text = "TGF-{beta} rises. O_LIOne findingC_LIO_LIAnotherC_LI "
    text += 'O_FIG O_LINKSMALLFIG WIDTH=200 SRC="FIGDIR/a.gif" M_FIG C_FIG'
    cleaned = from_highwire(text)
    assert "TGF-β" in cleaned and "One finding" in cleaned and "Another" in cleaned
    assert "_" not in cleaned and "gif" not in cleaned


def test_zoteros_printed_pages_tags_related_items_struck_words_and_read_only_keys_arrive(library, zotero):
    first, second = zotero.item(title="On ice"), zotero.item(title="On snow")
    zotero.tag(zotero.highlight(zotero.file(first, "a.pdf")[0], 2, "it sings", "one\ntwo", label="xii"), "Key Claim")
    zotero.note(
        first, '<p>Not <span style="text-decoration: line-through">warm</span></p><pre class="math">$$x_1$$</pre>'
    )
    zotero.insert("itemRelations", first, 1, f"http://zotero.org/users/1/items/KEY{second:05}")
    (zotero.folder / "better-bibtex").mkdir()
    (zotero.folder / "better-bibtex" / "read-only.json").write_text(
        json.dumps([{"itemID": first, "citationKey": "ice"}])
    )
    library.import_files(zotero.folder)
    (mark,) = library.pdfs.highlights("ice")
    assert (mark.printed_page, mark.tags, mark.comment) == ("xii", ("key-claim",), "one\ntwo")
    assert "~~warm~~" in library.get("ice").note and "$$x_1$$" in library.get("ice").note
    assert [each.title for each in library.notes.links("ice")] == ["On snow"]
