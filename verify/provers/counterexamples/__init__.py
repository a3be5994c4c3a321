"""Points at which a proposition holds or fails: samples, the search for counterexamples, and their refutations.

A `Point` is a dict from variables and entries of families, such as h[2], to closed terms.

    sample(subject, count, seed, arithmetic=ARB, first_failure=False) -> Tally
        `subject` is a Proposition, taken at each size, or a list of (size, Proposition). Raises Rejected if it
        cannot be written out. A Tally has decided, failed, ties, undecided, confirmed, reason, `add(other)`,
        sizes (a set), ranges ({integer's name: (least, greatest)}) and failure (a Point or None).
    Search(proposition, seed=0)
        .round(effort, hints=()) -> Point | None     effort is 0, 1, 2, …; hints are partial Points to start from
        .is_inhabited                                whether some point met the hypotheses
        .contacts                                    a list of Points at which the margin falls to 0
        .undefined_at                                a Point that meets the hypotheses but not the domain, or None
        .ranges                                      as in a Tally
    is_plausible(goal, hypotheses) -> bool           False if a quick search finds a point where the goal fails
    shrink(proposition, point) -> Point
    refute(proposition, point) -> Judgement          raises Rejected
    confirm(proposition, point) -> None              mpmath's second opinion; raises Inconsistent
    to_json(proposition, point) -> dict
    from_json(proposition, data) -> Point            raises Rejected
    describe(data) -> str                            a counterexample in JSON form, on one line
"""
