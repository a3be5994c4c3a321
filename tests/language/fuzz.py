"""python tests/language/fuzz.py COUNT: damage statements at random, and read and print each under caps."""

import random
import resource
import signal
import sys
from pathlib import Path

STATEMENTS = [
    "exp(x) >= 1 + x^2/2 - 0.1e-3",
    "0 < x <= pi and not sin(x)/x > 1 or Eq(y, E)",
    "Sum(binomial(n, i)*a[i, 2]**i, (i, 0, n), (n, 1, 3)) != Product(j, (j, 1, n))",
    "Piecewise((log(x, 2), x > 0), (xlogy(x, y), True)) < diff(Max(x, y, 1), x, 2)",
    "for all integer j, z with j > 0: Implies(Equivalent(z > 0, 1/z > j), Subs(sqrt(z), z, floor(x)) ≥ x²)",
]
PIECES = [
    *"()[],:`'^*/-+<=>!.e0 9xn…⁻²β\0\n\ud800",
    "**",
    "9**",
    "1e9999",
    "for ",
    " and ",
    "log(",
    "diff(",
    "Sum(",
    "True",
]
NESTS = ["({})", "-{}", "1/({})", "({})**9", "9**({})", "log({})", "diff({}, x, 99)", "Sum({}, (i, 1, n))", "{}+x",
         "Piecewise((1, Equivalent(log({}) > 0, 1/x > 0)), (x, True))", "Piecewise((1, 1/({}) > 0 or 1/y > 0))",
         "Subs(x*x + 1/x, x, {})", "tan({})"]  # fmt: skip
MEMORY, SECONDS_EACH = 1 << 30, 5


def damaged(draw):
    statement = draw.choice(STATEMENTS)
    for _ in range(draw.choice((0, 1, 1, 2, 5))):
        start = draw.randrange(len(statement) + 1)
        piece = draw.choice(PIECES) * draw.choice((0, 1, 1, 1, 2, 2_000))
        statement = statement[:start] + piece + statement[start + draw.choice((0, 0, 1, 4)) :]
    return statement


def nested(form, depth, inside):
    for _ in range(depth):
        inside = form.format(inside)
    return inside


def main(count):
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from verify import InputError
    from verify.language.latex import latex
    from verify.language.shapes import length
    from verify.language.statements import Statement
    from verify.language.text import brief
    from verify.numeric.notation import number

    def as_statement(typed):
        formula = Statement(typed, integers="n").proposition.formula
        return [brief(part) for part in formula.args[1].args], length(formula) < 10_000 and latex(formula)

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    draw, read, refused = random.Random(count), 0, 0
    cases = [(as_statement, damaged(draw)) for _ in range(count)]
    for form in NESTS:
        for depth in (3, 40, 400):
            cases += [(as_statement, nested(form, depth, "x") + " > 0"), (number, nested(form, depth, "9"))]
    for reader, typed in cases:
        print(ascii(typed[:200]), len(typed), file=sys.stderr)
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_EACH)  # of CPU time, after which the process ends
        try:
            reader(typed)
            read += 1
        except InputError as error:
            assert "\n" not in str(error) and len(str(error)) < 400
            refused += 1
    print(read, refused)


if __name__ == "__main__":
    main(int(sys.argv[1]))
