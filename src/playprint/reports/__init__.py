"""Self-contained HTML reports, for readers who are not statisticians."""
