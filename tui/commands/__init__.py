"""What the actions do, where that does not depend on the tab."""
