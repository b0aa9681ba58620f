"""Whether two descriptions are of one work, and the fingerprints that find the few worth comparing."""
