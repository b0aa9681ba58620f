"""Keys that a paper once had, or had in another library. A manuscript may still cite them."""

from collections.abc import Iterable

from shortlist.db.engine.transactions import AMONG, Repository, id_list

# A key beats an alias, and of two papers with one alias every machine takes the same.
NAMED_BY = """coalesce((SELECT id FROM papers named WHERE named.key = {0}), (SELECT named.id FROM key_aliases rival
    JOIN papers named ON named.id = rival.paper_id WHERE rival.alias = {0} ORDER BY added_at, uid LIMIT 1))""".format


class KeyAliases(Repository):
    """The methods that write run inside an action."""

    def of(self, paper_id: int) -> list[str]:
        """The other keys that name the paper."""
        return self._store.column(
            f"""SELECT alias FROM key_aliases own JOIN papers ON id = paper_id
            WHERE id = ? AND alias != key AND id = {NAMED_BY("own.alias")} ORDER BY alias""",
            paper_id,
        )

    def add(self, paper_id: int, alias: str) -> bool:
        """Returns whether `alias` now names this paper. One that names another is left to it."""
        if not (named := self._store.papers.with_keys([alias]).get(alias)):
            self._store.run("INSERT INTO key_aliases (alias, paper_id) VALUES (?, ?)", alias, paper_id)
        return named in (None, paper_id)

    def remove_keys_of(self, ids: Iterable[int]) -> None:
        """Take these papers' keys from all other papers, so that none passes to those unnoticed."""
        sql = (
            f"DELETE FROM key_aliases WHERE alias IN (SELECT key FROM papers WHERE id {AMONG}) AND NOT paper_id {AMONG}"
        )
        self._store.run(sql, *[id_list(ids)] * 2)
