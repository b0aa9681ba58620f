"""What a library keeps for sync."""
