def moves(goal, region):
    return ()
