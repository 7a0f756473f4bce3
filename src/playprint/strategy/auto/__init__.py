"""The default method: the value of each strategy, learned backwards from the ends of games."""
