"""The default method: a population's rule, each player's departure from it, and a correction."""
