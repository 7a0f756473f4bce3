"""Checked tables and single calls, turned into arrays."""
