"""The embedding model, and what papers mean by it. docs/meaning.md says how it is used."""
