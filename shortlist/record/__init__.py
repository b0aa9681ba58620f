"""What a paper owns, the record that holds all of it, and the one merge of two records. Nothing here does I/O."""
