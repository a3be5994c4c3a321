from verify.provers.analysis.regions import Move


def moves(goal, n, region):
    return ()


def naming_shapes(goal, region):
    return Move(999, None)
