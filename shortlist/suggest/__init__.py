"""What to read next, learned from the user's own decisions."""
