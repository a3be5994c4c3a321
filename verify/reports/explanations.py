"""The proof or the counterexample of one result, for the terminal and for Jupyter."""

from dataclasses import dataclass
from functools import cached_property

from verify.provers.counterexamples import describe
from verify.provers.result import Result
from verify.reports.document import Block, say, section, sentence
from verify.reports.formats import terminal
from verify.reports.notation import Notation
from verify.reports.proofs import Steps
from verify.reports.typesetting import TextSetter, Typesetter
from verify.reports.values import AtPoint


@dataclass(frozen=True, repr=False)
class Explanation:
    """Shows itself as text at a prompt, and typeset in a notebook."""

    result: Result

    def _grounds(self, setter: Typesetter) -> list[Block]:
        result, proposition = self.result, self.result.statement.proposition
        if result.judgement is None:
            return section("Undecided", [say("{}", sentence(result.reason))])
        if result.counterexample is None:
            note = [say("Note that {}", sentence(result.reason))] if result.reason else []
            return section("Proof", note + Steps(setter, str, {}).argument(result.judgement.theorem))
        data = result.counterexample.to_json()
        verdict = say("It fails at {}.", describe(data)) if data else say("It is false.")
        return section("Counterexample", [verdict, *AtPoint(proposition, data).table(setter)])

    def _blocks(self, setter: Typesetter) -> list[Block]:
        statement = setter.statement(self.result.statement.proposition, with_standing=True)
        grounds = self._grounds(setter)
        notation = [block for *_, formula in setter.definitions() for block in formula]
        return [*section("Notation", notation), *section("Statement", statement), *grounds]

    @cached_property
    def _text(self) -> str:
        return terminal.blocks(self._blocks(TextSetter(Notation({}))))

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        from verify.reports.formats import html

        return html.blocks(self._blocks(Typesetter(Notation({}))), 4)
