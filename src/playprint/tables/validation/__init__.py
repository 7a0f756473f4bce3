"""From a `RawTable` for each file to one checked `Table`."""
