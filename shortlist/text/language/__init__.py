"""Words and phrases: folding, stems, acronyms, and labels for untitled abstracts."""
