"""Files, the log and child processes."""
