"""The report's chapter on bots."""
