"""From tracks to the parameters of a model, and from those to the indexes that bots read."""
