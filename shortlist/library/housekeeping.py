"""What a long-running front end needs beside the use cases: its own settings, and news of changes."""

from typing import Any

from shortlist.db.engine.journal import Step
from shortlist.library.group import Group, public_calls
from shortlist.meaning.model_files import ModelStatus, model_status


@public_calls
class Housekeeping(Group):
    def setting(self, name: str, default: Any = None) -> Any:
        return self._store.settings.get(name, default)

    def set_setting(self, name: str, value: object) -> None:
        """Remember a JSON value between runs. It is not a step to undo, and does not wait for another writer."""
        with self._store.short_busy_timeout():
            self._store.settings.set(name, value)

    def model_status(self) -> ModelStatus:
        """How far the library is from having meaning. It loads no model."""
        return model_status(self._store, self._parts.model)

    def is_synced(self) -> bool:
        """Whether a shared folder has been named. It loads nothing of sync."""
        return bool(self.setting("sync", {}).get("folder"))

    def revision(self) -> object:
        """A value that differs after any committed change to what is shown, whoever made it."""
        return self._store.revision

    def last_step(self) -> Step | None:
        """What `undo` would take back."""
        return self._store.last_step()

    def back_up_daily(self) -> None:
        """Make today's backup now, so that the day's first write need not wait for it."""
        self._store.back_up_daily()
