"""What can be worked out again, and the narrow reads that it is made from."""
