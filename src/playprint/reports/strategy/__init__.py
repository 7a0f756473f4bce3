"""The report's chapter on strategy."""
