"""What the report says about one claim: a page of its own, or a section of the article."""

from collections.abc import Sequence
from itertools import islice

from verify import coq
from verify.claims.claim import Disproof, EachSize, Sampled, Support
from verify.claims.evidence import Evidence
from verify.claims.obligations import obligations, step_of
from verify.claims.verdicts import STATUSES
from verify.kernel.__main__ import described
from verify.kernel.certificates import Judgement
from verify.reports import errata, witnesses
from verify.reports.document import (
    HOME,
    Address,
    Block,
    Bullets,
    Code,
    Fold,
    Inline,
    Link,
    Listing,
    Page,
    Paragraph,
    Quote,
    Section,
    Status,
    counted,
    joined,
    phrase,
    plain,
    say,
    section,
    sentence,
    series,
    strong,
)
from verify.reports.proofs import Steps, key
from verify.reports.report import REPAIRED, Report, label
from verify.reports.samples import samples, sizes_in_words
from verify.reports.typesetting import Typesetter, as_written
from verify.reports.widths import size
from verify.tactics.steps import Step

_MOST_INSTANCES = 3  # of a family's relations, on a page
_MOST_PARTS = 3  # of a formal statement, in the body of the article
_LARGEST_LISTED = 3_000  # nodes of a statement that is listed in the kernel's and in Coq's notation
_RULE, _AXIOM = "rule: ", "axiom: "


class ClaimPage:
    """The parts are written in the order of the page, since later ones refer to the steps of earlier ones."""

    def __init__(self, report: Report, name: str) -> None:
        self.report, self.name, self.verdict = report, name, report.verdicts[name]
        self.claim, self.findings = self.verdict.claim, self.verdict.findings
        self.setter = Typesetter(report.notation)
        is_article = report.format == "latex"
        elsewhere = {found: report.part_link(found) for found, home in report.homes.items() if home != name}
        for part in self.claim.parts if not self.findings.refusal else ():
            elsewhere.pop(key(step_of(part)), None)
        self.steps = Steps(self.setter, self._words, elsewhere, f"{name}:" if is_article else "")
        if is_article:
            self.steps.share(report.told, label(name))
        is_examined = not self.findings.refusal
        self.wording: list[Block] = [Quote(report.paragraphs(name, self.claim.text))] if self.claim.text else []
        self.statement = self._statement()
        self.counterexamples = self._counterexamples() if is_examined else []
        self.used_before_proof = dict(self.setter.used)
        self.proof = self._proof() if is_examined else []
        self.support = self._support() if is_examined and not is_article else []

    def _words(self, words: str) -> Inline:
        return self.report.words(self.name, words)

    def _samples(self, found: Evidence) -> list[Block]:
        return samples(found.tally, self.report.options.arithmetic)

    def _verdict(self) -> list[Block]:
        report, verdict, claim = self.report, self.verdict, self.claim
        repair = report.repair(self.name)
        cited = [sentence(self._words(words)) for words in verdict.assumes if not words.startswith((_RULE, _AXIOM))]
        reason = "" if verdict.status == "open" else verdict.reason  # what breaks it is listed
        domain = report.domain(self.name) if claim.parts or claim.domain else ""
        facts: list[tuple[str, Inline]] = [
            ("Stated for" if verdict.status == "refuted" else "Domain", domain),
            ("Missing", self._words(claim.missing)) if reason and reason == claim.missing else ("Reason", reason),
            ("Uses", report.links(verdict.uses)),
            ("Broken by", report.links(verdict.broken_by)),
            ("Breaks", report.links(report.broken(self.name))),
            ("Repaired as", [report.link(repair), ": ", report.title(repair)] if repair else ""),
            ("Repairs", report.links({self.name.removesuffix(REPAIRED)} - {self.name})),
            *(("Assumes", words) for words in cited),
        ]
        listed = [[strong(f"{title}:"), " ", value] for title, value in facts if plain(value)]
        status = say("{}: {}.", Status(verdict.status), STATUSES[verdict.status])
        return [status, Bullets(listed)] if listed else [status]

    def _formal(self, step: Step) -> list[Block]:
        self.setter.forget_letters()
        blocks = self.setter.statement(step.proposition, with_standing=True)
        proposition = step.proposition
        sentences = (
            ["The hypotheses include that their own terms are defined."]
            if as_written(proposition.given) != [*proposition.given]
            else []
        )
        sentences += ["The statement includes that this is defined."] if proposition.domain else []
        return [*blocks, Paragraph(" ".join(sentences))] if sentences else blocks

    def _statement(self) -> list[Block]:
        claim, several = self.claim, len(self.claim.parts) > 1
        blocks: list[Block] = []
        if not claim.parts or self.findings.refusal:
            return [say("The kernel has not judged this statement as a whole.")]
        for n, (part, found) in enumerate(zip(claim.parts, self.findings.parts, strict=True), 1):
            heading = strong(f"As checked, part {n}." if several else "As checked.")
            title = "" if part.title == "The statement" else sentence(self._words(part.title))
            blocks += [Paragraph([heading, " ", title]), *self._formal(step_of(part))]
            blocks += self._samples(found) if self.report.format != "latex" or not self.verdict.judgement else []
        return blocks

    def _refuted(self, step: Step, found: Evidence, stem: str, with_exhibits: bool = False) -> list[Block]:
        if found.refutation is None:
            return [say("No counterexample was found.")]
        report, point = self.report, found.refutation.counterexample
        origin = "is stored with the claim" if found.refutation.is_stored else "was found by the search"
        grounds = f" This counterexample {origin}. The kernel has checked it, and mpmath agrees." if point else ""
        return [
            say("It {}.{}", witnesses.fails(point), grounds),
            *witnesses.values(report, self.name, step, point, self.setter, with_exhibits),
            *witnesses.picture(report, self.name, stem, step, point),
        ]

    def _counterexamples(self) -> list[Block]:
        blocks: list[Block] = []
        for n, (part, found) in enumerate(zip(self.claim.parts, self.findings.parts, strict=True), 1):
            if found.refutation or isinstance(part, Disproof):
                shown = self._refuted(step_of(part), found, f"part-{n}", self.verdict.part == n - 1)
                heading = say("{} {}", strong(f"To part {n}."), sentence(self._words(part.title)))
                blocks += [heading, *shown] if len(self.claim.parts) > 1 else shown
        return blocks

    def _proof(self) -> list[Block]:
        proof = self.findings.proof
        if proof is None or self.verdict.status == "refuted":
            return []
        if proof.judgement is None:
            is_said = proof.failure == self.verdict.reason
            return [] if is_said else [say("The kernel has no proof. {}", sentence(proof.failure))]
        if proof.sizes:
            words = f"for the sizes up to {max(proof.sizes)}, one at a time. It is not proved for every size."
            return [Paragraph([strong("Certified"), " ", words])]
        return self.steps.proof(obligations(self.claim, None), proof.judgement.theorem)

    def _instances(self, family: EachSize) -> list[Block]:
        smallest = family.sizes(self.report.options.max_k)[0]
        members = [step.proposition for step in family.at(smallest)]
        short = (x for x in members if len(set(x.conclusion.args)) > 1 and self.setter.is_short(x.conclusion, 1.5))
        shown = list(islice(short, _MOST_INSTANCES))
        if not shown:
            return []
        amount = f"{counted(len(members), 'relation')}{'' if len(shown) == len(members) else ', among them'}"
        blocks = [block for proposition in shown for block in self.setter.statement(proposition)]
        return [say(f"At the size {smallest} there {'is' if len(members) == 1 else 'are'} {amount}:"), *blocks]

    def _supported(self, item: Support, found: Evidence, position: int) -> list[Block]:
        proof = found.proof
        if isinstance(item, Step) and proof and proof.judgement:
            return self.steps.proof([item], proof.judgement.theorem, with_outline=False)
        subject = item.subject if isinstance(item, Sampled) else item.step if isinstance(item, Disproof) else item
        kinds = ((Disproof, "Disproof"), (Sampled, "At random points"), (EachSize, "At each size"), (Step, "Unproved"))
        title = [next(words for kind, words in kinds if isinstance(item, kind)), ". ", self._words(item.title)]
        self.setter.forget_letters()
        if isinstance(subject, EachSize):
            blocks = self._instances(subject)
        elif key(subject) in self.steps.numbers:
            blocks = [say("This is {}.", self.steps.reference(key(subject)))]
        else:
            blocks = self.setter.statement(subject.proposition)
        if isinstance(item, Disproof):
            blocks += self._refuted(item.step, found, f"step-{position}")
        elif proof and proof.failure:
            blocks.append(say("{} {}", strong("Not proved."), sentence(proof.failure)))
        elif proof:
            blocks.append(say("{} by the kernel at {}.", strong("Proved"), sizes_in_words(proof.sizes)))
        else:
            blocks += self._samples(found) or [say("It could not be sampled.")]
        return [Section(title, blocks)]

    def _support(self) -> list[Block]:
        items = enumerate(zip(self.claim.steps, self.findings.steps, strict=True), 1)
        return [block for position, (item, found) in items for block in self._supported(item, found, position)]

    def _exactly(self, judgement: Judgement) -> list[Block]:
        """The statement that the verdict is about, as the kernel and as Coq write it."""
        certificate = f"certificates/{self.name}.json"
        blocks: list[Block] = []
        if size(judgement.statement) <= _LARGEST_LISTED:
            blocks.append(Fold("The kernel's own statement", [Listing("text", described(judgement))]))
            blocks.append(Fold("The same statement in Coq", [Listing("coq", coq.statement(judgement))]))
        words = (
            "In the report's folder, the first command below has the kernel alone check the {}, and print its "
            "statement. The second has Coq check it, which writing this report did not do."
        )
        commands = f"python -m verify.kernel {certificate}\nbethe-verify coq {certificate} --out coq && make -C coq"
        blocks += [say(words, Address("certificate", certificate)), Listing("sh", commands)]
        axioms = [Code(words.removeprefix(_AXIOM)) for words in self.verdict.assumes if words.startswith(_AXIOM)]
        return [*blocks, say("Of the kernel's axioms, the derivation takes {}.", series(axioms))] if axioms else blocks

    def _reproduction(self) -> list[Block]:
        module = self.report.catalogue.module(self.name)
        source = phrase(" It is defined in {}.", Code(module.replace(".", "/") + ".py")) if module else ""
        return [say("This judges the claim again.{}", source), Listing("sh", self.report.command("check", self.name))]

    def page(self, pictures: Sequence[Block]) -> Page:
        report, claim, judgement = self.report, self.claim, self.verdict.judgement
        blocks = [
            Paragraph(joined(" · ", [Link("All claims", HOME), Link("Errata", "errata")])),
            *self._verdict(),
            *section("Notation", report.definitions(self.setter, is_linked=self.name in report.covered)),
            *section("Statement", [*self.wording, *self.statement]),
            *section("Comments", report.paragraphs(self.name, claim.comment)),
            *section("Counterexample", self.counterexamples),
            *section("The argument on paper", report.paragraphs(self.name, claim.argument)),
            *section("Proof", self.proof),
            *section("Further checks", self.support),
            *pictures,
            *section("Errata", errata.of_claim(report, self.name)),
            *section("Check it yourself", [*(self._exactly(judgement) if judgement else ()), *self._reproduction()]),
        ]
        return Page(self.name, report.heading(self.name), blocks)

    @property
    def _is_statement_apart(self) -> bool:
        return bool(self.proof) and len(self.claim.parts) > _MOST_PARTS

    def section(self, pictures: Sequence[Block], with_proof: bool) -> Section:
        """The claim in the article. Its further checks are left to the other formats."""
        report, claim = self.report, self.claim
        subject = (
            "statement as checked, and the kernel's proof, are" if self._is_statement_apart else "kernel's proof is"
        )
        pointer = [say(f"The {subject} in {{}}.", Link("the appendix", anchor=f"{self.name}:proof"))]
        blocks = [
            *self.wording,
            *(self.statement if with_proof or not self._is_statement_apart else ()),
            *self._verdict(),
            *section("Comments", report.paragraphs(self.name, claim.comment)),
            *section("Counterexample", self.counterexamples),
            *section("The argument on paper", report.paragraphs(self.name, claim.argument)),
            *(section("Proof", self.proof) if with_proof else pointer if self.proof else ()),
            *pictures,
        ]
        return Section(report.heading(self.name), blocks, self.name)

    def proof_apart(self) -> list[Block]:
        blocks = [*(self.statement if self._is_statement_apart else ()), *self.proof]
        return section(self.report.heading(self.name), blocks, f"{self.name}:proof")
