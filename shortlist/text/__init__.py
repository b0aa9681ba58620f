"""Pure functions on text: cleaning, folding, names, venues and labels."""
