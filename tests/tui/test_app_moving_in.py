from driving import SMALL, using


async def test_the_welcome_screen_offers_zotero_only_where_it_is(library, request):
    async with using(library, SMALL) as user:
        assert "Zotero" not in user.screen
    zotero = request.getfixturevalue("zotero")
    item = zotero.item(title="Tides in Shallow Basins", volume="4", pages="10-19")
    zotero.highlight(zotero.file(item, "a.pdf")[0], 3, "friction dominates")
    async with using(library) as user:
        assert "Move in your Zotero library" in user.screen
        await user.type("Z")
        assert "With it came 1 file, 1 highlight." in user.toasts
        assert "p. 3  friction dominates" in user.screen and "4, pp. 10" in user.screen


async def test_a_merge_is_taken_apart_from_the_palette(library, add):
    library.duplicates.merge(*add({"title": "Mud"}, {"title": "Sand"}))
    async with using(library) as user:
        assert "1 merged record" in user.screen
        await user.type("<ctrl+p>", "merge apart", "<enter>", "<enter>")
        assert library.papers.count() == 2
