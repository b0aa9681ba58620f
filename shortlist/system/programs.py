"""The other programs that shortlist can use, and does without."""

from typing import NamedTuple


class Program(NamedTuple):
    name: str
    purpose: str
    how_to_get: str


PANDOC = Program("pandoc", "formats references", "Install it with apt, brew or winget, or from pandoc.org.")
TESSERACT = Program("tesseract", "reads scans", "Install tesseract-ocr with apt, or tesseract with brew or conda.")
OPTIONAL = (PANDOC, TESSERACT)
