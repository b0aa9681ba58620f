"""Keeping to each service's rate limit, across all the commands and apps that use one library."""

from collections.abc import Callable
from time import sleep, time

from shortlist.db.store import Store
from shortlist.online.services import INTERVALS

LONGEST_WAIT = 120.0
_SLICE = 0.1


def clock() -> float:
    return time()


class RateLimiter:
    def __init__(self, store: Store) -> None:
        self._store, self._settings = store, store.settings
        self.intervals = dict(INTERVALS)

    def book(self, service: str | None, *, at_least: float = 0.0) -> float:
        """Take the service's next free turn. Returns the seconds until then."""
        if service not in self.intervals:
            return at_least
        name = f"next request to {service}"
        with self._store.transaction():
            present = clock()
            booked = float(self._settings.get(name, 0)) - present
            # A turn far ahead was booked before the clock was set back.
            delay = max(booked if booked < 2 * LONGEST_WAIT else 0.0, at_least)
            self._settings.set(name, present + delay + self.intervals[service])
        return delay


def wait(seconds: float, meanwhile: Callable[[float], None]) -> None:
    """`meanwhile` is told the seconds that are left, and may raise to end the wait."""
    while seconds > 0:
        meanwhile(seconds)
        sleep(min(seconds, _SLICE))
        seconds -= _SLICE
