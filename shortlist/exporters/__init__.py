"""From papers to documents and citation files."""
