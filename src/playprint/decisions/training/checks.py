def warn_of_leakage(encoder, decisions, source):
    pass
