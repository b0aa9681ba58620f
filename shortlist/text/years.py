"""The year in a date, however it is spelled."""

import re
from datetime import date

_YEAR = r"(?:1[4-9]|2[01])\d\d"
_IN_FULL = re.compile(rf"(?<!\d)({_YEAR})(?:(?:0\d|1[0-2])(?:[0-3]\d)?)?(?!\d)")
_THOUSANDS = re.compile(r"(?<=^\d)[,.'’\s]")  # a spreadsheet's "2,020"
_LAST_TWO_DIGITS = re.compile(r"(?:\d\d?[/.-]\d\d?|(?:\d\d?[ -])?[A-Za-z]{3,9})[/. -]'?(\d\d)(?: \d\d?:[\d: APM]+)?")


def year_in(text: str) -> int | None:
    """From "2019-03-04", "20190304", "2,019", "3/14/21" or "Mar-21". A two-digit year is the last that has come."""
    text = text.strip()
    if found := _IN_FULL.search(text) or _IN_FULL.match(_THOUSANDS.sub("", text)):
        return int(found[1])
    if found := _LAST_TWO_DIGITS.fullmatch(text):
        next_year = date.today().year + 1
        return next_year - (next_year - int(found[1])) % 100
    return None
