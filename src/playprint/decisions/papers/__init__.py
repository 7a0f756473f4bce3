"""The published method, with actions as its responses."""
