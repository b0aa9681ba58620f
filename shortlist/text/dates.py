"""Dates as people type and read them: a session's day, and the periods of `added:` and `read:`."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import product

from shortlist.errors import ShortlistError
from shortlist.text.times import stored_time

_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_HOURS = ("", " %H:%M", " %I:%M%p", " %I%p")
_DAYS_IN = {"d": 1, "w": 7, "m": 30, "y": 365}


def typed_date(text: str) -> str:
    """ "2027-03-03" for "3 March 2027", with " 14:00" if it has a time."""
    plain = re.sub(r"(?i)(?<=\d)(?:st|nd|rd|th)\b|,| (?=[ap]m$)", "", re.sub(r"(?<=\d)T(?=\d)", " ", text))
    for day, hour in product(_DAYS, _HOURS):
        with suppress(ValueError):
            if (moment := datetime.strptime(plain, day + hour)).year >= 1900:
                return f"{moment:%Y-%m-%d %H:%M}" if hour else f"{moment:%Y-%m-%d}"
    trouble = "could be day or month first" if re.match(r"\d\d?[/-]\d\d?[/-]", text) else "is not a whole date"
    raise ShortlistError(f"{text!r} {trouble}. Write it as 2027-03-03, or 2027-03-03 14:00.")


def spoken_date(stored: str) -> str:
    """ "Wed 3 March 2027, 14:00". What another tool has stored in place of a date is shown as it is."""
    with suppress(ValueError):
        moment = datetime.fromisoformat(stored)
        return f"{moment:%a} {moment.day} {moment:%B %Y}" + (f", {moment:%H:%M}" if ":" in stored else "")
    return stored


def _days(text: str) -> tuple[date, date]:
    """The first day of a period, and the day after its last."""
    today, day = date.today(), timedelta(days=1)
    if text in ("today", "yesterday"):
        return (today, today + day) if text == "today" else (today - day, today)
    if found := re.fullmatch(r"(\d{1,4})([dwmy])", text):
        return today - day * int(found[1]) * _DAYS_IN[found[2]], today + day
    if not re.fullmatch(r"\d{4}(?:[-/]\d\d?){0,2}", text):
        raise ValueError(text)
    year, *rest = map(int, re.split("[-/]", text))
    first = date(year, *[*rest, 1, 1][:2])
    return first, first + day if rest[1:] else (first + day * (31 if rest else 366)).replace(day=1)


def period(text: str) -> tuple[str, str] | None:
    """The stored times at which "7d", "2026-03", ">2025" or "2025..2026-06" starts and has ended, in local days."""

    def midnight(day: date) -> str:
        return stored_time(datetime.combine(day, time()))

    with suppress(ValueError, OverflowError, OSError):
        if found := re.fullmatch(r"([<>]=?)(.+)", text):
            start, end = map(midnight, _days(found[2]))
            return {">": (end, "~"), ">=": (start, "~"), "<": ("", start), "<=": ("", end)}[found[1]]
        first, dots, last = text.partition("..")
        last = last if dots else first
        if first or last:
            return midnight(_days(first)[0]) if first else "", midnight(_days(last)[1]) if last else "~"
    return None
