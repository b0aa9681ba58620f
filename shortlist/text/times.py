"""Moments, as they are stored and as they are shown."""

from datetime import UTC, datetime


def stored_time(moment: datetime) -> str:
    """ISO 8601 in UTC, which sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    return stored_time(datetime.now(UTC))


def local_time(moment: str) -> str:
    """A stored time as the user's clock showed it."""
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"
