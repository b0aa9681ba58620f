"""The main screen's tabs."""
