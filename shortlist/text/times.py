"""Moments, as they are stored and as they are shown."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta


def stored_time(moment: datetime) -> str:
    """ISO 8601 in UTC, which sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    return stored_time(datetime.now(UTC))


def after(moment: str) -> str:
    """Now, or just after `moment` if a wrong clock has put that in the future."""
    with suppress(ValueError, OverflowError):
        return max(now(), stored_time(datetime.fromisoformat(moment) + timedelta(milliseconds=1)))
    return now()


def local_time(moment: str) -> str:
    """A stored time as the user's clock showed it."""
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"
