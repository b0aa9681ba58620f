"""The user's tags. What is done to `ml` is done to `ml/snn` as well."""

from shortlist import limits
from shortlist.db.engine.transactions import AMONG, Repository, id_list
from shortlist.errors import ShortlistError
from shortlist.system.arguments import PaperRefs, Texts, texts
from shortlist.text.display import counted
from shortlist.text.metadata.tags import clean_tag

_TAG = "INSERT OR IGNORE INTO tags SELECT value, ? FROM json_each(?) RETURNING paper_id"
_UNTAG = f"DELETE FROM tags WHERE tag = ? AND paper_id {AMONG} RETURNING paper_id"
_WITH_CHILDREN = "substr(tag || '/', 1, length(?)) = ?"


def checked_tag(text: str) -> str:
    tag = clean_tag(text)
    if not 0 < len(tag) <= limits.NAME_CHARS:
        raise ShortlistError(f"A tag needs 1 to {limits.NAME_CHARS} characters, such as ml/snn.")
    return tag


class Tags(Repository):
    def counts(self) -> dict[str, int]:
        """Each tag with its number of papers, the most used first."""
        return dict(self._store.rows("SELECT tag, count(*) FROM tags GROUP BY tag ORDER BY 2 DESC, 1"))

    def on(self, ids: PaperRefs) -> list[str]:
        """The tags that any of these papers has."""
        sql = f"SELECT DISTINCT tag FROM tags WHERE paper_id {AMONG} ORDER BY tag"
        return self._store.column(sql, id_list(self._store.papers.ids_of(ids)))

    def change(self, ids: PaperRefs, *, add: Texts = (), remove: Texts = ()) -> int:
        """Returns how many papers' tags changed. A tag that is in both `add` and `remove` is added."""
        ids, added = self._store.papers.ids_of(ids), set(map(checked_tag, texts("add", add)))
        changes = dict.fromkeys(map(checked_tag, texts("remove", remove)), _UNTAG)
        changes |= dict.fromkeys(sorted(added), _TAG)
        with self._store.action(f"{'tag' if added else 'untag'} {counted(len(ids))}"):
            papers = id_list(self._store.papers.require(ids))
            return len({paper for tag, sql in changes.items() for paper in self._store.column(sql, tag, papers)})

    def rename(self, old: str, new: str) -> None:
        """Rename a tag and those nested under it. A name that exists merges the two."""
        old, new = checked_tag(old), checked_tag(new)
        if old == new and old in self.counts():
            return
        with self._store.action(f"rename the tag {old}"):
            renamed = [(paper, checked_tag(new + tag[len(old) :])) for paper, tag in self._take(old)]
            self._store.run_many("INSERT OR IGNORE INTO tags VALUES (?, ?)", renamed)

    def delete(self, tag: str) -> None:
        tag = checked_tag(tag)
        with self._store.action(f"delete the tag {tag}"):
            self._take(tag)

    def _take(self, tag: str) -> list[tuple[int, str]]:
        taken = self._store.rows(f"DELETE FROM tags WHERE {_WITH_CHILDREN} RETURNING *", f"{tag}/", f"{tag}/")
        if not taken:
            raise ShortlistError(f"No paper has the tag {tag!r}. `shortlist tag list` shows the tags.")
        return taken
