"""Fields that mean something else in each type of work, and the works that such fields keep apart."""

import json

import pytest


def ris(*lines):
    return "".join(f"{line[:2]}  - {line[3:]}\n" for line in (*lines, "TI Tides", "PY 2019", "ER "))


def endnote(kind, inside):
    return f'<xml><records><record><ref-type name="{kind}">1</ref-type>{inside}</record></records></xml>'


def csl(**fields):
    return json.dumps([{"id": "a", "type": "report", "title": "Tides", "issued": {"date-parts": [[2019]]}} | fields])


def feed(title="Tides", creator="Ann Roe", description=""):
    return f"""<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Shores</title>
        <item><title>{title}</title><link>https://example.org/1</link><dc:creator>{creator}</dc:creator>
        <description><![CDATA[{description}]]></description></item></channel></rss>"""


def cited(library, fields):
    (item,) = json.loads(library.export.text(library.export.scope(everything=True), format="csl-json"))
    return {name: item.get(name) for name in fields}


TITLE = "<titles><title>Tides</title></titles>"
ROE = [{"family": "Roe", "given": "Ann"}]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (ris("TY THES", "VL M.Sc.", "T2 Dept of Biology", "PB Bay University"),
         {"genre": "M.Sc. thesis", "publisher": "Bay University", "container-title": None, "volume": None}),
        (ris("TY BOOK", "A2 Low, Bo", "A3 Roe, Ann", "T2 Shore Series", "SP 345"),
         {"editor": ROE, "collection-title": "Shore Series", "number-of-pages": "345", "page": None}),
        (ris("TY EDBOOK", "AU Roe, Ann"), {"editor": ROE, "author": None}),
        (ris("TY RPRT", "SN TR-42"), {"number": "TR-42", "ISSN": None}),
        (ris("TY RPRT", "SN 1234-567X"), {"number": None, "ISSN": "1234-567X"}),
        (ris("TY PAT", "SN US1234567B2", "A2 Quay Works"), {"number": "US1234567B2", "editor": None}),
        (ris("TY CASE", "A2 U.S."), {"container-title": "U.S.", "editor": None}),
        (ris("TY INPR", "T2 Waves"), {"type": "article-journal", "status": "in press"}),
        (ris("TY CONF", "T2 Shore Days", "C3 Proceedings of Shores"), {"container-title": "Proceedings of Shores"}),
        (ris("TY JOUR", "AU Bureau of Tides,, Winds and Waves"),
         {"author": [{"literal": "Bureau of Tides, Winds and Waves"}]}),
        ("PMID- 1\nTI  - Tides of the U.S.\nLID - e612 [pii]\nFAU - Roe, Ann Jr\nCN  - Tide Study Group\n",
         {"title": "Tides of the U.S.", "number": "e612",
          "author": [ROE[0] | {"suffix": "Jr"}, {"literal": "Tide Study Group"}]}),
        ("PMID- 2\nBTI - Tides\nPB  - Quay Press\n",
         {"type": "book", "publisher": "Quay Press", "container-title": None}),
        (endnote("Web Page", f"{TITLE}<volume>2024</volume><number>5 January</number>"),
         {"accessed": {"date-parts": [[2024, 1, 5]]}, "volume": None}),
        (endnote("Newspaper Article",
                 f"{TITLE}<dates><year>1979</year><pub-dates><date>Mar 14</date></pub-dates></dates>"),
         {"issued": {"date-parts": [[1979, 3, 14]]}}),
        (endnote("Report",
                 '<titles><title>Diet of <style face="italic">Larus</style></title></titles><isbn>R-9</isbn>'),
         {"title": "Diet of <i>Larus</i>", "number": "R-9"}),
        (feed("[Research Articles] Tides", "Ann Roe, M.D., Ph.D., and Bo Low, M.P.H."),
         {"title": "Tides", "author": [*ROE, {"family": "Low", "given": "Bo"}]}),
        (feed("[Retracted] Tides"), {"title": "[Retracted] Tides"}),
        (feed(description="<sec><st>Aim</st><p>We timed the tides.</p></sec><p>Shores, 2026, 14, 20-31</p>"),
         {"abstract": "Aim\n\nWe timed the tides."}),
        (csl(note="Type: software\nVersion: 2.1\nPMID: 77\nDOI: 10.1000/tide\nissued: 2019-03-04"),
         {"type": "software", "version": "2.1", "PMID": "77", "DOI": "10.1000/tide",
          "issued": {"date-parts": [[2019, 3, 4]]}}),
        (csl(author=[{"family": "Ebbe", "given": "Ann", "dropping-particle": "von"}]),
         {"author": [{"family": "Ebbe", "given": "Ann von"}]}),
        ("@manual{r, title={Tides}, organization={Tide Foundation}}", {"publisher": "Tide Foundation"}),
        ("@patent{p, title={Tides}, type={patentus}}", {"genre": "U.S. patent"}),
    ],
)  # fmt: skip
def test_a_field_is_read_as_its_type_means_it(library, write, source, expected):
    library.import_files(write("refs.txt", source))
    assert cited(library, expected) == expected


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ({"itemType": "patent", "creators": [{"creatorType": "inventor", "lastName": "Roe", "firstName": "Ann"},
                                             {"creatorType": "attorneyAgent", "lastName": "Low", "firstName": "Bo"}]},
         {"author": ROE}),
        ({"itemType": "document", "extra": "Type: dataset\nVersion: 3"}, {"type": "dataset", "version": "3"}),
        ({"itemType": "statute", "code": "Shore Code", "codeNumber": "16"},
         {"container-title": "Shore Code", "volume": "16"}),
        ({"itemType": "journalArticle", "date": "0000-00-00 in press"}, {"status": "in press", "issued": None}),
    ],
)  # fmt: skip
def test_a_zotero_field_is_read_as_its_type_means_it(library, item, expected):
    library.browser.save_items([item | {"id": "1", "title": "Tides"}])
    assert cited(library, expected) == expected


def test_words_in_extra_that_only_look_like_fields_stay_the_users(library, write):
    library.import_files(write("refs.json", csl(note=(note := "Type: a rant\nVersion: 2 is better"))))
    assert (library.get(1).note, library.get(1).kind) == (note, "techreport")


def test_a_missing_file_is_not_said_to_have_come(library, write):
    write("here.pdf", "%PDF-1.4")
    report = library.import_files(write("refs.bib", "@misc{a, title={Tides}, file={here.pdf;gone.pdf}}"))
    assert report.brought == {"file": 1}


@pytest.mark.parametrize(
    ("first", "second", "papers"),
    [
        ("@article{a, journal={Shore Ecology}", r"@misc{b, howpublished={\url{https://example.org/post}}", 2),
        ("@article{a, journal={Shore Ecology}", "@misc{b, howpublished={The Shore Blog}", 2),
        ("@article{a, journal={Shore Ecology}", "@misc{b", 1),
        ("@misc{a, author={{Tide Council}}, year=2020", "@misc{b, author={{Tide Council}}", 2),
        ("@manual{a, note={R package version 1.1-33}", "@manual{b, note={R package version 1.1-35}", 2),
        ("@techreport{a, number={TR-1}", "@techreport{b, number={TR-2}", 2),
        ("@techreport{a, number={TR-1}", "@techreport{b, number={No. 1}", 1),
        ("@article{a, journal={Shore Ecology}, pmid=111", "@article{b, journal={Shore Ecology}, pmid=222", 2),
    ],
)
def test_one_title_may_be_two_works(library, write, first, second, papers):
    rest = ", title={Limpets return to one scar before the ebb}, author={Roe, Ann and Low, Bo}, year=2021}\n"
    library.import_files(write("refs.bib", first + rest + second + rest))
    assert library.papers.count() == papers
