"""Showing a PDF's real pages in a terminal that can show pictures."""
