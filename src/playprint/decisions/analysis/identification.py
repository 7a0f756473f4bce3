def best_matches(fitted, table):
    raise NotImplementedError
