"""The search for a proof of a relation between real numbers and integers.

`rounds` is the entry. `search` lists the moves that may apply to a goal, in the order in which they are tried. Each
move reduces the goal to others, in a `regions.Region` of hypotheses. The signs at `samples` choose among the moves,
and `forms` factors a term after the `laws` of exp, log and roots. Each of the other modules holds one family of moves.
"""
