"""LaTeX, HTML and Markdown in what sources give, made readable."""
