"""How human-like a bot is, measured from its tracks alone."""
