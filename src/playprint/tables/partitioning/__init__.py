"""Tables of many files, read and written one partition at a time."""
