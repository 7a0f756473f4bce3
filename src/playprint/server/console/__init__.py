"""The operator's pages: the console, and the description of the calls."""
