"""From a checked table, or one sample, to arrays."""
