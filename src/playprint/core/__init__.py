"""The C core of the live calls, as Python builds it, loads it and gives it its arrays."""
