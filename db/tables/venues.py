"""Renaming and merging venues, for the papers that are here and those that come later."""

from shortlist.db.engine.transactions import Repository
from shortlist.db.tables.key_values import checked_name
from shortlist.errors import ShortlistError
from shortlist.text.language.folding import label


class Venues(Repository):
    def renamed(self) -> dict[str, str]:
        """Each name that the user has replaced, with its new one."""
        return dict(self._store.rows("SELECT name, value FROM venue_names"))

    def counts(self) -> dict[str, int]:
        """Each venue with its number of papers, the largest first."""
        return dict(
            self._store.rows("SELECT venue, count(*) FROM papers WHERE venue NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1")
        )

    def rename(self, old: str, new: str) -> None:
        """Rename a venue, in later imports too. A name that exists merges the two."""
        new = checked_name(new, "venue")
        with self._store.action(f"rename a venue to {new}"):
            present = self.counts()
            spellings = [venue for venue in present if label(venue) == label(old)]
            if not spellings:
                raise ShortlistError(f"No paper has the venue {old!r}. `shortlist venue list` shows the venues.")
            new = next((v for v in present if label(v) == label(new) and v not in spellings), new)
            if spellings == [new]:
                return
            self._store.run("DELETE FROM venue_names WHERE name = ?", new)
            for venue in spellings:
                self._store.run("UPDATE papers SET venue = ? WHERE venue = ?", new, venue)
                self._store.run("UPDATE venue_names SET value = ? WHERE value = ?", new, venue)
                self._store.run(
                    "INSERT INTO venue_names VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value", venue, new
                )

    def rename_unsynced(self, old: str, new: str) -> None:
        """In the papers that do not travel, inside a transaction."""
        sql = """UPDATE papers SET venue = ?
            WHERE venue = ? AND id NOT IN (SELECT paper_id FROM sync_documents WHERE paper_id)"""
        self._store.run(sql, new, old)
