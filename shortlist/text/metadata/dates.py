"""Moments as they are stored and shown, dates and periods as people type them, and the year in any date."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import product

from shortlist.errors import ShortlistError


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


_YEAR = r"(?:1[4-9]|2[01])\d\d"
_IN_FULL = re.compile(rf"(?<!\d)({_YEAR})(?:(?:0\d|1[0-2])(?:[0-3]\d)?)?(?!\d)")
_EARLY = re.compile(r"(?:ca?\.? ?)?(1[0-3]\d\d)(?:[-/]\d{0,2}){0,3}")  # among other words it may be a page or an hour
_THOUSANDS = re.compile(r"(?<=^\d)[,.'’\s]")  # a spreadsheet's "2,020"
_LAST_TWO_DIGITS = re.compile(r"(?:\d\d?[/.-]\d\d?|(?:\d\d?[ -])?[A-Za-z]{3,9})[/. -]'?(\d\d)(?: \d\d?:[\d: APM]+)?")


def year_in(text: str) -> int | None:
    """From "2019-03-04", "20190304", "2,019", "3/14/21" or "Mar-21". A two-digit year is the last that has come."""
    text = text.strip()
    plain = _THOUSANDS.sub("", text)
    if found := _IN_FULL.search(text) or _IN_FULL.match(plain) or _EARLY.fullmatch(plain):
        return int(found[1])
    if re.fullmatch(r"[1-5]\d{4}(?:[.,]\d+)?", text):  # a spreadsheet's count of days
        return (date(1899, 12, 30) + timedelta(days=int(text[:5]))).year
    if found := _LAST_TWO_DIGITS.fullmatch(text):
        next_year = date.today().year + 1
        return next_year - (next_year - int(found[1])) % 100
    return None


MONTHS = "January February March April May June July August September October November December".split()
_IN_ORDER = re.compile(r"(\d{4})(?:[-/](\d\d?)(?!\d)(?:[-/](\d\d?)(?!\d))?)?(?![\d?~])")


def month_number(text: str) -> int | None:
    """3 for "3", "mar" or "March"."""
    names = {name: n for n, month in enumerate(MONTHS, 1) for name in (month.lower(), month[:3].lower(), str(n))}
    return names.get(text.lower().strip(" .").lstrip("0"))


def iso_date(text: str) -> str:
    """A whole or partial date, or a range of two, from a citation format: "2021/03/00" is "2021-03". Else ""."""
    if (ends := re.fullmatch(r"(\d{4}[\d-]*)/(\d{4}[\d-]*)", text)) is not None:
        return "/".join(dict.fromkeys(map(iso_date, ends.groups())))
    if not (found := _IN_ORDER.match(text)):
        return ""
    month, day = (int(part or 0) for part in found.groups()[1:])
    if not 1 <= month <= 12:
        return found[1]
    return f"{found[1]}-{month:02}" + (f"-{day:02}" if 1 <= day <= 31 else "")


def day_of(year: str, day: str) -> str:
    """ "1979-03-14" for a year and "14 March" or "Mar 14". It is as exact as they are, or "" with no year."""
    month = next(filter(None, map(month_number, re.findall("[A-Za-z]+", day))), 0)
    return iso_date(day) or iso_date("-".join([year, str(month), *re.findall(r"\b\d\d?\b", day)[:1]]))


_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_HOURS = ("", " %H:%M", " %I:%M%p", " %I%p")
_DAYS_IN = {"d": 1, "w": 7, "m": 30, "y": 365}


def typed_date(text: str) -> str:
    """ "2027-03-03" for "3 March 2027", with " 14:00" if it has a time."""
    plain = re.sub(r"(?i)(?<=\d)(?:st|nd|rd|th)\b|,| (?=[ap]m$)", "", re.sub(r"(?<=\d)T(?=\d)", " ", text))
    for day, hour in product(_DAYS, _HOURS):
        with suppress(ValueError):
            if 1900 <= (moment := datetime.strptime(plain, day + hour)).year < 3000:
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
