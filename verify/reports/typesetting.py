"""Set the formulas of one page: by name where they have one, and within the width of a line."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from verify.kernel.printing import definitions
from verify.kernel.terms import REAL, RELATIONS, Definition, Term, make, replaced, subterms, variable
from verify.language.definedness import conditions
from verify.language.functions import NOTATION, is_standard
from verify.language.latex import OPERATORS
from verify.language.propositions import Proposition, by_name
from verify.language.shapes import DOTS, Letters, flat
from verify.language.text import text
from verify.language.theory import EMPTY, Theory
from verify.reports.document import Block, Display, Inline, Math, Paragraph, joined, phrase, say, series
from verify.reports.notation import Notation
from verify.reports.tidying import tidied
from verify.reports.widths import size, width

LINE, _INLINE, _SMALLEST_PIECE = 80, 56, 11  # widths, in letters
_MOST_DISTINCT, _MOST_NODES, _MOST_ROWS, _MOST_HYPOTHESES = 260, 4_000, 8, 14
_FLIPPED = {">": "<", ">=": "<="}


def _pieces(term: Term) -> Iterator[Term]:
    """The outermost sums strictly inside the term."""
    for arg in dict.fromkeys(term.args):
        if arg.op in ("add", "sum"):
            yield arg
        else:
            yield from _pieces(arg)


def _with(term: Term, old: Term, new: Term, done: dict[Term, Term]) -> Term:
    """Unlike the kernel's `replaced`, this takes a subterm that mentions bound variables."""
    if term not in done:
        args = tuple(_with(arg, old, new, done) for arg in term.args)
        done[term] = new if term is old else Term(term.op, args, term.data)
    return done[term]


def _closed(piece: Term) -> tuple[Term, dict[Term, Term]]:
    """The piece with names for the variables that are bound outside it, and the bound variable for each name."""
    taken = {x.data[0] for x in piece.variables}
    free_names = (name for name in (*"ijlmuvw", *(f"i_{n}" for n in range(99))) if name not in taken)
    names = [variable(next(free_names)) for _ in range(piece.loose)]
    closed = piece
    for _ in names:
        closed = make("function", closed)
    closed = closed(*names)
    bound = {x: Term("bound", (), n) for n, x in enumerate(reversed(names))}
    return closed, {x: bound[x] for x in names if x in closed.variables}


def as_written(hypotheses: Sequence[Term]) -> list[Term]:
    """The hypotheses without those that only say that another one is defined. A variable's sign is kept."""
    defining = {condition for formula in hypotheses for condition in conditions(formula)}
    signs = {formula for formula in hypotheses if formula.op == ">" and formula.args[0].op == "variable"}
    return [formula for formula in hypotheses if formula not in defining - signs]


class Typesetter:
    """Sets formulas in TeX. It remembers the definitions that it has used, and the letters that it has introduced."""

    def __init__(self, notation: Notation, theory: Theory = EMPTY) -> None:
        self.notation, self.theory = notation, theory
        self.used: dict[Definition, Theory] = {}
        self._letters: dict[Term, Term] = {}
        self._undefined: list[tuple[Term, Term]] = []
        self._has_dots = False
        self.renamed: dict[Term, Term] = {}
        """The variables that a proof shows under other names."""

    def _printed(self, term: Term) -> str:
        return self.notation.printer(self.theory)(term)

    def _sign(self, op: str) -> str:
        return OPERATORS.get(op, op)

    def width(self, term: Term) -> float:
        return width(self._printed(_closed(term)[0] if term.loose else term))

    def is_printable(self, term: Term) -> bool:
        return size(term) <= _MOST_DISTINCT or (size(term) <= _MOST_NODES and len([*subterms(term)]) <= _MOST_DISTINCT)

    def is_short(self, term: Term, lines: float = 2) -> bool:
        """Whether the term, with its names, takes so many lines at most."""
        named = self.notation.names.fold(term)
        return size(named) <= 3 * lines * LINE and self.is_printable(named) and self.width(named) <= lines * LINE

    def _named(self, term: Term) -> Term:
        named = self.notation.names.fold(term)
        for node in subterms(named):
            if node.op == "defined" and not is_standard(node.data):
                self.used.setdefault(node.data, self.theory)
        return named

    def tidied(self, term: Term) -> Term:
        """A shorter form of a term in a proof, with its names, and its variables as they are `renamed`."""
        return tidied(self.notation.names.fold(replaced(term, self.renamed)), self.notation.names.fold)

    @contextmanager
    def renaming(self, names: Mapping[Term, Term]) -> Iterator[None]:
        before, self.renamed = self.renamed, {**self.renamed, **names}
        try:
            yield
        finally:
            self.renamed = before

    def names_in(self, *terms: Term) -> set[str]:
        """The names under which the page shows the terms' variables."""
        variables = frozenset().union(*(term.variables for term in terms))
        return {y.data[0] for x in variables for y in self.renamed.get(x, x).variables}

    def new_variable(self, choices: str, *terms: Term) -> Term:
        """A variable with one of these letters, which the page does not use for the terms' variables."""
        taken = self.names_in(*terms) | {value.data[0] for value in self.renamed.values() if value.op == "variable"}
        return variable(next((name for name in choices if name not in taken), f"{choices[0]}_{len(taken)}"))

    def forget_letters(self) -> None:
        """A letter holds within one step, so that its definition is never far away."""
        self._letters = {}

    def saved(self) -> dict[Term, Term]:
        """The letters so far, for `restore` to return to if the blocks that follow are not used."""
        return dict(self._letters)

    def restore(self, letters: dict[Term, Term]) -> None:
        self._letters, self._undefined = letters, []

    def _letter(self, piece: Term) -> Term:
        if piece not in self._letters:
            body, bound = _closed(piece)
            others = sorted(body.variables - bound.keys(), key=by_name)
            definition = Definition(f"#{len(self._letters) + 1}/{len(bound)}", (*bound, *others), body)
            arguments = f"({', '.join(f'#{n + 1}' for n in range(len(bound)))})" if bound else ""
            NOTATION[definition] = rf"\mathcal{{S}}_{{{len(self._letters) + 1}}}{arguments}"
            self._letters[piece] = definition(*bound.values(), *others)
            self._undefined.append((definition(*definition.parameters), body))
        return self._letters[piece]

    def _narrowed(self, term: Term, most: float) -> Term:
        """The term with letters for its widest inner sums, until it fits or has nothing worth replacing."""
        if not self.is_printable(term):
            self._has_dots = True
            if term.sort != REAL and term.op not in ("forall", "exists", "defined", "differentiable"):
                return Term(term.op, tuple(self._narrowed(arg, most / 2) for arg in term.args), term.data)
            return DOTS[REAL]
        for node in subterms(term):  # cases in an exponent cannot be read
            if node.op == "exp" and node.args[0].op == "if":
                term = _with(term, node.args[0], self._letter(node.args[0]), {})
        if self.width(term) > most:
            for piece in subterms(term):
                if piece in self._letters and piece is not term:
                    term = _with(term, piece, self._letters[piece], {})
        while self.width(term) > most:
            sums, numbers = list(_pieces(term)), [arg for arg in term.args if arg.sort == REAL and arg.args]
            choices = (max(found, key=self.width) for found in (sums, numbers) if found)
            widest = next((piece for piece in choices if self.width(piece) >= _SMALLEST_PIECE), None)
            if widest is None:
                break
            term = _with(term, widest, self._letter(widest), {})
        return term

    def _rows(self, term: Term) -> list[str]:
        """The term on one line, or its summands over several."""
        if term.op != "add" or (self.is_printable(term) and self.width(term) <= LINE):
            return [self._printed(self._narrowed(term, LINE))]
        summands, rows = flat(term, "add"), [""]
        for n, summand in enumerate(summands):
            if len(rows) > _MOST_ROWS and n < len(summands) - 2:
                self._has_dots = True
                return [*rows[:-1], rows[-1] + r" + \cdots"]
            printed = self._printed(self._narrowed(summand, LINE - 6))
            printed = printed if n == 0 else f"- {printed[1:]}" if printed.startswith("-") else f"+ {printed}"
            if rows[-1] and width(f"{rows[-1]} {printed}") > LINE - 4:
                rows.append("{}")
            rows[-1] = f"{rows[-1]} {printed}".strip()
        return rows

    def _chain(self, first: Term, *steps: tuple[str, Term]) -> list[str]:
        rows = self._rows(first)
        for op, side in steps:
            start, *others = self._rows(side)
            if width(f"{rows[-1]} = {start}") > LINE + 8:
                rows.append("{}")
            rows[-1] += f" {self._sign(op)} {start}"
            rows += others
        return rows

    def where(self) -> list[Block]:
        """The definitions of the letters introduced since the last call."""
        blocks: list[Block] = []
        while self._undefined:
            letter, body = self._undefined.pop(0)
            blocks.append(Display(self._chain(letter, ("==", body))))
        if blocks:
            blocks.insert(0, Paragraph("where"))
        if self._has_dots:
            blocks.append(say("The dots stand for terms that are checked, but are too many to print."))
        self._has_dots = False
        return blocks

    def inline(self, term: Term) -> Math:
        """The term within a sentence. Call `where` after the sentence."""
        named = self._named(term)
        if named.op == "add" and self.is_printable(named) and self.width(named) > _INLINE:
            return Math(self._printed(self._letter(named)))
        return Math(self._printed(self._narrowed(named, _INLINE)))

    def inline_chain(self, first: Term, *steps: tuple[str, Term]) -> Math:
        """The same for terms joined by relations, or by := for a value that is put in."""
        return Math(
            self.inline(first).source + "".join(f" {self._sign(op)} {self.inline(x).source}" for op, x in steps)
        )

    def chain(self, first: Term, *steps: tuple[str, Term]) -> list[Block]:
        """A display of terms joined by relations, with the letters that it needs."""
        return [Display(self._chain(self._named(first), *((op, self._named(x)) for op, x in steps))), *self.where()]

    def display(self, term: Term) -> list[Block]:
        if term.op in RELATIONS:
            return self.chain(term.args[0], (term.op, term.args[1]))
        return self.chain(term)

    def _condition(self, formula: Term) -> Inline:
        """A quantifier is put in words, so that the line can break."""
        if formula.op != "forall":
            return self.inline(formula)
        variables, given, body = Letters(formula).quantified(formula)
        kind = "all whole" if all(x.is_integer for x in variables) else "all"
        if kind == "all" and any(x.is_integer for x in variables):
            return self.inline(formula)
        ranges = [" with ", self.conditions(as_written(given))] if given else ""
        claimed = self.conditions(as_written(body.args) if body.op == "and" and body.args else [body])
        return [claimed, f" for {kind} ", joined(", ", map(self.inline, variables)), ranges]

    def _bounds(self, formulas: Sequence[Term]) -> Iterator[Inline]:
        """A lower bound on a variable, and an upper bound right after it, make one chain."""
        waiting = list(formulas)
        for n, formula in enumerate(waiting):  # Python turns i < k into k > i where k is of a subclass
            if formula.op in _FLIPPED and formula.args[0] is self.theory.size and formula.args[1].variables:
                waiting[n] = make(_FLIPPED[formula.op], *formula.args[::-1])
        while waiting:
            first = waiting.pop(0)
            is_flipped = first.op in _FLIPPED
            if first.op in (*_FLIPPED, "<", "<=") and waiting and waiting[0].op in ("<", "<="):
                low, x = first.args[::-1] if is_flipped else first.args
                if x.op == "variable" and waiting[0].args[0] is x:
                    upper = waiting.pop(0)
                    yield self.inline_chain(low, (_FLIPPED.get(first.op, first.op), x), (upper.op, upper.args[1]))
                    continue
            yield self._condition(first)

    def _listed(self, formulas: Iterable[Term]) -> list[Inline]:
        listed = list(dict.fromkeys(formulas))
        items = [*self._bounds(listed[:_MOST_HYPOTHESES])]
        more = len(listed) - _MOST_HYPOTHESES
        return [*items, f"{more:,} more conditions"] if more > 0 else items

    def conditions(self, formulas: Iterable[Term]) -> list[Inline]:
        """Formulas as a sentence lists them."""
        return series(self._listed(formulas))

    def statement(self, proposition: Proposition, with_standing: bool = False) -> list[Block]:
        """The hypotheses and the conclusion. The standing hypotheses and their variables may go without saying."""
        self.theory = proposition.theory
        hypotheses = [*(proposition.standing if with_standing else ()), *as_written(proposition.given)]
        said = set() if with_standing else {x for formula in proposition.standing for x in formula.variables}
        whole = [self.inline(x) for x in proposition.variables if x.is_integer and x not in said]
        sentences = [phrase("Let {} be whole.", series(whole))] if whole else []
        plain = [formula for formula in hypotheses if formula.op != "forall"]
        if plain:
            sentences.append(phrase("Assume {}.", self.conditions(plain)))
        general = self._listed(formula for formula in hypotheses if formula.op == "forall")
        sentences += [phrase("Assume {}.", formula) for formula in general]
        opening: list[Block] = [Paragraph(joined(" ", [*sentences, "Then"]))] if sentences else []
        return opening + self.display(proposition.conclusion)

    def definitions(self, known: Container[Definition] = ()) -> Iterator[tuple[Definition, Math, list[Block]]]:
        """Each definition used so far, after those that it uses: how it is written, and the display of its formula."""
        ordered: dict[Definition, Theory] = {}

        def add(definition: Definition, theory: Theory) -> None:
            if definition not in ordered and definition not in known and not is_standard(definition):
                for inner in definitions(self.notation.body(definition)):
                    add(inner, theory)
                ordered[definition] = theory

        for definition in sorted(self.used, key=self.notation.position):
            add(definition, self.used[definition])
        for definition, self.theory in ordered.items():
            self.forget_letters()
            name, body = definition(*definition.parameters), self.notation.body(definition)
            if body.sort == REAL:
                rows = self._chain(name, ("==", body))
            else:
                rows = [rf"{self._printed(name)} \iff {self._printed(self._narrowed(body, LINE))}"]
            yield definition, Math(self._printed(name)), [Display(rows), *self.where()]


class TextSetter(Typesetter):
    """Sets formulas as plain text, which the terminal wraps. So it needs no letters."""

    def _printed(self, term: Term) -> str:
        return text(term)

    def _sign(self, op: str) -> str:
        return "=" if op == "==" else op

    def width(self, term: Term) -> float:
        return 0 if size(term) < _MOST_DISTINCT else super().width(term)

    def _chain(self, first: Term, *steps: tuple[str, Term]) -> list[str]:
        sides = (f" {self._sign(op)} {self._printed(self._narrowed(side, _MOST_NODES))}" for op, side in steps)
        return [self._printed(self._narrowed(first, _MOST_NODES)) + "".join(sides)]
