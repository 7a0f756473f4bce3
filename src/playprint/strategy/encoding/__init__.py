"""From checked tables and single calls to arrays, and from the case base back to a table."""
