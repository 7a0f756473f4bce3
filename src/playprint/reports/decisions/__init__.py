"""The report's chapter on decisions."""
