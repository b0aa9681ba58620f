"""The query language, and the tantivy index that answers it."""
