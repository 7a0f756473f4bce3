"""The report's chapter on activities."""
