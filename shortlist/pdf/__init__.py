"""Reading PDFs: what paper each is, its text, its highlights and its references."""
