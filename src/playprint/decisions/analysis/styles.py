def styles(fitted):
    raise NotImplementedError


def player_types(fitted):
    raise NotImplementedError
