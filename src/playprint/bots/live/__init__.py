"""One tick of a bot, on arrays and numbers: the method `auto`, and what all methods share."""
