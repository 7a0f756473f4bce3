"""The checks and repairs that only one kind of table needs."""
