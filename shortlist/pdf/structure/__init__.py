"""Finding a paper's headings, paragraphs, captions and references, from where its lines stand and their type."""
