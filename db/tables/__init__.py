"""A repository for each kind of thing in a library. `Store` builds each once."""
